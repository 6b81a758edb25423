"""An export that is left in the repository changes nothing."""

import pytest

from edgehop import Queries, Repository
from edgehop.interchange.exporting import FORMATS
from edgehop.sources.exports import is_export
from edgehop.text import MAX_FILE_BYTES
from edgehop_cli.main import main
from toy import commit, git


@pytest.fixture
def repo(tmp_path):
    git(tmp_path, "init", "-qb", "main")
    commit(tmp_path, {"cart.js": "function addItem() {}\nfunction checkOut() { addItem(); }\ncheckOut();\n"})
    with Repository(tmp_path) as repository:
        repository.index()
        yield repository


def answers(repo):
    queries = Queries(repo)
    callers, changes = queries.get_callers("addItem"), queries.detect_changes()
    assert callers.certain and changes.certain
    with queries.open() as context:
        graph = context.all_nodes(), context.graph.counts(), context.graph.branch.problems, context.view.unread_files()
    return graph, callers.incomplete, changes.added, changes.other_files


def test_no_format_is_indexed_however_it_is_saved(repo):
    before = answers(repo)
    suffixes = {"node-link": "json", "mermaid": "mmd", "markdown": "md"}
    for format in (*FORMATS, "html"):
        file = repo.path / f"graph.{suffixes.get(format, format)}"
        assert main(["export", "--format", format, "--repo", str(repo.path), "--output", str(file)]) == 0
        file.with_stem("redirected").write_text(file.read_text("utf-8"), encoding="utf-16", newline="\r\n")
    (repo.path / "large.html").write_bytes((repo.path / "graph.html").read_bytes().ljust(MAX_FILE_BYTES + 1))
    assert answers(repo) == before
    git(repo.path, "add", "-A")
    staged = Queries(repo).detect_changes(staged=True)
    assert (staged.added, staged.other_files, staged.certain) == ([], [], True)


@pytest.mark.parametrize(
    "text",
    [
        "<!doctype html>\n<html>\n<title>EdgeHop</title>\n<script>function a() {}</script>",
        "# Architecture of `shop`\n\nIt has 3 tiers.",
        '{"version":1,\n"nodes":[\n{"id":"a"}]}',
        "flowchart LR\n  a --> b\n",
    ],
)
def test_a_file_that_only_looks_like_one_is_indexed(text):
    assert not is_export(text.encode())
