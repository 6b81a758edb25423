"""Overload resolution: the applicable candidates, and then the best of them (specification 12.6.4).

For `Log(7)` with `Log(long)`, `Log(object)` and `Log(string)`, the last is not applicable, and `long` is the better
target because it converts to `object`. For `Log(x)` where the type of `x` is unknown, all three may apply and none is
better, so all are returned, and the call is ambiguous.
"""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_roslyn.binding import betterness, conversions
from edgehop_roslyn.binding.conversions import MAYBE, UNLIKELY, YES
from edgehop_roslyn.binding.inference import Inference, satisfies_constraints
from edgehop_roslyn.binding.operands import Deferred, Function, Operand
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.crowds import Crowd
from edgehop_roslyn.symbols.lookup import delegate_signature, is_derived
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Substitution, Type, substitute


class Arguments:
    __slots__ = ("has_receiver", "names", "operands", "passing", "type_arguments")

    def __init__(self, operands: list[Operand], type_arguments: tuple[Type, ...] = ()) -> None:
        self.operands, self.type_arguments = operands, type_arguments
        self.names: dict[int, str] = {}  # by position
        self.passing: dict[int, str] = {}
        self.has_receiver = False  # the first operand is the receiver of an extension

    def after(self, receiver: Type) -> Arguments:
        extended = Arguments([receiver, *self.operands], self.type_arguments)
        extended.has_receiver = True
        if self.names or self.passing:
            extended.names = {position + 1: name for position, name in self.names.items()}
            extended.passing = {position + 1: how for position, how in self.passing.items()}
        return extended


class Match:
    """A candidate that accepts the arguments, or may."""

    __slots__ = ("candidate", "certainty", "is_expanded", "is_likeliest", "mapping", "order", "targets")

    def __init__(
        self,
        candidate: Candidate,
        order: Sequence[int],
        targets: list[Type],
        mapping: Substitution,
        is_expanded: bool,
        certainty: int,
    ) -> None:
        self.candidate, self.mapping, self.is_expanded, self.certainty = candidate, mapping, is_expanded, certainty
        self.is_likeliest = False  # of several between which we cannot decide
        self.order = order  # the position of each argument's parameter
        self.targets = targets  # the type that each argument converts to

    @property
    def type(self) -> Type:
        return substitute(self.candidate.type, self.mapping)

    @property
    def uses_defaults(self) -> bool:
        fixed = len(self.candidate.parameters) - self.is_expanded
        return sum(position < fixed for position in self.order) < fixed


def resolve(candidates: Sequence[Candidate], arguments: Arguments) -> list[Match]:
    """The best candidate; several if we cannot tell which; none if none applies."""
    matches = []
    for candidate in _plausible(candidates, arguments) if isinstance(candidates, Crowd) else candidates:
        if found := match(candidate, arguments):
            if found.targets == arguments.operands and _is_unbeatable(found, candidates):
                return [found]
            matches.append(found)
    if len(matches) < 2:
        return matches
    matches = [found for found in matches if not found.candidate.is_weak] or matches
    matches = _without_broken_lambdas(matches, arguments)
    sure = [found.candidate for found in matches if found.certainty == YES]
    if any(found.candidate.origin is not matches[0].candidate.origin for found in matches):
        matches = [
            found for found in matches if not any(_hides(other.candidate, found.candidate, sure) for other in matches)
        ]
    if any(found.candidate.member.priority for found in matches):
        matches = [
            found
            for found in matches
            if not any(
                c.origin is found.candidate.origin and c.member.priority > found.candidate.member.priority for c in sure
            )
        ]
    best = _unbeaten(matches, arguments)
    if len(best) > 1 and arguments.has_receiver:
        best = _without_polyfilled(best)
    for found in best if len(best) > 1 else ():
        found.is_likeliest = all(other is found or _wins_where_known(found, other, arguments) for other in best)
    return best


def _plausible(crowd: Crowd, arguments: Arguments) -> list[Candidate]:
    """Those that the most telling argument leaves."""
    narrowed = [
        crowd.taking(position, operand)
        for position, operand in enumerate(arguments.operands)
        if isinstance(operand, Type) and position not in arguments.names
    ]
    return min(narrowed, key=len, default=crowd)


def _without_polyfilled(tied: list[Match]) -> list[Match]:
    """Twins would not compile, so an extension of .NET's that ties with one of ours is newer than the project."""
    ours = [found.targets for found in tied if found.candidate.member.node]
    return [found for found in tied if found.candidate.member.node or found.targets not in ours]


def _wins_where_known(first: Match, second: Match, arguments: Arguments) -> bool:
    """Whether the first is better for the arguments that we can judge."""
    votes = {
        betterness.better_conversion(operand, ours, theirs)
        for operand, ours, theirs in zip(arguments.operands, first.targets, second.targets, strict=True)
        if ours.bare is not theirs.bare and not betterness.is_undecidable(operand, ours, theirs)
    }
    return first.certainty > UNLIKELY and (1 in votes or second.certainty == UNLIKELY) and -1 not in votes


