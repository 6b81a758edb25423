"""A repository that stays warm: it watches its files, misses no change, and lets a long update go on."""

import mmap
import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest

from edgehop import EdgeHopError, Plugins, Queries, Repository, hookimpl
from edgehop.sources import disk, inotify, stamps, watched, watcher
from edgehop_sqlite import database
from tools import require_program
from toy import Toy, commit, git, names, toy_plugins, write

watching = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can prove that it has seen all changes")


@pytest.fixture(autouse=True)
def settled_at_once(monkeypatch):
    """A file that is new is hashed anyway, which would hide a change that the watcher missed."""
    monkeypatch.setattr(stamps, "SETTLING_NS", -(10**12))
    monkeypatch.setattr(database, "_SETTLING_NS", -(10**12))


@pytest.fixture
def looks(monkeypatch):
    """Each listing that is made, and each stamp that is taken."""
    found = []
    list_full, stamp_of = disk.DiskSource.list_full, watched.stamp_of
    monkeypatch.setattr(disk.DiskSource, "list_full", lambda *args: found.append("listing") or list_full(*args))
    monkeypatch.setattr(watched, "stamp_of", lambda path: found.append(os.path.basename(path)) or stamp_of(path))
    return found


def warmed(repo):
    repo.stay_warm()
    for _ in range(2):
        names(repo)
    return repo


@watching
def test_a_question_looks_at_no_file_until_one_changes(repo, root, looks):
    warmed(repo)
    looks.clear()
    assert names(repo) == ["a", "b", "other"]
    assert looks == []
    write(root, {"lib/b.toy": "fn renamed\n"})
    assert names(repo) == ["a", "other", "renamed"]
    assert looks == ["b.toy"]


@watching
@pytest.mark.parametrize("shared", [True, False])
def test_a_repeated_question_opens_no_store_and_misses_no_edit(repo, root, monkeypatch, shared):
    opened, reading = [], database.Database.reading
    monkeypatch.setattr(database.Database, "reading", lambda self: opened.append(self) or reading(self))
    queries = Queries(warmed(repo), shared=shared)
    for expected in (["other"], ["other", "others"], []):
        write(root, {"lib/other.toy": "".join(f"fn {name}\n" for name in expected)})
        for _ in range(4):
            opened.clear()
            assert [hit.name for hit in queries.find_symbol("other").hits] == expected
        assert opened == []
    assert (queries.find_symbol("a").hits is queries.find_symbol("a").hits) == shared


@pytest.mark.parametrize("log_stays", [True, False])
def test_a_repeated_question_sees_what_another_process_wrote(repo, root, log_stays):
    queries = Queries(warmed(repo))
    for _ in range(3):
        assert queries.find_symbol("other").total == 1
    with Repository(root, toy_plugins()) as other, ExitStack() as stack:
        if log_stays:  # for as long as anyone reads
            stack.enter_context(other.view())
        other.index(root / "app")
        assert queries.find_symbol("other").total == 0


@pytest.mark.parametrize("in_git", [True, False])
def test_an_edit_just_before_a_question_is_never_missed(root, in_git, monkeypatch):
    monkeypatch.setattr(stamps, "SETTLING_NS", 2 * 10**9)
    if in_git:
        require_program("git")
    elif (root / ".git").exists():
        (root / ".git").rename(root.parent / "gone")  # Windows would not delete its read-only files
    chance, files = random.Random(1), {"app/a.toy": "a", "lib/b.toy": "b", "lib/other.toy": "other"}
    with Repository(root, toy_plugins()) as repo:
        repo.index()
        warmed(repo)
        for number in range(40):
            name, path = f"f{number:03}", chance.choice(sorted(files))
            match chance.choice(["overwrite", "overwrite", "replace", "add", "delete", "move folder"]):
                case "replace":
                    write(root, {"draft": f"fn {name}\n"})
                    os.replace(root / "draft", root / path)
                    files[path] = name
                case "add":
                    files[f"{name}/deep/new.toy"] = name
                    write(root, {f"{name}/deep/new.toy": f"fn {name}\n"})
                case "delete" if len(files) > 2:
                    write(root, {path: None})
                    del files[path]
                case "move folder":
                    top = path.partition("/")[0]
                    (root / top).rename(root / name)
                    files = {each.replace(f"{top}/", f"{name}/", 1): held for each, held in files.items()}
                case _:
                    write(root, {path: f"fn {name}\n"})
                    files[path] = name
            for _ in range(chance.randint(1, 3)):
                assert names(repo) == sorted(files.values())


