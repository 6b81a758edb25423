"""Simple names, and the chains of members, calls and indexers that follow them."""

from __future__ import annotations

from itertools import takewhile
from typing import TypeAlias

from edgehop_roslyn.binding import calls, operands, overloads, protocols
from edgehop_roslyn.binding.binder import Binder, Invocation, Local, binds
from edgehop_roslyn.binding.calls import Group, MethodGroup, bind_arguments
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.binding.operands import Deferred, Operand
from edgehop_roslyn.binding.overloads import Arguments, Match
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.lookup import Candidate, may_have_more_members
from edgehop_roslyn.symbols.scope import Namespace
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code

_KEYWORDS = {ir.THIS: "this", ir.BASE: "base"}


class TypeName:
    """A type named in an expression, as against a value of it."""

    __slots__ = ("named",)

    def __init__(self, named: Type) -> None:
        self.named = named


Meaning: TypeAlias = Operand | TypeName | Namespace


def meaning(binder: Binder, code: Code) -> Meaning:
    """Bind an expression that may also name a type or a namespace."""
    if code[0] == ir.CHAIN:
        return _chain(binder, code)
    if code[0] == ir.NAME:
        return _simple_name(binder, code, None)
    if code[0] == ir.TYPE:
        return _named(binder.scope.resolve_namespace_or_type(code[1]))
    return binder.bind(code)


@binds(ir.NAME)
def _name_as_value(binder: Binder, code: Code) -> Operand:
    local = binder.locals.get(code[1])
    if local is not None and local.function is None and not code[3]:
        binder.is_shaped = local.is_shaped
        return local.operand
    found = _simple_name(binder, code, None, wants_value=True)
    return UNKNOWN if isinstance(found, (TypeName, Namespace)) else found


@binds(ir.CHAIN)
def _chain_as_value(binder: Binder, code: Code) -> Operand:
    found = _chain(binder, code)
    return UNKNOWN if isinstance(found, (TypeName, Namespace)) else found


@binds(ir.TYPE)
def _type_as_value(binder: Binder, code: Code) -> Operand:
    binder.scope.resolve(code[1])
    return UNKNOWN


@binds(ir.THIS)
def _this_value(binder: Binder, code: Code) -> Operand:
    binder.is_shaped = False
    return binder.owner.instance


@binds(ir.BASE)
def _base(binder: Binder, code: Code) -> Operand:
    binder.is_shaped = False
    return next(iter(binder.owner.bases()), UNKNOWN)


@binds(ir.NAMEOF)
def _nameof(binder: Binder, code: Code) -> Operand:
    found = meaning(binder, code[1])
    if isinstance(found, MethodGroup):
        binder.found += [Finding(c.member, found.group.at, How.NAMED) for c in found.group.candidates if c.member.node]
    return known.STRING


def _named(found: Type | Namespace) -> TypeName | Namespace:
    return TypeName(found) if isinstance(found, Type) else found


def members_in_scope(binder: Binder, name: str, invoked: bool) -> list[Candidate]:
    """What a simple name means in the enclosing types, or else through `using static`."""
    owner: Definition | None = binder.owner
    while owner:
        if found := binder.lookup.members(owner.instance, name, invoked):
            return found
        if name in binder.captured:
            return []
        owner = owner.outer
    for level in binder.scope.imports.levels:
        if level.statics:
            imported = [c for owner_type in level.statics for c in binder.lookup.declared(owner_type, name)]
            found = [c for c in imported if c.member.is_static and not c.member.flags & records.EXTENSION]
            if invoked:
                found = [candidate for candidate in found if candidate.member.is_method] or found
            if found and (invoked or binder.scope.meaning(name) is None):
                return found
    return []


