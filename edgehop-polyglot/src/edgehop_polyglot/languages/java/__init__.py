"""Java: packages, overloads by argument types, and the shapes of the JDK's commonest types."""

from collections.abc import Sequence
from typing import ClassVar

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_TYPE, AS_VALUE, Language, nearest
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import Type, Value, as_type, loosened
from edgehop_polyglot.languages import jvm
from edgehop_polyglot.languages.java.jdk import CONVERSIONS, INTERFACE_METHODS, PRIMITIVES, STANDARD_TYPES
from edgehop_polyglot.languages.java.lowerer import JavaLowerer


class Java(Language):
    lowerer = JavaLowerer
    implicit_members = (AS_VALUE, AS_CALLEE, AS_TYPE)
    methods_apart = True
    packages = True
    imports_unnamed = True
    boolean = "boolean"
    top_types = ("Object",)
    conversions = CONVERSIONS
    promotions = dict.fromkeys(("byte", "short", "char", "Integer"), "int")
    never_null = PRIMITIVES
    standard_types = STANDARD_TYPES
    inherited_overloads = True
    entry_functions = ("main", "premain", "agentmain")
    unnamed_uses = jvm.UNNAMED_USES
    marker_types = ("Serializable", "Cloneable", "RandomAccess", "Enum", "Object")
    implicit_calls: ClassVar = {ir.EACH: "iterator", ir.ENTER: "close"}
    iterator_calls: ClassVar = {ir.EACH: "hasNext next"}

    def file_key(self, path: str) -> str:
        return jvm.file_key(path)

    def undeclared_is_external(self, name: str, use: int) -> bool:
        return use == AS_VALUE

    def visible(self, program: Program, path: str, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        return nearest(path, symbols)

    def ancestors(self, program: Program, type: Type) -> list[Type]:
        return program.members.classes_first(type)

    def outside_bases(self, program: Program, member: Symbol, own: Type) -> list[Type]:
        bases = super().outside_bases(program, member, own)
        return [base for base in bases if member.name in INTERFACE_METHODS.get(base.name, (member.name,))]

    def either(self, values: list[Value]) -> Value:
        types = [type for type in map(as_type, values) if type and type.name != ir.NULL]
        return loosened(types[0]) if types else None

    def may_be_missing(self, program: Program, path: str, name: str) -> bool:
        """A missing class of the project's own packages is generated: own up to calls on it."""
        owner = name.rpartition(".")[0]
        package = program.scopes.frame(JavaLowerer.file_key(path)).scopes[-1].removeprefix(ir.ROOT)
        organisation = ".".join(package.split(".")[:2])
        is_unqualified = "." not in owner and owner not in self.library.shapes
        return is_unqualified or bool(organisation and owner.startswith(f"{organisation}."))


LANGUAGE = Java()
