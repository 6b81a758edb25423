"""Calls and method groups: gathers arguments, looks to extensions when no member applies, and records the outcome."""

from __future__ import annotations

from collections.abc import Sequence

from edgehop_roslyn.binding import conversions, operands, overloads
from edgehop_roslyn.binding.binder import HANDLERS, Binder
from edgehop_roslyn.binding.conversions import MAYBE, NO, UNLIKELY, YES
from edgehop_roslyn.binding.findings import Access, Finding, How
from edgehop_roslyn.binding.inference import Inference
from edgehop_roslyn.binding.lambdas import Lambda, converts_by_natural_type, natural_delegate
from edgehop_roslyn.binding.operands import Deferred, Function, Operand
from edgehop_roslyn.binding.overloads import Arguments, Match
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.lookup import Candidate, delegate_signature, may_have_more_members
from edgehop_roslyn.symbols.types import UNKNOWN, Type, substitute
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code, TypeSyntax

_LITERALS = {ir.STRING, ir.INTEGER, ir.LITERAL, ir.NULL}
_WRITTEN: dict[str, Access] = {"out": "write", "ref": "both"}
_SPANS = (known.SPAN, known.READ_ONLY_SPAN)


def bind_arguments(binder: Binder, codes: tuple[Code, ...], type_arguments: tuple[TypeSyntax, ...] = ()) -> Arguments:
    listed: list[Operand] = []
    arguments = Arguments(listed, binder.scope.resolve_all(type_arguments) if type_arguments else ())
    is_shaped = binder.is_shaped
    for code in codes:
        if code[0] == ir.ARGUMENT:
            if code[2]:
                arguments.names[len(listed)] = code[2]
            if code[3]:
                arguments.passing[len(listed)] = code[3]
            if code[3] in _WRITTEN:
                listed.append(binder.bind_target(code[1], _WRITTEN[code[3]]))
                continue
            code = code[1]
        listed.append(HANDLERS[code[0]](binder, code))
    binder.is_shaped = is_shaped
    return arguments


class Group:
    """The methods that a name may mean."""

    __slots__ = ("at", "candidates", "is_static", "keyword", "name", "receiver", "this")

    def __init__(
        self, name: str, at: int, candidates: list[Candidate], receiver: Type | None = None, is_static: bool = False
    ) -> None:
        self.name, self.at, self.candidates = name, at, candidates
        self.receiver = receiver  # None: extensions do not come into it
        self.is_static = is_static  # the receiver is a type's name
        self.this = receiver  # what its members are reached through, which for a simple name is the enclosing type
        self.keyword = ""  # "this" or "base", if they are reached through one of these

    def through(self, this: Type, keyword: str = "") -> Group:
        self.this, self.keyword = this, keyword
        return self

    def resolve(self, binder: Binder, arguments: Arguments) -> tuple[list[Match], Arguments]:
        """The best matches, and the arguments as they take them."""
        matches = _resolve(binder, self.candidates, arguments) if self.candidates else []
        receiver = self.receiver
        if receiver is None or _is_convincing(matches):
            return matches, arguments
        tiers = self.extensions(binder)
        extended = arguments.after(receiver) if tiers else arguments
        doubtful: list[Match] = []
        for tier in tiers:
            found = _resolve(binder, tier, extended)
            if _is_convincing(found):
                return found, extended
            doubtful = doubtful or found
        return (matches, arguments) if matches or not doubtful else (doubtful, extended)

    def extensions(self, binder: Binder, is_method: bool = True) -> list[list[Candidate]]:
        receiver = self.receiver
        if receiver is None or receiver is known.DYNAMIC or not (tiers := binder.lookup.extensions(self.name)):
            return []
        ancestry = known.underlying(receiver).definition.ancestry()
        found = [
            [
                candidate
                for candidate in tier
                if candidate.member.is_method == is_method
                and self.is_static == (candidate.owner.kind == "extension" and candidate.member.is_static)
                and (
                    (formal := candidate.parameter_types[0].definition).canonical in ancestry.by_definition
                    or formal.kind == "parameter"
                    or formal is receiver.definition
                    or formal in _SPANS
                    or ancestry.is_incomplete
                )
            ]
            for tier in tiers
        ]
        if receiver is UNKNOWN:  # a name alone binds nothing, unless only a package's type could stand there
            return found if all(_extends_a_host(c) for tier in found for c in tier) else []
        return found

    def record(self, binder: Binder, matches: list[Match]) -> None:
        # A file that is linked into two projects declares two symbols, but one node.
        if len(matches) == 1 or (matches and len({found.candidate.member.node or found for found in matches}) == 1):
            if self.receiver is UNKNOWN:
                binder.found.append(Finding(matches[0].candidate.member, self.at, How.PRESUMED))
            else:
                binder.use(matches[0].candidate.member, self.at, self.this, self.keyword)
        elif matches:
            members = [found.candidate.member for found in matches]
            for found, member in zip(matches, members, strict=True):
                if member.node:
                    how = How.LIKELIEST if found.is_likeliest else How.AMBIGUOUS
                    binder.found.append(Finding(member, self.at, how, self.this, self.keyword))
            binder.is_shaped |= any(member.flags & records.PACKAGE for member in members)
        else:
            binder.found.append(Finding(self.name, self.at, How.UNBOUND))
            if self.candidates or (self.receiver is not None and not may_have_more_members(self.receiver)):
                binder.errors += 1


