"""The files of a working folder."""

import os
import stat
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from edgehop import git
from edgehop.errors import EdgeHopError
from edgehop.files import long_path, real_path
from edgehop.sources.exports import HEAD_BYTES
from edgehop.sources.restored import RestoredDisk
from edgehop.sources.selection import GitIgnore
from edgehop.sources.source import Source, UnavailableError, UnreadableError, git_ignores_case, too_large
from edgehop.text import MAX_FILE_BYTES, decode


class DiskSource(Source):
    """A root inside a checkout, or a plain folder, whose projects may then reach anywhere on its drive."""

    def __init__(self, root: Path, checkout: git.Checkout | None) -> None:
        self._checkout = checkout
        self._top = checkout.top if checkout else Path(root.anchor)
        self._boundary = checkout.top if checkout else root
        self._base = os.path.join(self._top, "")
        self._root = os.path.join(root, "")
        self._listers: dict[str, subprocess.Popen[bytes]] = {}
        self._entered: set[str] = set()
        self.is_ignored_by_git = False
        super().__init__("/".join(root.relative_to(self._top).parts))
        self.restored = RestoredDisk(str(root))

    def ignores_case(self) -> bool:
        return self._checkout is not None and git_ignores_case(self._top)

    def ignore_folders(self) -> list[str]:
        folders = super().ignore_folders()
        return folders if self._checkout else folders[-1:]

    def anticipate(self, folder: str) -> None:
        full = self.full(folder)
        if self._checkout and full not in self._listers:
            with suppress(EdgeHopError):
                self._listers[full] = _start_lister(self._top, full)

    def list_full(self, folder: str) -> list[str]:
        if self._checkout:
            try:
                listed = _ask_git(self._top, folder, self._listers.pop(folder, None))
            except EdgeHopError as error:
                self.notices = [f"The files were listed without git, by the .gitignore files alone, since {error}"]
                return self._walk(folder, self._rules_above(folder))
            if listed or folder != self.prefix or not folder:
                return listed
            self.is_ignored_by_git = True
        return self._walk(folder, GitIgnore())  # also for a root that was named though git ignores it

    def folders(self) -> set[Path]:
        """Where a file that counts is, or could be made."""
        found = {folder[:-1] for folder, _ in self._visit(self.prefix, GitIgnore())}
        for path in self.under(""):  # git also lists what it tracks in ignored folders
            folder = self.full(path).rpartition("/")[0]
            while folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return {self._top / folder for folder in found}

    def entered_by_walk(self, start: str) -> set[str]:
        """The folders that a listing without git looks into, each with a closing slash."""
        self._entered = set()
        self._walk(start, GitIgnore())
        return self._entered

    def read_full(self, full: str) -> bytes:
        path = long_path(self._base + full)
        try:
            full.encode()
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                if not real_path(path).is_relative_to(self._boundary):
                    raise UnreadableError("it is a link out of the repository")
                status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("it is not a regular file")
            with open(path, "rb", buffering=0) as file:
                if status.st_size > MAX_FILE_BYTES:
                    raise too_large(file.read(HEAD_BYTES))
                return file.readall()
        except ValueError as error:
            raise UnreadableError("its name is not valid UTF-8") from error
        except OSError as error:
            raise UnavailableError(f"it cannot be read ({error.strerror})") from error

    def stamp(self, path: str) -> int | None:
        stamp = self.stamp_on_disk(self._root + path)
        return stamp and hash((stamp, self.selection.stamp))

    def find_full(self, full: str) -> str | None:
        found = ""
        for part in full.split("/"):
            if not self.has_entry(found + part):
                try:
                    part = min(name for name in self.names_in(found) if name.lower() == part.lower())
                except (OSError, ValueError):
                    return None
            found += f"{part}/"
        return found[:-1] if os.path.isfile(long_path(self._base + found[:-1])) else None

    def has_entry(self, full: str) -> bool:
        """In this very spelling, which most disks of Windows and macOS would not insist on."""
        if not os.path.lexists(long_path(self._base + full)):
            return False
        folder, slash, name = full.rpartition("/")
        is_above_root = f"{self.prefix}/".startswith(f"{full}/")
        if is_above_root or not os.path.lexists(long_path(self._base + folder + slash + name.swapcase())):
            return True
        with suppress(OSError):
            return name in self.names_in(folder + slash)
        return True

    def names_in(self, folder: str) -> list[str]:
        return os.listdir(long_path(self._base + folder))

    def close(self) -> None:
        while self._listers:
            git.stop(self._listers.popitem()[1])

    def _rules_above(self, folder: str) -> GitIgnore:
        rules, above = GitIgnore(), ""
        for part in folder.split("/") if folder else ():
            rules = self._with_own_rules(rules, above)
            above += f"{part}/"
        return rules

    def _with_own_rules(self, rules: GitIgnore, folder: str) -> GitIgnore:
        try:
            return rules.within(folder, decode(self.read_full(f"{folder}.gitignore")))
        except UnreadableError:
            return rules

    def _walk(self, start: str, above: GitIgnore) -> list[str]:
        return [path for _, files in self._visit(start, above) for path in files]

    def _visit(self, start: str, above: GitIgnore) -> Iterator[tuple[str, list[str]]]:
        """Each folder that is not ignored, with its files."""
        pending = [(f"{start}/" if start else "", above)]
        while pending:
            folder, rules = pending.pop()
            self._entered.add(folder)
            try:
                with os.scandir(long_path(self._base + folder)) as scan:
                    entries = {
                        entry.name: entry.is_dir(follow_symlinks=False) and not _is_junction(entry) for entry in scan
                    }
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                if self.selection.select([f"{folder}*"], self.prefix):
                    self.unlisted[f"{self.relative(folder[:-1]) or '.'}/"] = f"it cannot be listed ({error.strerror})"
                continue
            if "pyvenv.cfg" in entries:  # a virtual environment holds other people's code
                continue
            if ".gitignore" in entries:
                rules = self._with_own_rules(rules, folder)
            files = []
            for name, is_folder in entries.items():
                path = folder + name
                if not is_folder:
                    if not rules.ignores(path):
                        files.append(path)
                elif not self.selection.skips_folder(path) and not rules.ignores(f"{path}/"):
                    pending.append((f"{path}/", rules))
            yield folder, files


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows' other kind of link to a folder."""
    return os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == 0xA0000003


