"""What version 0.1.0 stored opens whole. `tests/neo4j` does the same for Neo4j."""

import json
import sqlite3
from contextlib import closing

import pytest

from edgehop import Plugins, Queries, Repository
from edgehop_cli.main import main
from released import FIXTURES, assert_opens_whole, checkout, recorded
from toy import Toy, write


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_SQLITE_PATH", str(tmp_path / "released.db"))
    with closing(sqlite3.connect(tmp_path / "released.db")) as db:
        db.executescript((FIXTURES / "sqlite.sql").read_text("utf-8"))
    with Repository(checkout(tmp_path)) as repository:
        yield repository


def test_a_sqlite_store_opens_whole(repo):
    assert_opens_whole(repo, recorded("sqlite.json")["rows"])


def test_the_sql_views_give_the_same_answers(repo):
    answers = recorded("sqlite.json")["sql"]
    assert {query: Queries(repo, refresh=False).sql(query).rows for query in answers} == answers


@pytest.mark.parametrize(("extractors", "found"), [(None, 1), (["roslyn", "oxc"], 0)])
def test_its_branch_takes_up_a_new_extractor_unless_some_were_left_out(repo, monkeypatch, extractors, found):
    if extractors:
        with closing(sqlite3.connect(repo.store.location)) as db, db:
            db.execute("UPDATE branch SET record = json_set(record, '$.extractors', json(?))", [json.dumps(extractors)])
    monkeypatch.setitem(Plugins.load().extractors, "toy", Toy())
    write(repo.path, {"new.toy": "fn newcomer\n"})
    assert Queries(repo).find_symbol("newcomer").total == found


def test_an_export_is_imported_whole(repo, tmp_path):
    where = ["--branch", "again", "--repo", str(repo.path)]
    assert main(["import", str(FIXTURES / "exported.json"), *where]) == 0
    assert main(["export", "-o", str(tmp_path / "again.json"), *where]) == 0
    assert json.loads((tmp_path / "again.json").read_text("utf-8")) == recorded("exported.json")
