"""Tells when a plugin's code is no longer the code that filled a cache."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from zlib import crc32

from edgehop.extractor import Extractor
from edgehop.frameworks.contract import LazyFramework, Offered
from edgehop.surface import Surface

CACHE_FORMAT = f"7 {sys.implementation.cache_tag} {sys.byteorder}"  # marshal's format follows the interpreter


def version_of(plugin: Extractor | Surface) -> str:
    packages = (type(plugin).__module__.partition(".")[0], *getattr(plugin, "libraries", ()))
    return " ".join([getattr(plugin, "version", ""), *map(_package_stamp, packages)])


def version_of_frameworks(frameworks: Iterable[Offered]) -> str:
    """Found without importing one that is lazy."""
    stamps = []
    for framework in frameworks:
        module = framework.target if isinstance(framework, LazyFramework) else type(framework).__module__
        stamps.append((framework.name, framework.version, _package_stamp(re.split("[.:]", module)[0])))
    return f"{crc32(repr(stamps).encode()):08x}"


@cache  # a running process keeps the code that it started with
def _package_stamp(name: str) -> str:
    spec = getattr(sys.modules.get(name), "__spec__", None) or PathFinder.find_spec(name)
    if spec is None or not spec.origin or not os.path.exists(spec.origin):
        return name
    stamps = []
    folders = list(spec.submodule_search_locations or ())
    if not folders:
        stamps.append(_file_stamp(os.stat(spec.origin)))
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file():
                    stamps.append(_file_stamp(entry.stat()))
                elif entry.name != "__pycache__" and entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return f"{crc32(repr(sorted(stamps)).encode()):08x}"


def _file_stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
