"""The graphs of a run of commits: each is what an index of that commit gives, and together they stay within a limit."""

import random

import pytest

from edgehop import EdgeHopError, Queries
from toy import Toy, commit, git, names, rows, toy_plugins, write


def random_file(rng):
    def name():
        return f"f{rng.randrange(12)}"

    declared = sorted({name() for _ in range(3)})
    lines = [f"fn {each}: {name()} {name()}" for each in declared]
    return "\n".join([*lines, f"{rng.choice(['serve', 'get'])} /r{rng.randrange(2)} {declared[0]}"])


def bulky(number):
    """It does not compress away."""
    rng = random.Random(number)
    return {"bulk.toy": "".join(f"fn n{rng.getrandbits(256):x}\n" for _ in range(300))}


def size_of(repo):
    return sum(file.stat().st_size for file in (repo.cache_folder / "history").rglob("*"))


@pytest.fixture
def toy(start):
    root, queries = start({"a.toy": "fn a\n"}, toy_plugins())
    queries.repo.index()
    return root, queries.repo


def test_each_prepared_graph_equals_an_index_of_its_commit(toy):
    (root, repo), rng = toy, random.Random(5)
    for _ in range(7):
        paths = [f"d{number % 2}/{number}.toy" for number in rng.sample(range(5), 2)]
        commit(
            root, {path: None if (root / path).exists() and rng.random() < 0.4 else random_file(rng) for path in paths}
        )
    write(root, {"loose.toy": "fn f1\n"})
    names(repo)
    timeline = repo.timeline()
    assert timeline.prepared() == []
    timeline.prepare()
    assert timeline.prepared() == timeline.commits
    assert [branch.name for branch in repo.store.branches()] == ["main"]
    for each in timeline.commits:
        assert rows(repo, timeline.branch_of(each.id)) == rows(repo, each.id)
    with repo.view(timeline.branch_of(each.id)) as prepared, repo.view(each.id) as stored:
        for ask in (
            lambda graph: (graph.search("F1", "Method", 3, 1), graph.hubs(5), graph.counts()),
            lambda graph: {*graph.named("F1", "f2"), *graph.declared_in(["d0/2.toy", "d1/1.toy"])},
            lambda graph: set(graph.edges([node.id for node in graph.all_nodes()], "in", ["CALLS"])),
        ):
            assert ask(prepared.graph) == ask(stored.graph)
    assert git(root, "status", "--porcelain", "--ignored") == "?? loose.toy"


def test_work_and_disk_are_shared_between_commits(toy, monkeypatch):
    root, repo = toy
    commit(root, bulky(0))
    names(repo)
    repo.timeline(count=1).prepare()
    for number in range(8):
        commit(root, {"a.toy": f"fn a{number}\n"})
    size, parsed, summarize = size_of(repo), [], Toy.summarize
    monkeypatch.setattr(Toy, "summarize", lambda *each: parsed.append(each[1].path) or summarize(*each))
    repo.timeline(count=9).prepare()
    assert parsed == ["a.toy"] * 8
    assert size_of(repo) < size + 15_000


def test_the_disk_is_bounded_and_the_newest_commits_come_first(toy, monkeypatch):
    root, repo = toy
    monkeypatch.setenv("EDGEHOP_HISTORY_MB", "0.2")
    made = [commit(root, bulky(number)) for number in range(8)]
    old = repo.timeline(made[1], 1)
    old.prepare()
    timeline = repo.timeline(count=7)
    with pytest.raises(EdgeHopError, match="raise EDGEHOP_HISTORY_MB"):
        timeline.prepare()
    kept = timeline.prepared()
    assert 0 < len(kept) < 7 and kept[-1].id == made[-1]
    assert size_of(repo) <= 0.2 * 2**20
    assert old.prepared() == []
    assert len(names(repo, old.branch_of(made[1]))) == 301  # a graph that was dropped is made the slow way


def test_preparation_neither_waits_for_a_writer_nor_holds_one_up(toy):
    root, repo = toy
    commit(root, {"b.toy": "fn b\n"})
    answers = []

    def ask(stage, done, total):
        write(root, {"c.toy": f"fn c{done}\n"})
        answer = Queries(repo).find_symbol(f"c{done}")
        answers.append((done, total, answer.total, answer.stale))

    repo.timeline().prepare(progress=ask)
    assert answers == [(done, 2, 1, None) for done in range(3)]
    commit(root, {})
    with repo.write_lock():
        repo.timeline().prepare()
    assert len(repo.timeline().prepared()) == 3


def test_a_damaged_archive_is_made_again(toy):
    _, repo = toy
    timeline = repo.timeline()
    timeline.prepare()
    (repo.cache_folder / "history/archive.db").write_bytes(b"damaged" * 1000)
    assert timeline.prepared() == []
    timeline.prepare()
    assert timeline.prepared() == timeline.commits