def _is_unbeatable(exact: Match, candidates: Sequence[Candidate]) -> bool:
    """Given that its parameters have just the arguments' types."""
    candidate = exact.candidate
    if len(candidates) == 1:
        return True
    if candidate.member.node or candidate.type_parameters or exact.is_expanded or exact.certainty != YES:
        return False  # the repository's own go the long way, which finds what is doubled or weak
    return (
        len(candidate.parameters) == len(exact.targets)
        and candidate.origin is candidates[0].origin is candidates[-1].origin
    )


def _hides(derived: Candidate, base: Candidate, sure: list[Candidate]) -> bool:
    """An applicable method hides those of base types; one that only may apply hides only its likes."""
    return is_derived(derived.origin, base.origin) and (
        derived in sure or derived.parameter_types == base.parameter_types
    )


def _without_broken_lambdas(matches: list[Match], arguments: Arguments) -> list[Match]:
    """A lambda does not convert to a delegate under whose parameter types its body fails to bind."""
    for position, operand in enumerate(arguments.operands):
        if isinstance(operand, Function):
            signatures = [delegate_signature(found.targets[position]) for found in matches]
            if len({tuple(signature.parameter_types) for signature in signatures if signature}) > 1:
                errors = [operand.errors(signature.parameter_types) if signature else 0 for signature in signatures]
                matches = [found for found, count in zip(matches, errors, strict=True) if count == min(errors)]
    return matches


def _unbeaten(matches: list[Match], arguments: Arguments) -> list[Match]:
    best: list[Match] = []
    for found in matches:
        verdicts = [_compare(found, other, arguments) for other in best]
        if -1 not in verdicts:
            best = [*(other for other, verdict in zip(best, verdicts, strict=True) if verdict != 1), found]
    if len(best) > 1:
        best = [found for found in best if not any(_compare(other, found, arguments) == 1 for other in matches)] or best
    return best


def match(candidate: Candidate, arguments: Arguments) -> Match | None:
    member, count, declared = candidate.member, len(arguments.operands), len(candidate.parameters)
    if count < member.required + declared - len(member.parameters) or (count > declared and not member.has_params):
        return None
    if arguments.type_arguments and len(arguments.type_arguments) != len(candidate.type_parameters):
        return None
    order = _named_order(candidate, arguments) if arguments.names else range(count)
    if order is None:
        return None
    if not member.has_params:
        types = candidate.parameter_types
        return _match_form(
            candidate, arguments, order, [types[p] for p in order] if arguments.names else types[:count], False
        )
    normal = None
    if count <= declared and declared - 1 in order:
        normal = _match_form(candidate, arguments, order, [candidate.parameter_types[p] for p in order], False)
    if normal and normal.certainty > UNLIKELY:
        return normal
    element = conversions.element_type(candidate.parameter_types[-1]) or UNKNOWN
    order = [min(position, declared - 1) for position in order]
    formals = [element if position == declared - 1 else candidate.parameter_types[position] for position in order]
    return _match_form(candidate, arguments, order, formals, True) or normal


def _named_order(candidate: Candidate, arguments: Arguments) -> list[int] | None:
    positions = {parameter.name: position for position, parameter in enumerate(candidate.parameters)}
    order = [
        positions.get(arguments.names[position], -1) if position in arguments.names else position
        for position in range(len(arguments.operands))
    ]
    given = set(order)
    if -1 in given or len(given) < len(order):
        return None
    missing = (parameter for position, parameter in enumerate(candidate.parameters) if position not in given)
    return order if all(parameter.is_optional or parameter.is_params for parameter in missing) else None


def _match_form(
    candidate: Candidate, arguments: Arguments, order: Sequence[int], targets: list[Type], is_expanded: bool
) -> Match | None:
    operands, passing, parameters = arguments.operands, arguments.passing, candidate.parameters
    certainty = YES
    waiting = []  # what is dear to convert, or cannot be until inference is done
    is_generic = bool(candidate.type_parameters)
    for position, operand in enumerate(operands):
        target, wanted = targets[position], parameters[order[position]].passing
        if wanted or passing:
            given = passing.get(position, "")
            if given != wanted and not (wanted == "in" and given != "out") and (position or not arguments.has_receiver):
                return None
        if operand is target and not (is_generic or operand is UNKNOWN):
            continue
        if isinstance(operand, Function):
            signature = delegate_signature(target)
            if signature and not operand.fits(signature):
                return None
            waiting.append(position)
        elif is_generic and target.is_open:
            waiting.append(position)
        else:
            found = _converts(arguments, position, target)
            if not found:
                return None
            if found < certainty:
                certainty = found
    mapping: Substitution | None = {}
    if is_generic:
        mapping = _type_arguments(candidate, arguments, targets)
        if mapping is None or not satisfies_constraints(candidate.type_parameters, mapping, candidate.owner):
            return None
        targets = [substitute(target, mapping) for target in targets]
    for position in waiting:
        certainty = min(certainty, _converts(arguments, position, targets[position]))
        if not certainty:
            return None
    return Match(candidate, order, targets, mapping or {}, is_expanded, certainty)


