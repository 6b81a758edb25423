"""Simple names, and the chains of members, calls and indexers that follow them.

A simple name (specification 12.8.4) is a variable; else a member of an enclosing type, or one that `using static`
imports; else a parameter of the primary constructor; else a type or a namespace. So in `Shop.Cart.Empty.Add(line)` the
head means a `Namespace`, the step `Cart` gives a `TypeName`, `Empty` a value, and `Add` is called on that.
"""

from __future__ import annotations

from typing import TypeAlias

from edgehop_roslyn.binding import calls, member_access, operands
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.calls import Group, bind_arguments
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.binding.member_access import value_of
from edgehop_roslyn.binding.method_groups import MethodGroup
from edgehop_roslyn.binding.operands import Deferred
from edgehop_roslyn.binding.values import Bound, Shaped, Value, derived
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.crowds import preferring_static
from edgehop_roslyn.symbols.lookup import may_have_more_members
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Definition, Member, Namespace, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code, Step

_KEYWORDS: dict[type, str] = {ir.This: "this", ir.Base: "base"}


class TypeName:
    """A type named in an expression, as against a value of it."""

    __slots__ = ("named",)

    def __init__(self, named: Type) -> None:
        self.named = named


Meaning: TypeAlias = Bound | TypeName | Namespace


def meaning(binder: Binder, code: Code) -> Meaning:
    """Bind an expression that may also name a type or a namespace."""
    if type(code) is ir.Chain:
        return _chain(binder, code)
    if type(code) is ir.Name:
        return _simple_name(binder, code, None)
    if type(code) is ir.TypeExpression:
        return _named(binder.scope.resolve_namespace_or_type(code.type))
    return binder.bind(code)


def name(binder: Binder, code: ir.Name) -> Bound:
    local = binder.locals.get(code.name)
    if local is not None and local.function is None and not code.type_arguments:
        return local.value
    found = _simple_name(binder, code, None, wants_value=True)
    return UNKNOWN if isinstance(found, (TypeName, Namespace)) else found


def chain(binder: Binder, code: ir.Chain) -> Bound:
    found = _chain(binder, code)
    return UNKNOWN if isinstance(found, (TypeName, Namespace)) else found


def type_expression(binder: Binder, code: ir.TypeExpression) -> Bound:
    binder.scope.resolve(code.type)
    return UNKNOWN


def this(binder: Binder, code: ir.This) -> Bound:
    return binder.owner.instance


def base(binder: Binder, code: ir.Base) -> Bound:
    return next(iter(binder.owner.bases()), UNKNOWN)


def name_of(binder: Binder, code: ir.NameOf) -> Bound:
    first = len(binder.found)
    found = meaning(binder, code.value)
    for finding in binder.found[first:]:
        if isinstance(finding.subject, Member) and finding.subject.is_method:  # a generated command stands for it
            finding.how = How.NAME_OF
    if isinstance(found, MethodGroup):
        overloads = [candidate.member for candidate in found.group.candidates if candidate.member.node]
        binder.found += [Finding(member, found.group.at, How.NAME_OF) for member in overloads]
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


def _simple_name(binder: Binder, code: ir.Name, following: Step | None, wants_value: bool = False) -> Meaning:
    name, at, type_arguments = code.name, code.at, code.type_arguments
    enclosing = binder.owner.instance
    local = binder.locals.get(name)
    if local is None:
        found = members_in_scope(binder, name, False)
        if found and found[0].member.is_method:
            # A method group has no members, so before a dot it is a type that is meant.
            if following is None and (not type_arguments or any(c.type_parameters for c in found)):
                return MethodGroup(binder, Group(name, at, found, enclosing, "this"), type_arguments)
        elif found and not type_arguments:
            if not (following and _names_its_type(binder, name, found[0].type, following)):
                return value_of(binder, found[0], at, enclosing, "this")
        else:
            local = binder.captured.get(name)
    if local is not None:
        if local.function:
            group = Group(name, at, [Candidate(local.function, enclosing)], enclosing)
            return MethodGroup(binder, group, type_arguments)
        if not type_arguments and not (following and _names_its_type(binder, name, local.value.type, following)):
            return local.value
    if name == "field" and binder.member and binder.member.flavor == "property":
        return binder.member.type
    if name == "_" and following is None:
        return operands.ANYTHING
    return UNKNOWN if wants_value else _named(binder.scope.simple_name(name, at, type_arguments))


def _names_its_type(binder: Binder, name: str, value: Type | None, following: Step) -> bool:
    """In `Color Color`, the name means the type when what follows is static (specification 12.8.7.2)."""
    if value is None or value.definition.name != name or not isinstance(following, (ir.MemberAccess, ir.Call)):
        return False
    if binder.scope.meaning(name) is not value:
        return False
    found = binder.lookup.members(value, following.name, isinstance(following, ir.Call))
    if not found:
        return binder.scope.nested_type(value, following.name, len(following.type_arguments)) is not None
    if isinstance(following, ir.Call):
        count = len(following.arguments)
        found = [c for c in found if c.member.required <= count <= len(c.parameters) or c.member.has_params] or found
    return all(candidate.member.is_static for candidate in found)


