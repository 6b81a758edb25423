"""Puts the arguments of a bound call in the order of its parameters."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from edgehop import terms
from edgehop_roslyn.hosting.protocol import Viewer
from edgehop_roslyn.symbols.types import Member, Type
from edgehop_roslyn.syntax import ir

_LITERAL = re.compile(r'@?"(.*)"|(\d+|true|false)')


class Argument(NamedTuple):
    term: terms.Term
    label: str | None = None
    type: Type | None = None


def labelled(code: ir.Code) -> tuple[str | None, ir.Code]:
    return (code.name, code.value) if isinstance(code, ir.Argument) else (None, code)


def in_order(viewer: Viewer, member: Member, written: Sequence[Argument]) -> list[Argument]:
    """One for each parameter, which labels it."""
    by_label = {argument.label: argument for argument in written}
    ordered = []
    for position, parameter in enumerate(member.parameters):
        rest = written[position:]
        if parameter.name in by_label:
            given = by_label[parameter.name]
        elif parameter.is_params and not (len(rest) == 1 and _is_collection(rest[0])):
            given = Argument(terms.Listed([_typed(viewer, argument) for argument in rest]))
        elif rest and rest[0].label is None:
            given = rest[0]
        else:
            given = Argument(_default(viewer, member, position))
        ordered.append(given._replace(label=parameter.name))
    return ordered


def give(viewer: Viewer, call: terms.Invoke, arguments: Sequence[Argument]) -> None:
    call.arguments = [argument.term for argument in arguments]
    call.argument_types = [viewer.type(argument.type) for argument in arguments]
    call.named |= {argument.label: argument.term for argument in arguments if argument.label}


def _is_collection(argument: Argument) -> bool:
    return isinstance(argument.term, terms.Listed) or (argument.type is not None and argument.type.kind == "array")


def _typed(viewer: Viewer, argument: Argument) -> terms.Term:
    declared = viewer.type(argument.type)
    return terms.Typed(argument.term, declared) if declared and declared.arguments else argument.term


def _default(viewer: Viewer, member: Member, position: int) -> terms.Term:
    if not member.node:
        return terms.NULL
    written = member.header.parameters[position].default or "null"
    if literal := _LITERAL.fullmatch(written):
        return terms.Constant(literal[literal.lastindex or 0])
    if written in ("null", "default"):
        return terms.NULL
    constants = member.owner.members(written)
    shown = viewer.member(constants[0]) if constants else None
    return terms.Read(written.rpartition(".")[-1], None, shown, viewer.type(member.parameters[position].type))
