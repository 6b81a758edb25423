"""Calls: gathers arguments, looks to extensions when no member applies, and records the outcome.

For `orders.Where(o => o.IsOpen)` (specification 12.8.10), the `Group` holds the methods named `Where` of the type of
`orders`. If none applies, each scope's extensions are tried in turn, with `orders` as their first argument. The match
is recorded, and only then is the lambda settled, since its parameter's type is the match's to give.
"""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_roslyn.binding import overloads
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.conversions import UNLIKELY
from edgehop_roslyn.binding.findings import Access, Finding, How, Invocation
from edgehop_roslyn.binding.lambdas import Lambda, natural_delegate
from edgehop_roslyn.binding.operands import Deferred, Operand
from edgehop_roslyn.binding.overloads import Arguments, Match
from edgehop_roslyn.binding.values import Shaped, Value, derived, settle, shaped
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.crowds import Crowd
from edgehop_roslyn.symbols.lookup import delegate_signature, may_have_more_members
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Type, substitute
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code, TypeSyntax

_LITERALS = {ir.String, ir.Integer, ir.Literal, ir.Null}
_WRITTEN: dict[str, Access] = {"out": "write", "ref": "both"}
_SPANS = (known.SPAN, known.READ_ONLY_SPAN)


def bind_arguments(binder: Binder, codes: tuple[Code, ...], type_arguments: tuple[TypeSyntax, ...] = ()) -> Arguments:
    listed: list[Operand] = []
    arguments = Arguments(listed, binder.scope.resolve_all(type_arguments) if type_arguments else ())
    for code in codes:
        if type(code) is ir.Argument:
            if code.name:
                arguments.names[len(listed)] = code.name
            if code.passing:
                arguments.passing[len(listed)] = code.passing
            bound = binder.bind_target(code.value, _WRITTEN.get(code.passing, "read"))
        else:
            bound = binder.handlers[type(code)](binder, code)
        listed.append(bound.type if type(bound) is Shaped else bound)
    return arguments


