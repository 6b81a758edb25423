"""JavaScript, TypeScript and inline scripts for EdgeHop, with no Node."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from edgehop import Extractor, Fragment, Index, LazyFramework, Occurrence, Plan, SourceTree, Summary, Unit, hookimpl

if TYPE_CHECKING:
    from edgehop_oxc.body import Body
    from edgehop_oxc.project.bundlers import Settings
    from edgehop_oxc.rows import Entry

EDGEHOP_API = 1


class OxcExtractor(Extractor):
    """Each step imports its own modules, so that a query pays for none and a binder for no grammar."""

    name = "oxc"
    suffixes = (
        *(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
        *(".html", ".htm", ".razor", ".cshtml", ".vue", ".svelte"),
    )
    framework_languages = ("js",)
    libraries = ("tree_sitter", "tree_sitter_javascript", "tree_sitter_typescript")

    def plan(self, tree: SourceTree) -> Plan:
        from edgehop_oxc.project.plan import plan
        from edgehop_oxc.summary import standard_library

        planned = plan(tree, self.suffixes, _read_settings)
        if planned.units:
            planned.entries |= standard_library()
        return planned

    def summarize(self, unit: Unit, text: str) -> Summary:
        from edgehop_oxc.summary import summarize

        return summarize(unit.path, text)

    def shape_entries(self, unit: Unit, text: str) -> dict[str, Entry]:
        from edgehop_oxc.summary import shape_entries

        return shape_entries(unit.context, text)

    def body_type(self) -> object:
        from edgehop_oxc.body import Body

        return Body | None

    def entry_type(self, key: str) -> object:
        return _entry_types()[key.partition(":")[0]]

    def bind(self, unit: Unit, body: Body | None, index: Index, out: Fragment) -> None:
        if body:
            from edgehop_oxc.binding.file import bind

            bind(unit.path, body, index, out)

    def occurrences(self, unit: Unit, text: str, index: Index, name: str) -> Iterable[Occurrence]:
        from edgehop_oxc.occurrences import occurrences

        return occurrences(unit.path, text, index, name)


def _read_settings(tree: SourceTree, path: str, home: str) -> Settings:
    from edgehop_oxc.bundler_configs import read_settings

    return read_settings(tree, path, home)


@cache
def _entry_types() -> dict[str, object]:
    """By the word that a key starts with."""
    from edgehop_oxc import keys, rows
    from edgehop_oxc.project.resolution import PLANNED

    return PLANNED | dict.fromkeys(keys.OF_FILES, rows.Entry)


@hookimpl
def edgehop_extractors() -> list[Extractor]:
    return [OxcExtractor()]


@hookimpl
def edgehop_frameworks() -> list[LazyFramework]:
    from edgehop_oxc.frameworks import BUILT_IN

    return list(BUILT_IN)