def test_threads_that_edit_and_ask_each_see_their_own_edits(repo, root):
    def work(worker):
        for number in range(6):
            write(root, {f"{worker}.toy": f"fn {worker}{'x' * number}\n"})
            assert f"{worker}{'x' * number}" in names(repo)

    warmed(repo)
    with ThreadPoolExecutor() as threads:
        list(threads.map(work, "pqr"))


def test_a_file_in_a_folder_that_was_empty_or_held_only_ignored_files(repo, root):
    write(root, {".gitignore": "*.log\n", "logs/deep/x.log": ""})
    (root / "empty/deep").mkdir(parents=True)
    warmed(repo)
    write(root, {"empty/deep/e.toy": "fn e\n"})
    assert "e" in names(warmed(repo))
    write(root, {"logs/deep/f.toy": "fn f\n"})
    assert "f" in names(repo)


@pytest.mark.parametrize("rules", [".gitignore", "new/.gitignore", ".edgehopignore", ".git/info/exclude", "../mine"])
def test_a_change_to_the_ignore_rules(repo, root, rules):
    git(root, "config", "core.excludesFile", str(root.parent / "mine"))
    write(root, {"new/inner/n.toy": "fn n\n"})
    assert "n" in names(warmed(repo))
    write(root, {rules: "inner/\n"})
    assert "n" not in names(warmed(repo))
    write(root, {rules: "\n", "new/inner/m.toy": "fn m\n"})
    assert {"m", "n"} <= set(names(repo))


def test_a_change_to_git_alone(repo, root):
    commit(root, {".gitignore": "built/\n"})
    write(root, {"built/x.toy": "fn x\n", "new/n.toy": "fn n\n", "../mine": "new/\n"})
    assert "x" not in names(warmed(repo))
    git(root, "add", "-f", "built/x.toy")
    assert {"n", "x"} <= set(names(warmed(repo)))
    git(root, "config", "core.excludesFile", str(root.parent / "mine"))
    assert "n" not in names(warmed(repo))
    git(root, "checkout", "-qb", "topic")
    assert Queries(repo).find_symbol("x").branch == "topic"


def test_a_folder_that_becomes_a_repository_of_its_own(repo, root):
    write(root, {"new/n.toy": "fn n\n"})
    assert "n" in names(warmed(repo))
    git(root / "new", "init", "-q")
    assert "n" not in names(warmed(repo))
    (root / "new/.git/HEAD").unlink()
    assert "n" in names(repo)


@watching
def test_changes_that_come_by_another_way_than_the_path(repo, root):
    write(root, {".gitignore": "hidden/\n", "hidden/one/t.txt": "fn one\n", "hidden/two/t.txt": "fn second\n"})
    (root / "hidden/current").symlink_to("one")
    (root / "link.toy").symlink_to("hidden/current/t.txt")
    assert "one" in names(warmed(repo))
    write(root, {"hidden/one/t.txt": "fn edited\n"})
    assert "edited" in names(warmed(repo))
    (root / "hidden/current").unlink()
    (root / "hidden/current").symlink_to("two")
    assert "second" in names(warmed(repo))
    os.link(root / "lib/other.toy", root.parent / "twin")
    warmed(repo)
    write(root, {"../twin": "fn twin\n"})
    assert "twin" in names(warmed(repo))
    with (root / "lib/other.toy").open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[3:7] = b"maps"
    os.utime(root / "lib/other.toy", (1, 1))  # the clock may not have ticked since the last write
    assert "maps" in names(repo)


@watching
def test_the_whole_checkout_is_replaced(repo, root):
    warmed(repo)
    shutil.copytree(root, root.parent / "copy")
    write(root.parent / "copy", {"c.toy": "fn copied\n"})
    root.rename(root.parent / "old")
    (root.parent / "copy").rename(root)
    assert "copied" in names(repo)


def test_a_package_that_is_restored_outside_the_tree(root):
    packages = root.parent / "packages"

    class Restoring(Toy):
        def bind(self, unit, body, index, out):
            extra = [["fn", name] for name in index.restored.names(str(packages / "lib"))]
            extra += [["fn", (index.restored.read(str(packages / "lib/one")) or b"none").decode()]]
            super().bind(unit, body + extra if unit.path == "app/a.toy" else body, index, out)

    with Repository(root, plugins_with(Restoring())) as repo:
        repo.index()
        assert "none" in names(warmed(repo))
        write(packages, {"lib/one": "first"})
        assert {"one", "first"} <= set(names(warmed(repo)))
        write(packages, {"lib/one": "second"})
        assert "second" in names(repo)


