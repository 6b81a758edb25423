"""An update does little, and gives what a fresh build would."""

import random
from contextlib import closing
from pathlib import Path

import pytest

from edgehop import Repository
from edgehop.testing import read_case
from toy import rows, write

PAGES = sorted(Path(__file__).with_name("cases").glob("*.md"))


def fresh_rows(root, files):
    root.mkdir()
    write(root, files)
    with closing(Repository.locate(root)) as repo:
        repo.index(jobs=1)
        return rows(repo)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_an_update_equals_a_fresh_build(page, tmp_path):
    original = read_case(page).files
    chance = random.Random(page.stem)
    root = tmp_path / "updated"
    write(root, original)
    with closing(Repository.locate(root)) as repo:
        repo.index(jobs=1)
        whole = rows(repo)
        for number, path in enumerate(chance.sample(sorted(original), min(2, len(original)))):
            lines = original[path].split("\n")
            edited = {path: "\n".join(line for line in lines if chance.random() > 0.2)}
            write(root, edited)
            assert rows(repo) == fresh_rows(tmp_path / f"fresh{number}", original | edited)
            write(root, {path: original[path]})
            assert rows(repo) == whole


@pytest.mark.parametrize(
    ("library", "caller"),
    [
        (("a.py", "def f():\n    print(1)\n"), ("b.py", "from a import f\nf().go()\n")),
        (("a.go", "package p\nfunc f() { print(1) }\n"), ("b.go", "package p\nfunc g() { f() }\n")),
        (("A.java", "class A { static void f() { print(1); } }"), ("B.java", "class B { void g() { A.f(); } }")),
        (("a.h", "inline void f() { print(1); }\n"), ("b.c", '#include "a.h"\nvoid g() { f(); }\n')),
    ],
    ids=lambda file: file[0],
)
def test_a_body_edit_rebinds_one_file(library, caller, tmp_path):
    write(tmp_path, dict([library, caller]))
    with closing(Repository.locate(tmp_path)) as repo:
        repo.index(jobs=1)
        write(tmp_path, {library[0]: "\n\n" + library[1].replace("print(1)", "other(2, 3)")})
        report = repo.index(jobs=1)
    assert (report.parsed, report.bound) == (1, 1)


def test_a_new_method_rebinds_only_the_files_that_looked_its_name_up(tmp_path):
    library = "class A {{ static void f() {{ }} {} }}"
    callers = {"B.java": "class B { void b() { A.f(); } }", "C.java": "class C { void c() { A.g(); } }"}
    write(tmp_path / "updated", callers | {"A.java": library.format("")})
    with closing(Repository.locate(tmp_path / "updated")) as repo:
        repo.index(jobs=1)
        edited = {"A.java": library.format("static void g() { }")}
        write(tmp_path / "updated", edited)
        assert repo.index(jobs=1).bound == 2
        assert rows(repo) == fresh_rows(tmp_path / "fresh", callers | edited)


def test_a_changed_result_rebinds_the_files_that_inferred_it(tmp_path):
    library = "class A:\n    def go(self): ...\nclass B:\n    def go(self): ...\ndef f():\n    return {}()\n"
    write(tmp_path, {"a.py": library.format("A"), "b.py": "from a import f\nf().go()\n"})
    with closing(Repository.locate(tmp_path)) as repo:
        repo.index(jobs=1)
        write(tmp_path, {"a.py": library.format("B")})
        with repo.view() as view:
            called = {edge.target for edge in view.graph.all_edges() if edge.type == "CALLS"}
    assert called == {"Method:py|a.py#f", "Method:py|a.py#B.go"}


def test_an_edited_constant_or_wrapper_changes_the_requests_of_other_files(tmp_path):
    files = {
        "server.py": "import flask\napp = flask.Flask('a')\n@app.get('/a/x')\ndef a(): ...\n"
        "@app.get('/b/x')\ndef b(): ...\n",
        "names.py": "ROOT = '/a'\n",
        "api.py": "import requests\nfrom names import ROOT\ndef get(path): requests.get(ROOT + path)\n",
        "user.py": "from api import get\ndef run(): get('/x')\n",
    }
    root = tmp_path / "updated"
    write(root, files)
    edits = [({}, ["a"]), ({"names.py": "ROOT = '/b'\n"}, ["b"]), ({"api.py": "def get(path): ...\n"}, [])]
    with closing(Repository.locate(root)) as repo:
        for number, (edit, handlers) in enumerate(edits):
            files |= edit
            write(root, edit)
            repo.index(jobs=1)
            assert rows(repo) == fresh_rows(tmp_path / f"fresh{number}", files)
            with repo.view() as view:
                edges = [edge for edge in view.graph.all_edges() if edge.type == "HTTP_CALLS"]
            assert [edge.target.rpartition("#")[2] for edge in edges] == handlers
