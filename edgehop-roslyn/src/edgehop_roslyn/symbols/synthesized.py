"""The members that the compiler adds to a record. They are no nodes, but they hide the ones that a base declares."""

from collections.abc import Sequence
from typing import Final

from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.types import Definition, Member, Parameter, Type
from edgehop_roslyn.syntax import records

NAMES: Final = frozenset(("ToString", "GetHashCode", "Equals", "Deconstruct", "op_Equality", "op_Inequality"))


def with_synthesized(record: Definition, name: str, declared: Sequence[Member]) -> Sequence[Member]:
    member = _synthesize(record, name)
    if member is None or any(_types(other) == _types(member) for other in declared):
        return declared
    return [*declared, member]


def _types(member: Member) -> list[Type]:
    return [parameter.type.bare for parameter in member.parameters]


def _synthesize(record: Definition, name: str) -> Member | None:
    other = Parameter("other", record.instance)
    if name == "Equals":
        return Member(name, "method", records.PUBLIC | records.VIRTUAL, record, known.BOOL, (other,))
    if name.startswith("op_"):
        return Member(name, "operator", records.PUBLIC | records.STATIC, record, known.BOOL, (other, other))
    if name == "Deconstruct":
        primary = [member for member in record.members(records.CONSTRUCTOR) if member.flags & records.PRIMARY]
        outputs = tuple(Parameter(p.name, p.type, "out") for member in primary for p in member.parameters)
        return Member(name, "method", records.PUBLIC, record, known.VOID, outputs) if outputs else None
    result = known.STRING if name == "ToString" else known.INT
    return Member(name, "method", records.PUBLIC | records.OVERRIDE, record, result)
