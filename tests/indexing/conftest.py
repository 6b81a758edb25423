import shutil

import pytest

from edgehop import Repository
from toy import commit, git, toy_plugins, write


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("EDGEHOP_EXTRACTORS", raising=False)
    return tmp_path / "home"


@pytest.fixture
def root(tmp_path):
    """A git repository in the toy language; without git, as under Wine, a plain folder."""
    folder = tmp_path / "my repo"
    folder.mkdir()
    write(folder, {"app/a.toy": "fn a: b\n", "lib/b.toy": "fn b: c\n", "lib/other.toy": "fn other\n"})
    if shutil.which("git"):
        git(folder, "init", "-qb", "main")
        commit(folder, {})
    return folder


@pytest.fixture
def repo(root):
    """That repository, indexed."""
    with Repository(root, toy_plugins()) as repository:
        repository.index()
        yield repository
