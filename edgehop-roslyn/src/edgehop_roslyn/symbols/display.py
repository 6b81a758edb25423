"""Ids and names, as Roslyn prints them."""

import re
from functools import lru_cache
from typing import Final

from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Definition, Member, Type, type_parameter
from edgehop_roslyn.syntax import ir, operators, records
from edgehop_roslyn.syntax.ir import TypeSyntax

_KEYWORDS: Final = {meaning: word for word, meaning in known.KEYWORDS.items()}
_ENTRY_POINT: Final = "<top-level-statements-entry-point>"
_KINDS: Final = {"property": "Property", "indexer": "Property", "event": "Event"}
_SHOWN_MODIFIERS: Final = ("params", "scoped", "ref", "readonly", "out", "in")
_LEADING_CONSTRAINTS: Final = ("class", "unmanaged", "struct", "notnull")


def qualified(shown: Type) -> str:
    """A type with its namespace. One from a package has none, so that learning its shape renames nothing."""
    if shown.text is None:
        shown.text = _KEYWORDS.get(shown) or _qualified(shown)
    return shown.text


def _qualified(shown: Type) -> str:
    definition, arguments = shown.definition, shown.arguments
    if definition.is_tuple:
        names = shown.names or (None,) * len(arguments)
        return _tuple([qualified(argument) for argument in arguments], names)
    if shown.kind == "array":
        brackets = ""
        while shown.kind == "array":
            shown, brackets = shown.arguments[0], brackets + shown.definition.name
        return qualified(shown) + brackets
    if shown.kind == "pointer" and definition is not metadata.FUNCTION_POINTER:
        return qualified(arguments[0]) + "*"
    return _path(definition, arguments)


def _path(definition: Definition, arguments: tuple[Type, ...]) -> str:
    outer = definition.outer
    inherited = len(outer.type_parameters) if outer else 0
    own = _angled([qualified(argument) for argument in arguments[inherited:]])
    name = definition.name + own
    if definition.kind == "extension" and isinstance(definition, SourceDefinition):
        receiver, written = definition.receiver(), definition.parts.header.receiver
        if receiver and written:
            name = f"extension{own}({_modifiers(written.modifiers)}{qualified(receiver.type)})"
    if outer:
        return f"{_path(outer, arguments[:inherited])}.{name}"
    return f"{definition.namespace}.{name}" if definition.namespace and not definition.flags & records.PACKAGE else name


def _tuple(elements: list[str], names: tuple[str | None, ...]) -> str:
    named = [f"{element} {name}" if name else element for element, name in zip(elements, names, strict=True)]
    return f"({', '.join(named)})"


def _angled(arguments: list[str]) -> str:
    return f"<{', '.join(arguments)}>" if arguments else ""


def _modifiers(written: tuple[str, ...]) -> str:
    if not written:
        return ""
    implied = "scoped" if "out" in written or "params" in written else ""
    return "".join(word + " " for word in _SHOWN_MODIFIERS if word in written and word != implied)


def _constraints(parameters: tuple[Type, ...]) -> str:
    text = ""
    for parameter in parameters:
        special, types = type_parameter(parameter).constraints()
        leading = [word for word in _LEADING_CONSTRAINTS if word in special][:1]
        listed = leading + [qualified(t) for t in types if t is not known.VALUE_TYPE]
        listed += ["new()"] * ("new" in special and leading not in (["struct"], ["unmanaged"]))
        listed += ["allows ref struct"] * ("allows" in special)
        if listed:
            text += f" where {parameter.definition.name} : {', '.join(listed)}"
    return text


@lru_cache(maxsize=8192)
def outside_name(type_key: str, member: str) -> str:
    """A library's member as a query would name it: `System.Collections.Generic.List.Add`, or `System.Uri.Uri`."""
    owner = re.sub(r"`\d+", "", type_key).replace("+", ".")
    return f"{owner}.{owner.rpartition('.')[-1] if member == records.CONSTRUCTOR else member}"


def type_id(definition: Definition) -> str:
    own = definition.type_parameters[len(definition.type_parameters) - definition.arity :]
    return f"NamedType:{qualified(definition.instance)}{_constraints(own)}"


def type_name(definition: SourceDefinition) -> str:
    header = definition.parts.header
    parameters = _angled([written.name for written in header.type_parameters])
    if header.receiver:
        return f"{header.outer_name}.extension{parameters}({minimal(header.receiver.type)})"
    return header.name + parameters


def member_kind(member: Member) -> str:
    if member.is_method:
        return "Method"
    return _KINDS.get(member.flavor, "Field")


def member_id(member: Member) -> str:
    if member.name == records.ENTRY_POINT:
        return "Method:" + _ENTRY_POINT
    parameters = [
        _modifiers(written.modifiers) + qualified(parameter.type)
        for parameter, written in zip(member.parameters, member.header.parameters, strict=True)
    ]
    text = _member(member, qualified(member.type), qualified(member.owner.instance), parameters)
    return f"{member_kind(member)}:{text}{_constraints(member.type_parameters)}"


def member_name(member: Member, owner_name: str) -> str:
    if member.name == records.ENTRY_POINT:
        return _ENTRY_POINT
    parameters = [_minimal_parameter(written) for written in member.header.parameters]
    text = _member(member, minimal(member.header.type), owner_name, parameters)
    return "event " + text if member.flavor == "event" else text


def _member(member: Member, result: str, owner: str, parameters: list[str]) -> str:
    listed = ", ".join(parameters)
    match member.flavor:
        case "method":
            generic = _angled([parameter.definition.name for parameter in member.type_parameters])
            return f"{result} {owner}.{member.name}{generic}({listed})"
        case "constructor":
            return f"{owner}.{member.owner.name}({listed})"
        case "destructor":
            return f"{owner}.~{member.owner.name}()"
        case "operator":
            return f"{result} {owner}.operator {operators.spelling(member.name)}({listed})"
        case "conversion":
            keyword = "implicit" if member.name == "op_Implicit" else "explicit"
            return f"{owner}.{keyword} operator {'checked ' * ('Checked' in member.name)}{result}({listed})"
        case "indexer":
            return f"{result} {owner}.this[{listed}]"
        case "enum member":
            return f"{owner}.{member.name}"
    return f"{result} {owner}.{member.name}"


def _minimal_parameter(written: ir.Parameter) -> str:
    default = "" if written.default is None else " = " + written.default
    return f"{_modifiers(written.modifiers)}{minimal(written.type)} {written.name}{default}"


def minimal(written: TypeSyntax) -> str:
    """A type as it is written, less its qualifiers."""
    match written:
        case None | str():
            return written or ""
        case ir.Name() | ir.QualifiedName():
            return written.name + _angled([minimal(argument) for argument in written.type_arguments])
        case ir.NullableType():
            return minimal(written.element) + "?"
        case ir.PointerType():
            return minimal(written.element) + "*"
        case ir.ArrayType():
            element = minimal(written.element)  # the outermost array's brackets come first
            split = len(element.rstrip("[],") if isinstance(written.element, ir.ArrayType) else element)
            return f"{element[:split]}[{',' * (written.rank - 1)}]{element[split:]}"
        case ir.TupleType():
            return _tuple([minimal(element) for element in written.elements], written.names)
        case ir.XmlName():
            return written.name
        case ir.FunctionPointerType():
            return "delegate*" + _angled([minimal(element) for element in written.elements])
