"""Tells the queries which implementations a call can reach.

    interface Store<T> { void drop(T item); }
    class Pins implements Store<Pin> { … }       bases: Store<Pin>
    class Maps implements Store<Map> { … }       bases: Store<Map>
    void unpin(Store<Pin> store) { store.drop(…); }

The call's edge goes to `Store.drop`, with the receiver `Store<Pin>`. `Maps` is no such thing, so `unpin` is no caller
of `Maps.drop`. A receiver rules callers out, so it is given only where it is sure.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from edgehop import EXACT, SELF, Fragment, Receiver, TypeParameter, TypeRef
from edgehop_polyglot.engine import entries, ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_VALUE, Engine
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import (
    Closure,
    Frame,
    Member,
    Static,
    Super,
    Target,
    Type,
    Union,
    Variable,
    type_of_receiver,
)

_ANY_TYPE = TypeRef()
_DEEPEST_ARGUMENT = 4


def receiver_of(program: Engine, frame: Frame, member: Symbol, receiver: Target) -> Receiver | None:
    """What a use within a frame knows of its object, beyond that it has the member."""
    if member.kind != ir.FUNCTION and not member.flags & ir.IS_PROPERTY:
        return None
    if member.receiver or member.name == ir.CONSTRUCTOR:
        return None
    if isinstance(receiver, Super):
        return None if member.flags & ir.IS_ABSTRACT else EXACT
    receiver = type_of_receiver(receiver)
    if isinstance(receiver, Static):
        return EXACT if not receiver.is_loose and program.language.names_exactly(member, receiver) else None
    if receiver.is_loose or member.flags & ir.IS_STATIC:
        return None
    holder = program.types.owning_frame(frame)
    is_self = receiver is program.types.enclosing(holder)
    if is_self or not (receiver.arguments or isinstance(receiver, Variable)):
        key = "receiver", member, receiver.key, is_self
        return program.index.cached(key, _narrowed, program, None, member, receiver, is_self)
    return _narrowed(program, holder, member, receiver, False)


def _narrowed(program: Engine, holder: Frame | None, member: Symbol, receiver: Type, is_self: bool) -> Receiver | None:
    owner = program.types.owner(member)
    if not owner or not owner.symbol:
        return None
    for type in program.types.bounds(receiver) if isinstance(receiver, Variable) else [receiver]:
        if type.symbol and program.members.seen_as(type, owner.identity):
            constructed = type_ref(program, type, _own_variables(holder, type))
            says_more = type.identity != owner.identity or any(a != _ANY_TYPE for a in constructed.arguments)
            if (is_self or says_more) and _is_listed(program, type):
                return SELF if is_self else Receiver(constructed)
            break
    return None


def _own_variables(holder: Frame | None, type: Type) -> list[str]:
    """The parameters of the type around a site, if they are the only variables in its receiver."""
    pending = list(type.arguments)
    for argument in pending:
        if isinstance(argument, Variable) and argument.frame is not holder:
            return []
        pending += argument.arguments if argument else ()
    return list(holder.type_parameters) if holder and holder.owner and holder.owner.kind == ir.TYPE else []


def implemented(program: Program, interface: Type | None) -> Receiver | None:
    """The construction of a generic interface that a member implements: a type may have several."""
    constructed = type_ref(program, interface)
    return Receiver(constructed) if any(argument.name for argument in constructed.arguments) else None


def _is_listed(program: Engine, type: Type) -> bool:
    interfaces = [a for a in program.members.ancestors(type) if a.symbol and a.symbol.flags & ir.IS_INTERFACE]
    if any(entries.UNLISTED.has(program.index, interface.name) for interface in interfaces):
        return False
    return program.language.lists_subtypes(program, type)


def type_ref(program: Program, type: Type | None, parameters: Sequence[str] = (), depth: int = 0) -> TypeRef:
    """`parameters` are the names of those of the type whose base this is."""
    if type is None or type.is_loose or depth > _DEEPEST_ARGUMENT or isinstance(type, Union | Closure):
        return _ANY_TYPE
    if isinstance(type, Variable):
        return TypeRef(parameter=parameters.index(type.name)) if type.name in parameters else _ANY_TYPE
    if program.types.is_top(type) or type.name == ir.NULL:
        return _ANY_TYPE  # an unchecked cast makes a `Store<Object>` of any store
    count = len(type.symbol.type_parameters) if type.symbol else len(type.arguments)
    arguments = [type_ref(program, type.argument(place), parameters, depth + 1) for place in range(count)]
    return TypeRef(type.key if type.symbol else type.name, tuple(arguments))


def report_type(program: Engine, symbol: Symbol, line: int, out: Fragment) -> None:
    bases = program.members.written_bases(symbol)
    names = [parameter.name for parameter in symbol.type_parameters]
    is_dynamic = program.language.is_dynamic  # nothing checks its type arguments
    parameters = [TypeParameter(p.name, "both" if is_dynamic else p.variance) for p in symbol.type_parameters]
    out.supertypes(symbol.key, [type_ref(program, base, names) for base in bases], parameters)
    if len(bases) > 1 and not symbol.flags & ir.IS_INTERFACE:
        _report_inherited(program, program.types.generic(Type(symbol.name, symbol)), bases, line, out)


def report_extension(program: Engine, extension: Symbol, extended: Type, line: int, out: Fragment) -> None:
    bases = program.members.written_bases(extension)
    names = [argument.name if isinstance(argument, Variable) else "" for argument in extended.arguments]
    out.supertypes(extended.key, [type_ref(program, base, names) for base in bases])
    if program.language.inherits_implementations and not (extended.symbol and extended.symbol.flags & ir.IS_INTERFACE):
        _report_inherited(program, extended, bases, line, out)


def _report_inherited(program: Program, type: Type, bases: list[Type], line: int, out: Fragment) -> None:
    """In `class C extends B implements I`, a member of `B` implements one of `I`, though only in a `C`."""
    members = program.members
    for base in bases:
        for interface in members.ancestors(base) if base.symbol and base.symbol.flags & ir.IS_INTERFACE else ():
            if not interface.symbol or interface.identity.startswith(ir.ROOT):
                continue
            for name in program.scopes.table(interface.identity):
                for required in members.own(members.seen_as(type, interface.identity) or interface, name):
                    for symbol in _inherited_implementations(program, type, interface, required):
                        receiver = implemented(program, interface)
                        out.edge("METHOD_IMPLEMENTS", symbol.key, required.symbol.key, line, receiver=receiver)


def _inherited_implementations(program: Program, type: Type, interface: Type, required: Member) -> Iterator[Symbol]:
    wanted, members = required.symbol, program.members
    if wanted.flags & ir.IS_STATIC or (wanted.kind != ir.FUNCTION and not wanted.flags & ir.IS_PROPERTY):
        return
    for found in members.find(type, wanted.name, AS_CALLEE if wanted.kind == ir.FUNCTION else AS_VALUE):
        owner = program.types.owner(found.symbol) if found.symbol.key else None
        if owner and not members.seen_as(owner, interface.identity) and members.same_parameters(found, required):
            yield found.symbol
