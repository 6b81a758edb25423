"""Ids and names, as Roslyn prints them."""

from typing import Any, Final

from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import Definition, Type, type_parameter
from edgehop_roslyn.syntax import ir, operators, records
from edgehop_roslyn.syntax.ir import TypeSyntax

_KEYWORDS: Final = {meaning: word for word, meaning in known.KEYWORDS.items()}
_ENTRY_POINT: Final = "<top-level-statements-entry-point>"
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
        name = f"extension{own}({_modifiers(written[2])}{qualified(receiver.type) if receiver else ''})"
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


def type_id(definition: Definition) -> str:
    own = definition.type_parameters[len(definition.type_parameters) - definition.arity :]
    return f"NamedType:{qualified(definition.instance)}{_constraints(own)}"


def type_name(definition: SourceDefinition) -> str:
    header = definition.parts.header
    parameters = _angled([written[0] for written in header.type_parameters])
    if header.receiver:
        return f"{header.outer_name}.extension{parameters}({minimal(header.receiver[1])})"
    return header.name + parameters


def member_kind(member: Member) -> str:
    if member.is_method:
        return "Method"
    return "Property" if member.flavor in ("property", "indexer") else "Event" if member.flavor == "event" else "Field"


def member_id(member: Member) -> str:
    if member.name == records.ENTRY_POINT:
        return "Method:" + _ENTRY_POINT
    parameters = [
        _modifiers(written[2]) + qualified(parameter.type)
        for parameter, written in zip(member.parameters, member.header.parameters, strict=True)
    ]
    text = _member(member, qualified(member.type), qualified(member.owner.instance), parameters)
    return f"{member_kind(member)}:{text}{_constraints(member.type_parameters)}"


def member_name(member: Member, owner_name: str) -> str:
    if member.name == records.ENTRY_POINT:
        return _ENTRY_POINT
    parameters = [_minimal_parameter(*written) for written in member.header.parameters]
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


def _minimal_parameter(name: str, written: TypeSyntax, modifiers: tuple[str, ...], default: str | None, _: Any) -> str:
    return f"{_modifiers(modifiers)}{minimal(written)} {name}{'' if default is None else ' = ' + default}"


def minimal(written: TypeSyntax) -> str:
    if not isinstance(written, tuple):
        return written or ""
    match written[0]:
        case ir.NAME | ir.QUALIFIED:
            return f"{written[1]}{_angled([minimal(argument) for argument in written[3]])}"
        case ir.NULLABLE_TYPE:
            return minimal(written[1]) + "?"
        case ir.POINTER_TYPE:
            return minimal(written[1]) + "*"
        case ir.ARRAY_TYPE:
            element, bracket, inner = minimal(written[1]), f"[{',' * (written[2] - 1)}]", written[1]
            split = (
                len(element.rstrip("[],")) if isinstance(inner, tuple) and inner[0] == ir.ARRAY_TYPE else len(element)
            )
            return element[:split] + bracket + element[split:]
        case ir.TUPLE_TYPE:
            return _tuple([minimal(element) for element in written[1]], written[2])
    return f"delegate*{_angled([minimal(part) for part in written[1]])}"
