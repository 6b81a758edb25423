"""The search index and the communities follow edits by difference, and equal those that are made anew."""

import random
import shutil

import msgspec
import pytest

from edgehop import Queries, Repository
from edgehop.derived import changelog, clustering, file_graph, search_index, upkeep
from edgehop.queries.engine import snapshot
from toy import commit, git, toy_plugins, write

WORDS = ["cart", "order", "price", "total", "user", "send"]


@pytest.fixture
def builds(monkeypatch):
    """The derived data that was made from a whole graph."""
    made = []
    for module in (search_index, file_graph):
        monkeypatch.setattr(
            module, "build", lambda *args, module=module, build=module.build: made.append(module) or build(*args)
        )
    return made


def answers(repo):
    snapshot._memories.clear()  # as in a new process
    queries = Queries(repo)
    found = [queries.query(words, limit=99) for words in ("cart", "order prices", "user send total", "p1")]
    found += [queries.query("cart", path="p1/", limit=3, cursor="2"), queries.communities()]
    found += [queries.community(each.id) for each in found[-1].communities]
    found += [queries.context(hit.id) for hit in found[0].hits[:2]]
    return [msgspec.to_builtins(answer) | {"cursor": None} for answer in found]


def some_file(chance):
    def name():
        return chance.choice(WORDS) + chance.choice(WORDS).title()

    return "".join(f"fn {own}: {name()} {name()}\n" for own in sorted({name() for _ in range(chance.randint(1, 3))}))


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setattr(search_index, "_IDS_A_BLOCK", 4)
    chance = random.Random(0)
    write(tmp_path / "shop", {f"p{number % 3}/f{number}.toy": some_file(chance) for number in range(12)})
    with Repository(tmp_path / "shop", toy_plugins()) as repo:
        yield repo


def test_after_any_edits_they_equal_those_of_a_fresh_build(shop, builds, tmp_path):
    chance = random.Random(1)
    shop.index()
    answers(shop)
    for step in range(12):
        for _ in range(chance.randint(1, 2)):
            path = chance.choice(sorted(shop.path.rglob("*.toy")))
            match chance.choice(["rewrite", "rewrite", "move", "shift", "delete", "add"]):
                case "rewrite":
                    path.write_text(some_file(chance))
                case "move":
                    path.rename(path.with_stem(f"{path.stem}moved"))
                case "shift":
                    path.write_text("\n" + path.read_text())
                case "delete":
                    path.unlink()
                case "add":
                    write(shop.path, {f"p3/new{step}.toy": some_file(chance)})
            shop.refresh() if step % 2 else shop.index()
        builds.clear()
        updated = answers(shop)
        assert builds == []
        with Repository(shutil.copytree(shop.path, tmp_path / f"fresh{step}"), toy_plugins()) as fresh:
            fresh.index()
            assert updated == answers(fresh)


def test_a_large_graph_has_them_made_as_it_is_indexed_and_when_the_changelog_is_full(shop, builds, monkeypatch):
    monkeypatch.setattr(upkeep, "_LARGE", 10)
    monkeypatch.setattr(changelog, "_CAPACITY", 3)
    compute = clustering._compute
    monkeypatch.setattr(clustering, "_compute", lambda *args: builds.append(clustering) or compute(*args))
    write(shop.path, {".gitattributes": "p2/f2.toy linguist-generated\n"})
    for edit in ({}, {"p0/f0.toy": "fn cartNew\nfn cartOld\n"}):
        write(shop.path, edit)
        shop.index()
        assert builds == [search_index, file_graph, clustering]
        builds.clear()
        found = answers(shop)
        assert builds == []
    assert "cartNew" in [hit["name"] for hit in found[0]["hits"]]


def test_the_communities_stand_while_the_files_lean_on_each_other_as_they_did(shop, monkeypatch):
    shop.index()
    answers(shop)
    monkeypatch.delattr(clustering, "_compute")
    for path in shop.path.rglob("*.toy"):
        path.write_text(f"{path.read_text()}fn {path.stem}Alone\n")
    answers(shop)


def test_a_refresh_leaves_the_communities_ready(shop, monkeypatch):
    shop.index()
    before = answers(shop)
    write(shop.path, {"p3/new.toy": "fn cartNew: userSend\n"})
    shop.refresh()
    monkeypatch.delattr(clustering, "_compute")
    assert answers(shop) != before


def test_a_new_branch_takes_them_over_from_the_one_that_it_is_copied_from(shop, builds):
    git(shop.path, "init", "-qb", "main")
    commit(shop.path, {})
    with Repository(shop.path, toy_plugins()) as repo:
        repo.index()
        answers(repo)
        builds.clear()
        git(repo.path, "checkout", "-qb", "topic")
        write(repo.path, {"p0/f0.toy": "fn cartNew: userSend\n"})
        assert "cartNew" in [hit["name"] for hit in answers(repo)[0]["hits"]]
        assert builds == []


@pytest.mark.parametrize("suffix", [search_index.SUFFIX, file_graph.SUFFIX, changelog.SUFFIX, clustering.SUFFIX])
def test_what_is_damaged_is_made_anew(shop, suffix):
    shop.index()
    answers(shop)
    write(shop.path, {"p0/f0.toy": "fn cartNew: userSend\n"})
    before = answers(shop)
    (path,) = shop.cache_folder.rglob(f"*{suffix}")
    path.write_bytes(path.read_bytes().replace(b"p0", b"p9").replace(b"cart", b"dart"))
    assert answers(shop) == before
