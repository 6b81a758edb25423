"""Chooses among functions of one name. Where what is known of the arguments does not decide, several remain.

    void put(Object x)    void put(long x)    void put(String x)        put(1)

Each argument has a cost for each candidate that takes as many: `_ANYTHING`, 1 for a widening, and `_NEVER`. The third
is out. Of the rest, one beats another if it is no worse for any argument and better for some, so `put(long)` is
chosen. Had the argument been unknown, none would have beaten another, and all three would get an ambiguous edge.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from edgehop_polyglot.engine import crowds, ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_VALUE, Engine
from edgehop_polyglot.engine.values import (
    Bindings,
    Closure,
    Foreign,
    Functions,
    Implied,
    Member,
    Static,
    Type,
    Union,
    Value,
    Variable,
    as_type,
    fingerprint,
    loosened,
    substitute,
)

# How well an argument fits a parameter: 0 is exactly, then steps of conversion or inheritance, then these.
_PERHAPS = 500  # the types are known, but not how they are related
_ANYTHING = 600  # the parameter takes any value
_UNKNOWN = 700
_NEVER = 1000
FUNCTION_TYPES = (ir.FUNCTION_TYPE, ir.RECEIVER_FUNCTION_TYPE)
_RECEIVER = -1  # as the position of an argument
_PLAIN = (Type, Foreign)


class _Fit(NamedTuple):
    member: Member
    types: list[Type | None]  # of the parameter that each argument goes to
    costs: list[int]
    slack: int  # how far it is from taking just these arguments: defaults filled in, then a variable count


class OverloadChooser:
    def __init__(self, program: Engine) -> None:
        self._language = program.language
        self._index = program.index
        self._scopes = program.scopes
        self._types = program.types
        self._members = program.members

    def places(self, symbol: Symbol, count: int, labels: Sequence[str] | None) -> list[int] | None:
        """The parameter that each argument goes to; None if the call does not fit."""
        parameters = symbol.parameters
        if self._language.labels_select:
            return _places_in_order(parameters, labels or [""] * count)
        if labels is None and all(parameter.mode == ir.REQUIRED for parameter in parameters):
            return list(range(count)) if count == len(parameters) else None
        names = [parameter.label for parameter in parameters]
        places, following = [], 0
        for label in labels or [""] * count:
            if label == ir.TRAILING:
                place = len(parameters) - 1
            elif label and label != ir.SPREAD:
                place = names.index(label) if label in names else -1
                following = place + 1 if place == following else following
            else:
                place = following
                following += place < len(parameters) and parameters[place].mode != ir.VARIADIC
            if not 0 <= place < len(parameters):
                return None
            places.append(place)
        missing = any(each.mode == ir.REQUIRED and place not in places for place, each in enumerate(parameters))
        return None if missing and ir.SPREAD not in (labels or ()) else places

    def choose(
        self, candidates: Sequence[Member], values: list[Value], labels: Sequence[str] | None, is_open: bool
    ) -> list[Member]:
        """`is_open`: there may be further candidates that we cannot see, so a lone one must really fit."""
        if isinstance(candidates, crowds.Crowd) and (chosen := self._choose_in_crowd(candidates, values, labels)):
            return chosen
        if len(candidates) > 1 and labels is None and all(type(value) in _PLAIN for value in values):
            # The same call is made over and over, and its outcome is decided by the types alone.
            types = [value for value in values if isinstance(value, Type) and not value.arguments]
            if len(types) == len(values) and not any(member.bindings for member in candidates):
                key = *[member.symbol for member in candidates], *[type.key for type in types], is_open
                return self._index.cached(key, self._choose, candidates, values, None, is_open)
        return self._choose(candidates, values, labels, is_open)

    def _choose_in_crowd(self, crowd: crowds.Crowd, values: list[Value], labels: Sequence[str] | None) -> list[Member]:
        """Among those that the most telling argument leaves. Empty if that does not settle it."""
        fewest: list[Member] = crowd
        is_sure = False  # that the others cannot take the argument
        for position, value in enumerate(values):
            if labels and labels[position] and not self._language.labels_select:
                break
            if isinstance(value, Type) and crowds.is_declared(value):
                table = self._by_parameter(crowd, position)
                if table.example and len(left := table.taking(self._members.ancestors(value))) < len(fewest):
                    fewest, is_sure = left, not self._language.may_convert(value, table.example)
        chosen = self._choose(fewest, values, labels, True) if fewest is not crowd else []
        return chosen if is_sure or all(self._is_exact(member, values, labels) for member in chosen) else []

    def _is_exact(self, member: Member, values: list[Value], labels: Sequence[str] | None) -> bool:
        places = self.places(member.symbol, len(values), labels)
        return places is not None and not any(self._fit(member, places, values).costs)

    def _by_parameter(self, crowd: crowds.Crowd, position: int) -> crowds.ByParameter:
        wanted = (self._wanted_at(member, position) for member in crowd)
        return self._index.cached((crowd.key, position), crowds.ByParameter, crowd, wanted)

    def _wanted_at(self, member: Member, position: int) -> Type | None:
        """The type of the parameter that an argument goes to, if its position alone tells which that is."""
        symbol = member.symbol
        if position == _RECEIVER:
            return self._types.resolve(self._scopes.frame(symbol.frame), symbol.receiver)
        leading = symbol.parameters[: position + 1]
        if len(leading) <= position or any(parameter.mode != ir.REQUIRED for parameter in leading):
            return None
        return self._members.parameters(member)[position]

    def _choose(
        self, candidates: Sequence[Member], values: list[Value], labels: Sequence[str] | None, is_open: bool
    ) -> list[Member]:
        placed = [(m, places) for m in candidates if (places := self.places(m.symbol, len(values), labels)) is not None]
        if len(placed) == 1 and not is_open:
            return [placed[0][0]]
        fits = [self._fit(member, places, values) for member, places in placed]
        possible = [fit for fit in fits if _NEVER not in fit.costs]
        if not possible:
            return [] if is_open else [fit.member for fit in fits]
        rivals = sorted(possible, key=lambda fit: sum(fit.costs))  # the first beats most
        best = [
            fit for fit in possible if not any(self._beats(other, fit, values) for other in rivals if other is not fit)
        ]
        return [fit.member for fit in best or possible]

    def for_receiver(self, extensions: Sequence[Member], receiver: Type) -> list[Member]:
        """The extension functions or properties that can take a receiver, the most exact first."""
        if isinstance(extensions, crowds.Crowd) and crowds.is_declared(receiver):
            extensions = self._by_parameter(extensions, _RECEIVER).taking(self._members.ancestors(receiver))
        costs = {member.symbol: self._receiver_cost(member.symbol, receiver) for member in extensions}
        fitting = sorted((m for m in extensions if _is_sure(costs[m.symbol])), key=lambda m: costs[m.symbol])
        return [m for m in fitting if m.symbol.kind == ir.FUNCTION or costs[m.symbol] == costs[fitting[0].symbol]]

    def choose_extension(
        self, extensions: Sequence[Member], receiver: Type, values: list[Value], labels: Sequence[str] | None
    ) -> list[Member]:
        for _, equals in groupby(extensions, lambda member: self._receiver_cost(member.symbol, receiver)):
            if chosen := self.choose(list(equals), values, labels, True):
                return chosen
        return []

    def _receiver_cost(self, extension: Symbol, receiver: Type) -> int:
        wanted = self._types.resolve(self._scopes.frame(extension.frame), extension.receiver)
        return self.cost(receiver.argument(0) if isinstance(receiver, Static) else receiver, wanted)

    def _fit(self, member: Member, places: list[int], values: list[Value]) -> _Fit:
        declared, parameters = self._members.parameters(member), member.symbol.parameters
        types = [declared[place] for place in places]
        costs = [self.cost(value, type) for value, type in zip(values, types, strict=True)]
        slack = int(len(parameters) > len(values))
        if parameters and parameters[-1].mode == ir.VARIADIC:
            slack = 2
            given = as_type(values[-1]) if len(values) == len(parameters) else None
            if given and given.name == ir.ARRAY and (cost := self.cost(given.argument(0), types[-1])) < _NEVER:
                costs[-1], slack = cost, 0
        return _Fit(member, types, costs, slack)

    def _with_type_arguments(self, fit: _Fit, rival: _Fit, values: list[Value]) -> _Fit:
        """Type arguments count only where nothing else tells two overloads apart, as they are often unknown."""
        costs = list(fit.costs)
        for position, (mine, theirs, value) in enumerate(zip(fit.types, rival.types, values, strict=True)):
            if mine and isinstance(value, Type) and fingerprint(mine) != fingerprint(theirs):
                seen = self._members.seen_as(value, mine.identity)
                if seen and mine.arguments and mine.name not in (ir.ARRAY, *FUNCTION_TYPES):
                    costs[position] = self._type_argument_cost(seen, mine)
        return fit._replace(costs=costs)

    def _type_argument_cost(self, given: Type | None, wanted: Type | None) -> int:
        """Variance is not known, so a related type that is not the same one only perhaps fits."""
        if given and wanted and given.identity == wanted.identity:
            inner = (self._type_argument_cost(given.argument(at), each) for at, each in enumerate(wanted.arguments))
            return max(inner, default=0)
        cost = self.cost(given, wanted)
        if isinstance(wanted, Variable):
            return _ANYTHING if _is_sure(cost) else cost
        if given and wanted and given.symbol and wanted.symbol:  # no conversion applies to a type argument
            is_related = self._members.seen_as(given, wanted.identity) or self._members.seen_as(wanted, given.identity)
            return _PERHAPS if is_related else _NEVER
        if cost == _NEVER and self.cost(wanted, given) == _NEVER:
            return _NEVER
        return _UNKNOWN if cost == _UNKNOWN else _PERHAPS

    def _beats(self, one: _Fit, other: _Fit, values: list[Value]) -> bool:
        if one.costs == other.costs and _erased(one) == _erased(other):
            one, other = self._with_type_arguments(one, other, values), self._with_type_arguments(other, one, values)
            if _NEVER in one.costs or _NEVER in other.costs:
                return _NEVER not in one.costs
        if other.slack == 2 and one.slack < 2 and all(cost not in (_PERHAPS, _UNKNOWN) for cost in one.costs):
            return True
        better = undecided = False
        for mine, theirs, cost, rival in zip(one.types, other.types, one.costs, other.costs, strict=True):
            if cost == rival and fingerprint(mine) == fingerprint(theirs):
                continue
            if cost == rival and cost != _UNKNOWN and cost != _PERHAPS:
                forth, back = self.cost(mine, theirs), self.cost(theirs, mine)
                if _is_sure(back) and not _is_sure(forth):
                    return False
                better |= _is_sure(forth) and not _is_sure(back)
            elif cost < min(rival, _PERHAPS) and (rival != _UNKNOWN or cost == 0):
                better = True
            elif cost == rival:
                undecided = True
            else:
                return False
        if undecided:
            return False
        return better or self._rank(one) < self._rank(other)

    def _rank(self, fit: _Fit) -> tuple[int, int, bool, bool]:
        symbol = fit.member.symbol
        return fit.slack, len(symbol.parameters), bool(symbol.type_parameters), self._language.is_fallback(symbol)

    def cost(self, value: Value, parameter: Type | None) -> int:
        language = self._language
        if parameter is None:
            return _UNKNOWN
        if isinstance(parameter, Variable):
            if isinstance(value, Variable) and value.name == parameter.name:
                return 0
            bounds = [Type(bound.name, bound.symbol) for bound in self._types.bounds(parameter)]
            return max((self.cost(value, bound) for bound in bounds), default=_ANYTHING)
        if parameter.symbol is None and parameter.name in language.top_types:
            return 0 if isinstance(value, Type) and value.identity == parameter.identity else _ANYTHING
        if isinstance(value, Implied):
            if self._members.find(parameter, value.member, AS_VALUE, True):
                return 1
            return _PERHAPS if parameter.symbol is None or self._members.is_open(parameter) else _NEVER
        if isinstance(value, Closure | Functions):
            return self._function_cost(value, parameter)
        if not isinstance(value, Type) or isinstance(value, Union | Static) or isinstance(parameter, Union):
            return _UNKNOWN
        if value.identity == parameter.identity:
            return self._argument_cost(value, parameter)
        if isinstance(value, Variable):
            unbounded = _PERHAPS if language.may_convert(value, parameter) else _NEVER
            return min((self.cost(bound, parameter) for bound in self._types.bounds(value)), default=unbounded)
        if value.name == ir.NULL:
            return _NEVER if parameter.name in language.never_null else 1
        simple = language.conversions
        if value.symbol is None and parameter.name in (becomes := simple.get(value.name, "").split()):
            return becomes.index(parameter.name) + 1
        ancestors = self._members.ancestors(value)
        for distance, ancestor in enumerate(ancestors):
            if ancestor.identity == parameter.identity:
                return 20 + distance
        if parameter.symbol is None and parameter.name in simple and value.name in simple:
            return _NEVER
        if language.may_convert(value, parameter):
            return _PERHAPS
        if parameter.symbol or parameter.name in simple or ir.ARRAY in (value.name, parameter.name):
            return _NEVER
        shapes = language.library.shapes
        foreign = [a.name for a in ancestors if a.symbol is None and a.name not in simple]
        # Two foreign types are known to be unrelated only if the library describes both.
        return _PERHAPS if foreign and any(name not in shapes for name in (parameter.name, *foreign)) else _NEVER

    def _argument_cost(self, value: Type, parameter: Type) -> int:
        if value.name == ir.ARRAY:
            element, wanted = value.argument(0), parameter.argument(0)
            if element and wanted and element.name != wanted.name and element.name in self._language.never_null:
                return _NEVER
            return self.cost(element, wanted)
        return 0

    def _function_cost(self, value: Closure | Functions, parameter: Type) -> int:
        expected = self.as_function(parameter)
        if expected is None:
            known = parameter.symbol or parameter.name in self._language.conversions
            return _NEVER if known and not self._language.may_convert(Type(ir.FUNCTION_TYPE), parameter) else _PERHAPS
        if isinstance(value, Closure) and value.arguments and expected.name == ir.FUNCTION_TYPE:
            return 1 if len(value.arguments) == len(expected.arguments) else _NEVER
        return 1

    def as_function(self, type: Type | None) -> Type | None:
        """The function type that a lambda has when it is given for this type."""
        if isinstance(type, Variable):
            return next(filter(None, map(self.as_function, self._types.bounds(type))), None)
        if type is None or type.name in FUNCTION_TYPES:
            return type
        for symbol, bindings in self._members.find(type, ir.CALLED, AS_VALUE):
            return substitute(self._types.signature(symbol).result, bindings)
        return None

    def infer(self, pattern: Type | None, value: Type | None, free: set[str], bindings: Bindings) -> None:
        """Bind the free type variables of a parameter's type from its argument's."""
        if pattern is None or value is None or value.name == ir.NULL:
            return
        if isinstance(pattern, Variable):
            if pattern.name in free and bindings.get(pattern.name) is None:
                bindings[pattern.name] = loosened(value)  # the compiler may widen it, for the other arguments
        elif isinstance(pattern, Union):
            for option in sorted(filter(None, pattern.arguments), key=lambda option: isinstance(option, Variable)):
                self.infer(option, value, free, bindings)
        elif pattern.arguments and (matched := self._members.seen_as(value, pattern.identity)):
            for inner, actual in zip(pattern.arguments, matched.arguments, strict=False):
                self.infer(inner, actual, free, bindings)


def _erased(fit: _Fit) -> list[str | None]:
    return [type.identity if type else None for type in fit.types]


def _is_sure(cost: int) -> bool:
    return cost < _PERHAPS or cost == _ANYTHING


def _places_in_order(parameters: Sequence[ir.Parameter], labels: Sequence[str]) -> list[int] | None:
    """Labels must be given as declared, and only what has a default may be passed over."""
    places: list[int] = []
    following = 0
    for position, label in enumerate(labels):
        if not label and places and parameters[places[-1]].mode == ir.VARIADIC:
            places.append(places[-1])
            continue
        while following < len(parameters):
            parameter = parameters[following]
            type, mode = parameter.type, parameter.mode
            if label == ir.TRAILING:
                needed = sum(later.mode == ir.REQUIRED for later in parameters[following + 1 :])
                is_function = type is not None and type.path[0] == ir.BUILT_IN + ir.FUNCTION_TYPE
                is_last = following == len(parameters) - 1
                if mode == ir.REQUIRED or ((is_function or is_last) and needed < len(labels) - position):
                    break
            elif parameter.label == label:
                break
            elif mode == ir.REQUIRED:
                return None
            following += 1
        if following == len(parameters):
            return None
        places.append(following)
        following += 1
    return None if any(later.mode == ir.REQUIRED for later in parameters[following:]) else places
