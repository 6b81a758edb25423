"""Ruby: constants by lexical nesting, classes that are opened again, and mixins."""

import posixpath
from collections.abc import Sequence
from typing import ClassVar

from edgehop import Plan, SourceTree, Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.entries import Entries, ListFamily
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_TYPE, AS_VALUE, Language
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import Found, Module, Type
from edgehop_polyglot.languages.ruby.lowerer import REQUIRES, RubyLowerer

_FEATURES = ListFamily("feature", list[str])  # paths, by what `require` calls them
_ARITHMETIC = ("+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^")
_STANDARD_TYPES = """
*
  class () $class<Self>
  dup clone freeze itself () Self
  tap (fn<Self,_>) Self
array <E>
  $each $index E
  first last pop shift () E
  each select reject (fn<E,_>) array<E>
  map (fn<E,R>) array<R>
"""


class Ruby(Language):
    lowerer = RubyLowerer
    implicit_members = (AS_VALUE, AS_TYPE)
    types_are_values = True
    is_dynamic = True
    map_type = "Hash"
    unnamed_uses = (
        r"[^\w@<].*|<<|<=?|<=>|to_(?:s|str|a|ary|h|hash|i|int|f|proc|sym|path|io|json)|inspect|hash|eql\?|each|call|coerce"
        r"|succ|method_missing|respond_to_missing\?|const_missing|inherited|included|extended|prepended|method_added"
        r"|initialize_(?:copy|dup|clone)|marshal_(?:dump|load)|deconstruct(?:_keys)?"
    )
    marker_types = ("StandardError", "RuntimeError", "ArgumentError", "Comparable", "Enumerable", "Object")
    implicit_calls: ClassVar = {
        ir.EACH: "each",
        **{sign: sign for sign in (*_ARITHMETIC, "==", "===", "=~", "<=>")},
        **{sign: f"{sign} <=>" for sign in ("<", ">", "<=", ">=")},
        **{f"{sign}=": sign for sign in _ARITHMETIC},
        **{ir.PREFIX + sign: f"{sign}@" for sign in "+-"},
        "!=": "!= ==",
    }
    static_self = True
    constructs_by_calling = True
    calls_go_to_self = True
    inherits_constructors = True
    standard_types = _STANDARD_TYPES

    def plan(self, tree: SourceTree, paths: list[str]) -> Plan:
        """`require` searches the `lib` of each gem, and the root."""
        features: Entries = {}
        for path in paths:
            for feature in {f"./{path}", f"/{path}".rpartition("/lib/")[2].lstrip("/")}:
                _FEATURES.add(features, feature.removesuffix(".rb"), path)
        return Plan([Unit(path) for path in paths], features)

    def module(self, program: Program, importer: Symbol) -> Found:
        keys = [RubyLowerer.file_key(path) for path in _required(program, importer.target[0])]
        return Module(keys[0], keys[0]) if len(keys) == 1 else None

    def undeclared_is_external(self, name: str, use: int) -> bool:
        return name[:1].isupper()

    def visible(self, program: Program, path: str, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        """Constants are found wherever they are, as autoloaders do; a top-level method only in what is required."""
        if any(symbol.kind == ir.FUNCTION and symbol.path != path for symbol in symbols):
            features = REQUIRES.items(program.index, path)
            loaded = {path, *[file for feature in features for file in _required(program, feature)]}
            symbols = [symbol for symbol in symbols if symbol.kind != ir.FUNCTION or symbol.path in loaded]
        return _once([symbol for symbol in symbols if symbol.path == path and symbol.kind != ir.TYPE] or symbols)

    def choose_members(self, namesakes: Sequence[Symbol], static: bool) -> Sequence[Symbol]:
        methods = [symbol for symbol in namesakes if symbol.kind == ir.FUNCTION and symbol.name != ir.CONSTRUCTOR]
        if not methods:
            return _once(namesakes)
        fitting = [symbol for symbol in methods if bool(symbol.flags & ir.IS_STATIC) == static]
        # A module's methods reach a type itself through `extend` and `module_function`.
        return fitting or [symbol for symbol in methods if static and symbol.flags & ir.IS_VIRTUAL]

    def parts(self, program: Program, type: Symbol) -> Sequence[Symbol]:
        home = type.scope.rpartition(".")[0] or ir.ROOT
        return [symbol for symbol in program.scopes.declared(home, type.name) if symbol.bases]

    def ancestors(self, program: Program, type: Type) -> list[Type]:
        order: dict[str, Type] = {}
        pending = [type]
        while pending:
            if (ancestor := pending.pop()).identity not in order:
                order[ancestor.identity] = ancestor
                pending += program.members.bases(ancestor)  # the last included comes first, the superclass last
        return list(order.values())

    def lists_subtypes(self, program: Program, type: Type) -> bool:
        return False  # a class may be opened again, and an object extended, anywhere

    def is_own_import(self, program: Program, importer: Symbol, found: Found) -> bool:
        return importer.target[0].startswith("./") and not _required(program, importer.target[0])

    def dispatches(self, base: Symbol, owner: Type) -> bool:
        return True

    def sees_outer_variables(self, symbol: Symbol) -> bool:
        return False


def _required(program: Program, feature: str) -> list[str]:
    return _FEATURES.items(program.index, feature)


def _once(symbols: Sequence[Symbol]) -> Sequence[Symbol]:
    """Of the places where one class is opened, that in the file which is named for it."""

    def distance(symbol: Symbol) -> tuple[bool, bool]:
        stem = posixpath.basename(symbol.path).removesuffix(".rb").replace("_", "")
        return bool(symbol.flags & ir.IS_HIDDEN), stem != symbol.name.lower()

    types = [symbol for symbol in symbols if symbol.kind == ir.TYPE]
    return [min(types, key=distance)] if types else symbols


LANGUAGE = Ruby()
