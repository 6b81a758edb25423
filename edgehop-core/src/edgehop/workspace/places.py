"""Where data lives, and the registry of indexed repositories."""

import os
import re
from contextlib import suppress
from hashlib import sha1
from pathlib import Path

from edgehop.files import write_atomically


def data_home() -> Path:
    if chosen := os.environ.get("EDGEHOP_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("edgehop", appauthor=False)


def slug(name: str, identity: str) -> str:
    """A file name for anything: a part for people to read, and a hash that tells it apart on any disk."""
    digest = sha1(identity.encode("utf-8", "surrogatepass"), usedforsecurity=False).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_-]+', '_', name)[:40] or 'root'}-{digest}"


def repository_slug(home: Path) -> str:
    return slug(home.name, os.path.normcase(home))


def branch_stem(cache_folder: Path, branch: str) -> Path:
    """The path of a branch's cache files, less their suffixes."""
    return cache_folder / "branches" / slug(branch, branch)


def _entry(home: Path) -> Path:
    # A file each, so that two indexers never write the same one.
    return data_home() / "repositories" / f"{repository_slug(home)}.path"


def machine() -> str:
    """The host's name when it first indexed. A laptop's changes with the network, which would orphan its graphs."""
    with suppress(OSError):
        if name := (data_home() / "machine").read_text("utf-8", "replace"):
            return name
    return os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")


def register(home: Path, checkout: Path) -> None:
    if not is_registered(home):
        write_atomically(data_home() / "machine", machine().encode("utf-8", "replace"))
        write_atomically(_entry(home), os.fsencode(checkout))


def is_registered(home: Path) -> bool:
    return os.path.exists(_entry(home))


def registered() -> list[Path]:
    """The checkouts that were indexed and still exist."""
    found = set()
    for entry in (data_home() / "repositories").glob("*.path"):
        with suppress(OSError, ValueError):
            found.add(Path(os.fsdecode(entry.read_bytes())))
    return sorted(path for path in found if path.is_absolute() and os.path.isdir(path))


def is_too_broad(folder: Path) -> bool:
    """A home folder, or anything above one, is not indexed unasked."""
    with suppress(RuntimeError):
        if Path.home().resolve().is_relative_to(folder):
            return True
    return folder == folder.parent