def _is_convincing(matches: list[Match]) -> bool:
    """If not, the search goes on, and they stand only if it finds nothing better."""
    return bool(matches) and not matches[0].candidate.is_weak and (matches[0].certainty > UNLIKELY or len(matches) > 1)


def _extends_a_host(extension: Candidate) -> bool:
    """Whether it is the repository's, and extends a package's type, or a builder that packages hand on."""
    extended = extension.parameter_types[0]
    is_builder = extended.kind == "interface" and extended.definition.namespace.startswith("Microsoft.Extensions.")
    is_builder = is_builder and not extended.definition.members(extension.member.name)
    return extension.member.node is not None and (extended.kind == "unknown" or is_builder)


def stated_call(binder: Binder, step: Code) -> Type:
    """A call with type arguments, on a receiver that we cannot see.

    `GetRequiredService<T>()` still gives a `T`, and `Configure<T>(…)` hands its lambda one, if all such extensions do.
    """
    _, name, at, written, codes = step
    arguments = bind_arguments(binder, codes, written)
    meanings = [
        (candidate, dict(zip(candidate.type_parameters, arguments.type_arguments, strict=True)))
        for tier in binder.lookup.extensions(name)
        for candidate in tier
        if len(candidate.type_parameters) == len(written)
    ]
    for position, operand in enumerate(arguments.operands, 1):
        if isinstance(operand, Lambda) and not arguments.names:
            formals = (
                substitute(formal, stated) for c, stated in meanings for formal in c.parameter_types[position:][:1]
            )
            targets = [f for f in formals if (signature := delegate_signature(f)) and operand.fits(signature)]
            binder.is_shaped = True
            operand.settle(_agreed_target(targets))
        elif isinstance(operand, Deferred):
            operand.settle(UNKNOWN)
    binder.found.append(Finding(name, at, How.UNBOUND))
    results = {substitute(candidate.type, stated) for candidate, stated in meanings}
    binder.is_shaped = len(results) == 1
    return results.pop() if len(results) == 1 else UNKNOWN


def _resolve(binder: Binder, candidates: list[Candidate], arguments: Arguments) -> list[Match]:
    """A lambda that is tried against a package's method gets its parameters' types from our shape of it."""
    if binder.is_shaped or not (candidates and candidates[0].member.flags & records.PACKAGE):
        return overloads.resolve(candidates, arguments)
    binder.is_shaped = True
    matches = overloads.resolve(candidates, arguments)
    binder.is_shaped = False
    return matches


def call(binder: Binder, group: Group, arguments: Arguments) -> tuple[list[Match], Type]:
    """Resolve a call, record it and settle its arguments. Returns the matches and the result's type."""
    key, given = None, arguments.operands
    if not (arguments.names or arguments.passing) and _are_complete(arguments):  # a file repeats many such calls
        key = (
            group.receiver,
            group.name,
            group.is_static,
            *group.candidates,
            arguments.type_arguments,
            *arguments.operands,
        )
    outcome = binder.outcomes.get(key)
    if outcome is None:
        matches, arguments = group.resolve(binder, arguments)
        group.record(binder, matches)
        outcome = matches, conclude(matches, arguments, group.candidates)
        if key:
            binder.outcomes[key] = outcome
    else:
        group.record(binder, outcome[0])
    note_conversions(binder, outcome[0], given, group.at)
    return outcome