def _type_arguments(candidate: Candidate, arguments: Arguments, formals: list[Type]) -> Substitution | None:
    if arguments.type_arguments:
        return dict(zip(candidate.type_parameters, arguments.type_arguments, strict=True))
    inference = Inference(candidate.type_parameters)
    for position, operand in enumerate(arguments.operands):
        if isinstance(operand, Type) and arguments.passing.get(position) in ("ref", "out"):
            inference.exact_bound(operand, formals[position])
        else:
            inference.add(operand, formals[position])
    return inference.solve()


def _converts(arguments: Arguments, position: int, target: Type) -> int:
    operand = arguments.operands[position]
    if isinstance(operand, Deferred):
        return operand.converts(target)
    if arguments.passing and arguments.passing.get(position) in ("ref", "out"):
        return conversions.identity(operand, target)
    if position == 0 and arguments.has_receiver:
        return as_receiver(operand, target)
    return MAYBE if operand is UNKNOWN else conversions.implicit(operand, target)


def as_receiver(receiver: Type, target: Type) -> int:
    """The receiver of an extension converts only by identity, reference, boxing or to a span."""
    receiver, target = receiver.bare, target.bare
    if receiver is target:
        return YES
    if target.kind in ("struct", "enum"):
        return max(conversions.identity(receiver, target), conversions.to_span(receiver, target))
    if target.kind == "unknown" and target is not UNKNOWN and not receiver.definition.ancestry().is_incomplete:
        return conversions.identity(receiver, target)
    return MAYBE if target is UNKNOWN else conversions.reference(receiver, target)


def _compare(first: Match, second: Match, arguments: Arguments) -> int:
    """1 if the first is the better, -1 if the second is, 0 if neither is or we cannot tell."""
    votes = set()
    is_same = True
    is_unsure = first.certainty != YES or second.certainty != YES
    for operand, ours, theirs in zip(arguments.operands, first.targets, second.targets, strict=True):
        if ours.bare is not theirs.bare:
            if is_unsure and betterness.is_undecidable(operand, ours, theirs):
                if not (vote := betterness.better_for_being_known(operand, ours, theirs)):
                    return 0
                if (first if vote == 1 else second).certainty > UNLIKELY:
                    return vote
                votes.add(vote)
                continue
            is_same = is_same and _differ_only_in_task(ours, theirs)
            votes.add(betterness.better_conversion(operand, ours, theirs))
    if 1 in votes or -1 in votes:
        return (1 in votes) - (-1 in votes)
    return _break_tie(first, second, is_same)


def _differ_only_in_task(first: Type, second: Type) -> bool:
    """Tie-breaking takes all task-like types for `Task`."""
    if first.bare is second.bare:
        return True
    is_alike = first.definition is second.definition or {first.definition, second.definition} in (
        {known.TASK_OF, known.VALUE_TASK_OF},
        {known.TASK.definition, known.VALUE_TASK.definition},
    )
    same_size = len(first.arguments) == len(second.arguments)
    return is_alike and same_size and all(map(_differ_only_in_task, first.arguments, second.arguments))


def _break_tie(first: Match, second: Match, is_same: bool) -> int:
    ours, theirs = first.candidate, second.candidate
    by_defaults = second.uses_defaults - first.uses_defaults
    by_form = second.is_expanded - first.is_expanded
    if not is_same or len(ours.parameters) != len(theirs.parameters):
        if len(ours.parameters) != len(theirs.parameters) and by_defaults and not by_form:
            return by_defaults
        if not is_same:
            return (len(ours.parameters) != len(theirs.parameters) and by_form) or _by_value(first, second)
    if found := bool(theirs.type_parameters) - bool(ours.type_parameters) or by_form:
        return found
    if first.is_expanded and len(ours.parameters) != len(theirs.parameters):
        return 1 if len(ours.parameters) > len(theirs.parameters) else -1
    if found := by_defaults or betterness.more_specific(_declared_types(first), _declared_types(second)):
        return found
    if found := _by_value(first, second):
        return found
    return (
        betterness.better_collection_type(ours.parameter_types[-1], theirs.parameter_types[-1])
        if first.is_expanded
        else 0
    )


def _by_value(first: Match, second: Match) -> int:
    """A value parameter beats an `in` one."""
    votes = [
        bool(second.candidate.parameters[theirs].passing) - bool(first.candidate.parameters[ours].passing)
        for ours, theirs in zip(first.order, second.order, strict=True)
    ]
    return (1 in votes) - (-1 in votes)


def _declared_types(found: Match) -> list[Type]:
    return [found.candidate.parameters[position].type for position in found.order]
