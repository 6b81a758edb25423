"""What a listing of files depends on, and so what must be watched for it to be remembered."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from edgehop import git
from edgehop.sources.selection import Selection

# Entries whose coming or going decides which folders a listing enters.
SHAPING_NAMES: Final = frozenset([".git", ".gitignore", "pyvenv.cfg"])
_IN_GIT_FOLDER: Final = ("HEAD", "commondir", "index", "config", "config.worktree", "info/exclude")


class Layout(NamedTuple):
    """In absolute paths. It may hold too much, but never too little."""

    folders: set[str]  # whose entries count
    rules: set[str]  # files whose content counts, whether or not they exist


def layout_of_checkout(checkout: git.Checkout, folder: str, selection: Selection) -> Layout:
    """Git is asked which folders it enters, since a copy of its rules might pass over one that it does not."""
    top = str(checkout.top)
    layout = Layout(set(), set(_rules_of(checkout)))
    listed = git.run(checkout.top, "ls-files", "-zco", "--directory", "--exclude-standard", "--", folder or ".")
    rows = [row.rstrip("/") for row in os.fsdecode(listed).split("\0")[:-1] if row != "./"]
    known = {""}
    for parent in {folder, *(row.rpartition("/")[0] for row in rows)}:
        while parent not in known:
            known.add(parent)
            parent = parent.rpartition("/")[0]
    layout.folders.update(os.path.join(top, each) if each else top for each in known)
    # Of a folder that it does not track, a submodule, or a folder in the place of a file, git gives only the name.
    pending = [row for row in rows if os.path.isdir(path := f"{top}/{row}") and not os.path.islink(path)]
    while pending:
        inner = pending.pop()
        if selection.skips_folder(inner) and not f"{folder}/".startswith(f"{inner}/"):
            continue
        layout.folders.add(os.path.join(top, inner))
        with os.scandir(os.path.join(top, inner)) as entries:
            pending += [f"{inner}/{entry.name}" for entry in entries if entry.is_dir(follow_symlinks=False)]
    for path in layout.folders - {top}:
        if os.path.lexists(f"{path}/.git"):
            layout.rules.update(f"{path}/.git/{name}" for name in ("HEAD", "objects", "refs"))
            nested = git.Checkout.around(Path(path))
            if nested and nested.top == Path(path):
                layout.rules.update(_rules_of(nested))
    return layout


def _rules_of(checkout: git.Checkout) -> Iterator[str]:
    yield str(checkout.top / ".gitmodules")
    if checkout.private != checkout.top / ".git":
        yield str(checkout.top / ".git")
    yield from (str(folder / name) for folder in {checkout.private, checkout.common} for name in _IN_GIT_FOLDER)
    settings = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    files = ["~/.gitconfig", f"{settings}/git/config", f"{settings}/git/ignore", "/etc/gitconfig"]
    files += filter(None, map(os.environ.get, ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM")))
    fields = os.fsdecode(git.run(checkout.top, "config", "-z", "--list", "--show-origin")).split("\0")
    for origin, setting in zip(fields[::2], fields[1::2], strict=False):
        key, _, value = setting.partition("\n")
        if key == "core.excludesfile":
            files.append(value)
        if origin.startswith("file:"):
            files.append(origin.removeprefix("file:"))
            if key.startswith(("include.", "includeif.")):
                files.append(os.path.join(os.path.dirname(files[-1]), os.path.expanduser(value)))
    yield from (os.path.join(checkout.top, os.path.expanduser(file)) for file in files if file)