def note_conversions(binder: Binder, matches: list[Match], given: list[Operand], at: int) -> None:
    """Record the operators that convert the arguments of a call. The receiver of an extension is not among these."""
    if given and len(matches) == 1:
        for operand, target in zip(given, matches[0].targets[-len(given) :], strict=True):
            if operand is not target:
                binder.note_conversion(operand, target, at)


def _are_complete(arguments: Arguments) -> bool:
    for operand in arguments.operands:  # noqa: SIM110  (a generator would cost more than the test)
        if not (isinstance(operand, Type) or operand.is_complete):
            return False
    return True


def foregone_result(binder: Binder, group: Group, arguments: Arguments) -> Type | None:
    """The type of a call of the framework, if that is all that choosing an overload could tell us."""
    if binder.trial_depth or arguments.type_arguments or group.name in binder.watched or not _are_complete(arguments):
        return None
    for operand in arguments.operands:
        if isinstance(operand, Type) and binder.lookup.has_conversion(operand):
            return None
    count, candidates = len(arguments.operands), group.candidates
    if not candidates and group.receiver and not may_have_more_members(group.receiver):
        count, candidates = (
            count + 1,
            [candidate for tier in binder.lookup.extensions(group.name) for candidate in tier],
        )
    result = None
    for candidate in candidates:
        member = candidate.member
        if member.owner.home is not None or member.flags & records.PACKAGE:
            return None
        if member.required <= count and (count <= len(member.parameters) or member.has_params):
            if (member.type_parameters and candidate.type.is_open) or (result and candidate.type is not result):
                return None
            result = candidate.type
    return None if result is None or binder.lookup.has_own_extension(group.name) else result


def unbound_call(binder: Binder, step: Code) -> None:
    """A call with no candidate at all."""
    _, name, at, type_arguments, codes = step
    if type_arguments:
        binder.scope.resolve_all(type_arguments)
    for code in codes:
        if code[0] == ir.ARGUMENT and code[3] in _WRITTEN:
            operands.settle(binder.bind_target(code[1], _WRITTEN[code[3]]), UNKNOWN)
        elif code[0] not in _LITERALS:
            binder.convert(code[1] if code[0] == ir.ARGUMENT else code, UNKNOWN)
    binder.found.append(Finding(name, at, How.UNBOUND))


def conclude(matches: list[Match], arguments: Arguments, candidates: Sequence[Candidate]) -> Type:
    """Settle the arguments as far as the matches agree, and give the result's type if they agree on it."""
    if len(matches) == 1:
        for position, operand in enumerate(arguments.operands):
            if isinstance(operand, Deferred):
                operand.settle(matches[0].targets[position])
        return matches[0].type
    count = len(arguments.operands)
    plausible = [c for c in candidates if len(c.parameters) >= count >= c.member.required and not c.type_parameters]
    options = [found.targets for found in matches] or [c.parameter_types for c in plausible if not arguments.names]
    for position, operand in enumerate(arguments.operands):
        if isinstance(operand, Deferred) and not operand.is_complete:
            operand.settle(_agreed_target([targets[position] for targets in options]))
    results = {found.type for found in matches}
    return results.pop() if len(results) == 1 else UNKNOWN


def _agreed_target(targets: list[Type]) -> Type:
    if len(set(targets)) == 1:
        return targets[0]
    inputs = {tuple(signature.parameter_types) for target in targets if (signature := delegate_signature(target))}
    return natural_delegate(list(inputs.pop()), UNKNOWN) if len(inputs) == 1 else UNKNOWN


def implied_call(
    binder: Binder, receiver: Type, name: str, at: int, arguments: Arguments | None = None
) -> Match | None:
    """A call that the language makes by pattern, such as `GetAwaiter`. It is recorded unless `at` is 0."""
    arguments = arguments or Arguments([])
    candidates = [found for found in binder.lookup.members(receiver, name, True) if found.member.is_method]
    matches, _ = Group(name, 0, candidates, receiver).resolve(binder, arguments)
    record_implied(binder, matches, at, receiver)
    note_conversions(binder, matches, arguments.operands, at)
    return matches[0] if len(matches) == 1 else None


