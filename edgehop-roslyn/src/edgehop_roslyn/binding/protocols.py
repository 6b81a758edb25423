"""The members that `await`, `foreach`, `using` and the like call without naming them, and the types that result.

Each function records its calls at the offset `at`, or nowhere if that is 0.
"""

from edgehop_roslyn.binding import calls, conversions, operands, overloads
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.binding.overloads import Arguments
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.inheritance import implementation_in
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Type
from edgehop_roslyn.syntax import records

_AWAITED_AS_THEIR_ARGUMENT = {
    "System.Threading.Tasks.Task`1",
    "System.Threading.Tasks.ValueTask`1",
    "System.Runtime.CompilerServices.ConfiguredTaskAwaitable`1",
    "System.Runtime.CompilerServices.ConfiguredValueTaskAwaitable`1",
}


_DISPOSABLE = metadata.named("System.IDisposable")
_ASYNC_DISPOSABLE = metadata.named("System.IAsyncDisposable")
_ASYNC_ENUMERABLE = metadata.definition("System.Collections.Generic.IAsyncEnumerable`1")
_CRITICAL_AWAITER = metadata.definition("System.Runtime.CompilerServices.ICriticalNotifyCompletion")
_AWAITER = metadata.definition("System.Runtime.CompilerServices.INotifyCompletion")


def awaited_type(binder: Binder, awaitable: Type, at: int) -> Type:
    """Specification 12.9.8.2."""
    if awaitable.definition.key in _AWAITED_AS_THEIR_ARGUMENT:
        return awaitable.arguments[0]
    if awaitable is known.TASK:
        return known.VOID
    awaiter = awaitable.kind != "unknown" and calls.implied_call(binder, awaitable, "GetAwaiter", at)
    if not awaiter:
        return UNKNOWN
    if awaiter.type.definition.node:
        _read(binder, awaiter.type, "IsCompleted", at)
        if not _call_through(binder, awaiter.type, _CRITICAL_AWAITER, "UnsafeOnCompleted", at):
            _call_through(binder, awaiter.type, _AWAITER, "OnCompleted", at)
    result = calls.implied_call(binder, awaiter.type, "GetResult", at)
    return result.type if result else UNKNOWN


def iterated_type(binder: Binder, collection: Type, at: int, is_async: bool = False) -> Type:
    """Specification 13.9.5."""
    if collection is UNKNOWN:
        return UNKNOWN
    if collection.kind == "array" or collection.definition is known.ENUMERABLE:
        return collection.arguments[0]
    name = "GetAsyncEnumerator" if is_async else "GetEnumerator"
    found = calls.implied_call(binder, collection, name, at)
    if found:
        enumerator = found.type
        if enumerator.definition.node:
            moved = calls.implied_call(binder, enumerator, "MoveNextAsync" if is_async else "MoveNext", at)
            if moved and is_async:
                awaited_type(binder, moved.type, at)
            dispose(binder, enumerator, at, is_async)
        current = _read(binder, enumerator, "Current", at)
        if current and current is not known.OBJECT:
            return current
    elif is_async:
        _call_through(binder, collection, _ASYNC_ENUMERABLE, name, at)
    elif not _call_through(binder, collection, known.ENUMERABLE, name, at):
        _call_through(binder, collection, known.UNTYPED_ENUMERABLE, name, at)
    if is_async:
        streams = collection.seen_as(_ASYNC_ENUMERABLE)
        return streams[0].arguments[0] if streams else UNKNOWN
    return conversions.element_type(collection) or UNKNOWN


def dispose(binder: Binder, resource: Type, at: int, is_async: bool) -> None:
    """Specification 13.14. Only `await using` and a `ref struct` go by the method's name alone."""
    resource = known.underlying(resource)
    if resource.definition.home is None:
        return
    name, contract = ("DisposeAsync", _ASYNC_DISPOSABLE) if is_async else ("Dispose", _DISPOSABLE)
    if is_async or resource.definition.flags & records.REF:
        matches = overloads.resolve(binder.lookup.members(resource, name, True), Arguments([]))
        if matches:
            calls.record_implied(binder, matches, at, resource)
            return
    _call_through(binder, resource, contract.definition, name, at)


def deconstructed_types(binder: Binder, whole: Type, count: int, at: int) -> list[Type]:
    """Specification 12.7."""
    whole = known.underlying(whole)
    if whole.definition.key.startswith("System.Tuple`") or whole.definition.is_tuple:
        return list(whole.arguments) if len(whole.arguments) == count else [UNKNOWN] * count
    if whole is UNKNOWN:
        binder.found.append(Finding("Deconstruct", at, How.UNBOUND))
        return [UNKNOWN] * count
    arguments = Arguments([operands.ANYTHING] * count)
    arguments.passing = dict.fromkeys(range(count), "out")
    found = calls.implied_call(binder, whole, "Deconstruct", at, arguments)
    if found is None:
        return [UNKNOWN] * count
    method = found.candidate.member
    if method.owner.node and not method.node:  # the one that a record is given reads its properties
        for parameter in method.parameters:
            _read(binder, whole, parameter.name, at)
    return found.targets[-count:]


def count(binder: Binder, collection: Type, at: int) -> None:
    """An index from the end, a range and a list pattern ask a collection for its size."""
    if collection.definition.home is not None and not _read(binder, collection, "Length", at):
        _read(binder, collection, "Count", at)


def index(binder: Binder, collection: Type, at: int, is_slice: bool) -> None:
    """A list pattern takes an element, or a slice, as `[^1]` or `[1..]` would."""
    if collection.definition.home is None:
        return
    indexers = binder.lookup.members(collection, records.INDEXER)
    matches = overloads.resolve(indexers, Arguments([known.RANGE if is_slice else known.INDEX]))
    if is_slice and not matches:
        calls.implied_call(binder, collection, "Slice", at, Arguments([known.INT, known.INT]))
    else:
        calls.record_implied(binder, matches or overloads.resolve(indexers, Arguments([known.INT])), at, collection)


def test(binder: Binder, value: Type, at: int) -> None:
    """A condition converts to `bool`, or else is asked by its `operator true` (specification 12.24)."""
    if value.definition.home is None:
        return
    if conversions.implicit(value, known.BOOL):
        binder.note_conversion(value, known.BOOL, at)
    else:
        ask(binder, value, "op_True", at)


def ask(binder: Binder, value: Type, operator: str, at: int) -> None:
    calls.record_implied(binder, overloads.resolve(binder.lookup.members(value, operator), Arguments([value])), at)


def _read(binder: Binder, owner: Type, name: str, at: int) -> Type | None:
    found = binder.lookup.members(owner, name)
    if not found or found[0].member.is_method:
        return None
    binder.imply(found[0].member, at, owner)
    return found[0].type


def _call_through(binder: Binder, receiver: Type, interface: Definition, name: str, at: int) -> bool:
    """Call a member of one of .NET's interfaces, if the type has that. It is the implementation that is recorded."""
    contracts = receiver.seen_as(interface) if receiver.definition.home is not None else ()
    if contracts and (implementation := implementation_in(receiver, contracts[0], name)):
        binder.imply(implementation, at, receiver)
    return bool(contracts)