def _simple_name(binder: Binder, code: Code, following: Code | None, wants_value: bool = False) -> Meaning:
    _, name, at, type_arguments = code
    binder.is_shaped = False
    local = binder.locals.get(name)
    if local is None:
        found = members_in_scope(binder, name, False)
        if found and found[0].member.is_method:
            # A method group has no members, so before a dot it is a type that is meant.
            if following is None and (not type_arguments or any(c.type_parameters for c in found)):
                return MethodGroup(
                    binder, Group(name, at, found).through(binder.owner.instance, "this"), type_arguments
                )
        elif found and not type_arguments:
            if not (following and _names_its_type(binder, name, found[0].type, following)):
                return _value_of(binder, found[0], at, binder.owner.instance, "this")
        else:
            local = binder.captured.get(name)
    if local is not None:
        if local.function:
            candidates = [Candidate(local.function, binder.owner.instance)]
            return MethodGroup(binder, Group(name, at, candidates), type_arguments)
        if not type_arguments and not (following and _names_its_type(binder, name, local.operand.type, following)):
            binder.is_shaped = local.is_shaped
            return local.operand
    if name == "field" and binder.member and binder.member.flavor == "property":
        return binder.member.type
    if name == "_" and following is None:
        return operands.ANYTHING
    return UNKNOWN if wants_value else _named(binder.scope.simple_name(name, at, type_arguments))


def _names_its_type(binder: Binder, name: str, value: Type | None, following: Code) -> bool:
    """In `Color Color`, the name means the type when what follows is static."""
    if value is None or value.definition.name != name or following[0] not in (ir.MEMBER, ir.CALL):
        return False
    if binder.scope.meaning(name) is not value:
        return False
    found = binder.lookup.members(value, following[1], following[0] == ir.CALL)
    if not found:
        return binder.scope.nested_type(value, following[1], len(following[3])) is not None
    if following[0] == ir.CALL:
        count = len(following[4])
        found = [c for c in found if c.member.required <= count <= len(c.parameters) or c.member.has_params] or found
    return all(candidate.member.is_static for candidate in found)


def _value_of(binder: Binder, found: Candidate, at: int, receiver: Type, keyword: str = "") -> Operand:
    member = found.member
    binder.use(member, at, receiver, keyword)
    if member.flags & records.CONST and found.type is known.INT:
        value = member.header.value if member.node else None
        return operands.Constant(value[1]) if value and value[0] == ir.INTEGER else operands.SOME_CONSTANT
    return found.type


@binds(ir.CALL)
def _simple_call(binder: Binder, code: Code) -> Operand:
    _, name, at, type_arguments, codes = code
    binder.is_shaped = False
    local: Local | None = binder.locals.get(name)
    found: list[Candidate] = []
    if local is None:
        found = members_in_scope(binder, name, True)
        local = None if found else binder.captured.get(name)
    if local and local.function:
        found = [Candidate(local.function, binder.owner.instance)]
    elif local or (found and not found[0].member.is_method):
        value = local.operand if local else _value_of(binder, found[0], at, binder.owner.instance, "this")
        return calls.invoke_value(binder, value.type or UNKNOWN, bind_arguments(binder, codes), at)
    elif len(found) > 1 and binder.is_static:
        found = [candidate for candidate in found if candidate.member.is_static] or found
    arguments = bind_arguments(binder, codes, type_arguments)
    group = Group(name, at, found).through(binder.owner.instance, "this")
    matches, result = calls.call(binder, group, arguments)
    if name in binder.watched:
        watch(binder, code, None, matches, result, arguments, name, at)
    return result


def watch(
    binder: Binder,
    step: Code,
    receiver: Type | None,
    matches: list[Match],
    result: Type,
    arguments: Arguments,
    name: str,
    at: int,
    *,
    is_new: bool = False,
) -> None:
    match = matches[0] if len(matches) == 1 else None
    method = match.candidate.member if match else None
    invocation = Invocation(
        step, name, at, receiver, method, result, arguments.type_arguments, arguments.operands, match, is_new
    )
    binder.found.append(Finding(invocation, at, How.INVOCATION))


