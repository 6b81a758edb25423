import pytest

from edgehop import Queries, Repository
from toy import commit, git


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Commits some files on `main`, and gives the checkout and its queries."""
    monkeypatch.setenv("EDGEHOP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "roslyn,oxc,python")
    root = tmp_path / "my repo"

    def start(files, plugins=None):
        if plugins:
            monkeypatch.delenv("EDGEHOP_EXTRACTORS")
        root.mkdir()
        git(root, "init", "-qb", "main")
        commit(root, files)
        return root, Queries(Repository(root, plugins), build=True)

    return start
