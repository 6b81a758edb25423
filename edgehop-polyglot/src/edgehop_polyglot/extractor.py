"""The face that core sees of a language. It loads the engine and the grammar only once there is a file to read."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from edgehop import Extractor, Fragment, Index, Plan, SourceTree, Summary, Unit
from edgehop_polyglot import manifests

if TYPE_CHECKING:
    from edgehop_polyglot.engine.ir import Body
    from edgehop_polyglot.engine.language import Language


@cache
def _load(name: str) -> Language:
    language: Language = import_module(f"edgehop_polyglot.languages.{name}").LANGUAGE
    return language


class LanguageExtractor(Extractor):
    """Runs the shared engine with the rules in `edgehop_polyglot.languages.<name>`."""

    def __init__(self, name: str, *suffixes: str, grammars: tuple[str, ...] = ()) -> None:
        self.name = name
        self.suffixes = suffixes
        self.framework_languages = grammars or (name,)
        self.libraries = ("tree_sitter", *(f"tree_sitter_{grammar}" for grammar in grammars or (name,)))

    @property
    def _language(self) -> Language:
        return _load(self.name)

    def plan(self, tree: SourceTree) -> Plan:
        paths = [path for path in tree.files if path.lower().endswith(self.suffixes)]
        if not paths:
            return Plan()
        plan = self._language.plan(tree, paths)
        plan.projects = manifests.libraries(self.name, tree)
        return plan

    def summarize(self, unit: Unit, text: str) -> Summary:
        return self._language.lowerer(unit, text).summarize()

    def shape_entries(self, unit: Unit, text: str) -> dict[str, object]:
        return self._language.shape_entries(unit.context, text)

    def body_type(self) -> object:
        return self._language.body_type

    def entry_type(self, key: str) -> object:
        return self._language.entry_type(key)

    def bind(self, unit: Unit, body: Body, index: Index, out: Fragment) -> None:
        from edgehop_polyglot.binder import bind

        bind(self._language, body, index, out)