def _chain(binder: Binder, code: Code) -> Meaning:
    _, head, steps = code
    current: Meaning
    if head[0] != ir.NAME:
        current = meaning(binder, head)
    elif (local := binder.locals.get(head[1])) and head[1][:1].islower() and not (local.function or head[3]):
        current, binder.is_shaped = local.operand, local.is_shaped  # the commonest head, and no type's namesake
    else:
        current = _simple_name(binder, head, steps[0])
        if isinstance(current, Namespace) and steps[0][0] == ir.CALL and _may_be_inherited(binder, steps[0]):
            current = UNKNOWN
        elif isinstance(current, Namespace) and steps[0][0] == ir.MEMBER:
            _note_unseen_head(binder, head, steps)
    may_be_null = False
    keywords = _KEYWORDS.get(head[0], "")
    for step in steps:
        form, keyword, keywords = step[0], keywords, ""
        if isinstance(current, Type):
            if form == ir.MEMBER:
                current = member_of(binder, current, step, False, keyword)
                continue
            if form == ir.CALL:
                current = _member_call(binder, current, False, step, keyword)
                continue
        elif isinstance(current, Deferred):
            deferred, current = current, current.type or UNKNOWN
            deferred.settle(None)
        if form == ir.MEMBER:
            current = (
                member_of(binder, current, step) if isinstance(current, Type) else _static_member(binder, current, step)
            )
            continue
        is_static = isinstance(current, TypeName)
        receiver = current.named if isinstance(current, TypeName) else current.type
        if form == ir.CALL:
            if isinstance(current, Namespace):  # a package's class, or a member that we cannot see
                receiver, is_static = metadata.unknown_definition(current.name).instance, True
            current = _member_call(binder, receiver, is_static, step, "")
        elif form == ir.MAYBE:
            current, may_be_null = known.underlying(receiver), True
        elif form == ir.INDEX:
            current = element_of(binder, receiver, step, keyword)
        elif form == ir.INVOKE:
            current = calls.invoke_value(binder, receiver, bind_arguments(binder, step[2]), step[1])
        else:
            current = receiver.arguments[0] if receiver.kind == "pointer" and receiver.arguments else UNKNOWN
    return known.nullable(current) if may_be_null and isinstance(current, Type) else current


def _may_be_inherited(binder: Binder, step: Code) -> bool:
    """In `Services.AddShop()`, a name that means nothing to us is likelier a property of an unseen base than a type."""
    if step[1] in binder.watched or not may_have_more_members(binder.owner.instance):
        return False
    tiers = binder.lookup.extensions(step[1])
    return any(candidate.owner.kind != "extension" for tier in tiers for candidate in tier)


def member_of(binder: Binder, receiver: Type, step: Code, is_static: bool = False, keyword: str = "") -> Operand:
    _, name, at, type_arguments = step
    if receiver.names and name in receiver.names:
        return receiver.arguments[receiver.names.index(name)]
    if receiver.kind == "unknown" and not binder.lookup.may_extend(receiver, name, is_static):
        binder.scope.resolve_all(type_arguments)
        return _unbound_access(binder, receiver, step)
    found = binder.lookup.members(receiver, name)
    if found and not found[0].member.is_method:
        return _value_of(binder, found[0], at, receiver, keyword)
    group = Group(name, at, _reachable(found, is_static), receiver, is_static).through(receiver, keyword)
    if not found:
        for tier in group.extensions(binder, is_method=False):
            if matches := overloads.resolve(tier, Arguments([]).after(receiver)):
                group.record(binder, matches)
                return matches[0].type
        if may_have_more_members(receiver):
            return _unbound_access(binder, receiver, step)
        if not any(group.extensions(binder)):
            binder.errors += 1
            return UNKNOWN
    return MethodGroup(binder, group, type_arguments)


def _unbound_access(binder: Binder, receiver: Type, step: Code) -> Type:
    """Own up to it, if the member may be the repository's. That of a package's type is not."""
    may_be_ours = receiver is UNKNOWN or receiver is known.DYNAMIC
    if receiver.kind == "unknown" and not may_be_ours:
        may_be_ours = bool(binder.owner.universe.namesakes(receiver.definition.name).source)
    if may_be_ours:
        binder.found.append(Finding(step[1], step[2], How.UNBOUND_ACCESS))
    return UNKNOWN


def _note_unseen_head(binder: Binder, head: Code, steps: tuple[Code, ...]) -> None:
    """In `Model.Title`, a head that means nothing to us may be a generated member, or one of an unseen base."""
    owner = binder.owner
    if binder.scope.meaning(head[1]) or not (owner.flags & records.PARTIAL or may_have_more_members(owner.instance)):
        return
    members = list(takewhile(lambda step: step[0] == ir.MEMBER, steps))
    qualifier = head[1]
    for _, name, _, type_arguments in members:
        if binder.scope.imports.find_in(qualifier, name, len(type_arguments)):
            return  # it is a namespace after all
        qualifier += "." + name
    binder.found += [Finding(name, at, How.UNBOUND_ACCESS) for _, name, at, _ in members]


