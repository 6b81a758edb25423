"""What binding an expression gives: a `Type` for an ordinary value, or an operand that depends on its target."""

from __future__ import annotations

from typing import Final, Protocol, TypeAlias

from edgehop_roslyn.binding import conversions
from edgehop_roslyn.binding.conversions import MAYBE, NO, YES
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.types import UNKNOWN, Candidate, Type


class Bounds(Protocol):
    """Type inference, which an operand tells what it knows and which asks the operand in turn."""

    def add(self, operand: Operand, formal: Type) -> None: ...

    def add_function(self, function: Function, formal: Type) -> None: ...

    def exact_bound(self, actual: Type, formal: Type) -> None: ...

    def lower_bound(self, actual: Type, formal: Type) -> None: ...


class Deferred:
    """An expression whose meaning waits for the type that it is converted to. It is settled exactly once."""

    __slots__ = ()
    is_complete = True  # it has nothing to settle, as a literal has not

    @property
    def is_shaped(self) -> bool:
        """Whether its own type rests on a package's shape."""
        return False

    def __init_subclass__(cls) -> None:
        cls.is_complete = cls.settle is Deferred.settle

    @property
    def type(self) -> Type | None:
        """The type that it has with no target."""
        return None

    def converts(self, target: Type) -> int:
        return YES

    def aim(self, is_shaped: bool) -> None:
        """Learn whether the targets that it is about to be tried against, or given, rest on a package's shape."""

    def settle(self, target: Type | None) -> None:
        """Bind what was left, now that the target is known or known to be missing."""

    def infer(self, bounds: Bounds, formal: Type) -> None:
        """Say what it tells of the type parameters in its parameter's type."""
        if own := self.type:
            bounds.lower_bound(own, formal)


class Function(Deferred):
    """A lambda or a method group."""

    __slots__ = ()

    @property
    def is_async(self) -> bool:
        return False

    def fits(self, signature: Candidate) -> bool:
        """A quick test of shape alone."""
        return True

    def needs_inputs(self) -> bool:
        """Whether its result depends on the types of the delegate's parameters."""
        return True

    def result(self, parameters: list[Type]) -> Type | None:
        raise NotImplementedError

    def infer_result(self, bounds: Bounds, parameters: list[Type], formal: Type) -> None:
        if result := self.result(parameters):
            bounds.lower_bound(result, formal)

    def errors(self, parameters: list[Type]) -> int:
        """How many names in it surely fail to bind, given these parameter types."""
        return 0


Operand: TypeAlias = Type | Deferred


def converts(operand: Operand, target: Type) -> int:
    if operand is target:
        return YES
    return conversions.implicit(operand, target) if isinstance(operand, Type) else operand.converts(target)


def settle(operand: Operand, target: Type | None) -> None:
    if isinstance(operand, Deferred):
        operand.settle(target)


def common_type(operands: list[Operand]) -> Type | None:
    return conversions.best_common_type([own for operand in operands if (own := operand.type)])


def through_operator(operand: Operand, target: Type) -> int:
    """A conversion that the target's own implicit operator makes."""
    found = [
        operand.converts(accepted) if isinstance(operand, Deferred) else conversions.standard(operand, accepted)
        for accepted, result, _ in conversions.conversion_operators(None, target)
        if result.bare is known.underlying(target).bare and not conversions.conversion_operators(None, accepted)
    ]
    return max(found, default=NO)


class _Null(Deferred):
    __slots__ = ()

    def converts(self, target: Type) -> int:
        if target.kind == "unknown":
            return MAYBE
        if target.definition is known.NULLABLE or target.kind == "pointer" or conversions.is_reference_type(target):
            return YES
        return through_operator(self, target)


_RANGES: Final = {
    known.KEYWORDS[name]: bounds
    for names, bounds in {
        "sbyte": range(-128, 128),
        "byte": range(256),
        "short": range(-32768, 32768),
        "ushort": range(65536),
        "uint ulong nuint": range(2**31),
    }.items()
    for name in names.split()
}


class Constant(Deferred):
    """A constant `int`, which converts to any integral type that can hold it."""

    __slots__ = ("value",)

    def __init__(self, value: int | None) -> None:
        self.value = value  # None: we have not worked it out

    @property
    def type(self) -> Type:
        return known.INT

    def converts(self, target: Type) -> int:
        wanted = known.underlying(target)
        if wanted is known.INT or (self.value == 0 and wanted.kind == "enum"):
            return YES
        if wanted in _RANGES:
            if self.value is None:
                return MAYBE
            return YES if self.value in _RANGES[wanted] else NO
        return conversions.implicit(known.INT, target) or through_operator(self, target)


