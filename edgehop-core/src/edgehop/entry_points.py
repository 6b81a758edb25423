"""The entry points of the installed distributions.

Importing the library that finds them takes a tenth of a quick command's time, so the usual layout is read here.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from importlib import import_module
from importlib.machinery import PathFinder
from typing import NamedTuple


class EntryPoint(NamedTuple):
    name: str
    value: str  # "module" or "module:attribute", and perhaps "[extras]"

    def load(self) -> object:
        module, _, attribute = self.value.partition("[")[0].partition(":")
        return reduce(getattr, attribute.replace(".", " ").split(), import_module(module.strip()))


def entry_points(group: str) -> list[EntryPoint]:
    has_archives = any(os.path.isfile(entry) or str(entry).endswith(".egg") for entry in sys.path)
    has_finders = any(hasattr(each, "find_distributions") for each in sys.meta_path if each is not PathFinder)
    if has_archives or has_finders:
        import importlib_metadata

        return [EntryPoint(each.name, each.value) for each in importlib_metadata.entry_points(group=group)]
    return [point for folder in _metadata_folders() for point in _declared_in(folder, group)]


def _metadata_folders() -> list[str]:
    """Of two distributions with one name, the first on the path counts."""
    found: dict[str, str] = {}
    for entry in sys.path:
        with suppress(OSError):
            for name in os.listdir(entry or "."):
                if name.lower().endswith((".dist-info", ".egg-info")):
                    distribution = name.rpartition(".")[0].partition("-")[0]
                    found.setdefault(re.sub(r"[_.]+", "_", distribution).lower(), os.path.join(entry, name))
    return list(found.values())


def _declared_in(folder: str, group: str) -> Iterator[EntryPoint]:
    try:
        with open(os.path.join(folder, "entry_points.txt"), encoding="utf-8", errors="replace") as file:
            lines = [line.strip() for line in file]
    except OSError:
        return
    section = None
    for line in lines:
        if line.startswith("[") and line.endswith("]"):
            section = line.strip("[]")
        elif section == group and "=" in line and not line.startswith("#"):
            name, _, value = line.partition("=")
            yield EntryPoint(name.strip(), value.strip())