def _static_member(binder: Binder, qualifier: TypeName | Namespace, step: Code) -> Meaning:
    _, name, at, type_arguments = step
    if isinstance(qualifier, Namespace):
        return _named(binder.scope.qualified_name(qualifier, name, at, type_arguments))
    owner = qualifier.named
    found = binder.lookup.members(owner, name)
    if (type_arguments or not found) and binder.scope.nested_type(owner, name, len(type_arguments)):
        return _named(binder.scope.qualified_name(owner, name, at, type_arguments))
    return member_of(binder, owner, step, is_static=True)


def _reachable(found: list[Candidate], is_static: bool) -> list[Candidate]:
    """Static methods are reached through a type, and the others through a value; `nameof` and `Color Color` aside."""
    if len(found) < 2:
        return found
    return [candidate for candidate in found if candidate.member.is_static == is_static] or found


def _member_call(binder: Binder, receiver: Type, is_static: bool, step: Code, keyword: str) -> Type:
    _, name, at, type_arguments, codes = step
    is_opaque = receiver.kind == "unknown"
    if is_opaque and name not in binder.watched and not binder.lookup.may_extend(receiver, name, is_static):
        if type_arguments and not is_static:
            return calls.stated_call(binder, step)
        calls.unbound_call(binder, step)
        return known.STRING if name == "ToString" else UNKNOWN
    found = [] if is_opaque else binder.lookup.members(receiver, name, True)
    if (found and not found[0].member.is_method) or (receiver.names and name in receiver.names):
        value = _value_of(binder, found[0], at, receiver, keyword) if found else member_of(binder, receiver, step[:4])
        return calls.invoke_value(binder, value.type or UNKNOWN, bind_arguments(binder, codes), at)
    if found and not is_static and all(c.member.is_static for c in found) and binder.lookup.extensions(name):
        found = []
    if len(found) > 1 and not (is_static or keyword == "base"):
        found = binder.lookup.reachable_through(receiver, found)
    arguments = bind_arguments(binder, codes, type_arguments)
    group = Group(name, at, _reachable(found, is_static), receiver, is_static).through(receiver, keyword)
    if foregone := calls.foregone_result(binder, group, arguments):
        return foregone
    matches, result = calls.call(binder, group, arguments)
    if name == "OpenComponent" and receiver.definition.name == "RenderTreeBuilder":  # what a tag compiles to
        binder.found += [Finding(t.definition, at, How.RENDERED) for t in arguments.type_arguments if t.definition.node]
    if name in binder.watched:
        watch(binder, step, receiver, matches, result, arguments, name, at)
    return known.STRING if result is UNKNOWN and name == "ToString" else result


def element_of(binder: Binder, receiver: Type, step: Code, keyword: str = "") -> Type:
    arguments = bind_arguments(binder, step[2])
    index = arguments.operands[0] if arguments.operands else None
    if receiver.kind in ("array", "pointer") and receiver.arguments:
        calls.conclude([], arguments, ())
        return receiver if index is known.RANGE else receiver.arguments[0]
    candidates = binder.lookup.members(receiver, records.INDEXER) if receiver.kind != "unknown" else []
    matches = overloads.resolve(candidates, arguments)
    if not matches and (index is known.RANGE or index is known.INDEX):
        protocols.count(binder, receiver, step[1])
    if not matches and index is known.RANGE:
        sliced = calls.implied_call(binder, receiver, "Slice", step[1], Arguments([known.INT, known.INT]))
        return sliced.type if sliced else receiver if receiver is known.STRING else UNKNOWN
    if not matches and index is known.INDEX:
        matches = overloads.resolve(candidates, Arguments([known.INT]))
    if matches:
        Group(records.INDEXER, step[1], candidates).through(receiver, keyword).record(binder, matches)
        calls.note_conversions(binder, matches, arguments.operands, step[1])
    elif not may_have_more_members(receiver):
        binder.errors += 1
    result = calls.conclude(matches, arguments, candidates)
    if "[]" in binder.watched:
        watch(binder, step, receiver, matches, result, arguments, "[]", step[1])
    return result