class Group:
    """The methods that a name may mean."""

    __slots__ = ("at", "candidates", "is_static", "keyword", "name", "receiver", "this")

    def __init__(
        self,
        name: str,
        at: int,
        candidates: list[Candidate],
        this: Value,
        keyword: str = "",
        *,
        extends: bool = False,
        is_static: bool = False,
    ) -> None:
        self.name, self.at, self.candidates = name, at, candidates
        self.this = this  # what they are reached through, which for a simple name is the enclosing type
        self.keyword = keyword  # "this" or "base", if it is one of these
        self.receiver = this.type if extends else None  # None: extensions do not come into it
        self.is_static = is_static  # the receiver is a type's name

    def resolve(self, binder: Binder, arguments: Arguments) -> tuple[list[Match], Arguments]:
        """The best matches, and the arguments as they take them."""
        matches = self._best(self.candidates, arguments)
        receiver = self.receiver
        if receiver is None or _is_convincing(matches):
            return matches, arguments
        tiers = self.extensions(binder)
        extended = arguments.after(receiver) if tiers else arguments
        doubtful: list[Match] = []
        for tier in tiers:
            found = self._best(tier, extended)
            if _is_convincing(found):
                return found, extended
            doubtful = doubtful or found
        return (matches, arguments) if matches or not doubtful else (doubtful, extended)

    def _best(self, candidates: list[Candidate], arguments: Arguments) -> list[Match]:
        if not candidates:
            return []
        # A lambda that is tried against a package's method gets its parameters' types from our shape of it.
        is_shaped = self.this.is_shaped or bool(candidates[0].member.flags & records.PACKAGE)
        for operand in arguments.operands:
            if isinstance(operand, Deferred):
                operand.aim(is_shaped)
        return overloads.resolve(candidates, arguments)

    def extensions(self, binder: Binder, is_method: bool = True) -> list[list[Candidate]]:
        receiver = self.receiver
        if receiver is None or receiver is known.DYNAMIC or not (tiers := binder.lookup.extensions(self.name)):
            return []
        # A name alone binds nothing, unless only a package's type could stand there.
        if receiver is UNKNOWN and not all(
            _extends_a_host(each) for tier in tiers for each in tier if self._is_of_its_sort(each, is_method)
        ):
            return []
        ancestry = known.underlying(receiver).definition.ancestry()
        return [
            [
                candidate
                for candidate in (tier.taking(0, receiver) if isinstance(tier, Crowd) else tier)
                if (
                    (formal := candidate.parameter_types[0].definition).canonical in ancestry.by_definition
                    or formal.kind == "parameter"
                    or formal is receiver.definition
                    or formal in _SPANS
                    or ancestry.is_incomplete
                )
                and self._is_of_its_sort(candidate, is_method)
            ]
            for tier in tiers
        ]

    def _is_of_its_sort(self, extension: Candidate, is_method: bool) -> bool:
        extends_the_type = extension.owner.kind == "extension" and extension.member.is_static
        return extension.member.is_method == is_method and self.is_static == extends_the_type

    def record(self, binder: Binder, matches: list[Match]) -> bool:
        """Says whether the types that the matches give are shaped."""
        this = self.this
        if not matches:
            binder.found.append(Finding(self.name, self.at, How.UNBOUND))
            if self.candidates or (self.receiver is not None and not may_have_more_members(self.receiver)):
                binder.errors += 1
            return this.is_shaped
        # A file that is linked into two projects declares two symbols, but one node.
        if len(matches) == 1 or len({found.candidate.member.node or found for found in matches}) == 1:
            member = matches[0].candidate.member
            if self.receiver is not UNKNOWN:
                return binder.use(member, self.at, this.is_shaped, this.type, self.keyword)
            binder.found.append(Finding(member, self.at, How.PRESUMED))
            return this.is_shaped
        if len({found.candidate.member.owner for found in matches}) == 1:  # overloads go by one name
            binder.use_outside(matches[0].candidate.member, self.at)
        for found in matches:
            if found.candidate.member.node:
                how = How.LIKELIEST if found.is_likeliest else How.AMBIGUOUS
                binder.found.append(Finding(found.candidate.member, self.at, how, this.type, self.keyword))
        return this.is_shaped or any(found.candidate.member.flags & records.PACKAGE for found in matches)


def _is_convincing(matches: list[Match]) -> bool:
    """If not, the search goes on, and they stand only if it finds nothing better."""
    return bool(matches) and not matches[0].candidate.is_weak and (matches[0].certainty > UNLIKELY or len(matches) > 1)


def _extends_a_host(extension: Candidate) -> bool:
    """Whether it is the repository's, and extends a package's type, or a builder that packages hand on."""
    extended = extension.parameter_types[0]
    is_builder = extended.kind == "interface" and extended.definition.namespace.startswith("Microsoft.Extensions.")
    is_builder = is_builder and not extended.definition.members(extension.member.name)
    return extension.member.node is not None and (extended.kind == "unknown" or is_builder)


def call(binder: Binder, group: Group, arguments: Arguments) -> tuple[list[Match], Value]:
    """Resolve a call, record it and settle its arguments. Returns the matches and the result."""
    key, given = None, arguments.operands
    if not (arguments.names or arguments.passing) and _are_complete(arguments):  # a file repeats many such calls
        among = (group.candidates.key,) if isinstance(group.candidates, Crowd) else group.candidates
        key = (group.receiver, group.name, group.is_static, *among, arguments.type_arguments, *given)
    if outcome := binder.outcomes.get(key):
        matches, result = outcome
        is_shaped = group.record(binder, matches)
    else:
        matches, arguments = group.resolve(binder, arguments)
        is_shaped = group.record(binder, matches)
        result = conclude(matches, arguments, group.candidates, is_shaped)
        if key:
            binder.outcomes[key] = matches, result
    if given:
        note_conversions(binder, matches, given, group.at, is_shaped)
    return matches, Shaped(result) if is_shaped else result


