"""Tells when a plugin's code is no longer the code that filled a cache."""

import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.machinery import PathFinder
from zlib import crc32

from edgehop.extractor import Extractor
from edgehop.frameworks.contract import LazyFramework, Offered
from edgehop.surface import Surface

CACHE_FORMAT = f"5 {sys.implementation.cache_tag} {sys.byteorder}"  # marshal's format follows the interpreter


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
    paths = [spec.origin]
    for location in spec.submodule_search_locations or ():
        for folder, folders, files in os.walk(location):
            folders[:] = [each for each in folders if each != "__pycache__"]
            paths += [os.path.join(folder, file) for file in files]
    stamps = []
    for path in sorted(paths):
        try:
            status = os.stat(path)
        except OSError:
            continue
        stamps.append((status.st_size, status.st_mtime_ns))
    return f"{crc32(repr(stamps).encode()):08x}"
