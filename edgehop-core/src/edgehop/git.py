"""Reads a git checkout, changing nothing in it. What every query needs is read from files, without a process."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from edgehop.errors import EdgeHopError

# A repository's own configuration must not make us run its programs. On Windows, git would omit long paths.
_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "core.longpaths=true", "--literal-pathspecs")
# Set inside git hooks, where they would point every command at the hook's repository.
_LOCATION_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    # A partial clone would fetch each object that it lacks. A git too old for the first is left no way to a remote.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
_BRANCH_PREFIX = "refs/heads/"
_REFTABLE_HEAD = "ref: refs/heads/.invalid"  # that format keeps the real one elsewhere
DETACHED_DIGITS = 12
# On Windows, a server without a console would flash one for every child process.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def start(folder: Path, *args: str, stdin: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
    """Start git with its output piped."""
    command, env, pipe = [_program(), *_OPTIONS, "-C", str(folder), *args], _environment(folder), subprocess.PIPE
    try:
        return subprocess.Popen(command, stdin=stdin, stdout=pipe, stderr=pipe, env=env, creationflags=NO_WINDOW)
    except OSError as error:
        raise EdgeHopError(f"git could not be run ({error.strerror}); install it and put it on PATH") from error


def _program() -> str:
    """Windows, like a relative entry of PATH, would try the working folder, which may hold a repository's own `git`."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise EdgeHopError("git was not found; install it and put it on PATH")


def _environment(folder: Path) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}
    # In the pre-commit hook of `git commit -a`, what is staged is in a temporary index.
    if (index := os.environ.get("GIT_INDEX_FILE")) and (checkout := Checkout.around(folder)):
        path = Path(index).resolve()
        if path.parent == checkout.private and os.path.isfile(path):
            env["GIT_INDEX_FILE"] = str(path)
    return env | _VARIABLES


def run(folder: Path, *args: str) -> bytes:
    """Git's output."""
    return finish(start(folder, *args), args[0])


def finish(process: "subprocess.Popen[bytes]", verb: str, input: bytes | None = None) -> bytes:
    """The output of a git that was started earlier."""
    output, errors = process.communicate(input)
    if process.returncode:
        cause = _cause(errors.decode("utf-8", "replace"))
        raise EdgeHopError(f"git {verb} failed: {cause or f'exit code {process.returncode}'}")
    return output


def _cause(errors: str) -> str:
    """What git said, in one line, with its remedy if it has one."""
    first, *rest = [line.strip() for line in errors.strip().split("\n")]
    for line in rest:
        if "safe.directory" in line:
            return f"{first}; to trust it, run: {line}"
    if "lazy fetching" in first or "promisor remote" in errors:
        return f"this partial clone lacks an object, and EdgeHop fetches none ({rest[-1] if rest else first})"
    return first


def stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.communicate()


def attempt(folder: Path, *args: str) -> str | None:
    """Git's one-line answer, or None if it has none."""
    try:
        return run(folder, *args).decode("utf-8", "replace").strip() or None
    except EdgeHopError:
        return None


def _first_line(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace").partition("\n")[0].strip()
    except OSError:
        return ""


class Checkout(NamedTuple):
    """A working tree. Linked worktrees share one `common` folder."""

    top: Path
    private: Path
    common: Path

    @staticmethod
    def around(folder: Path) -> "Checkout | None":
        """The checkout that a folder lies in."""
        for top in (folder, *folder.parents):
            private = top / ".git"
            if os.path.isfile(private):
                private = (top / _first_line(private).removeprefix("gitdir:").strip()).resolve()
            if os.path.isfile(private / "HEAD"):
                return Checkout(top, private, (private / _first_line(private / "commondir")).resolve())
        return None

    @property
    def home(self) -> Path:
        """What all the repository's worktrees are known by: the main one, where there is one."""
        if self.common.name in (".git", ".bare"):
            return self.common.parent
        return self.top if self.common == self.private else self.common  # bare repositories often share a folder

    def has_siblings(self) -> bool:
        """Whether the repository has a linked worktree, which may be this one."""
        pointers = (self.common / "worktrees").glob("*/gitdir")
        return any(
            os.path.exists(pointer.parent / _first_line(pointer)) for pointer in pointers if _first_line(pointer)
        )

    def checked_out_branches(self) -> set[str]:
        """Those of all the repository's worktrees."""
        folders = [self.common, *(self.common / "worktrees").glob("*")]
        heads = {_first_line(folder / "HEAD") for folder in folders}
        if _REFTABLE_HEAD in heads:
            listed = attempt(self.top, "worktree", "list", "--porcelain") or ""
            heads = {line.replace("branch ", "ref: ", 1) for line in listed.split("\n") if line.startswith("branch ")}
        return {head.removeprefix(f"ref: {_BRANCH_PREFIX}") for head in heads}

    def branch(self) -> str:
        """The checked-out branch, or the first digits of a detached commit."""
        head = _first_line(self.private / "HEAD")
        if head == _REFTABLE_HEAD:
            head = attempt(self.top, "symbolic-ref", "-q", "HEAD") or self.commit("HEAD") or ""
        name = head.removeprefix("ref:").strip()
        return name.removeprefix(_BRANCH_PREFIX) if name.startswith("refs/") else name[:DETACHED_DIGITS]

    def head_commit(self) -> str | None:
        """None before the first commit."""
        head = _first_line(self.private / "HEAD")
        if not head.startswith("ref:"):
            return head or None
        return self.commit("HEAD") if head == _REFTABLE_HEAD else self.branch_commit(self.branch())

    def branch_commit(self, name: str) -> str | None:
        """Where a local branch points."""
        reference = _BRANCH_PREFIX + name
        loose = "" if ".." in name or "\0" in name else _first_line(self.common / reference)
        if loose and not loose.startswith("ref:"):
            return loose
        return attempt(self.top, "show-ref", "--verify", "--hash", reference) if "\0" not in name else None

    def commit(self, revision: str) -> str | None:
        """The commit that any revision means."""
        if revision.startswith("-") or "\0" in revision:
            return None
        found = attempt(self.top, "rev-parse", "--verify", "-q", f"{revision}^{{commit}}")
        return found if found and found.isalnum() else None  # for ^main, git answers with a negated id