def conclude(matches: list[Match], arguments: Arguments, candidates: Sequence[Candidate], is_shaped: bool) -> Type:
    """Settle the arguments as far as the matches agree, and give the result's type if they agree on it."""
    if len(matches) == 1:
        for position, operand in enumerate(arguments.operands):
            if isinstance(operand, Deferred) and not operand.is_complete:
                settle(operand, shaped(matches[0].targets[position], is_shaped))
        return matches[0].type
    count = len(arguments.operands)
    plausible = [c for c in candidates if len(c.parameters) >= count >= c.member.required and not c.type_parameters]
    options = [found.targets for found in matches] or [c.parameter_types for c in plausible if not arguments.names]
    for position, operand in enumerate(arguments.operands):
        if isinstance(operand, Deferred) and not operand.is_complete:
            settle(operand, shaped(_agreed_target([targets[position] for targets in options]), is_shaped))
    results = {found.type for found in matches}
    return results.pop() if len(results) == 1 else UNKNOWN


def _agreed_target(targets: list[Type]) -> Type:
    if len(set(targets)) == 1:
        return targets[0]
    inputs = {tuple(signature.parameter_types) for target in targets if (signature := delegate_signature(target))}
    return natural_delegate(list(inputs.pop()), UNKNOWN) if len(inputs) == 1 else UNKNOWN


def note_conversions(binder: Binder, matches: list[Match], given: list[Operand], at: int, is_shaped: bool) -> None:
    """Record the operators that convert the arguments of a call. The receiver of an extension is not among these."""
    if given and len(matches) == 1:
        for operand, target in zip(given, matches[0].targets[-len(given) :], strict=True):
            if operand is not target:
                binder.note_conversion(operand, shaped(target, is_shaped), at)


def _are_complete(arguments: Arguments) -> bool:
    for operand in arguments.operands:  # noqa: SIM110  (a generator would cost more than the test)
        if not (isinstance(operand, Type) or operand.is_complete):
            return False
    return True


def framework_result(binder: Binder, group: Group, arguments: Arguments) -> Type | None:
    """The type of a call of the framework, if choosing an overload could tell us no more. The call is then recorded."""
    if binder.trial_depth or arguments.type_arguments or group.name in binder.watched or not _are_complete(arguments):
        return None
    for operand in arguments.operands:
        if isinstance(operand, Type) and operand.home is not None and binder.lookup.has_conversion(operand):
            return None
    count, candidates = len(arguments.operands), group.candidates
    if not candidates and group.receiver and not may_have_more_members(group.receiver):
        if binder.lookup.has_own_extension(group.name):
            return None
        count += 1
        candidates = [candidate for tier in binder.lookup.extensions(group.name) for candidate in tier]
    result, fitting = None, []
    for candidate in candidates:
        member = candidate.member
        if member.owner.home is not None or member.flags & records.PACKAGE:
            return None
        if member.required <= count and (count <= len(member.parameters) or member.has_params):
            if (member.type_parameters and candidate.type.is_open) or (result and candidate.type is not result):
                return None
            result = candidate.type
            fitting.append(candidate)
    if result is None or binder.lookup.has_own_extension(group.name):
        return None
    if group.candidates and any(group.extensions(binder)):
        return None  # the arguments may fit none of the type's own
    if not group.candidates and any(each.owner is not fitting[0].owner for each in fitting):
        fitting = [each for tier in group.extensions(binder) for each in tier if each in fitting]
    if not fitting or any(each.owner is not fitting[0].owner for each in fitting):
        return None  # it takes the choice to tell whose method is called
    binder.use_outside(fitting[0].member, group.at)
    return result