def simple_call(binder: Binder, code: ir.Call) -> Bound:
    name, at, enclosing = code.name, code.at, binder.owner.instance
    local = binder.locals.get(name)
    found: list[Candidate] = []
    if local is None:
        found = members_in_scope(binder, name, True)
        local = None if found else binder.captured.get(name)
    if local and local.function:
        found = [Candidate(local.function, enclosing)]
    elif local or (found and not found[0].member.is_method):
        held = local.value if local else value_of(binder, found[0], at, enclosing, "this")
        delegate = derived(held.type or UNKNOWN, held)
        return calls.invoke_value(binder, delegate, bind_arguments(binder, code.arguments), at)
    elif binder.is_static:
        found = preferring_static(found, True)
    arguments = bind_arguments(binder, code.arguments, code.type_arguments)
    matches, result = calls.call(binder, Group(name, at, found, enclosing, "this"), arguments)
    if name in binder.watched:
        calls.watch(binder, code, name, at, None, matches, result.type, arguments)
    return result


def _chain(binder: Binder, code: ir.Chain) -> Meaning:
    current = _head(binder, code)
    keyword = _KEYWORDS.get(type(code.head), "")
    may_be_null = False
    for step in code.steps:
        if isinstance(current, Deferred):
            deferred, current = current, derived(current.type or UNKNOWN, current)
            deferred.settle(None)
        if not isinstance(current, (Type, Shaped)):
            current = _static_step(binder, current, step)
        elif type(step) is ir.Call:
            current = member_access.call_of(binder, current, step, keyword)
        elif type(step) is ir.MemberAccess:
            current = member_access.member_of(binder, current, step, keyword)
        else:
            may_be_null |= type(step) is ir.Maybe
            current = _unnamed_step(binder, current, step, keyword)
        keyword = ""
    if may_be_null and isinstance(current, (Type, Shaped)):
        return derived(known.nullable(current.type), current)
    return current


def _head(binder: Binder, code: ir.Chain) -> Meaning:
    head = code.head
    if type(head) is not ir.Name:
        return meaning(binder, head)
    local = binder.locals.get(head.name)
    if local and head.name[:1].islower() and not (local.function or head.type_arguments):
        return local.value  # the commonest head, and no type's namesake
    first = code.steps[0]
    found = _simple_name(binder, head, first)
    if isinstance(found, Namespace):
        if type(first) is ir.Call and _may_be_inherited(binder, first):
            return UNKNOWN
        if type(first) is ir.MemberAccess:
            _note_unseen_head(binder, head, code.steps)
    return found


def _static_step(binder: Binder, qualifier: TypeName | Namespace, step: Step) -> Meaning:
    if type(step) is ir.MemberAccess:
        name, at, type_arguments = step.name, step.at, step.type_arguments
        if isinstance(qualifier, Namespace):
            return _named(binder.scope.qualified_name(qualifier, name, at, type_arguments))
        owner = qualifier.named
        found = binder.lookup.members(owner, name)
        if (type_arguments or not found) and binder.scope.nested_type(owner, name, len(type_arguments)):
            return _named(binder.scope.qualified_name(owner, name, at, type_arguments))
        return member_access.member_of(binder, owner, step, is_static=True)
    if type(step) is not ir.Call:
        return _unnamed_step(binder, qualifier.named if isinstance(qualifier, TypeName) else UNKNOWN, step, "")
    if isinstance(qualifier, TypeName):
        return member_access.call_of(binder, qualifier.named, step, is_static=True)
    # A package's class, or a member that we cannot see.
    return member_access.call_of(binder, metadata.unknown_definition(qualifier.name).instance, step, is_static=True)


def _unnamed_step(binder: Binder, receiver: Value, step: Step, keyword: str) -> Value:
    if type(step) is ir.Maybe:
        return derived(known.underlying(receiver.type), receiver)
    if type(step) is ir.Index:
        return member_access.element_of(binder, receiver, step, keyword)
    if type(step) is ir.Invoke:
        return calls.invoke_value(binder, receiver, bind_arguments(binder, step.arguments), step.at)
    return derived(known.referent(receiver.type), receiver)


def _may_be_inherited(binder: Binder, step: ir.Call) -> bool:
    """In `Services.AddShop()`, a name that means nothing to us is likelier a property of an unseen base than a type."""
    if step.name in binder.watched or not may_have_more_members(binder.owner.instance):
        return False
    tiers = binder.lookup.extensions(step.name)
    return any(candidate.owner.kind != "extension" for tier in tiers for candidate in tier)


def _note_unseen_head(binder: Binder, head: ir.Name, steps: tuple[Step, ...]) -> None:
    """In `Model.Title`, a head that means nothing to us may be a generated member, or one of an unseen base."""
    owner, scope = binder.owner, binder.scope
    if scope.meaning(head.name) or not (owner.flags & records.PARTIAL or may_have_more_members(owner.instance)):
        return
    qualifier, accesses = head.name, []
    for step in steps:
        if type(step) is not ir.MemberAccess:
            break
        if scope.imports.find_in(qualifier, step.name, len(step.type_arguments)):
            return  # it is a namespace after all
        qualifier += "." + step.name
        accesses.append(Finding(step.name, step.at, How.UNBOUND_ACCESS))
    binder.found += accesses
