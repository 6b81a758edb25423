"""Core's access to what a restore leaves: recorded, cached by content, and free to be turned off."""

import os

import pytest

import edgehop_sqlite
from edgehop import EdgeHopError, Extractor, Node, Plan, Plugins, Repository, Unit, hookimpl
from toy import commit, git, names, write

computed = []


def shout(data):
    computed.append(data)
    return data.upper()


class Reading(Extractor):
    """A `.ask` file holds a question on restored files, and declares a method that is named after the answer."""

    name = "reading"
    suffixes = (".ask",)

    def plan(self, tree):
        version = tree.restored.derived("obj/version", "shouted", shout)
        units = [Unit(path) for path in tree.under("src")]
        return Plan(units, {"version": version}, restored={"project": version is not None})

    def bind(self, unit, body, index, out):
        question, path = body.split()
        answer = index.get("version")[0].value if question == "plan" else getattr(index.restored, question)(path)
        out.node(Node(f"Method:{unit.path}", str(answer), unit.path, "Method", source_doc=unit.path))


class Plugin:
    @hookimpl
    def edgehop_extractors(self):
        return [Reading()]


def repository(root, files):
    root.mkdir()
    git(root, "init", "-qb", "main")
    commit(root, {".gitignore": "obj/\nnode_modules/\n", **files})
    return Repository(root, Plugins({"reading": Plugin(), "sqlite": edgehop_sqlite}))


def test_a_restore_shows_in_the_next_answer(tmp_path):
    with repository(tmp_path / "a", {"src/a.ask": "plan ."}) as repo:
        assert repo.index().branch.restored == {"project": False}
        write(repo.path, {"obj/version": "one"})
        assert repo.pending_files(repo.store.branches()[0]) == ["obj/version"]
        assert names(repo) == ["b'ONE'"]
        assert repo.store.branches()[0].restored == {"project": True}


def test_only_the_unit_that_read_a_file_is_bound_again(tmp_path):
    files = {"src/a.ask": "text node_modules/a/index.d.ts", "src/b.ask": "names node_modules/b"}
    with repository(tmp_path / "a", files) as repo:
        repo.index()
        write(repo.path, {"node_modules/a/index.d.ts": "typings", "node_modules/unread/index.d.ts": ""})
        assert repo.index().bound == 1
        write(repo.path, {"node_modules/b/lib/index.d.ts": ""})
        assert names(repo) == ["['lib/']", "typings"]
        assert repo.index().bound == 0


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_that_is_moved_is_followed_anew(tmp_path):
    with repository(tmp_path / "a", {"src/a.ask": "real_path node_modules/a"}) as repo:
        write(repo.path, {"node_modules/.pnpm/a@1/x": "", "node_modules/.pnpm/a@2/x": ""})
        link = repo.path / "node_modules/a"
        link.symlink_to(".pnpm/a@1")
        repo.index()
        link.unlink()
        link.symlink_to(".pnpm/a@2")
        assert names(repo) == ["node_modules/.pnpm/a@2"]


def test_repositories_share_what_is_derived_and_survive_its_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_HOME", str(tmp_path / "home"))
    computed.clear()
    for name, runs in (("a", 1), ("b", 1), ("c", 2)):
        with repository(tmp_path / name, {"src/a.ask": "plan ."}) as repo:
            write(repo.path, {"obj/version": "same"})
            if name == "c":
                (kept,) = (tmp_path / "home/packages").iterdir()
                kept.write_bytes(kept.read_bytes()[:-1])
            repo.index()
            assert (names(repo), len(computed)) == (["b'SAME'"], runs)


def test_a_revision_sees_the_checkout_s_packages(tmp_path):
    with repository(tmp_path / "a", {"src/a.ask": "text obj/version"}) as repo:
        git(repo.path, "branch", "other")
        write(repo.path, {"obj/version": "one"})
        repo.index(branch="other")
        assert names(repo, "other") == ["one"]


def test_packages_can_be_turned_off(tmp_path, monkeypatch):
    with repository(tmp_path / "a", {"src/a.ask": "text obj/version"}) as repo:
        write(repo.path, {"obj/version": "one"})
        monkeypatch.setenv("EDGEHOP_PACKAGES", "off")
        repo.index()
        monkeypatch.delenv("EDGEHOP_PACKAGES")
        assert names(repo) == ["None"]
        repo.index()
        assert names(repo) == ["one"]
        monkeypatch.setenv("EDGEHOP_PACKAGES", "no")
        with pytest.raises(EdgeHopError, match="use one of: on, off"):
            repo.index()


def test_where_git_ignores_case_two_spellings_are_one_folder(tmp_path):
    with repository(tmp_path / "a", {"src/a.ask": "text a", "Src/b.ask": "text b"}) as repo:
        git(repo.path, "config", "core.ignoreCase", "false")
        if not (repo.path / "SRC").exists():
            assert repo.index().files == 1
        git(repo.path, "config", "core.ignoreCase", "true")
        assert repo.index().files == 2
