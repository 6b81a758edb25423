"""Resolves the syntax of a type, as seen from one place in a file."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from edgehop_roslyn.symbols import known, metadata, xmlns
from edgehop_roslyn.symbols.imports import ImportScope
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Namespace, Type, construct, is_interface, substitute
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import TypeSyntax

_CONTEXTUAL: Final = {"dynamic": known.DYNAMIC, "nint": known.KEYWORDS["nint"], "nuint": known.KEYWORDS["nuint"]}
_MOST_BASES: Final = 100


class Scope:
    """The type parameters, the enclosing types and the imports around a place."""

    __slots__ = ("_inherits", "_meanings", "imports", "on_mention", "owner", "type_parameters")

    def __init__(
        self,
        imports: ImportScope,
        owner: Definition | None = None,
        type_parameters: tuple[Type, ...] = (),
        *,
        inherits: bool = True,
    ) -> None:
        self.imports, self.owner = imports, owner
        self.type_parameters = type_parameters  # besides the owner's; a later one hides an earlier
        # Told of each type of the repository's that is named, and of the name's offset.
        self.on_mention: Callable[[Definition, int], None] | None = None
        self._inherits = inherits  # whether nested types are sought in base types; `using` cannot wait for those
        # By name, or by name and arity. So a scope must not outlive one file's binding.
        self._meanings: dict[str | tuple[str, int], Type | Namespace | None] = {}

    def with_type_parameters(self, added: tuple[Type, ...]) -> Scope:
        if not added:
            return self
        inner = Scope(self.imports, self.owner, self.type_parameters + added)
        inner._meanings, inner.on_mention = self._meanings, self.on_mention
        return inner

    def resolve(self, written: TypeSyntax) -> Type:
        if type(written) is str:
            return known.KEYWORDS.get(written, UNKNOWN)
        found = self.resolve_namespace_or_type(written)
        return found if isinstance(found, Type) else metadata.unknown_definition(found.name).instance

    def resolve_namespace_or_type(self, written: TypeSyntax) -> Type | Namespace:
        match written:
            case ir.Name():
                return self.simple_name(written.name, written.at, written.type_arguments)
            case None | str():
                return known.KEYWORDS.get(written or "", UNKNOWN)
            case ir.NullableType():
                return known.nullable(self.resolve(written.element))
            case ir.QualifiedName():
                qualifier = self.resolve_namespace_or_type(written.qualifier) if written.qualifier else Namespace("")
                return self.qualified_name(qualifier, written.name, written.at, written.type_arguments)
            case ir.ArrayType():
                return metadata.array_of(self.resolve(written.element), written.rank)
            case ir.TupleType():
                return metadata.tuple_of(self.resolve_all(written.elements), written.names)
            case ir.PointerType():
                return metadata.pointer_to(self.resolve(written.element))
            case ir.FunctionPointerType():
                return construct(metadata.FUNCTION_POINTER, self.resolve_all(written.elements))
            case ir.XmlName():
                arguments = self.resolve_all(written.type_arguments)
                found = xmlns.find(self.imports, written.namespace, written.name, len(arguments))
                return construct(found or metadata.unknown_definition(written.name), arguments)

    def resolve_all(self, written: tuple[TypeSyntax, ...]) -> tuple[Type, ...]:
        return tuple([self.resolve(part) for part in written])

    def meaning(self, name: str, arity: int = 0) -> Type | Namespace | None:
        """What a simple name means as a type or a namespace, before its own type arguments are applied."""
        if self.type_parameters and not arity:
            for parameter in reversed(self.type_parameters):
                if parameter.definition.name == name:
                    return parameter
        key = (name, arity) if arity else name
        if key in self._meanings:
            return self._meanings[key]
        found = self._meanings[key] = self._find(name, arity)
        return found

    def simple_name(self, name: str, at: int, arguments: tuple[TypeSyntax, ...]) -> Type | Namespace:
        found = self.meaning(name, len(arguments))
        if isinstance(found, Type):
            return self._apply(found, at, arguments)
        return self._unknown(name, arguments) if found is None else found

    def qualified_name(
        self, qualifier: Type | Namespace, name: str, at: int, arguments: tuple[TypeSyntax, ...]
    ) -> Type | Namespace:
        if isinstance(qualifier, Namespace):
            if found := self.imports.find_in(qualifier.name, name, len(arguments)):
                return self._apply(found.instance, at, arguments)
            return self._unknown(f"{qualifier.name}.{name}" if qualifier.name else name, arguments)
        if nested := self.nested_type(qualifier, name, len(arguments)):
            return self._apply(nested, at, arguments)
        return self._unknown(f"{qualifier.definition.name}.{name}", arguments)

    def nested_type(self, outer: Type, name: str, arity: int) -> Type | None:
        """A type nested in another or in its bases. This walks them itself, as their list may be under way."""
        pending = [outer]
        for current in pending:
            nested = current.definition.nested(name, arity)
            if nested and (
                current is outer or not nested.flags & records.PRIVATE or self._is_within(current.definition)
            ):
                return construct(nested, current.arguments + nested.type_parameters[len(current.arguments) :])
            if self._inherits and len(pending) < _MOST_BASES:
                for base in current.definition.bases():
                    if base is not known.OBJECT and (current.kind == "interface" or not is_interface(base)):
                        pending.append(substitute(base, current.mapping))
        return None

    def _is_within(self, definition: Definition) -> bool:
        owner = self.owner
        while owner and owner is not definition:
            owner = owner.outer
        return owner is not None

    def _find(self, name: str, arity: int) -> Type | Namespace | None:
        owner = self.owner
        namesakes = self.imports.universe.namesakes(name)
        while owner:
            if owner.type_parameters and not arity:
                for parameter in owner.type_parameters[len(owner.type_parameters) - owner.arity :]:
                    if parameter.definition.name == name:
                        return parameter
            may_be_nested = namesakes.has_nested or (self._inherits and owner.inherits_framework_types())
            if may_be_nested and (nested := self.nested_type(owner.instance, name, arity)):
                return nested
            owner = owner.outer
        found = self.imports.find(name, arity, namesakes)
        if isinstance(found, Definition):
            return found.instance
        return _CONTEXTUAL.get(name) if found is None else found

    def _apply(self, found: Type, at: int, arguments: tuple[TypeSyntax, ...]) -> Type:
        if self.on_mention and found.definition.node:
            self.on_mention(found.definition, at)
        if not arguments:
            return found
        return construct(found.definition, found.arguments[: -len(arguments)] + self.resolve_all(arguments))

    def _unknown(self, name: str, arguments: tuple[TypeSyntax, ...]) -> Type | Namespace:
        return (
            construct(metadata.unknown_definition(name), self.resolve_all(arguments)) if arguments else Namespace(name)
        )
