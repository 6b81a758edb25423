"""Lowers the declarations inside a type to a header, which other files see, and a body, which they do not."""

from collections.abc import Iterator
from typing import NamedTuple

from edgehop import lazy_pattern
from edgehop_roslyn.syntax import ir, operators, records
from edgehop_roslyn.syntax.chains import lower_arguments
from edgehop_roslyn.syntax.grammar import Syntax, name_of
from edgehop_roslyn.syntax.ir import Code, TypeSyntax
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.signatures import (
    ATTRIBUTE_LIST,
    MODIFIER,
    lower_attributes,
    lower_parameters,
    lower_type,
    lower_type_parameters,
)

_MODIFIERS = {
    "static": records.STATIC,
    "abstract": records.ABSTRACT,
    "virtual": records.VIRTUAL,
    "override": records.OVERRIDE,
    "sealed": records.SEALED,
    "public": records.PUBLIC,
    "protected": records.PROTECTED,
    "internal": records.INTERNAL,
    "private": records.PRIVATE,
    "file": records.FILE,
    "partial": records.PARTIAL,
    "async": records.ASYNC,
    "const": records.CONST | records.STATIC,
    "readonly": records.READONLY,
    "ref": records.REF,
    "fixed": records.FIXED,
}
FLAVORS = {
    "method_declaration": "method",
    "constructor_declaration": "constructor",
    "destructor_declaration": "destructor",
    "operator_declaration": "operator",
    "conversion_operator_declaration": "conversion",
    "property_declaration": "property",
    "indexer_declaration": "indexer",
    "event_declaration": "event",
    "event_field_declaration": "event",
    "field_declaration": "field",
    "enum_member_declaration": "enum member",
}
_TEXT_TYPES = ("string", ir.NullableType("string"))
_AUTOMATIC = lazy_pattern(rb"\{[\w\s;]*+\}")
_SETTER = lazy_pattern(rb"\b(?:set|init)\b")
_BODIES = ("block", "arrow_expression_clause", "accessor_list", "constructor_initializer")


class Declaration:
    """A declaration's syntax, with its parts sorted by what they are."""

    __slots__ = ("attributes", "clauses", "flags", "node", "parts", "start")

    def __init__(self, node: Syntax, text: str) -> None:
        self.node = node
        self.flags = 0
        self.attributes: list[Syntax] = []
        self.clauses: list[Syntax] = []
        self.parts: dict[str, Syntax] = {}  # the last of each kind
        self.start: int = node.start_byte  # past the attributes
        for part in node.children:
            found = part.kind_id
            if found == MODIFIER:
                self.flags |= _MODIFIERS.get(text[part.start_byte : part.end_byte], 0)
            elif found == ATTRIBUTE_LIST:
                self.attributes.append(part)
                self.start = part.end_byte
            elif (name := part.type) == "type_parameter_constraints_clause":
                self.clauses.append(part)
            else:
                self.parts[name] = part

    def lower_attributes(self, cx: Lowering) -> tuple[ir.Attribute, ...]:
        if not self.attributes:
            return ()
        return tuple([found for node in self.attributes for found in lower_attributes(cx, node)])

    def lower_type_parameters(self, cx: Lowering) -> tuple[ir.TypeParameter, ...]:
        return lower_type_parameters(cx, self.parts.get("type_parameter_list"), self.clauses)


class Signature(NamedTuple):
    """The part of a `MemberHeader` that is written in the declaration."""

    type: TypeSyntax
    parameters: tuple[ir.Parameter, ...] = ()
    type_parameters: tuple[ir.TypeParameter, ...] = ()
    interface: TypeSyntax = None
    attributes: tuple[ir.Attribute, ...] = ()


class DeclaredMember(NamedTuple):
    name: str
    flavor: str
    flags: int
    at: int
    end: int
    signature_end: int
    code: tuple[Code, ...] = ()
    initializer: Code | None = None
    value: Code | None = None


