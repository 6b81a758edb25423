"""Swift: modules by `Package.swift`, extensions, and functions told apart by their labels."""

import posixpath
import re
from typing import ClassVar

from edgehop import Plan, SourceTree, Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_TYPE, AS_VALUE, Language
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import NO_BINDINGS, Found, Member, Module, Type
from edgehop_polyglot.languages.swift.lowerer import SwiftLowerer

_TARGET = re.compile(r'\.(?:t|testT|executableT)arget\(\s*name:\s*"([^"]+)"(?=((?:(?!arget\().){0,2000}))', re.DOTALL)
_CONVENTIONAL = re.compile(r"(?:^|/)(?:Sources|Tests)/([^/]+)/")
_ARITHMETIC = ("+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^")
_STANDARD_TYPES = """
Sequence Collection <E>
  $each $index E
  first last E
  first removeFirst removeLast popLast (fn<E,_>) E
  filter (fn<E,_>) Array<E>
  sorted reversed dropFirst dropLast prefix () Array<E>
  map compactMap (fn<E,R>) Array<R>
  forEach flatMap contains allSatisfy (fn<E,_>) _
  enumerated () Array<tuple<Int,E>>
  count Int
Array Set <E> : Collection<E>, Sequence<E>
array <E> : Array<E>
Dictionary <K,V> : Collection<tuple<K,V>>
  $index V
  keys Array<K>
  values Array<V>
  removeValue () V
Result <T,E>
  get () T
"""


class Swift(Language):
    lowerer = SwiftLowerer
    implicit_members = (AS_VALUE, AS_CALLEE, AS_TYPE)
    static_self = True
    imports_unnamed = True
    boolean = "Bool"
    top_types = ("Any", "AnyObject")
    conversions: ClassVar = {"Int": "Double", "Double": "", "Bool": "", "String": ""}
    extensible = True
    map_type = "Dictionary"
    entry_functions = ("main",)
    unnamed_uses = (
        r"[^\w<].*|<[<=]?|deinit|subscript|callAsFunction|wrappedValue|projectedValue|build[A-Z]\w*|CodingKeys"
    )
    marker_types = ("Sendable", "AnyObject", "Equatable", "String", "Int")
    free_operators = True
    implicit_calls: ClassVar = {
        ir.EACH: "makeIterator",
        ir.INDEX: "subscript",
        **{sign: sign for sign in (*_ARITHMETIC, "==", "<")},
        **{f"{sign}=": f"{sign}=" for sign in _ARITHMETIC},
        **{sign: f"{sign} <" for sign in (">", "<=", ">=")},
        f"{ir.PREFIX}-": "-",
        "!=": "!= ==",
    }
    iterator_calls: ClassVar = {ir.EACH: "next"}
    may_extend_unseen = True
    standard_types = _STANDARD_TYPES
    protocols: ClassVar = {ir.INDEX: ("subscript",), ir.CALLED: ("callAsFunction",)}
    inherited_overloads = True
    labels_select = True
    inherits_constructors = True

    def plan(self, tree: SourceTree, paths: list[str]) -> Plan:
        """A file is in the package target that holds it. All others, an Xcode project's, make one module."""
        folders, names = {}, set()
        for manifest in (path for path in paths if posixpath.basename(path) == "Package.swift"):
            for name, settings in _TARGET.findall(tree.read(manifest) or ""):
                names.add(name)
                if moved := re.search(r'\bpath:\s*"([^"]+)"', settings):
                    folders[posixpath.normpath(posixpath.join(posixpath.dirname(manifest), moved[1]))] = name

        def module_of(path: str) -> str:
            holding = [folder for folder in folders if path.startswith(f"{folder}/")]
            conventional = [name for name in _CONVENTIONAL.findall(path) if name in names]
            return folders[max(holding, key=len)] if holding else conventional[-1] if conventional else ""

        return Plan([Unit(path, options=module_of(path).replace("-", "_")) for path in paths])

    def module(self, program: Program, importer: Symbol) -> Found:
        return Module(ir.ROOT + importer.target[0])

    def undeclared_is_external(self, name: str, use: int) -> bool:
        return name[:1].isupper()

    def ancestors(self, program: Program, type: Type) -> list[Type]:
        return program.members.classes_first(type)

    def is_seen_by_all(self, function: Symbol) -> bool:
        return not function.flags & ir.IS_PRIVATE

    def may_convert(self, value: Type, parameter: Type) -> bool:
        """A literal becomes any type that asks for it, and a package's type conforms to more than we see."""
        return value.name != ir.FUNCTION_TYPE and not (value.symbol and parameter.symbol)

    def overridden(self, program: Program, member: Symbol, own: Type | None) -> list[tuple[Symbol, Type | None]]:
        found = super().overridden(program, member, own)
        required = [(base, owner) for base, owner in found if base.flags & ir.IS_ABSTRACT]
        if own and own.symbol and own.symbol.flags & ir.IS_INTERFACE and not member.flags & ir.IS_ABSTRACT:
            for base in program.scopes.declared(own.identity, member.name):
                if program.members.same_parameters(Member(member, NO_BINDINGS), Member(base, NO_BINDINGS)):
                    required.append((base, own))
        return required + [(b, o) for b, o in found if o and o.symbol and not o.symbol.flags & ir.IS_INTERFACE]

    def dispatches(self, base: Symbol, owner: Type) -> bool:
        return not base.flags & ir.IS_PRIVATE


LANGUAGE = Swift()
