"""The types that the language itself refers to."""

from typing import Final

from edgehop_roslyn.symbols.metadata import definition, named
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Type, construct, type_parameter

_KEYWORD_NAMES = (
    "bool Boolean, byte Byte, sbyte SByte, short Int16, ushort UInt16, int Int32, uint UInt32, long Int64, "
    "ulong UInt64, nint IntPtr, nuint UIntPtr, float Single, double Double, decimal Decimal, char Char, "
    "string String, object Object, void Void"
)
KEYWORDS: Final = {word: named(f"System.{name}") for word, name in map(str.split, _KEYWORD_NAMES.split(", "))}
BOOL, CHAR, INT, STRING, OBJECT, VOID = (KEYWORDS[word] for word in ("bool", "char", "int", "string", "object", "void"))
DYNAMIC: Final = Definition("dynamic", "class", canonical=OBJECT.definition).instance

VALUE_TYPE: Final = named("System.ValueType")
ENUM: Final = named("System.Enum")
DELEGATE: Final = named("System.MulticastDelegate")
IMPLIED_BASES: Final = (OBJECT, VALUE_TYPE, ENUM, DELEGATE)
INDEX: Final = named("System.Index")
RANGE: Final = named("System.Range")
TASK: Final = named("System.Threading.Tasks.Task")
VALUE_TASK: Final = named("System.Threading.Tasks.ValueTask")

NULLABLE: Final = definition("System.Nullable`1")
SPAN: Final = definition("System.Span`1")
READ_ONLY_SPAN: Final = definition("System.ReadOnlySpan`1")
ENUMERABLE: Final = definition("System.Collections.Generic.IEnumerable`1")
UNTYPED_ENUMERABLE: Final = definition("System.Collections.IEnumerable")
TASK_OF: Final = definition("System.Threading.Tasks.Task`1")
VALUE_TASK_OF: Final = definition("System.Threading.Tasks.ValueTask`1")
EXPRESSION: Final = definition("System.Linq.Expressions.Expression`1")

_VALUE_CONSTRAINTS: Final = frozenset(("struct", "unmanaged"))


def is_value_type(candidate: Type) -> bool:
    if candidate.kind == "parameter":
        return not _VALUE_CONSTRAINTS.isdisjoint(type_parameter(candidate).constraints()[0])
    return candidate.kind in ("struct", "enum")


def underlying(candidate: Type) -> Type:
    """`T` for `T?`, and any other type itself."""
    return candidate.arguments[0] if candidate.definition is NULLABLE else candidate


def referent(pointer: Type) -> Type:
    return pointer.arguments[0] if pointer.kind == "pointer" and pointer.arguments else UNKNOWN


def nullable(candidate: Type) -> Type:
    """`T?`, which differs from `T` only for a value type."""
    if candidate.kind == "parameter":  # by what is written: this runs while signatures are being resolved
        is_value = not _VALUE_CONSTRAINTS.isdisjoint(type_parameter(candidate).special)
    else:
        is_value = candidate.kind in ("struct", "enum") and candidate.definition is not NULLABLE
    return construct(NULLABLE, (candidate,)) if is_value and candidate is not VOID else candidate
