"""Signatures and the arguments of attributes (ECMA-335 II.23.2 and II.23.3)."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from edgehop_roslyn.framework import ArrayOf, Constructed, PointerTo, TupleOf, TypeRef

_MAX_DEPTH: Final = 64
_MAX_RANK: Final = 32
_MAX_TYPES: Final = 4096  # in one signature
_PRIMITIVES: Final = {
    code: f"System.{name}"
    for code, name in enumerate(
        [
            "Void",
            "Boolean",
            "Char",
            "SByte",
            "Byte",
            "Int16",
            "UInt16",
            "Int32",
            "UInt32",
            "Int64",
            "UInt64",
            "Single",
            "Double",
            "String",
        ],
        1,
    )
} | {0x16: "System.TypedReference", 0x18: "System.IntPtr", 0x19: "System.UIntPtr", 0x1C: "System.Object"}
_POINTER, _BY_REF, _VALUE_TYPE, _CLASS, _TYPE_PARAMETER, _ARRAY, _CONSTRUCTED = range(0x0F, 0x16)
_FUNCTION_POINTER, _VECTOR, _METHOD_PARAMETER = 0x1B, 0x1D, 0x1E
_MODIFIERS: Final = (0x1F, 0x20)
_IS_GENERIC: Final = 0x10
_NULL_STRING: Final = 0xFF
_VALUE_TUPLE: Final = "System.ValueTuple`"
_LONG_TUPLE: Final = "System.ValueTuple`8"


class Blob:
    """A cursor. Reading past the blob's end raises `IndexError`."""

    def __init__(self, heap: bytes, offset: int) -> None:
        self._data, self._at = memoryview(heap), offset
        length = self.number()
        self._data, self._at = self._data[self._at : self._at + length], 0

    def peek(self) -> int:
        return self._data[self._at]

    def byte(self) -> int:
        self._at += 1
        return self._data[self._at - 1]

    def number(self) -> int:
        """A compressed unsigned integer."""
        first = self.byte()
        if first < 0x80:
            return first
        if first < 0xC0:
            return (first & 0x3F) << 8 | self.byte()
        return (first & 0x1F) << 24 | self.byte() << 16 | self.byte() << 8 | self.byte()

    def take(self, count: int) -> bytes:
        self._at += count
        return bytes(self._data[self._at - count : self._at])

    def rest(self) -> bytes:
        return bytes(self._data[self._at :])

    def integer(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def string(self) -> str | None:
        if self.peek() == _NULL_STRING:
            self.byte()
            return None
        return self.take(self.number()).decode("utf-8", "replace")


class Slot(NamedTuple):
    """A parameter or a result."""

    type: TypeRef
    is_by_ref: bool


class Arities(NamedTuple):
    """How many type parameters are in scope."""

    of_type: int
    of_method: int = 0


class Signature:
    """Reads types. `key_of` gives the key for a coded index of a type's definition or reference."""

    def __init__(self, blob: Blob, key_of: Callable[[int], str], arities: Arities) -> None:
        self._blob, self._key_of, self._arities = blob, key_of, arities
        self._budget = _MAX_TYPES

    def method(self, depth: int = 0) -> list[Slot]:
        """The result, then the parameters. A property's signature has the same form."""
        if self._blob.byte() & _IS_GENERIC:
            self._blob.number()
        return [self._slot(depth) for _ in range(self._blob.number() + 1)]

    def field(self) -> TypeRef:
        self._blob.byte()
        return self._slot(0).type

    def type(self, depth: int = 0) -> TypeRef:
        self._budget -= 1
        if depth > _MAX_DEPTH or self._budget < 0:
            raise ValueError("the signature is too large")
        self._skip_modifiers()
        blob = self._blob
        code = blob.byte()
        if code in _PRIMITIVES:
            return _PRIMITIVES[code]
        if code in (_CLASS, _VALUE_TYPE):
            return self._key_of(blob.number())
        if code == _CONSTRUCTED:
            blob.byte()
            key = self._key_of(blob.number())
            return Constructed(key, tuple([self.type(depth + 1) for _ in range(blob.number())]))
        if code == _TYPE_PARAMETER:
            return range(self._arities.of_type)[blob.number()]
        if code == _METHOD_PARAMETER:
            return ~range(self._arities.of_method)[blob.number()]
        if code == _VECTOR:
            return ArrayOf(self.type(depth + 1), 1)
        if code == _ARRAY:
            return self._array(depth)
        if code == _POINTER:
            return PointerTo(self.type(depth + 1))
        if code == _FUNCTION_POINTER:
            self.method(depth + 1)
            return PointerTo("System.Void")
        raise ValueError(f"no type has the code {code}")

    def _slot(self, depth: int) -> Slot:
        self._skip_modifiers()
        is_by_ref = self._blob.peek() == _BY_REF
        if is_by_ref:
            self._blob.byte()
        return Slot(self.type(depth), is_by_ref)

    def _array(self, depth: int) -> ArrayOf:
        element, rank = self.type(depth + 1), self._blob.number()
        if not 0 < rank <= _MAX_RANK:
            raise ValueError("no array has this rank")
        for _ in ("sizes", "lower bounds"):
            for _ in range(self._blob.number()):
                self._blob.number()
        return ArrayOf(element, rank)

    def _skip_modifiers(self) -> None:
        while self._blob.peek() in _MODIFIERS:
            self._blob.byte()
            self._blob.number()


def with_tuples(written: TypeRef, names: Iterator[str | None]) -> TypeRef:
    """Turn each `ValueTuple` into a tuple. An attribute lists the names of all of a type's tuples, outermost first.

    `ValueTuple<int, ValueTuple<A, B>>` with `id, pair, left, None` is `(int id, (A left, B) pair)`.
    """
    if isinstance(written, ArrayOf):
        return ArrayOf(with_tuples(written.element, names), written.rank)
    if not isinstance(written, Constructed):
        return written
    own = tuple([next(names, None) for _ in range(_tuple_size(written))])
    arguments = tuple([with_tuples(argument, names) for argument in written.arguments])
    if len(own) < 2:
        return Constructed(written.key, arguments)
    rest = arguments[-1]
    if written.key == _LONG_TUPLE and isinstance(rest, (TupleOf, Constructed)):
        arguments = arguments[:-1] + (rest.elements if isinstance(rest, TupleOf) else rest.arguments)
    return TupleOf(own, arguments)


def _tuple_size(written: TypeRef) -> int:
    """0 for any other type. A long tuple holds its elements after the seventh in another."""
    if not isinstance(written, Constructed) or written.key != f"{_VALUE_TUPLE}{len(written.arguments)}":
        return 0
    if written.key != _LONG_TUPLE:
        return len(written.arguments)
    rest = _tuple_size(written.arguments[-1])
    return rest and len(written.arguments) - 1 + rest
