import json

import pytest

from edgehop import Repository, import_graph
from edgehop_cli.main import main

NAME = "a\x1b[2J\x9b\u202eb"


@pytest.mark.parametrize("format", ["dot", "graphml", "markdown", "mermaid", "html"])
def test_they_are_spelled_out_in_every_export_for_people(tmp_path, format):
    nodes = [{"id": NAME + end, "name": NAME, "kind": "Method", "sourceDoc": f"{NAME}{end}.cs"} for end in "12"]
    edges = [{"source": NAME + "1", "target": NAME + "2", "type": "CALLS"}]
    (tmp_path / "in.json").write_text(json.dumps({"nodes": nodes, "edges": edges}), "utf-8")
    with Repository(tmp_path) as repo:
        import_graph(repo, tmp_path / "in.json", "main")
    assert main(["export", "--format", format, "-o", str(tmp_path / "out"), "--repo", str(tmp_path)]) == 0
    text = (tmp_path / "out").read_text("utf-8")
    assert [mark for mark in ("\x1b", "\x9b", "\u202e", "\\u001b", "#27;") if mark in text] == []
    assert all(spelled in text for spelled in ("x1b", "x9b", "u202eb"))
