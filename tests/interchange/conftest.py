import json

import pytest

from edgehop import Queries, Repository, export_graph, import_graph
from toy import toy_plugins, write


@pytest.fixture
def repo(tmp_path):
    write(
        tmp_path / "project",
        {
            "web/page.toy": "fn click: load\nfn load:\nget /items load",
            "api/items.toy": "fn list: read\nfn read:\nserve /items list",
        },
    )
    with Repository(tmp_path / "project", toy_plugins()) as repository:
        repository.index()
        yield repository


@pytest.fixture
def export(repo):
    def text_of(format="node-link", branch=None, **selection):
        return "".join(export_graph(Queries(repo, branch), format, **selection).pieces)

    return text_of


@pytest.fixture
def load(repo, tmp_path):
    """Imports a document, a text or bytes."""

    def into(content, branch="copy", **options):
        if isinstance(content, dict):
            content = json.dumps(content)
        file = tmp_path / "graph.json"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_graph(repo, file, branch, **options)

    return into
