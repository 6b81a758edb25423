"""The members that `await`, `foreach`, `using` and the like call without naming them, and the values that result.

`foreach (var row in rows)` stands for `var e = rows.GetEnumerator(); while (e.MoveNext()) { var row = e.Current; }`
and a disposal of `e`. Each function records such calls at the offset `at`, or nowhere if that is 0.
"""

from edgehop_roslyn.binding import calls, conversions, operands, overloads
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.binding.overloads import Arguments
from edgehop_roslyn.binding.values import Value, derived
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
_DISPOSABLE = metadata.definition("System.IDisposable")
_ASYNC_DISPOSABLE = metadata.definition("System.IAsyncDisposable")
_ASYNC_ENUMERABLE = metadata.definition("System.Collections.Generic.IAsyncEnumerable`1")
_CRITICAL_AWAITER = metadata.definition("System.Runtime.CompilerServices.ICriticalNotifyCompletion")
_AWAITER = metadata.definition("System.Runtime.CompilerServices.INotifyCompletion")


def awaited(binder: Binder, value: Value, at: int) -> Value:
    """Specification 12.9.8.2."""
    awaitable = value.type
    if awaitable.definition.key in _AWAITED_AS_THEIR_ARGUMENT:
        return derived(awaitable.arguments[0], value)
    if awaitable is known.TASK:
        return known.VOID
    found = awaitable.kind != "unknown" and calls.implied_call(binder, value, "GetAwaiter", at)
    if not found:
        return derived(UNKNOWN, value)
    awaiter = derived(found.type, value)
    if found.type.definition.node:
        _read(binder, awaiter, "IsCompleted", at)
        if not _call_through(binder, awaiter, _CRITICAL_AWAITER, "UnsafeOnCompleted", at):
            _call_through(binder, awaiter, _AWAITER, "OnCompleted", at)
    result = calls.implied_call(binder, awaiter, "GetResult", at)
    return derived(result.type if result else UNKNOWN, value)


def iterated(binder: Binder, value: Value, at: int, is_async: bool = False) -> Value:
    """An element of a collection (specification 13.9.5)."""
    collection = value.type
    if collection is UNKNOWN:
        return value
    if collection.kind == "array" or collection.definition is known.ENUMERABLE:
        return derived(collection.arguments[0], value)
    name = "GetAsyncEnumerator" if is_async else "GetEnumerator"
    if found := calls.implied_call(binder, value, name, at):
        current = _enumerate(binder, derived(found.type, value), at, is_async)
        if current and current is not known.OBJECT:
            return derived(current, value)
    elif is_async:
        _call_through(binder, value, _ASYNC_ENUMERABLE, name, at)
    elif not _call_through(binder, value, known.ENUMERABLE, name, at):
        _call_through(binder, value, known.UNTYPED_ENUMERABLE, name, at)
    if is_async:
        streams = collection.seen_as(_ASYNC_ENUMERABLE)
        return derived(streams[0].arguments[0] if streams else UNKNOWN, value)
    return derived(conversions.element_type(collection) or UNKNOWN, value)


def _enumerate(binder: Binder, enumerator: Value, at: int, is_async: bool) -> Type | None:
    if enumerator.type.definition.node:
        moved = calls.implied_call(binder, enumerator, "MoveNextAsync" if is_async else "MoveNext", at)
        if moved and is_async:
            awaited(binder, derived(moved.type, enumerator), at)
        dispose(binder, enumerator, at, is_async)
    return _read(binder, enumerator, "Current", at)


def dispose(binder: Binder, value: Value, at: int, is_async: bool) -> None:
    """Specification 13.14. Only `await using` and a `ref struct` go by the method's name alone."""
    resource = derived(known.underlying(value.type), value)
    definition = resource.type.definition
    if definition.home is None:
        return
    name, contract = ("DisposeAsync", _ASYNC_DISPOSABLE) if is_async else ("Dispose", _DISPOSABLE)
    goes_by_name = is_async or definition.flags & records.REF
    if goes_by_name and (matches := overloads.resolve(binder.lookup.members(resource.type, name, True), Arguments([]))):
        calls.record_implied(binder, matches, at, resource)
    else:
        _call_through(binder, resource, contract, name, at)


def deconstructed(binder: Binder, value: Value, size: int, at: int) -> list[Value]:
    """Specification 12.7."""
    whole = derived(known.underlying(value.type), value)
    return [derived(part, value) for part in _deconstructed(binder, whole, size, at) or [UNKNOWN] * size]


def _deconstructed(binder: Binder, value: Value, size: int, at: int) -> list[Type]:
    whole = value.type
    if whole.definition.key.startswith("System.Tuple`") or whole.definition.is_tuple:
        return list(whole.arguments) if len(whole.arguments) == size else []
    if whole is UNKNOWN:
        binder.found.append(Finding("Deconstruct", at, How.UNBOUND))
        return []
    arguments = Arguments([operands.ANYTHING] * size)
    arguments.passing = dict.fromkeys(range(size), "out")
    found = calls.implied_call(binder, value, "Deconstruct", at, arguments)
    if found is None:
        return []
    method = found.candidate.member
    if method.owner.node and not method.node:  # the one that a record is given reads its properties
        for parameter in method.parameters:
            _read(binder, value, parameter.name, at)
    return found.targets[-size:]


def count(binder: Binder, collection: Value, at: int) -> None:
    """An index from the end, a range and a list pattern ask a collection for its size."""
    if collection.type.definition.home is not None and not _read(binder, collection, "Length", at):
        _read(binder, collection, "Count", at)


def index(binder: Binder, collection: Value, at: int, is_slice: bool) -> None:
    """A list pattern takes an element, or a slice, as `[^1]` or `[1..]` would."""
    if collection.type.definition.home is None:
        return
    indexers = binder.lookup.members(collection.type, records.INDEXER)
    matches = overloads.resolve(indexers, Arguments([known.RANGE if is_slice else known.INDEX]))
    if is_slice and not matches:
        calls.implied_call(binder, collection, "Slice", at, Arguments([known.INT, known.INT]))
    else:
        calls.record_implied(binder, matches or overloads.resolve(indexers, Arguments([known.INT])), at, collection)


def test(binder: Binder, value: Value, at: int) -> None:
    """A condition converts to `bool`, or else is asked by its `operator true` (specification 12.24)."""
    if value.type.definition.home is None:
        return
    if conversions.implicit(value.type, known.BOOL):
        binder.note_conversion(value, known.BOOL, at)
    else:
        ask(binder, value, "op_True", at)


def ask(binder: Binder, value: Value, operator: str, at: int) -> None:
    matches = overloads.resolve(binder.lookup.members(value.type, operator), Arguments([value.type]))
    calls.record_implied(binder, matches, at, value)


def _read(binder: Binder, owner: Value, name: str, at: int) -> Type | None:
    found = binder.lookup.members(owner.type, name)
    if not found or found[0].member.is_method:
        return None
    binder.imply(found[0].member, at, owner)
    return found[0].type


def _call_through(binder: Binder, value: Value, interface: Definition, name: str, at: int) -> bool:
    """Call a member of one of .NET's interfaces, if the type has that. It is the implementation that is recorded."""
    receiver = value.type
    contracts = receiver.seen_as(interface) if receiver.definition.home is not None else ()
    if contracts and (implementation := implementation_in(receiver, contracts[0], name)):
        binder.imply(implementation, at, value)
    return bool(contracts)