class _Interpolated(Deferred):
    __slots__ = ()

    @property
    def type(self) -> Type:
        return known.STRING

    def converts(self, target: Type) -> int:
        if is_handler(target) or target.definition.key in ("System.FormattableString", "System.IFormattable"):
            return YES
        return conversions.implicit(known.STRING, target)


def is_handler(target: Type) -> bool:
    return target.kind == "struct" and bool(target.definition.members("AppendLiteral"))


NULL: Final = _Null()
ANYTHING: Final = Deferred()  # `default` or a `throw`
INTERPOLATED: Final = _Interpolated()
SOME_CONSTANT: Final = Constant(None)


class _Composite(Deferred):
    """An expression that hands its target on to its parts."""

    __slots__ = ("_is_shaped", "elements")

    def __init__(self, elements: list[Operand], is_shaped: bool = False) -> None:
        self.elements, self._is_shaped = elements, is_shaped

    @property
    def is_shaped(self) -> bool:
        return self._is_shaped

    def aim(self, is_shaped: bool) -> None:
        for element in self.elements:
            if isinstance(element, Deferred):
                element.aim(is_shaped)


class Choice(_Composite):
    """A conditional or a switch expression. Its elements are its branches."""

    __slots__ = ("_type",)

    def __init__(self, branches: list[Operand], is_shaped: bool) -> None:
        super().__init__(branches, is_shaped)
        common = common_type([branch for branch in branches if not isinstance(branch, Function)])
        self._type = common if common and all(converts(branch, common) for branch in branches) else None

    @property
    def type(self) -> Type | None:
        return self._type

    def converts(self, target: Type) -> int:
        natural = conversions.implicit(self._type, target) if self._type else NO
        return natural or min([converts(branch, target) for branch in self.elements], default=MAYBE)

    def settle(self, target: Type | None) -> None:
        for branch in self.elements:
            settle(branch, target if self._type in (None, UNKNOWN) else self._type)


class TupleLiteral(_Composite):
    __slots__ = ("names",)

    def __init__(self, elements: list[Operand], names: tuple[str | None, ...], is_shaped: bool) -> None:
        super().__init__(elements, is_shaped)
        self.names = names

    @property
    def type(self) -> Type | None:
        types = [own for element in self.elements if (own := element.type)]
        return metadata.tuple_of(tuple(types), self.names) if len(types) == len(self.elements) else None

    def targets(self, target: Type | None) -> tuple[Type, ...]:
        target = known.underlying(target or UNKNOWN)
        return target.arguments if target.definition.is_tuple and len(target.arguments) == len(self.elements) else ()

    def converts(self, target: Type) -> int:
        if targets := self.targets(target):
            return min(map(converts, self.elements, targets))
        if own := self.type:
            return conversions.implicit(own, target)
        return MAYBE if target.kind == "unknown" else NO

    def settle(self, target: Type | None) -> None:
        for element, wanted in zip(self.elements, self.targets(target) or [None] * len(self.elements), strict=True):
            settle(element, wanted)

    def infer(self, bounds: Bounds, formal: Type) -> None:
        if targets := self.targets(formal):
            for element, wanted in zip(self.elements, targets, strict=True):
                bounds.add(element, wanted)
        else:
            super().infer(bounds, formal)


class Collection(_Composite):
    """A collection expression. A spread stands as its element type."""

    __slots__ = ()

    def converts(self, target: Type) -> int:
        target = known.underlying(target)
        wanted = conversions.element_type(target)
        if wanted is None or target is known.STRING:
            return NO
        if target.kind == "interface" and not target.arguments:
            return NO
        fits = min([converts(element, wanted) for element in dict.fromkeys(self.elements)], default=YES)
        return min(fits, MAYBE) if wanted is UNKNOWN else fits

    def settle(self, target: Type | None) -> None:
        wanted = target and conversions.element_type(known.underlying(target))
        for element in self.elements:
            settle(element, wanted)

    def infer(self, bounds: Bounds, formal: Type) -> None:
        if wanted := conversions.element_type(known.underlying(formal)):
            for element in dict.fromkeys(self.elements):
                bounds.add(element, wanted)