def test_the_source_that_an_answer_quotes_follows_an_edit_that_leaves_the_graph_alone(repo, root):
    assert Queries(warmed(repo)).get_callers("b").callers[0].site.code == ("fn a: b",)
    write(root, {"app/a.toy": "fn a:b\n"})
    assert Queries(warmed(repo)).get_callers("b").callers[0].site.code == ("fn a:b",)
    write(root, {".gitattributes": "app/* linguist-generated\n"})
    assert Queries(repo).get_callers("b").callers[0].origin == "generated"


@watching
def test_after_an_overflow_everything_is_looked_at(repo, root):
    warmed(repo)
    with open("/proc/sys/fs/inotify/max_queued_events") as limit:
        events = int(limit.read())
    if events > 100_000:
        pytest.skip("the queue is too long to fill")
    for _ in range(events // 2 + 1):
        os.utime(root / "app/a.toy")  # its folder is told too, so that no two events in a row are merged
    write(root, {"lib/b.toy": "fn unheard\n"})
    assert "unheard" in names(warmed(repo))
    write(root, {"lib/b.toy": "fn heard\n"})
    assert "heard" in names(repo)


@watching
@pytest.mark.parametrize("cause", ["network file system", "no watches left", "no instance left"])
def test_what_cannot_be_watched_is_listed(repo, root, looks, monkeypatch, cause):
    def refuse(*_, **__):
        raise OSError(28, "No space left on device")

    if cause == "network file system":
        monkeypatch.setattr(inotify, "_LOCAL_FILE_SYSTEMS", {})
    elif cause == "no watches left":
        monkeypatch.setattr(inotify.Inotify, "add", refuse)
    else:
        monkeypatch.setattr(watcher, "Inotify", refuse)
    warmed(repo)
    looks.clear()
    names(repo)
    assert "listing" in looks
    write(root, {"lib/b.toy": "fn edited\n"})
    assert "edited" in names(warmed(repo))
    write(root, {"lib/new.toy": "fn new\n"})
    assert "new" in names(repo)


@watching
def test_a_file_that_cannot_be_watched_is_asked_for_its_stamp(repo, root, looks, monkeypatch):
    def add(self, path, *, is_folder, add=inotify.Inotify.add):
        if path.endswith("b.toy"):
            raise OSError(28, "No space left on device")
        return add(self, path, is_folder=is_folder)

    monkeypatch.setattr(inotify.Inotify, "add", add)
    warmed(repo)
    looks.clear()
    names(repo)
    assert set(looks) == {"b.toy"}
    write(root, {"lib/b.toy": "fn edited and longer\n"})
    assert "edited" in names(repo)


def plugins_with(extractor):
    import edgehop_sqlite

    class Plugin:
        @hookimpl
        def edgehop_extractors(self):
            return [extractor]

    return Plugins({"toy": Plugin(), "sqlite": edgehop_sqlite})


class Slow(Toy):
    """Binds `lib/b.toy` only when it is let."""

    def __init__(self):
        self.reached, self.may_go_on, self.runs = Event(), Event(), 0

    def bind(self, unit, body, index, out):
        if unit.path == "lib/b.toy":
            self.runs += 1
            self.reached.set()
            assert self.may_go_on.wait(60)
        super().bind(unit, body, index, out)


def until(ask, is_done):
    return next(answer for answer in (ask() for _ in range(600)) if is_done(answer))


def test_a_long_index_tells_its_progress_and_goes_on(root, monkeypatch):
    monkeypatch.setenv("EDGEHOP_WAIT", "0.1")
    slow = Slow()

    def ask():
        try:
            return Queries(repo, build=True).find_symbol("late")
        except EdgeHopError as error:
            return str(error)

    with Repository(root, plugins_with(slow)) as repo:
        repo.stay_warm()
        assert "my repo is still being indexed (" in ask()
        assert slow.reached.wait(60)
        assert "(binding 1 of 3 files, after " in ask()
        slow.may_go_on.set()
        assert until(ask, lambda answer: not isinstance(answer, str) and not answer.stale).total == 0
        assert slow.runs == 1

        slow.may_go_on.clear()
        write(root, {"lib/b.toy": "fn late\n"})
        assert ask().stale.startswith("an update is under way (")
        slow.may_go_on.set()
        assert until(ask, lambda answer: not answer.stale).total == 1


def test_a_bad_time_to_wait_is_refused(repo, monkeypatch):
    monkeypatch.setenv("EDGEHOP_WAIT", "soon")
    with pytest.raises(EdgeHopError, match="EDGEHOP_WAIT is 'soon'; use a number of seconds"):
        repo.stay_warm()
