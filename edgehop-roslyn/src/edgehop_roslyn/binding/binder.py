"""The state of binding one member's code. It reaches the function for each form of code through a table."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from typing import Any, TypeAlias

from edgehop_roslyn.binding import conversions, user_conversions
from edgehop_roslyn.binding.findings import Access, Finding, How
from edgehop_roslyn.binding.operands import INTERPOLATED, Deferred, Operand, is_handler
from edgehop_roslyn.binding.overloads import Match
from edgehop_roslyn.binding.values import Bound, Shaped, Value, derived, operand_of, settle
from edgehop_roslyn.symbols import display, known
from edgehop_roslyn.symbols.lookup import Lookup
from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Member, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code

_CALLED = ("method", "constructor")


class Local:
    """A variable or a parameter; or a local function, which has `function` set."""

    __slots__ = ("function", "value")

    def __init__(self, value: Bound, function: Member | None = None) -> None:
        self.value, self.function = value, function


class Binder:
    """One serves all the members of one part of a type."""

    __slots__ = (
        *("budget", "captured", "errors", "found", "handlers", "is_static", "lambda_depth", "locals", "lookup"),
        *("member", "outcomes", "owner", "result", "returned", "scope", "tags", "trial_depth", "type_scope", "watched"),
    )

    def __init__(self, handlers: Handlers, owner: SourceDefinition, scope: Scope, watched: Container[str] = ()) -> None:
        self.handlers, self.owner, self.watched = handlers, owner, watched
        self.scope = self.type_scope = scope
        scope.on_mention = self._mention
        self.lookup = Lookup(scope.imports, owner)
        self.captured: dict[str, Local] = {}  # the primary constructor's parameters, which members hide
        self.tags: tuple[records.TagRecord, ...] = ()  # of a Razor file
        self.member: Member | None = None
        self.locals: dict[str, Local] = {}
        self.found: list[Finding] = []
        self.is_static = False
        self.result: Value | None = None  # what `return` converts to
        self.returned: list[Operand] | None = None  # collects the results instead, during a lambda's trial
        self.outcomes: dict[object, tuple[list[Match], Type]] = {}  # of calls, by candidates and argument types
        self.errors = 0  # names that surely do not bind
        self.lambda_depth = self.trial_depth = 0
        self.budget = 0  # how many more bytes of lambdas may be bound on trial

    def begin(self, member: Member | None) -> None:
        self.member, self.found, self.returned, self.lambda_depth, self.trial_depth = member, [], None, 0, 0
        self.scope = self.type_scope.with_type_parameters(member.type_parameters if member else ())
        self.locals = {parameter.name: Local(parameter.type) for parameter in member.parameters} if member else {}
        self.is_static = member is not None and member.is_static
        self.result = returned_type(member.type, bool(member.flags & records.ASYNC)) if member else None

    # Binding

    def bind(self, code: Code) -> Bound:
        """Bind an expression, leaving to the caller what depends on its target."""
        return self.handlers[type(code)](self, code)

    def value(self, code: Code) -> Value:
        """Bind an expression that has no target."""
        bound = self.handlers[type(code)](self, code)
        if not isinstance(bound, Deferred):
            return bound
        own = bound.type
        bound.settle(None)
        return derived(own or UNKNOWN, bound)

    def convert(self, code: Code, target: Value | None, at: int = 0) -> None:
        """Bind an expression that has a target. An operator that converts it counts as called `at`."""
        bound = self.handlers[type(code)](self, code)
        if bound is target:
            return
        wanted = target and target.type
        if isinstance(bound, Deferred):
            settle(bound, target)
        elif self.trial_depth and wanted and wanted is not known.VOID and not conversions.implicit(bound.type, wanted):
            self.errors += 1
        if at and target:
            self.note_conversion(bound, target, at)

    def run(self, statements: tuple[Code, ...]) -> None:
        handlers = self.handlers
        for code in statements:
            bound = handlers[type(code)](self, code)
            if isinstance(bound, Deferred):
                bound.settle(None)

    def bind_target(self, code: Code, access: Access) -> Bound:
        """Bind an expression that is written to."""
        first = len(self.found)
        bound = self.handlers[type(code)](self, code)
        if len(self.found) > first:
            self.mark_written(first, ir.position(code), access)
        return bound

    # Recording

    def use(self, member: Member, at: int, is_shaped: bool, receiver: Type | None = None, keyword: str = "") -> bool:
        """Record that a name means a member. Says whether its value is shaped, given whether its receiver is."""
        member = member.made_from or member
        if member.node:
            self.found.append(Finding(member, at, How.SHAPED if is_shaped else How.EXTRACTED, receiver, keyword))
            return is_shaped
        if member.flavor in _CALLED or (member.is_static and member.flavor == "property"):
            self.use_outside(member, at)
        return is_shaped or bool(member.flags & records.PACKAGE)

    def use_outside(self, member: Member, at: int) -> None:
        """Record a call of a member that is no node, if it is a library's."""
        if member.record or member.flags & records.PACKAGE:
            self.found.append(Finding(display.outside_name(member.owner.key, member.name), at, How.OUTSIDE))

    def imply(self, member: Member, at: int, receiver: Value | None = None) -> None:
        """Record that the language uses a member that is not named, unless `at` is 0."""
        if member.node and at:
            how = How.SHAPED if type(receiver) is Shaped else How.EXTRACTED
            self.found.append(Finding(member, at, how, receiver and receiver.type, is_implicit=True))

    def note_conversion(self, bound: Bound, target: Value, at: int) -> None:
        """Record the operators by which a value is implicitly converted."""
        operand, wanted = operand_of(bound), target.type
        if wanted.home is None and (operand.home is None if isinstance(operand, Type) else operand.is_complete):
            return  # neither is the repository's
        if operand is INTERPOLATED and wanted.definition.node and is_handler(wanted):
            self._note_handler(wanted, at)
        for operator in user_conversions.implicit_operators(operand, wanted, self.lookup.has_conversion):
            self.imply(operator, at, derived(wanted, bound) if bound.is_shaped else target)

    def mark_written(self, first: int, at: int, access: Access) -> None:
        """Of the findings from the `first` on, the member at an offset is written to."""
        for finding in self.found[first:]:
            if finding.at == at and isinstance(finding.subject, Member):
                finding.access = access

    def _mention(self, definition: Definition, at: int) -> None:
        self.found.append(Finding(definition, at, How.EXTRACTED))

    def _note_handler(self, handler: Type, at: int) -> None:
        """An interpolated string builds its handler. Which overloads its parts take is not worked out."""
        for name in (records.CONSTRUCTOR, "AppendLiteral", "AppendFormatted"):
            members = handler.definition.members(name)
            how = How.EXTRACTED if len(members) == 1 and name == records.CONSTRUCTOR else How.AMBIGUOUS
            self.found += [Finding(member, at, how, is_implicit=True) for member in members]


# Each function takes the form that it is listed under, which no type can say, but a test checks.
Handlers: TypeAlias = Mapping[type, Callable[[Binder, Any], Bound]]


def returned_type(declared: Type, is_async: bool) -> Type:
    """What a function's `return` converts to."""
    if not is_async or declared is UNKNOWN or declared.kind == "interface":  # an asynchronous iterator yields
        return declared
    return declared.arguments[0] if declared.arguments else known.VOID
