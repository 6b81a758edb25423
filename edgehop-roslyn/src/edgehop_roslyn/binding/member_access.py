"""One step of a chain: a member, a call or an element of a value or a type (specification 12.8.7 to 12.8.12).

`keyword` is "this" or "base" where the receiver is one of these, and `is_static` says that it is a type's name.
"""

from edgehop_roslyn.binding import calls, operands, overloads, protocols
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.calls import Group, bind_arguments
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.binding.method_groups import MethodGroup
from edgehop_roslyn.binding.overloads import Arguments
from edgehop_roslyn.binding.values import Bound, Shaped, Value, derived, shaped
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.crowds import preferring_static
from edgehop_roslyn.symbols.lookup import may_have_more_members
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate
from edgehop_roslyn.syntax import ir, records


def value_of(binder: Binder, found: Candidate, at: int, receiver: Value, keyword: str) -> Bound:
    """Read a property, a field or an event."""
    member = found.member
    is_shaped = binder.use(member, at, receiver.is_shaped, receiver.type, keyword)
    if member.flags & records.CONST and found.type is known.INT:
        value = member.header.value
        return operands.Constant(value.value) if isinstance(value, ir.Integer) else operands.SOME_CONSTANT
    return Shaped(found.type) if is_shaped else found.type


def member_of(binder: Binder, value: Value, step: ir.MemberAccess, keyword: str = "", is_static: bool = False) -> Bound:
    receiver, name = value.type, step.name
    if receiver.names and name in receiver.names:
        return derived(receiver.arguments[receiver.names.index(name)], value)
    if receiver.kind == "unknown" and not binder.lookup.may_extend(receiver, name, is_static):
        binder.scope.resolve_all(step.type_arguments)
        return _unbound_access(binder, value, step)
    found = binder.lookup.members(receiver, name)
    if found and not found[0].member.is_method:
        return value_of(binder, found[0], step.at, value, keyword)
    group = Group(name, step.at, preferring_static(found, is_static), value, keyword, extends=True, is_static=is_static)
    if not found:
        for tier in group.extensions(binder, is_method=False):
            if matches := overloads.resolve(tier, Arguments([]).after(receiver)):
                return shaped(matches[0].type, group.record(binder, matches))
        if may_have_more_members(receiver):
            return _unbound_access(binder, value, step)
        if not any(group.extensions(binder)):
            binder.errors += 1
            return derived(UNKNOWN, value)
    return MethodGroup(binder, group, step.type_arguments)


def _unbound_access(binder: Binder, value: Value, step: ir.MemberAccess) -> Value:
    """Own up to it, if the member may be the repository's. That of a package's type is not."""
    receiver = value.type
    may_be_ours = receiver is UNKNOWN or receiver is known.DYNAMIC
    if receiver.kind == "unknown" and not may_be_ours:
        may_be_ours = bool(binder.owner.universe.namesakes(receiver.definition.name).source)
    if may_be_ours:
        binder.found.append(Finding(step.name, step.at, How.UNBOUND_ACCESS))
    return derived(UNKNOWN, value)


def call_of(binder: Binder, value: Value, step: ir.Call, keyword: str = "", is_static: bool = False) -> Value:
    receiver, name, at = value.type, step.name, step.at
    is_opaque = receiver.kind == "unknown"
    if is_opaque and name not in binder.watched and not binder.lookup.may_extend(receiver, name, is_static):
        if step.type_arguments and not is_static:
            return calls.stated_call(binder, step)
        calls.unbound_call(binder, step)
        return derived(known.STRING if name == "ToString" else UNKNOWN, value)
    found = [] if is_opaque else binder.lookup.members(receiver, name, True)
    if (found and not found[0].member.is_method) or (receiver.names and name in receiver.names):
        if found:
            held = value_of(binder, found[0], at, value, keyword)
        else:
            held = member_of(binder, value, ir.MemberAccess(name, at))
        delegate = derived(held.type or UNKNOWN, held)
        return calls.invoke_value(binder, delegate, bind_arguments(binder, step.arguments), at)
    if found and not is_static and all(c.member.is_static for c in found) and binder.lookup.extensions(name):
        found = []
    if len(found) > 1 and not (is_static or keyword == "base"):
        found = binder.lookup.reachable_through(receiver, found)
    arguments = bind_arguments(binder, step.arguments, step.type_arguments)
    group = Group(name, at, preferring_static(found, is_static), value, keyword, extends=True, is_static=is_static)
    if plain := calls.framework_result(binder, group, arguments):
        return derived(plain, value)
    matches, result = calls.call(binder, group, arguments)
    if name == "OpenComponent" and receiver.definition.name == "RenderTreeBuilder":  # what a tag compiles to
        binder.found += [Finding(t.definition, at, How.RENDERED) for t in arguments.type_arguments if t.definition.node]
    if name in binder.watched:
        calls.watch(binder, step, name, at, receiver, matches, result.type, arguments)
    return derived(known.STRING, result) if name == "ToString" and result.type is UNKNOWN else result


def element_of(binder: Binder, value: Value, step: ir.Index, keyword: str = "") -> Value:
    receiver, at, is_shaped = value.type, step.at, value.is_shaped
    arguments = bind_arguments(binder, step.arguments)
    index = arguments.operands[0] if arguments.operands else None
    if receiver.kind in ("array", "pointer") and receiver.arguments:
        calls.conclude([], arguments, (), is_shaped)
        return value if index is known.RANGE else derived(receiver.arguments[0], value)
    candidates = binder.lookup.members(receiver, records.INDEXER) if receiver.kind != "unknown" else []
    group = Group(records.INDEXER, at, candidates, value, keyword)
    matches, _ = group.resolve(binder, arguments)
    if not matches and index is known.RANGE:
        protocols.count(binder, value, at)
        if sliced := calls.implied_call(binder, value, "Slice", at, Arguments([known.INT, known.INT])):
            return derived(sliced.type, value)
        return derived(receiver if receiver is known.STRING else UNKNOWN, value)
    if not matches and index is known.INDEX:
        protocols.count(binder, value, at)
        matches = overloads.resolve(candidates, Arguments([known.INT]))
    if matches:
        is_shaped = group.record(binder, matches)
        calls.note_conversions(binder, matches, arguments.operands, at, is_shaped)
    elif not may_have_more_members(receiver):
        binder.errors += 1
    result = calls.conclude(matches, arguments, candidates, is_shaped)
    if "[]" in binder.watched:
        calls.watch(binder, step, "[]", at, receiver, matches, result, arguments)
    return shaped(result, is_shaped)
