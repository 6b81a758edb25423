"""An update redoes only what a change can reach, and equals a fresh build."""

import os
import random

import pytest

from edgehop import ChangeSet, Edge, EdgeHopError, PluginError, Repository, TargetError
from edgehop.sources import stamps
from edgehop.workspace import freshness
from toy import names, rows, toy_plugins, write


def work(report):
    return report.parsed, report.bound


def test_no_change_redoes_nothing(repo):
    first, again = repo.index(), repo.index()
    assert work(again) == (0, 0)
    assert again.branch.state == first.branch.state


def test_a_body_edit_binds_one_file_and_writes_one_edge(repo, root):
    write(root, {"lib/b.toy": "fn b: c other\n"})
    report = repo.index()
    assert work(report) == (1, 1)
    assert report.changes == ChangeSet(
        edges=[Edge("CALLS", "Method:b", "Method:other", "extracted", "lib/b.toy", (1,))]
    )


def test_a_new_declaration_rebinds_the_file_that_missed_it(repo, root):
    write(root, {"c.toy": "fn c\n"})
    report = repo.index()
    assert work(report) == (1, 2)
    assert report.changes.deleted_unbound == [("CALLS", "Method:b", "c")]


def test_a_namesake_changes_ids_both_ways(repo, root):
    before = rows(repo)
    write(root, {"app/b.toy": "fn b\n"})
    with repo.view() as view:
        assert sorted(node.id for node in view.graph.named("b")) == ["Method:b @app", "Method:b @lib"]
    write(root, {"app/b.toy": None})
    assert rows(repo) == before


def test_full_ignores_the_cache(repo):
    report = repo.index(full=True)
    assert work(report) == (3, 3)
    assert report.changes == ChangeSet()


@pytest.mark.parametrize("settling", [0, stamps.SETTLING_NS])
def test_an_edit_that_keeps_size_and_time_is_seen(repo, root, monkeypatch, settling):
    monkeypatch.setattr(stamps, "SETTLING_NS", settling)
    if os.name == "nt" and not settling:
        pytest.skip("Windows keeps no time of change")
    names(repo)
    before = os.stat(root / "app/a.toy")
    write(root, {"app/a.toy": "fn z: b\n"})
    os.utime(root / "app/a.toy", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert names(repo) == ["b", "other", "z"]


def test_a_query_may_opt_out_of_refreshing(repo, root):
    before = rows(repo)
    write(root, {"c.toy": "fn c\n", "app/a.toy": None})
    assert rows(repo, refresh=False) == before
    assert repo.pending_files(repo.store.branches()[0]) == ["app/a.toy", "c.toy"]


def test_a_dry_run_changes_nothing_and_loses_nothing(repo, root):
    before = rows(repo)
    write(root, {"app/a.toy": None})
    assert repo.index(dry_run=True).changes.deleted_nodes == ["Method:a"]
    assert rows(repo, refresh=False) == before
    assert names(repo) == ["b", "other"]


def test_an_empty_result_needs_permission(repo, root):
    write(root, dict.fromkeys(["app/a.toy", "lib/b.toy", "lib/other.toy"]))
    with pytest.raises(EdgeHopError, match="--allow-empty"):
        repo.index()
    with repo.view() as view:
        assert "--allow-empty" in view.stale
        assert view.graph.named("a")
    repo.index(allow_empty=True)
    assert names(repo) == []


def test_edges_of_an_undeclared_type_stay(repo, root):
    foreign = Edge("OWNS", "Method:a", "Method:b", "inferred")
    repo.store.apply(repo.store.branches()[0], ChangeSet(edges=[foreign]))
    write(root, {"app/a.toy": "fn a\n"})
    for full in (False, True):
        repo.index(full=full)
        with repo.view() as view:
            assert view.graph.edges(["Method:a"], "out") == [foreign]


def test_a_failing_extractor_is_named_and_the_answer_marked(repo, root):
    write(root, {"bad.toy": "raise\n", "c.toy": "fn c\n"})
    with pytest.raises(PluginError, match=r"extractor 'toy' failed on bad\.toy: ValueError: asked to"):
        repo.index()
    with repo.view() as view:
        assert "bad.toy" in view.stale
        assert not view.graph.named("c")
    write(root, {"bad.toy": None})
    assert names(repo) == ["a", "b", "c", "other"]


def test_a_missing_target_leaves_the_graph(repo, root):
    before = rows(repo)
    with pytest.raises(TargetError, match="does not exist"):
        repo.index(root / "nowhere")
    assert rows(repo) == before


def test_a_query_does_not_wait_long_for_a_writer(repo, root, monkeypatch):
    monkeypatch.setattr(freshness, "PATIENCE", 0.05)
    with Repository(root, toy_plugins()).write_lock():
        assert names(repo) == ["a", "b", "other"]
        write(root, {"c.toy": "fn c\n"})
        with repo.view() as view:
            assert "another EdgeHop process" in view.stale
    assert "c" in names(repo)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: b"junk" * 999, lambda data: data.replace(b"lib/", b"\0\0\0\0")]
)
def test_a_damaged_cache_is_rebuilt(repo, root, damage):
    write(root, {"c.toy": "fn c\n"})
    for path in repo.cache_folder.glob("branches/*"):
        path.write_bytes(damage(path.read_bytes()))
    updated = rows(repo)
    assert repo.index(full=True).changes == ChangeSet()
    assert rows(repo) == updated


def test_a_wiped_store_is_refilled_from_the_cache(repo):
    before = rows(repo)
    repo.store.drop("main")
    assert work(repo.index()) == (0, 0)
    assert rows(repo) == before


def test_a_new_version_of_an_extractor_empties_its_cache(repo):
    repo.plugins.extractors["toy"].version = "2"
    assert work(repo.index()) == (3, 3)


def test_workers_give_the_same_graph(repo, root):
    write(root, {f"p{n % 4}/f{n}.toy": f"fn f{n % 90}: f{n + 1} a\n" for n in range(120)})
    repo.index(jobs=2, full=True)
    assert repo.index(jobs=1, full=True).changes == ChangeSet()
    write(root, {"p0/f0.toy": "raise\n"})
    with pytest.raises(PluginError, match=r"'toy' failed on p0/f0\.toy"):
        repo.index(jobs=2, full=True)


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_equal_a_fresh_build(repo, root, seed):
    chance = random.Random(seed)

    def line():
        one, *others = chance.choices("abcdefg", k=chance.randint(1, 4))
        return chance.choice([f"fn {one}: {' '.join(others)}"] * 4 + [f"serve /x {one}", f"get /x {one}", ""])

    for _ in range(25):
        path = f"{chance.choice(['app', 'lib'])}/{chance.choice('wxyz')}.toy"
        delete = (root / path).exists() and chance.random() < 0.3
        write(root, {path: None if delete else "\n".join(line() for _ in range(chance.randint(1, 4)))})
        repo.index(branch="fresh", no_worktree=True, full=True)
        assert rows(repo) == rows(repo, "fresh")
