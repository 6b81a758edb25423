"""Which of the packages that a project declares its code really uses."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from edgehop.model import CALLS_OUTSIDE
from edgehop.queries.answers import Data, Page, Site
from edgehop.queries.arguments import About, Cursor, Limit
from edgehop.queries.engine.manifests import Ecosystem, ecosystem_of
from edgehop.queries.engine.reading import Reading


class PackageUse(Data):
    """A package that a manifest declares. With neither imports nor calls, no use of it shows."""

    manifest: str
    package: str
    imports: int
    calls: int  # those that are bound into it, which only C# records
    sites: list[Site] = []  # one for each file, where a package was asked for


class Packages(Page):
    paged = "packages"

    packages: list[PackageUse]


class _Use(NamedTuple):
    name: str  # what is imported or called
    path: str
    line: int
    is_call: bool = False


def packages(
    reading: Reading,
    project: Annotated[str | None, About("Part of a manifest's path")] = None,
    package: Annotated[str | None, About("Part of a name; lists its uses")] = None,
    limit: Limit = None,
    cursor: Cursor = None,
) -> Packages:
    """The packages that each project declares, and whether its code imports or calls them."""
    paths = reading.text_index.paths() if reading.text_index else []
    manifests = {path: kind for path in paths if (kind := ecosystem_of(path)) and not reading.origins.of(path)}
    if not paths:
        reading.note("The manifests are not at hand; run 'edgehop index' where they are.")
    found = []
    for manifest, ecosystem in manifests.items():
        if (project or "").lower() not in manifest.lower():
            continue
        uses = _uses_by_package(reading, manifest, ecosystem, paths)
        for name in sorted(name for name in uses if (package or "").lower() in name.lower()):
            calls = sum(use.is_call for use in uses[name])
            sites = _sites(reading, uses[name]) if package else []
            found.append(PackageUse(manifest, name, len(uses[name]) - calls, calls, sites))
    found.sort(key=lambda each: (each.manifest, not (each.imports or each.calls)))
    if any(not (each.imports or each.calls) for each in found):
        reading.note("No use seen is no proof: it may be a tool or plugin, or its namespace may differ from its name.")
    shown, paging = reading.page(found, limit, cursor)
    return Packages(shown, **paging)


def _uses_by_package(reading: Reading, manifest: str, ecosystem: Ecosystem, paths: list[str]) -> dict[str, list[_Use]]:
    try:
        declared = {ecosystem.imported_as(name): name for name in ecosystem.declared(reading.source_text(manifest))}
    except (ValueError, SyntaxError, AttributeError, TypeError) as error:  # half-typed, or of another shape
        reading.note(f"{manifest} could not be read: {error}.")
        return {}
    found: dict[str, list[_Use]] = {name: [] for name in declared.values()}
    folder = posixpath.join(posixpath.dirname(manifest), "")
    files = {path for path in paths if path.startswith(folder) and path.endswith(ecosystem.suffixes)}
    for use in _uses(reading, ecosystem, files if declared else set()):
        parts = use.name.lower().split(ecosystem.separator)
        starts = (ecosystem.separator.join(parts[:end]) for end in range(len(parts), 0, -1))
        if longest := next((start for start in starts if start in declared), None):
            found[declared[longest]].append(use)
    return found


def _uses(reading: Reading, ecosystem: Ecosystem, files: set[str]) -> Iterator[_Use]:
    for path in sorted(files):
        text = reading.source_text(path)
        for match in ecosystem.imports.finditer(text):
            yield _Use(match[1], path, text.count("\n", 0, match.start(1)) + 1)
    for row in reading.cached("calls outside", lambda: reading.graph.unbound(type=CALLS_OUTSIDE)):
        if row.source_doc and row.source_doc in files:
            yield from (_Use(row.name, row.source_doc, line, is_call=True) for line in row.lines)


def _sites(reading: Reading, uses: list[_Use]) -> list[Site]:
    lines = defaultdict(set)
    for use in uses:
        lines[use.path].add(use.line)
    return [Site("inferred", path, tuple(sorted(lines[path]))) for path in sorted(lines)]