def _start_lister(top: Path, folder: str) -> "subprocess.Popen[bytes]":
    return git.start(top, "ls-files", "-ztcod", "--exclude-standard", "--", folder or ".")


def _ask_git(top: Path, folder: str, lister: "subprocess.Popen[bytes] | None" = None) -> list[str]:
    """The files on disk that git tracks or would track, those of submodules included."""
    listing = git.finish(lister or _start_lister(top, folder), "ls-files")
    rows = listing.decode("utf-8", "surrogateescape").split("\0")[:-1]
    # "R" is deleted and "S" may be outside a sparse checkout. A closing slash marks an unrelated repository.
    files = dict.fromkeys([row[2:] for row in rows if row[-1] != "/"])  # git's order is all but sorted, so keep it
    for row in rows:
        if row[0] in "RS" and _is_gone(top / row[2:]):
            files.pop(row[2:], None)
    if os.path.exists(top / ".gitmodules"):
        for module in _submodule_paths(top):
            if module in files or folder.startswith(f"{module}/"):
                files.pop(module, None)
                if os.path.exists(top / module / ".git"):
                    inner = _ask_git(top / module, folder[len(module) + 1 :])
                    files.update((f"{module}/{path}", None) for path in inner)
    return list(files)


def _is_gone(path: Path) -> bool:
    """Git also calls a file deleted when its folder may not be entered, but that one is to be reported."""
    try:
        os.lstat(long_path(path))
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False


def _submodule_paths(top: Path) -> list[str]:
    settings = git.attempt(top, "config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$")
    return [setting.partition("\n")[2] for setting in (settings or "").split("\0") if setting]
