"""From a specifier to the typings of a package in `node_modules`, as TypeScript's `bundler` resolution goes."""

from collections.abc import Iterator
from posixpath import basename, dirname

import msgspec

from edgehop import Index
from edgehop_oxc import keys
from edgehop_oxc.project.documents import plain_json
from edgehop_oxc.project.manifests import typings_entries
from edgehop_oxc.project.paths import is_in_package, join, split_suffix
from edgehop_oxc.project.patterns import split_package


def package_name_of(path: str) -> str:
    """The name by which the package that holds a file is imported."""
    name = split_package(path.rpartition("node_modules/")[-1])[0]
    if not name.startswith("@types/"):
        return name
    name = name.removeprefix("@types/")
    return "@" + name.replace("__", "/") if "__" in name else name


def module_folders(index: Index, importer: str) -> tuple[str, ...]:
    """The `node_modules` that a file sees, the nearest first."""
    folder = dirname(importer)
    return index.cached(("node_modules", folder), _module_folders, index, folder)


def _module_folders(index: Index, folder: str) -> tuple[str, ...]:
    outer = module_folders(index, folder) if folder not in ("", "/") else ()
    may_have_one = not folder or is_in_package(folder + "/") or index.get(keys.manifest(folder))
    if not may_have_one or basename(folder) == "node_modules":
        return outer
    own = join(folder, "node_modules")
    return (own, *outer) if index.restored.real_path(own) else outer


def typings_of(index: Index, importer: str, specifier: str) -> str | None:
    """The real path of the `.d.ts` that an import means."""
    return index.cached(("typings of", dirname(importer), specifier), _typings_of, index, importer, specifier)


def _typings_of(index: Index, importer: str, specifier: str) -> str | None:
    if specifier.startswith("."):
        return _file(index, join(dirname(importer), specifier)) if is_in_package(importer) else None
    subpath = split_package(specifier)[1]
    found = (
        index.cached(("typings in", home, subpath), _entry, index, home, subpath)
        for home in homes(index, importer, specifier)
    )
    return next(filter(None, found), None)


def _entry(index: Index, home: str, subpath: str) -> str | None:
    entries = (*typings_entries(_manifest(index, home), subpath), subpath)
    return next(filter(None, (_file(index, join(home, entry)) for entry in entries)), None)


def homes(index: Index, importer: str, specifier: str) -> tuple[str, ...]:
    """Where a package and its `@types` really are. pnpm links to them, and keeps their dependencies beside them."""
    name, folders = split_package(specifier)[0], module_folders(index, importer)
    if not name or name.startswith("."):
        return ()
    return index.cached(("homes", folders, name), lambda: tuple(_homes(index, folders, name)))


def _homes(index: Index, folders: tuple[str, ...], name: str) -> Iterator[str]:
    for folder in folders:
        for each in (name, "@types/" + name.removeprefix("@").replace("/", "__")):
            home = index.restored.real_path(join(folder, each))
            if home and is_in_package(home):  # any other is a workspace, whose sources are indexed
                yield home


def _manifest(index: Index, home: str) -> object:
    try:
        return plain_json(index.restored.text(join(home, "package.json")) or "{}")
    except (msgspec.DecodeError, RecursionError):
        return None


def _file(index: Index, path: str) -> str | None:
    stem, suffix = split_suffix(path)
    flavor = next((letter for letter in "mc" if suffix.endswith((f"{letter}js", f"{letter}ts"))), "")
    candidates = (f"{stem}.d.{flavor}ts", f"{stem}.d.ts", f"{path}.d.ts", f"{path}/index.d.ts")
    return next((each for each in candidates if is_in_package(each) and index.restored.digest(each)), None)
