"""What the `cref`s of a doc comment mean."""

from collections.abc import Iterator, Sequence

from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.file import bind_loose
from edgehop_roslyn.binding.findings import How
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.types import Definition, Member, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.records import Cref

_CERTAIN = (How.EXTRACTED, How.NAME_OF)


def mentioned(binder: Binder, member: Member | None, cref: Cref) -> Iterator[Member | Definition]:
    """The symbol at the end of its name. Without a list of parameters, a method's name means all its overloads."""
    last = ir.position(cref.name)
    for finding in bind_loose(binder, member, (ir.NameOf(cref.name),)):
        subject = finding.subject
        if finding.at != last or finding.how not in _CERTAIN or not isinstance(subject, (Member, Definition)):
            continue
        if cref.parameters is None:
            yield subject
        else:
            overloads = subject.members(records.CONSTRUCTOR) if isinstance(subject, Definition) else [subject]
            yield from (each for each in overloads if _takes(each, cref.parameters))


def _takes(method: Member, written: Sequence[str]) -> bool:
    return len(method.parameters) == len(written) and all(
        _is_called(parameter.type, name) for parameter, name in zip(method.parameters, written, strict=True)
    )


def _is_called(declared: Type, name: str) -> bool:
    """By its outermost name. A `cref` may give type parameters names of its own."""
    if declared.kind in ("array", "pointer"):
        return name.endswith(("]", "*")) and _is_called(declared.arguments[0], name.removesuffix("[]").rstrip("*"))
    if declared.kind == "parameter" or declared.definition.is_tuple:
        return name not in known.KEYWORDS
    plain = known.underlying(declared)
    return plain is known.KEYWORDS.get(name) or name in (plain.definition.name, declared.definition.name)
