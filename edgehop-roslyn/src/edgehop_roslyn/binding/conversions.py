"""Implicit conversions between types (specification 10.2). Where a package's type hides the answer, it is MAYBE.

`List<Dog>` converts to `IEnumerable<Animal>`: its ancestor with that definition is `IEnumerable<Dog>`, the parameter is
`out`, and `Dog` converts to `Animal` by reference. With both types a package's, it would be MAYBE.
"""

from typing import Final

from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.known import NULLABLE, OBJECT, READ_ONLY_SPAN, SPAN
from edgehop_roslyn.symbols.types import UNKNOWN, Member, Type, substitute, type_parameter
from edgehop_roslyn.syntax import records

NO: Final = 0
UNLIKELY: Final = 1  # only through an operator that a package's type might declare
MAYBE: Final = 2
YES: Final = 3

_WIDENINGS = {
    "sbyte": "short int long nint float double decimal",
    "byte": "short ushort int uint long ulong nint nuint float double decimal",
    "short": "int long nint float double decimal",
    "ushort": "int uint long ulong nint nuint float double decimal",
    "char": "ushort int uint long ulong nint nuint float double decimal",
    "int": "long nint float double decimal",
    "uint": "long ulong nuint float double decimal",
    "nint": "long float double decimal",
    "nuint": "ulong float double decimal",
    "long": "float double decimal",
    "ulong": "float double decimal",
    "float": "double",
    "double": "",
    "decimal": "",
}
WIDER: Final = {
    known.KEYWORDS[name]: {known.KEYWORDS[to] for to in wider.split()} for name, wider in _WIDENINGS.items()
}
_PRIMITIVES: Final = {*WIDER, known.BOOL, known.STRING, OBJECT}


def implicit(source: Type, target: Type) -> int:
    if source is target:
        return YES
    found = standard(source, target)
    if found == YES or (source in _PRIMITIVES and target in _PRIMITIVES):
        return found
    return max(found, user_defined(source, target))


def standard(source: Type, target: Type) -> int:
    if source is known.DYNAMIC and target.bare is not OBJECT:
        return MAYBE
    source, target = source.bare, target.bare
    if source is target:
        return YES if source is not UNKNOWN else MAYBE
    if source is UNKNOWN or target is UNKNOWN:
        return MAYBE
    if target.kind in ("struct", "enum"):
        if source in WIDER:
            if target in WIDER:
                return YES if target in WIDER[source] else NO
        elif source.definition.is_tuple and source.definition is target.definition:
            return min(map(implicit, source.arguments, target.arguments))
        if target.definition is NULLABLE:
            value = known.underlying(source)
            return standard(value, target.arguments[0]) if value.kind not in ("class", "array") else NO
        if source.definition is target.definition:
            return max(identity(source, target), to_span(source, target))
        return UNLIKELY if source.kind == "unknown" and not target.definition.node else to_span(source, target)
    return reference(source, target)


def to_span(source: Type, target: Type) -> int:
    if target.definition is READ_ONLY_SPAN:
        if source is known.STRING:
            return identity(known.CHAR, target.arguments[0])
        if source.definition.name == "[]" or source.definition in (SPAN, READ_ONLY_SPAN):
            return _varies(source.arguments[0].bare, target.arguments[0].bare)
    elif target.definition is SPAN and source.definition.name == "[]":
        return identity(source.arguments[0], target.arguments[0])
    return NO


def reference(source: Type, target: Type) -> int:
    """Reference and boxing conversions, between bare types."""
    if target is OBJECT:
        return NO if source is known.VOID or source.kind == "pointer" or source.definition.flags & records.REF else YES
    if source.definition is NULLABLE:
        source = source.arguments[0]
    if source.kind == "pointer":
        return YES if target.kind == "pointer" and target.arguments == (known.VOID,) else NO
    best = NO
    for ancestor in source.seen_as(target.definition):
        if not target.arguments or ancestor.bare is target:
            return YES
        best = max(best, _variance(ancestor.bare, target, source.kind == "array"))
    if best or target.kind == "parameter" or target.definition.node:
        return best
    if source.definition.ancestry().is_incomplete:
        if target.kind != "array" and not target.definition.flags & records.SEALED:
            return MAYBE
        return UNLIKELY if source.kind == "unknown" else NO
    if target.kind == "unknown" or target.definition.flags & records.PACKAGE:
        # It may convert from the framework's types, and from ours if it is generic.
        is_shaped = any(t.definition.flags & records.PACKAGE for t in source.definition.ancestry().chain)
        if is_shaped:
            return MAYBE
        if target.kind == "unknown" and (target.arguments or not source.definition.node):
            return UNLIKELY
    return NO


