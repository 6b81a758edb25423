"""However a rename is interrupted, all files end up renamed or none, and no later edit is lost."""

import os
from itertools import count

import pytest

from edgehop import Queries, Repository
from edgehop.workspace import journal
from edgehop.workspace.journal import FileChange, Journal
from edgehop_cli.main import main

OLD = {"A.cs": "class A { public void Run() {} }\n", "B.cs": "class B { void Go(A a) => a.Run(); }\n"}
NEW = {path: text.replace("Run", "Go2") for path, text in OLD.items()}


class Killed(BaseException):
    pass


def texts(root):
    return {path.name: path.read_text() for path in root.iterdir() if path.is_file()}


def die_at(monkeypatch, step):
    """From this call on, nothing reaches the disk: not even the clean-up that an exception would run."""
    calls = count()

    def mortal(real):
        def call(*args, **kwargs):
            if next(calls) >= step:
                raise Killed
            return real(*args, **kwargs)

        return call

    for name in ("open", "replace", "rename", "unlink", "fsync"):
        monkeypatch.setattr(os, name, mortal(getattr(os, name)))


def interrupted_after_the_first_file(queries, monkeypatch):
    rewrite, calls = journal._rewrite, count()

    def once(path, content):
        if next(calls):
            raise Killed
        rewrite(path, content)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(journal, "_rewrite", once)
        queries.rename("A.Run", "Go2", apply=True)


def test_a_kill_at_any_step_ends_with_all_files_or_none(tmp_path, monkeypatch):
    old, new = {"a": "one", "b": "two", "c": "three"}, {"a": "1", "b": "second", "d": "3"}
    outcomes = []
    for step in count():
        (root := tmp_path / str(step)).mkdir()
        for name, text in old.items():
            (root / name).write_text(text)
        os.link(root / "b", tmp_path / f"link{step}")
        pairs = zip(old, new, strict=True)
        changes = [FileChange(str(root / a), str(root / b), old[a].encode(), new[b].encode()) for a, b in pairs]
        log = Journal(tmp_path / f"{step}.journal")
        try:
            with monkeypatch.context() as patch:
                die_at(patch, step)
                log.apply("It", changes)
            break
        except Killed:
            notice = log.settle() or ""
        assert texts(root) == (new if "finished" in notice else old)
        outcomes.append(notice)
    assert {"It was interrupted, and has now been undone.", "It was interrupted, and has now been finished."} <= {
        *outcomes
    }


@pytest.mark.parametrize("torn", [b"seo", b"second"[:4]])
def test_a_file_that_was_half_written_in_place_is_made_whole(tmp_path, monkeypatch, torn):
    (tmp_path / "f").write_bytes(b"two")
    log = Journal(tmp_path / "j" / "journal")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        die_at(patch, 3)
        log.apply("It", [FileChange(str(tmp_path / "f"), str(tmp_path / "f"), b"two", b"second")])
    (tmp_path / "f").write_bytes(torn)
    log.settle()
    assert texts(tmp_path) == {"f": "second"}


def test_ctrl_c_puts_all_back_at_once(project, tmp_path, monkeypatch):
    queries, replace = project(OLD), os.replace

    def interrupted(source, target):
        if str(target).endswith("B.cs"):
            raise KeyboardInterrupt
        replace(source, target)

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        queries.rename("A.Run", "Go2", apply=True)
    assert texts(tmp_path) == OLD


@pytest.mark.parametrize(
    ("edited", "expected", "said"),
    [
        ("", NEW, "finished."),
        ("A.cs", NEW, "finished."),
        ("B.cs", OLD, "undone."),
        ("A.cs B.cs", OLD | {"A.cs": NEW["A.cs"]}, "left with the old name"),
    ],
)
def test_the_next_question_settles_it_and_keeps_later_edits(project, tmp_path, monkeypatch, edited, expected, said):
    interrupted_after_the_first_file(project(OLD), monkeypatch)
    for path in edited.split():
        (tmp_path / path).write_text((tmp_path / path).read_text() + "// later\n")
    queries = Queries(Repository(tmp_path))
    assert said in queries.find_symbol("A").incomplete[0]
    assert texts(tmp_path) == {path: text + "// later\n" * (path in edited) for path, text in expected.items()}
    assert queries.find_symbol("A").incomplete == []


@pytest.mark.parametrize("verb", ["index", "status"])
def test_a_command_with_no_answer_says_so_too(project, tmp_path, monkeypatch, caplog, verb):
    interrupted_after_the_first_file(project(OLD), monkeypatch)
    monkeypatch.chdir(tmp_path)
    assert main([verb]) == 0
    assert "The rename of A.Run to Go2 was interrupted" in caplog.text
    assert texts(tmp_path) == NEW


def test_hard_links_and_owners_are_kept(project, tmp_path, tmp_path_factory):
    queries, link = project(OLD), tmp_path_factory.mktemp("elsewhere") / "link"
    os.link(tmp_path / "A.cs", link)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.chown(tmp_path / "B.cs", 1234, 1234)
    before = (tmp_path / "B.cs").stat()
    queries.rename("A.Run", "Go2", apply=True)
    after = (tmp_path / "B.cs").stat()
    assert (texts(tmp_path), link.read_text()) == (NEW, NEW["A.cs"])
    assert (after.st_uid, after.st_gid) == (before.st_uid, before.st_gid)
