import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from edgehop import Repository
from toy import write

resource = pytest.importorskip("resource")

# Leaves its commit in the log, as a writer that was killed does.
CRASH = """import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1]); db.execute("UPDATE symbol SET line = 7"); db.commit(); os._exit(0)"""


def no_file_can_grow():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@pytest.mark.parametrize("crashed", [False, True])
def test_the_last_good_graph_answers_and_is_marked_stale(tmp_path, monkeypatch, crashed):
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "python")
    write(tmp_path, {"a.py": "def f(): pass\ndef g(): f()\n"})
    with Repository(tmp_path) as repo:
        repo.index()
        store = repo.store.location
    if crashed:
        subprocess.run([sys.executable, "-c", CRASH, store], check=True)
    write(tmp_path, {"b.py": "from a import f\ndef h(): f()\n"})
    command = [sys.executable, "-B", "-m", "edgehop_cli", "get-callers", "f", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, preexec_fn=no_file_can_grow)
    assert done.returncode == 0, done.stderr
    answer = json.loads(done.stdout)
    assert [(hit["ref"], hit["line"]) for hit in answer["callers"]] == [("g", 7 if crashed else 2)]
    assert "free space" in answer["stale"]
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
