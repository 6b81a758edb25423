"""An install or an upgrade shows in the next answer, through pnpm's links too."""

import pytest

import edgehop_oxc
import edgehop_sqlite
from edgehop import Plugins, Repository
from toy import write

SOURCES = {
    ".gitignore": "node_modules",
    "use.ts": """import { pick } from "pick";
        export class Cat { feed() {} } export class Dog { feed() {} }
        export function run() { pick(new Cat(), new Dog()).value.feed(); }""",
}


def install(root, version, picked):
    store = f"node_modules/.pnpm/pick@{version}/node_modules"
    typings = f'import {{ Box }} from "box"; export function pick<A, B>(a: A, b: B): Box<{picked}>;'
    write(root, {f"{store}/pick/index.d.ts": typings, f"{store}/box/index.d.ts": "export type Box<T> = { value: T };"})
    link = root / "node_modules/pick"
    link.unlink(missing_ok=True)
    link.symlink_to(root / store / "pick", target_is_directory=True)
    if not link.is_symlink():
        pytest.skip("Wine makes no links")


def graph(repo):
    with repo.view() as view:
        return set(view.graph.all_edges()), set(view.graph.unbound())


def fed(repo):
    return {edge.target.partition("#")[2] for edge in graph(repo)[0] if edge.type == "CALLS"}


@pytest.fixture
def opened(tmp_path):
    repositories = []

    def open_at(name):
        write(tmp_path / name, SOURCES)
        repositories.append(Repository(tmp_path / name, Plugins({"oxc": edgehop_oxc, "sqlite": edgehop_sqlite})))
        return repositories[-1]

    yield open_at
    for each in repositories:
        each.close()


def test_an_install_and_an_upgrade_equal_a_fresh_build(opened):
    repo, fresh = opened("edited"), opened("fresh")
    repo.index(jobs=1)
    assert fed(repo) == set()
    install(repo.path, 1, "A")
    assert fed(repo) == {"Cat.feed"}
    install(repo.path, 2, "B")
    assert fed(repo) == {"Dog.feed"}
    install(fresh.path, 2, "B")
    fresh.index(jobs=1)
    assert graph(repo) == graph(fresh)


def test_a_rename_finds_a_use_through_a_package(opened):
    repo = opened("repo")
    install(repo.path, 1, "A")
    repo.index(jobs=1)
    with repo.view() as view:
        found, _ = view.occurrences("feed")
    assert {at.line for _, node, at in found if node.endswith("Cat.feed")} == {2, 3}


def test_packages_can_be_ignored(opened, monkeypatch):
    monkeypatch.setenv("EDGEHOP_PACKAGES", "off")
    repo = opened("repo")
    install(repo.path, 1, "A")
    repo.index(jobs=1)
    assert fed(repo) == set()
