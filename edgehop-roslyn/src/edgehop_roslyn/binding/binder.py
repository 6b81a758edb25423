"""The state of binding one member's code, and the table that sends each form of code to its function."""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import Any, Final, NamedTuple, TypeAlias

from edgehop_roslyn.binding import conversions, user_conversions
from edgehop_roslyn.binding.findings import Access, Finding, How
from edgehop_roslyn.binding.operands import INTERPOLATED, Deferred, Operand, is_handler
from edgehop_roslyn.binding.overloads import Match
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.lookup import Lookup
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code


class Local:
    """A variable or a parameter; or a local function, which has `function` set."""

    __slots__ = ("function", "is_shaped", "operand")

    def __init__(self, operand: Operand, is_shaped: bool = False) -> None:
        self.operand = operand
        self.is_shaped = is_shaped
        self.function: Member | None = None


class Invocation(NamedTuple):
    """A call or a `new` (named after its type), kept for frameworks. An indexer is "[]", and a setter "Name="."""

    step: Code  # as it stands in the code; for a `new`, its arguments
    name: str
    at: int
    receiver: Type | None  # the value's type, the type named, or the type created; None for a simple name
    method: Member | None  # None if unbound or ambiguous
    result: Type
    type_arguments: tuple[Type, ...]
    operands: list[Operand]
    match: Match | None = None
    is_new: bool = False


class Binder:
    """One serves all the members of one part of a type."""

    __slots__ = (
        *(
            "captured",
            "errors",
            "found",
            "is_shaped",
            "is_static",
            "locals",
            "lookup",
            "outcomes",
            "member",
            "owner",
            "result",
        ),
        *("returned", "scope", "tags", "trial_depth", "lambda_depth", "budget", "type_scope", "watched"),
    )

    def __init__(self, owner: SourceDefinition, scope: Scope, watched: Container[str] = ()) -> None:
        self.owner, self.watched = owner, watched
        self.scope = self.type_scope = scope
        scope.on_mention = self.use
        self.lookup = Lookup(scope.imports, owner)
        self.captured: dict[str, Local] = {}  # the primary constructor's parameters, which members hide
        self.tags: Any = ()  # the records of a Razor file's tags
        self.member: Member | None = None
        self.locals: dict[str, Local] = {}
        self.found: list[Finding] = []
        self.is_static = False
        self.is_shaped = False  # whether the latest value's type rests on a package's shape
        self.result: Type | None = None  # what `return` converts to
        self.returned: list[Operand] | None = None  # collects the results instead, during a lambda's trial
        self.outcomes: dict[Any, tuple[list[Match], Type]] = {}  # of calls, by candidates and argument types
        self.errors = 0  # names that surely do not bind
        self.lambda_depth = self.trial_depth = 0
        self.budget = 0  # how many more bytes of lambdas may be bound on trial

    def begin(self, member: Member | None) -> None:
        self.member, self.found, self.returned, self.lambda_depth, self.trial_depth = member, [], None, 0, 0
        self.scope = self.type_scope.with_type_parameters(member.type_parameters if member else ())
        self.locals = {parameter.name: Local(parameter.type) for parameter in member.parameters} if member else {}
        self.is_static = member is not None and member.is_static
        self.result = returned_type(member.type, bool(member.flags & records.ASYNC)) if member else None

    def bind(self, code: Code) -> Operand:
        """Bind an expression, leaving to the caller what depends on its target."""
        return HANDLERS[code[0]](self, code)

    def value(self, code: Code) -> Type:
        """Bind an expression that has no target."""
        operand = HANDLERS[code[0]](self, code)
        if isinstance(operand, Type):
            return operand
        own = operand.type
        operand.settle(None)
        return own or UNKNOWN

    def convert(self, code: Code, target: Type | None, at: int = 0) -> None:
        """Bind an expression that has a target. An operator that converts it counts as called `at`."""
        operand = HANDLERS[code[0]](self, code)
        if isinstance(operand, Deferred):
            operand.settle(target)
        elif self.trial_depth and target and target is not known.VOID and not conversions.implicit(operand, target):
            self.errors += 1
        if at and target and operand is not target:
            self.note_conversion(operand, target, at)

    def note_conversion(self, operand: Operand, target: Type, at: int) -> None:
        """Record the operators by which a value is implicitly converted."""
        if operand is INTERPOLATED and target.definition.node and is_handler(target):
            self._note_handler(target, at)
        if target.home is None and (operand.home is None if isinstance(operand, Type) else operand.is_complete):
            return
        for operator in user_conversions.implicit_operators(operand, target, self.lookup.has_conversion):
            self.imply(operator, at)

    def _note_handler(self, handler: Type, at: int) -> None:
        """An interpolated string builds its handler. Which overloads its parts take is not worked out."""
        for name in (records.CONSTRUCTOR, "AppendLiteral", "AppendFormatted"):
            members = handler.definition.members(name)
            how = How.EXTRACTED if len(members) == 1 and name == records.CONSTRUCTOR else How.AMBIGUOUS
            self.found += [Finding(member, at, how, is_implicit=True) for member in members]

    def imply(self, member: Member, at: int, receiver: Type | None = None) -> None:
        """Record that the language uses a member that is not named."""
        if member.node and at:
            how = How.SHAPED if self.is_shaped else How.EXTRACTED
            self.found.append(Finding(member, at, how, receiver, is_implicit=True))

    def bind_target(self, code: Code, access: Access) -> Operand:
        """Bind an expression that is written to."""
        first = len(self.found)
        operand = HANDLERS[code[0]](self, code)
        self.mark_written(first, position(code), access)
        return operand

    def mark_written(self, first: int, at: int, access: Access) -> None:
        """Of the findings from the `first` on, the member at an offset is written to."""
        for finding in self.found[first:]:
            if finding.at == at and isinstance(finding.subject, Member):
                finding.access = access

    def run(self, statements: tuple[Code, ...]) -> None:
        for code in statements:
            operand = HANDLERS[code[0]](self, code)
            if isinstance(operand, Deferred):
                operand.settle(None)

    def use(self, symbol: Member | Definition, at: int, receiver: Type | None = None, keyword: str = "") -> None:
        """Record that a name means a symbol."""
        if symbol.node:
            is_shaped = self.is_shaped and isinstance(symbol, Member)
            self.found.append(Finding(symbol, at, How.SHAPED if is_shaped else How.EXTRACTED, receiver, keyword))
        elif symbol.flags & records.PACKAGE:
            self.is_shaped = True


def position(code: Code) -> int:
    """The offset of the last name or bracket in a name, a call or a chain. Of anything else, 0."""
    last = code[2][-1] if code[0] == ir.CHAIN else code
    if last[0] in (ir.NAME, ir.MEMBER, ir.CALL, ir.NEW, ir.AWAIT):
        return int(last[2])
    return int(last[1]) if last[0] in (ir.INDEX, ir.INVOKE) else 0


def returned_type(declared: Type, is_async: bool) -> Type:
    """What a function's `return` converts to."""
    if not is_async or declared is UNKNOWN or declared.kind == "interface":  # an asynchronous iterator yields
        return declared
    return declared.arguments[0] if declared.arguments else known.VOID


Handler: TypeAlias = Callable[[Binder, Code], Operand]


def _misplaced(binder: Binder, code: Code) -> Operand:
    """For a form that only broken syntax puts where an expression belongs."""
    return UNKNOWN


HANDLERS: Final[list[Handler]] = [_misplaced] * 100


def binds(*forms: int) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        for form in forms:
            HANDLERS[form] = handler
        return handler

    return register