def _variance(source: Type, target: Type, is_array: bool) -> int:
    parameters = source.definition.type_parameters
    if source.kind == "unknown" or len(source.arguments) != len(parameters):
        return MAYBE
    worst = YES
    for parameter, ours, theirs in zip(parameters, source.arguments, target.arguments, strict=True):
        if ours is not theirs:
            variance = "out" if is_array else type_parameter(parameter).variance
            if variance:
                worst = min(worst, _varies(ours, theirs) if variance == "out" else _varies(theirs, ours))
            else:
                worst = min(worst, identity(ours, theirs))
    return worst


def _varies(source: Type, target: Type) -> int:
    if source is target or source is UNKNOWN or target is UNKNOWN or not is_reference_type(source):
        return identity(source, target)
    return reference(source, target)


def identity(first: Type, second: Type) -> int:
    if first.bare is second.bare:
        return YES
    if first is UNKNOWN or second is UNKNOWN:
        return MAYBE
    if not (first.is_vague or second.is_vague) or len(first.arguments) != len(second.arguments):
        return NO
    if first.definition.name != second.definition.name:
        return NO
    return min([MAYBE, *map(identity, first.arguments, second.arguments)])


def is_reference_type(candidate: Type) -> bool:
    if candidate.kind != "parameter":
        return candidate.kind not in ("struct", "enum", "pointer")
    return any(
        "class" in type_parameter(t).constraints()[0] if t.kind == "parameter" else t.kind in ("class", "unknown")
        for t in candidate.ancestry().chain
        if t not in (OBJECT, known.VALUE_TYPE, known.ENUM)
    )


def conversion_operators(
    source: Type | None, target: Type, name: str = "op_Implicit"
) -> list[tuple[Type, Type, Member]]:
    """(from, to, member) for each operator that the two types declare."""
    owners = [known.underlying(target)]
    if source is not None:
        source = known.underlying(source)
        owners += source.ancestry().chain[:-1] if source.kind in ("class", "parameter") else (source,)
    return [
        (substitute(member.parameters[0].type, owner.mapping), substitute(member.type, owner.mapping), member)
        for owner in owners
        if owner.kind in ("class", "struct") and owner not in _PRIMITIVES
        for member in owner.definition.members(name)
        if member.parameters
    ]


def user_defined(source: Type, target: Type) -> int:
    if source.kind == "interface" or target.kind == "interface":
        return NO
    best = NO
    is_lifted = source.definition is NULLABLE and (target.definition is NULLABLE or target.kind == "class")
    for accepted, result, _ in conversion_operators(source, target):
        takes = standard(source, accepted) or (standard(source.arguments[0], accepted) if is_lifted else NO)
        if takes:
            best = max(best, min(takes, standard(result, target)))
    return best


def element_type(collection: Type) -> Type | None:
    """What a collection holds, as `params` and collection expressions see it."""
    if collection.kind == "array" or collection.definition in (SPAN, READ_ONLY_SPAN, known.ENUMERABLE):
        return collection.arguments[0]
    if found := collection.seen_as(known.ENUMERABLE):
        return found[0].arguments[0]
    ancestry = collection.definition.ancestry()
    if ancestry.is_incomplete:
        return UNKNOWN
    return OBJECT if known.UNTYPED_ENUMERABLE in ancestry.by_definition else None


def best_common_type(types: list[Type]) -> Type | None:
    """The one to which all the others convert."""
    candidates = list(dict.fromkeys(t for t in types if t is not UNKNOWN))
    if len(candidates) < 2:
        return next(iter(candidates or types), None)
    best = candidates[0]
    for candidate in candidates[1:]:
        if best.bare is not candidate.bare and implicit(best, candidate) > implicit(candidate, best):
            best = candidate
    return best if all(implicit(candidate, best) for candidate in candidates) else None