def stated_call(binder: Binder, step: ir.Call) -> Value:
    """A call with type arguments, on a receiver that we cannot see.

    `GetRequiredService<T>()` still gives a `T`, and `Configure<T>(…)` hands its lambda one, if all such extensions do.
    """
    arguments = bind_arguments(binder, step.arguments, step.type_arguments)
    meanings = [
        (candidate, dict(zip(candidate.type_parameters, arguments.type_arguments, strict=True)))
        for tier in binder.lookup.extensions(step.name)
        for candidate in tier
        if len(candidate.type_parameters) == len(step.type_arguments)
    ]
    for position, operand in enumerate(arguments.operands, 1):
        if isinstance(operand, Lambda) and not arguments.names:
            formals = (
                substitute(formal, stated) for c, stated in meanings for formal in c.parameter_types[position:][:1]
            )
            targets = [f for f in formals if (signature := delegate_signature(f)) and operand.fits(signature)]
            settle(operand, Shaped(_agreed_target(targets)))
        else:
            settle(operand, UNKNOWN)
    binder.found.append(Finding(step.name, step.at, How.UNBOUND))
    results = {substitute(candidate.type, stated) for candidate, stated in meanings}
    return Shaped(results.pop()) if len(results) == 1 else UNKNOWN


def unbound_call(binder: Binder, step: ir.Call) -> None:
    """A call with no candidate at all."""
    if step.type_arguments:
        binder.scope.resolve_all(step.type_arguments)
    for code in step.arguments:
        if type(code) is ir.Argument:
            settle(binder.bind_target(code.value, _WRITTEN.get(code.passing, "read")), UNKNOWN)
        elif type(code) not in _LITERALS:
            binder.convert(code, UNKNOWN)
    binder.found.append(Finding(step.name, step.at, How.UNBOUND))


def implied_call(binder: Binder, on: Value, name: str, at: int, arguments: Arguments | None = None) -> Match | None:
    """A call that the language makes by pattern, such as `GetAwaiter`. It is recorded unless `at` is 0."""
    arguments = arguments or Arguments([])
    candidates = [found for found in binder.lookup.members(on.type, name, True) if found.member.is_method]
    matches, _ = Group(name, 0, candidates, on, extends=True).resolve(binder, arguments)
    record_implied(binder, matches, at, on)
    note_conversions(binder, matches, arguments.operands, at, on.is_shaped)
    return matches[0] if len(matches) == 1 else None


def record_implied(binder: Binder, matches: list[Match], at: int, receiver: Value) -> None:
    if len(matches) == 1:
        binder.imply(matches[0].candidate.member, at, receiver)
    elif at:
        members = [found.candidate.member for found in matches if found.candidate.member.node]
        binder.found += [Finding(member, at, How.AMBIGUOUS, receiver.type, is_implicit=True) for member in members]


def invoke_value(binder: Binder, delegate: Value, arguments: Arguments, at: int) -> Value:
    signature = delegate_signature(delegate.type)
    if signature is None:
        return derived(conclude([], arguments, (), delegate.is_shaped), delegate)
    matches, _ = Group("Invoke", at, [signature], delegate).resolve(binder, arguments)
    binder.errors += not matches
    conclude(matches, arguments, [signature], delegate.is_shaped)
    note_conversions(binder, matches, arguments.operands, at, delegate.is_shaped)
    return derived(signature.type, delegate)


def watch(
    binder: Binder,
    step: ir.Call | ir.Index | tuple[Code, ...],
    name: str,
    at: int,
    receiver: Type | None,
    matches: list[Match],
    result: Type,
    arguments: Arguments,
) -> None:
    """Keep an `Invocation`. A `new` is given by its arguments."""
    match = matches[0] if len(matches) == 1 else None
    method = match.candidate.member if match else None
    is_new = isinstance(step, tuple)
    invocation = Invocation(
        step, name, at, receiver, method, result, arguments.type_arguments, arguments.operands, match, is_new
    )
    binder.found.append(Finding(invocation, at, How.INVOCATION))
