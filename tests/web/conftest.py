import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from edgehop import Repository
from edgehop_cli.main import main
from tools import require_module, require_program
from toy import commit, git
from web import library

SHOP = Path(__file__).parents[2] / "examples" / "shop"
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
ORDER = "Shop.Core/Order.cs"


@pytest.fixture(scope="session")
def shop(tmp_path_factory, apart_from_the_user):
    """The example as a checkout of `main`, with a branch `refunds` indexed beside it."""
    root = tmp_path_factory.mktemp("web") / "webshop"
    shutil.copytree(SHOP, root, ignore=shutil.ignore_patterns("bin", "obj"))
    git(root, "init", "-qb", "main")
    commit(root, {".env": "SECRET=1"})
    git(root, "switch", "-qc", "refunds")
    order = (root / ORDER).read_text(encoding="utf-8")
    commit(root, {ORDER: re.sub(r"public override string Describe.*", "public decimal Refund() => Total();", order)})
    git(root, "switch", "-q", "main")
    with Repository(root) as repo:
        repo.index()
        repo.index(branch="refunds")
    return root


@pytest.fixture
def edit_order(shop):
    """Replaces text in Order.cs until the test ends."""
    original = (shop / ORDER).read_bytes()
    yield lambda old, new: (shop / ORDER).write_bytes(original.replace(old.encode(), new.encode()))
    (shop / ORDER).write_bytes(original)


@pytest.fixture(scope="session")
def lending(tmp_path_factory, apart_from_the_user):
    """A checkout of `library.FILES`. The shop's server offers it as `repo=lending`."""
    root = tmp_path_factory.mktemp("web") / "lending"
    root.mkdir()
    git(root, "init", "-qb", "main")
    commit(root, library.FILES)
    with Repository(root) as repo:
        repo.index()
    return root


@pytest.fixture
def edit_lending(lending):
    """Replaces text in a file. When the test ends, all that was changed or added is undone."""

    def edit(path, old, new):
        assert old in library.FILES[path]
        (lending / path).write_text(library.FILES[path].replace(old, new), encoding="utf-8")

    yield edit
    git(lending, "checkout", "-q", ".")
    git(lending, "clean", "-qfd")


@pytest.fixture(scope="session")
def lending_file(lending, tmp_path_factory):
    file = tmp_path_factory.mktemp("standalone") / "lending.html"
    assert main(["export", "--repo", str(lending), "--output", str(file)]) == 0
    return file.as_uri()


@pytest.fixture(params=["served", "standalone"])
def either(request, lending):
    """The address of a viewer of `lending`, of each kind in turn."""
    return request.getfixturevalue("address" if request.param == "served" else "lending_file")


@pytest.fixture(scope="session")
def address(shop):
    """Of the real command, serving the shop."""
    command = [sys.executable, "-m", "edgehop_cli", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=shop, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


_browser_lifetime = ExitStack()


@cache
def _shared_browser():
    chromium = require_program("chromium", "chromium-browser", "google-chrome")
    playwright = _browser_lifetime.enter_context(require_module("playwright.sync_api").sync_playwright())
    _browser_lifetime.callback(_shared_browser.cache_clear)
    return playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """One browser serves a run of modules, and Playwright's event loop is gone before others start their own."""
    try:
        return (yield)
    finally:
        if (
            nextitem is None
            or not nextitem.path.is_relative_to(Path(__file__).parent)
            or nextitem.path.stem == "test_server"
        ):
            _browser_lifetime.close()


@pytest.fixture
def browser():
    return _shared_browser()


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def page(browser):
    """A page on which any script error, or any breach of the content security policy, fails the test."""
    page = browser.new_page(viewport={"width": 1600, "height": 900})
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
    yield page
    page.close()
    assert errors == []