def lower_signature(cx: Lowering, declaration: Declaration) -> Signature:
    parts, field = declaration.parts, declaration.node.child_by_field_name
    variables = parts.get("variable_declaration")
    written = variables.child(0) if variables else field("returns") or field("type")
    interface = parts.get("explicit_interface_specifier")
    result = lower_type(cx, written)
    return Signature(
        ir.PointerType(result) if declaration.flags & records.FIXED else result,
        lower_parameters(cx, parts.get("parameter_list") or parts.get("bracketed_parameter_list")),
        declaration.lower_type_parameters(cx),
        interface and lower_type(cx, interface.child(0)),
        declaration.lower_attributes(cx),
    )


def lower_member(
    cx: Lowering, unplaced: Lowering, declaration: Declaration, signature: Signature
) -> Iterator[DeclaredMember]:
    """What a declaration declares: one member, or several fields."""
    node, parts, flags = declaration.node, declaration.parts, declaration.flags
    flavor = FLAVORS[node.type]
    is_text = signature.type in _TEXT_TYPES
    if variables := parts.get("variable_declaration"):
        flavor = "constant" if flags & records.CONST else flavor
        is_fixed = flags & records.CONST or (flags & records.READONLY and is_text)
        for declarator in variables.named_children[1:]:
            name, *rest = declarator.children
            written = rest[-1] if len(rest) > 1 else None
            value = _expression(unplaced, written) if is_fixed else None
            at, end = name.start_byte, declarator.end_byte
            yield DeclaredMember(
                name_of(name), flavor, flags, at, end, name.end_byte, (), _expression(cx, written), value
            )
        return

    bodies = [parts[name] for name in _BODIES if name in parts]
    code = _lower_bodies(cx, parts)
    written = node.child_by_field_name("value") if "=" in parts else None
    if flavor == "enum member":
        flags |= records.CONST | records.STATIC
    elif signature.parameters and "this" in signature.parameters[0].modifiers:
        flags |= records.EXTENSION
    if flavor == "property" and not (code or flags & records.PARTIAL):
        flags |= records.AUTOMATIC
    if flavor == "property" and "accessor_list" in parts and _SETTER.search(parts["accessor_list"].text):
        flags |= records.SETTABLE
    if flags & records.PARTIAL and code:
        flags |= records.IMPLEMENTED
    name, at = _name(declaration, flavor, len(signature.parameters))
    signature_end = min([body.start_byte for body in bodies], default=node.end_byte)
    yield DeclaredMember(name, flavor, flags, at, node.end_byte, signature_end, code, _expression(cx, written))


def _expression(cx: Lowering, node: Syntax) -> Code | None:
    if node is None:
        return None
    return next(iter(cx.statements([node])), None)


def _name(declaration: Declaration, flavor: str, parameters: int) -> tuple[str, int]:
    parts, field = declaration.parts, declaration.node.child_by_field_name
    if flavor == "indexer":
        return records.INDEXER, parts["this"].start_byte
    if flavor == "operator":
        sign = field("operator")
        return operators.metadata_name(sign.type, parameters, "checked" in parts), sign.start_byte
    if flavor == "conversion":
        explicit = "op_CheckedExplicit" if "checked" in parts else "op_Explicit"
        return "op_Implicit" if "implicit" in parts else explicit, field("type").start_byte
    written = field("name")
    if flavor == "constructor":
        return (
            records.STATIC_CONSTRUCTOR if declaration.flags & records.STATIC else records.CONSTRUCTOR,
            written.start_byte,
        )
    return "Finalize" if flavor == "destructor" else name_of(written), written.start_byte


def _lower_bodies(cx: Lowering, parts: dict[str, Syntax]) -> tuple[Code, ...]:
    bodies = [parts[name] for name in ("block", "arrow_expression_clause") if name in parts]
    code = (cx.statements(bodies) or (ir.NOTHING,)) if bodies else ()
    accessors = parts.get("accessor_list")
    for accessor in accessors.named_children if accessors and not _AUTOMATIC.fullmatch(accessors.text) else ():
        if body := accessor.child_by_field_name("body"):
            lowered = ir.Block(cx.statements([body]))
            code += (lowered if accessor.child_by_field_name("name").text == b"get" else ir.Setter(lowered),)
    if chained := parts.get("constructor_initializer"):
        keyword = chained.child(1)
        return ir.Construct(
            keyword.type, keyword.start_byte & cx.mask, lower_arguments(cx, chained.children[-1])
        ), *code
    return code
