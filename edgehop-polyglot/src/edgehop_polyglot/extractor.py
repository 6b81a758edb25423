"""The face that core sees of a language. It loads the engine and the grammar only once there is a file to read."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from edgehop import Extractor, Fragment, Index, Occurrence, Plan, SourceTree, Summary, Unit
from edgehop_polyglot import manifests

if TYPE_CHECKING:
    from edgehop_polyglot.engine.ir import Body
    from edgehop_polyglot.engine.language import Language


_GUEST = "declarations"  # the context of a guest's units


class Guest(NamedTuple):
    """Another language whose declarations this one can use. Its own extractor binds its files."""

    grammar: str
    suffix: str


@cache
def _load(name: str) -> Language:
    language: Language = import_module(f"edgehop_polyglot.languages.{name}").LANGUAGE
    return language


class LanguageExtractor(Extractor):
    """Runs the shared engine with the rules in `edgehop_polyglot.languages.<name>`."""

    def __init__(self, name: str, *suffixes: str, grammars: tuple[str, ...] = (), guest: Guest | None = None) -> None:
        self._guest = guest
        self.name = name
        self.suffixes = suffixes
        self.framework_languages = grammars or (name,)
        self.libraries = ("tree_sitter", *(f"tree_sitter_{grammar}" for grammar in grammars or (name,)))
        if guest:
            self.libraries += (f"tree_sitter_{guest.grammar}",)

    @property
    def _language(self) -> Language:
        return _load(self.name)

    def plan(self, tree: SourceTree) -> Plan:
        paths = [path for path in tree.files if path.lower().endswith(self.suffixes)]
        if not paths:
            return Plan()
        plan = self._language.plan(tree, paths)
        if self._guest:
            plan.units += [Unit(path, _GUEST) for path in tree.files if path.endswith(self._guest.suffix)]
        plan.projects = manifests.libraries(self.name, tree)
        return plan

    def summarize(self, unit: Unit, text: str) -> Summary:
        if self._guest and unit.context == _GUEST:
            from edgehop_polyglot.languages.mixed import GUESTS

            return GUESTS[self._guest.suffix](unit, text).declarations()
        return self._language.lowerer(unit, text).summarize()

    def shape_entries(self, unit: Unit, text: str) -> dict[str, object]:
        return self._language.shape_entries(unit.context, text)

    def body_type(self) -> object:
        return self._language.body_type

    def entry_type(self, key: str) -> object:
        return self._language.entry_type(key)

    def bind(self, unit: Unit, body: Body, index: Index, out: Fragment) -> None:
        from edgehop_polyglot.binder import bind

        if unit.context != _GUEST:
            bind(self._language, body, index, out)

    def occurrences(self, unit: Unit, text: str, index: Index, name: str) -> list[Occurrence] | None:
        from edgehop_polyglot.occurrences import occurrences

        return [] if unit.context == _GUEST else occurrences(self._language, unit, text, index, name)
