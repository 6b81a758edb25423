"""PHP: namespaces, traits, and the types that doc comments give."""

from collections.abc import Sequence
from typing import ClassVar

from edgehop_polyglot.engine import ir, shapes
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, Language, nearest
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import NO_BINDINGS, External, Frame, Functions, Member, Type, Value
from edgehop_polyglot.languages.php.lowerer import PhpLowerer

_STANDARD_TYPES = """
array <E>
  $each $index E
"""


class Php(Language):
    lowerer = PhpLowerer
    packages = True
    is_dynamic = True
    map_type = ir.ARRAY
    unnamed_uses = r"__\w+"
    marker_types = ("Exception", "RuntimeException", "InvalidArgumentException", "LogicException", "Stringable")
    implicit_calls: ClassVar = {ir.EACH: "getIterator", ir.INDEX: "offsetGet", ir.SET_INDEX: "offsetSet"}
    iterator_calls: ClassVar = {ir.EACH: "rewind valid current key next"}
    string = "string"
    inherits_constructors = True
    standard_types = _STANDARD_TYPES
    protocols: ClassVar = {ir.CALLED: ("__invoke",), ir.INDEX: ("offsetGet",)}

    def visible(self, program: Program, path: str, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        return nearest(path, symbols)

    def ancestors(self, program: Program, type: Type) -> list[Type]:
        return program.members.classes_first(type)

    def spell_import(self, importer: Symbol) -> str:
        return super().spell_import(importer).replace(".", "\\")

    def sees_outer_variables(self, symbol: Symbol) -> bool:
        return False

    def evaluate(self, program: Program, frame: Frame, expr: ir.Special) -> Value:
        """A function, in the first of some namespaces that has it."""
        for namespace in expr.hints:
            symbols = program.scopes.suited(program.scopes.declared(namespace, expr.name), AS_CALLEE)
            if functions := [symbol for symbol in symbols if symbol.kind == ir.FUNCTION]:
                own = [symbol for symbol in functions if symbol.path == frame.path]
                return Functions(tuple([Member(symbol, NO_BINDINGS) for symbol in own or functions]))
        return External(shapes.dotted(expr.hints[-1].removeprefix(ir.ROOT), expr.name))

    def package_of(self, program: Program, symbol: Symbol) -> str:
        return symbol.target[0] if symbol.target else ""


LANGUAGE = Php()
