"""The lowered form of C#: tuples whose first item is one of the codes below.

`at` is the byte offset of a name in the parsed text, or 0 in declarations that other files see. Control flow is
gone: a statement keeps only its expressions and its scope. Whatever the grammar nests to the left (member chains,
operators, `else if`) is flat here, so that long ones neither exhaust the stack nor the cache's format.
"""

from typing import Any, Final, TypeAlias

Code: TypeAlias = tuple[Any, ...]
TypeSyntax: TypeAlias = Any  # a keyword such as "int", None for `var`, or a tuple as below
Designation: TypeAlias = Any  # a variable's name, None for a discard, or a tuple of designations

# Types. A simple name is the same in a type as in an expression.
NAME: Final = 0  # name, at, type arguments
QUALIFIED: Final = 1  # name, at, type arguments, qualifier (None for `global::`)
ARRAY_TYPE: Final = 2  # element, rank
NULLABLE_TYPE: Final = 3  # type
POINTER_TYPE: Final = 4  # type
TUPLE_TYPE: Final = 5  # types, names
FUNCTION_POINTER_TYPE: Final = 6  # parameter types and the result

# Chains: `a.b(c)[d]` is a head and its steps.
CHAIN: Final = 7  # head, steps
MEMBER: Final = 8  # name, at, type arguments
CALL: Final = 9  # name, at, type arguments, arguments; also an expression, when the name stands alone
INVOKE: Final = 10  # at, arguments
INDEX: Final = 11  # at, arguments
MAYBE: Final = 12  # the `?` of `?.` and `?[`
DEREFERENCE: Final = 13  # the `->`
ARGUMENT: Final = 14  # value, name or None, "" or "ref" or "out" or "in", at; a plain argument is just its value

# Other expressions.
STRING: Final = 15  # text, or None if very long
INTEGER: Final = 16  # value, keyword of its type
LITERAL: Final = 17  # keyword of its type ("utf8" for a byte string), text
NULL: Final = 18
DEFAULT: Final = 19
INTERPOLATED: Final = 20  # parts: text or expressions
THIS: Final = 21
BASE: Final = 22
TYPE: Final = 23  # type: one that cannot be read as an expression, such as `int` in `int.Parse`
NEW: Final = 24  # type or None, at, arguments, initializer or None
NEW_ARRAY: Final = 25  # type or None, rank, sizes, elements, is stackalloc
NEW_ANONYMOUS: Final = 26  # (name, value)s
INITIALIZER: Final = 27  # items: SET, or the elements of a collection or an array; the offset of each
SET: Final = 28  # a MEMBER or INDEX step, value
COLLECTION: Final = 29  # elements, at
SPREAD: Final = 30  # value, at
TUPLE: Final = 31  # values, names
WITH: Final = 32  # value, initializer, at
LAMBDA: Final = 33  # parameters or None, result type, body, flags, first offset, last offset
ASSIGN: Final = 34  # target, operator, value, at
BINARY: Final = 35  # first operand, (operator, at, operand)s
UNARY: Final = 36  # operator, at, operand
COALESCE: Final = 37  # operands
CONDITIONAL: Final = 38  # (condition or None, value)s
SWITCH: Final = 39  # value, (pattern, guard or None, result)s
CAST: Final = 40  # type, value, at (0 for `as`)
IS: Final = 41  # value, pattern
AWAIT: Final = 42  # value, at
THROW: Final = 43  # value
TYPE_OPERATOR: Final = 44  # "typeof" or "sizeof" or "default", type
NAMEOF: Final = 45  # value
RANGE: Final = 46  # operands
DECLARE: Final = 47  # type, designation
QUERY: Final = 48  # clauses: (keyword, variable, type, expressions, `into` variable, at, which orderings descend)

# Statements. Any expression is one too.
SEQUENCE: Final = 49  # statements
BLOCK: Final = 50  # statements, in a scope of their own
LOCAL: Final = 51  # type, name, value or None, is constant, at
FUNCTIONS: Final = 52  # the local functions of a block, declared at its start
FUNCTION: Final = 53  # name, body, first offset, last offset
RETURN: Final = 54  # value, at
YIELD: Final = 55  # value, at
FOREACH: Final = 56  # target (DECLARE or TUPLE), collection, is await, body, at
CASES: Final = 57  # value, (pattern or None, guard or None, statements)s
CONSTRUCT: Final = 58  # "this" or "base", at, arguments, the base type where a primary constructor names it
SETTER: Final = 59  # the body of an accessor that is given a `value`
BRANCHES: Final = 66  # lists of statements, of which one runs: an `if`, where it decides what a variable holds
DISPOSE: Final = 67  # the resource of a `using`, is await, at
CONDITION: Final = 68  # a value that a statement tests, where that may be no `bool`
ATTRIBUTE: Final = 69  # type, arguments, SETs

# Patterns.
CONSTANT_PATTERN: Final = 60  # value, which may turn out to be a type
OBJECT_PATTERN: Final = 61  # type, positional patterns or None, (MEMBER steps, pattern)s or None, designation, at
AND_PATTERN: Final = 62  # patterns
OR_PATTERN: Final = 63  # patterns; `not` is one too, as neither narrows the type
LIST_PATTERN: Final = 64  # patterns, designation, at
SLICE_PATTERN: Final = 65  # pattern

# Razor, whose translation writes these as calls of reserved names.
TAG: Final = 90  # arguments: the number of its record, its attributes' values, and its content or NULL
TAG_CALL: Final = "__razorTag"
PRINT_CALL: Final = "__razorPrint"  # takes a value that markup prints
RESERVED_CALLS: Final = {TAG_CALL: TAG, PRINT_CALL: SEQUENCE}

NOTHING: Final[Code] = (SEQUENCE, ())
ANY_PATTERN: Final[Code] = (OBJECT_PATTERN, None, None, None, None, 0)

# A lambda's flags.
IS_ASYNC: Final = 1
HAS_BLOCK: Final = 2
FITS_VOID: Final = 4
FITS_VALUE: Final = 8
