"""Reads package.json: the ways into a package, and what it depends on."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from edgehop_oxc.project.documents import items, strings, table
from edgehop_oxc.project.paths import is_typings, join
from edgehop_oxc.project.patterns import best_match

_BUILD_FOLDER = re.compile(r"^(dist|lib|build|out)/((esm?|cjs|types)/)?")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_TYPINGS_CONDITIONS = frozenset(("import", "require", "node"))
_LINK = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.))(.*)(?<!\.tgz)")
_ALIAS = re.compile(r"workspace:(@?[^@]+)@.*")

# Built files are seldom in the repository, and are not what its authors edit, so the ways in are ranked:
SOURCE = 0  # as written, or what a built file was made from
USUAL = 1  # `src/index`, when the manifest leads to no source
BUILT = 2
SPECIFIER = 3  # not a path: `imports` may name another package

Entry = tuple[int, tuple[str, ...], str]  # its rank, the conditions that it needs, and its path
Entries = dict[str, list[Entry]]  # by pattern


class Manifest(NamedTuple):
    """What resolution needs of a package.json."""

    name: str | None  # by which it can import itself
    main: list[Entry]  # of the folder
    exports: Entries
    imports: Entries
    links: dict[str, str]  # the folders of the repository's packages that it depends on, by the names that it uses
    is_public: bool  # other repositories may import it


def package_name(document: dict[str, Any]) -> str | None:
    """None for one that depends on its own name: an example called "react" is not what imports of that mean."""
    name = document.get("name")
    return name if isinstance(name, str) and name not in table(document.get("dependencies")) else None


def dependencies(document: dict[str, Any]) -> dict[str, Any]:
    return {name: version for field in _DEPENDENCIES for name, version in table(document.get(field)).items()}


def read_manifest(
    document: dict[str, Any], folder: str, outputs: Sequence[tuple[str, str]], packages: Mapping[str, str]
) -> Manifest:
    """`outputs` pairs the folders that the package is built into with those of its sources."""

    def entries(value: Any, *, may_name_package: bool = False) -> list[Entry]:
        found: list[Entry] = []
        for conditions, target in _targets(value, ()):
            if may_name_package and not target.startswith("."):
                found.append((SPECIFIER, conditions, target))
            else:
                found += [(rank, conditions, path) for rank, path in _ranked(folder, target, outputs)]
        return found

    def patterns(written: dict[str, Any], *, may_name_package: bool = False) -> Entries:
        found = {}
        for key in sorted(written, key=len, reverse=True):  # of two with one prefix, the longer wins
            each = entries(written[key], may_name_package=may_name_package)
            if key.endswith("/"):  # the old way to export a folder
                found[f"{key}*"] = [(rank, conditions, f"{path}/*") for rank, conditions, path in each]
            else:
                found[key] = each
        return found

    source, fields = entries(document.get("source")), entries([document.get("module"), document.get("main")])
    index: Entry = (BUILT if fields else SOURCE, (), join(folder, "index"))
    types = entries([document.get("typings"), document.get("types")])
    usual: Entry = (USUAL, (), join(folder, "src/index"))
    main = [*source, *fields, *types, usual, index]

    exported = document.get("exports")
    if not any(key.startswith(".") for key in table(exported)):
        exported = {".": exported} if exported else _versioned(document)
    exports = patterns(table(exported))
    exports["."] = [*source, *exports["."], usual] if "." in exports else main
    imports = patterns(table(document.get("imports")), may_name_package=True)
    name = package_name(document) if document.get("exports") else None
    has_entry = any(document.get(field) for field in ("exports", "main", "module", "types", "typings"))
    is_public = has_entry and bool(document.get("name")) and document.get("private") not in (True, "true")
    return Manifest(name, main, exports, imports, dict(_links(document, folder, packages)), is_public)


def typings_entries(written: object, subpath: str) -> list[str]:
    """The files that an installed package's package.json offers for a subpath, the best first."""
    document = table(written)
    exported = document.get("exports")
    if not any(key.startswith(".") for key in table(exported)):
        exported = {".": exported} if exported else _versioned(document)
    found = []
    if match := best_match(table(exported), f"./{subpath}" if subpath else "."):
        pattern, filling = match
        offered = _targets(table(exported)[pattern], ())
        found = [path.replace("*", filling) for needs, path in offered if _TYPINGS_CONDITIONS.issuperset(needs)]
    return found if subpath else found + strings([document.get(field) for field in ("types", "typings", "main")])


def unbuilt(path: str) -> list[str]:
    """By custom, the source of a package's `dist/a.js` is `src/a.js`."""
    return [_BUILD_FOLDER.sub("src/", f"{path}/")] if _BUILD_FOLDER.match(f"{path}/") else []


def _targets(value: Any, conditions: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, str):
        yield conditions, value
    for item in items(value):
        yield from _targets(item, conditions)
    for condition, item in table(value).items():
        always = condition in ("default", "types") or condition.startswith("types@")
        yield from _targets(item, conditions if always else (*conditions, condition))


def _ranked(folder: str, target: str, outputs: Sequence[tuple[str, str]]) -> list[tuple[int, str]]:
    path, relative = join(folder, target), join("", target)
    sources = [join(root, path[len(built) + 1 :]) for built, root in outputs if f"{path}/".startswith(f"{built}/")]
    sources += [join(folder, each) for each in unbuilt(relative)]
    is_built = bool(sources) or (is_typings(path) and not relative.startswith("src/"))
    return [*((SOURCE, each) for each in dict.fromkeys(sources)), (BUILT if is_built else SOURCE, path)]


def _versioned(document: dict[str, Any]) -> dict[str, Any]:
    """The subpaths that `typesVersions` gives the newest compiler."""
    current = (paths for versions, paths in table(document.get("typesVersions")).items() if "<" not in versions)
    return {f"./{key}": strings(targets) for key, targets in table(next(current, None)).items()}


def _links(document: dict[str, Any], folder: str, packages: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name, version in dependencies(document).items():
        alias = _ALIAS.fullmatch(str(version))
        if link := _LINK.fullmatch(str(version)):
            yield name, join(folder, link[1])
        elif (home := packages.get(alias[1] if alias else name)) is not None:
            yield name, home