def record_implied(binder: Binder, matches: list[Match], at: int, receiver: Type | None = None) -> None:
    if len(matches) == 1:
        binder.imply(matches[0].candidate.member, at, receiver)
    elif at:
        members = [found.candidate.member for found in matches if found.candidate.member.node]
        binder.found += [Finding(member, at, How.AMBIGUOUS, receiver, is_implicit=True) for member in members]


def invoke_value(binder: Binder, value: Type, arguments: Arguments, at: int) -> Type:
    """Call a delegate."""
    signature = delegate_signature(value)
    if signature is None:
        return conclude([], arguments, ())
    matches = overloads.resolve([signature], arguments)
    binder.errors += not matches
    conclude(matches, arguments, [signature])
    note_conversions(binder, matches, arguments.operands, at)
    return signature.type


class MethodGroup(Function):
    """Methods named without a call."""

    __slots__ = ("_binder", "_is_shaped", "_type_arguments", "group")

    def __init__(self, binder: Binder, group: Group, type_arguments: tuple[TypeSyntax, ...]) -> None:
        self._binder, self.group, self._is_shaped = binder, group, binder.is_shaped
        self._type_arguments = binder.scope.resolve_all(type_arguments)

    @property
    def type(self) -> Type | None:
        candidates = self.group.candidates
        if len(candidates) != 1 or candidates[0].type_parameters:
            return None
        return natural_delegate(candidates[0].parameter_types, candidates[0].type)

    def _resolve(self, parameters: list[Type], signature: Candidate | None = None) -> list[Match]:
        arguments = Arguments(list(parameters), self._type_arguments)
        group = self.group
        if signature:
            arguments.passing = {position: p.passing for position, p in enumerate(signature.parameters) if p.passing}
        candidates = [
            candidate
            for candidate in group.candidates
            if len(candidate.parameters) == len(parameters)
            and all(map(_varies, parameters, candidate.parameter_types))
            and (signature is None or _returns(candidate.type, signature.type))
        ]
        matches, taken = Group(group.name, 0, candidates, group.receiver, group.is_static).resolve(
            self._binder, arguments
        )
        return [
            found
            for found in matches
            if len(found.candidate.parameters) == len(taken.operands)
            and (signature is None or _returns(found.type, signature.type))
        ]

    def converts(self, target: Type) -> int:
        signature = delegate_signature(target)
        if signature is None or target.definition is known.EXPRESSION:
            return converts_by_natural_type(len(self.group.candidates) == 1, target)
        if matches := self._resolve(signature.parameter_types, signature):
            return YES if len(matches) == 1 and matches[0].certainty == YES else MAYBE
        return MAYBE if self._may_be_unseen() else NO

    def _may_be_unseen(self) -> bool:
        """Whether the method meant may be a package's, and none of those that we found."""
        return not self.group.candidates and may_have_more_members(self.group.receiver or UNKNOWN)

    def result(self, parameters: list[Type]) -> Type | None:
        results = {found.type for found in self._resolve(parameters)}
        return results.pop() if len(results) == 1 else UNKNOWN if results or self._may_be_unseen() else None

    def infer(self, inference: Inference, formal: Type) -> None:
        inference.add_function(self, formal)

    def settle(self, target: Type | None) -> None:
        binder, group = self._binder, self.group
        outer, binder.is_shaped = binder.is_shaped, self._is_shaped
        signature = target and delegate_signature(target)
        if signature:
            group.record(binder, self._resolve(signature.parameter_types, signature))
        else:
            count = len(self._type_arguments)
            candidates = group.candidates or next(filter(None, group.extensions(binder)), [])
            listed = [c for c in candidates if not count or len(c.type_parameters) == count]
            if target is None and not count:  # nothing could be inferred
                listed = [c for c in listed if not c.type_parameters] or listed
            group.record(binder, [Match(candidate, (), [], {}, False, MAYBE) for candidate in listed])
        binder.is_shaped = outer


def _varies(source: Type, target: Type) -> bool:
    """Whether a delegate's value may stand for a method's, or the other way round, without being converted."""
    if source.is_open or target.is_open or conversions.identity(source, target):
        return True
    return conversions.is_reference_type(source) and bool(conversions.reference(source.bare, target.bare))


def _returns(result: Type, wanted: Type) -> bool:
    return result is wanted if known.VOID in (result, wanted) else _varies(result, wanted)
