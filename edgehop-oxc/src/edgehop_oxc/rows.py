"""The lowered form of a file: a flat table of rows, and the sites that name them.

A row is `(op, payload, *children)`. Children are indexes into the same table, and nothing else is, so any row can
be cut out with all that it depends on. Rows hold no positions: those are in the sites. Each op's comment gives
`payload; children`.
"""

from typing import Any, Final

Row = tuple[Any, ...]

NONE: Final = 0  # row 0 of every table: absent, or of no known type
LIST: Final = 1  # -; items

# Names.
SYMBOL: Final = 2  # name; its declarations
GLOBAL: Final = 3  # name that no scope declares
EXTERN: Final = 4  # key of the entry that holds this row
IMPORT: Final = 5  # (specifier, exported name or WHOLE_MODULE or REQUIRED)
MEMBERS: Final = 6  # {name: position among the children}; symbols
EXTERN_MEMBERS: Final = 7  # key that lists the names; each member is an entry of its own

# Declarations. A payload starts with the id of the graph's node, or None.
VARIABLE: Final = 10  # (node, name, sort); annotation, value
FUNCTION: Final = 11  # (node, flags, required arguments); generics, own generics, parameters, annotation, result,
# the type of `this`
CLASS: Final = 12  # (node, identity); generics, own generics, bases, members, merged interfaces,
# implemented interfaces, statics
INTERFACE: Final = 13  # (node, identity); generics, own generics, bases, members
ALIAS: Final = 14  # (node,); own generics, type
ENUM: Final = 15  # (node,); members
NAMESPACE: Final = 16  # (None, whether these are properties assigned to a function or an object); members
MODULE: Final = 17  # (node,); exports, the value of `export =` or `module.exports`, `export *` sources
TYPE_PARAMETER: Final = 18  # (None, key); constraint, default

# Expressions.
LITERAL: Final = 20  # a string or an integer; also a literal type
PRIMITIVE: Final = 21  # name; also a type
SCALAR: Final = 19  # the text of a boolean, or of a number that is too large to be an index
GET: Final = 22  # name; object
INDEX: Final = 23  # `[name]` if the index may be a constant; object, index. Also an indexed access type
CALL: Final = 24  # -; callee, type arguments, arguments
NEW: Final = 25  # -; callee, type arguments, arguments
OBJECT: Final = 26  # (name, or None for a spread, ...); generics, values
ARRAY: Final = 27  # -; elements
SPREAD: Final = 28  # -; iterable. Also the rest of a tuple type
AWAIT: Final = 29  # -; value
ELEMENT: Final = 30  # -; iterable
EITHER: Final = 31  # whether the first that is present counts; alternatives
CONCAT: Final = 32  # whether it is a template; parts
CAST: Final = 33  # -; type, value
CONSTANT: Final = 34  # -; the literal under `as const`
RESULT: Final = 35  # -; the function whose return type this is
BASE: Final = 36  # whether `super` is static here; class
INSTANCE: Final = 37  # -; class or interface, with its own type parameters as arguments
DYNAMIC_IMPORT: Final = 38  # -; import
RECEIVER: Final = 39  # -; the type expected of an object literal, the literal: `this` in its methods
DEFAULTED: Final = 40  # -; value, what stands in for it
STORE: Final = 53  # the name of a property; object, the value that is assigned
MARKUP: Final = 54  # tag; component, an OBJECT of the attributes, a LIST of the children
VUE_INSTANCE: Final = 49  # -; the options that it is made of

# Conditions, and what they teach.
NOT: Final = 41  # -; operand
AND: Final = 42  # -; operands
OR: Final = 43  # -; operands
EQUALS: Final = 44  # -; left, right
INSTANCEOF: Final = 45  # -; value, class
HAS: Final = 46  # -; key, object
TYPEOF: Final = 47  # -; operand
NARROWED: Final = 48  # (test, whether it held, detail); the reference so far, what it was tested against

# The types that a place expects.
ARGUMENT: Final = 50  # position; call
ATTRIBUTES: Final = 51  # -; component
PARAMETER: Final = 52  # position; function type

# Types.
TYPE_NAME: Final = 60  # the text of a regular expression that only trims a URL; name, type arguments
UNION: Final = 61  # -; parts
INTERSECTION: Final = 62  # -; parts
ARRAY_TYPE: Final = 63  # -; element
TUPLE: Final = 64  # -; elements
TYPE_LITERAL: Final = 65  # -; generics, members
MAPPED: Final = 66  # -; generics, type parameter, keys, renamed key, value
CONDITIONAL: Final = 67  # -; generics, `infer` parameters, checked, extends, then, else
KEYOF: Final = 68  # -; type
PREDICATE: Final = 69  # position of the parameter, or -1 for `this`; type

GLOBAL_OBJECTS: Final = frozenset(("window", "globalThis", "self", "global"))
WHOLE_MODULE: Final = "*"
REQUIRED: Final = "="

# Members that have no name.
CALL_SIGNATURE: Final = "()"
CONSTRUCTOR: Final = "new()"
SIGNATURES: Final = (CALL_SIGNATURE, CONSTRUCTOR)
INDEX_SIGNATURE: Final = "[]"
ITERATOR: Final = "[Symbol.iterator]"
ASYNC_ITERATOR: Final = "[Symbol.asyncIterator]"
THIS: Final = "this"  # the key of the type parameter that stands for the receiver

# The flags of a function.
ASYNC: Final = 1
GENERATOR: Final = 2
VARIADIC: Final = 4
HAS_BODY: Final = 8
IMMEDIATE: Final = 16  # it is called where it is written

# The sorts of variable.
CONST: Final = "const"
LET: Final = "let"
PICKED: Final = "picked"  # out of an object, by a pattern
FORMAL: Final = "parameter"
FIELD: Final = "field"  # of a class, an object or a type
OPTIONAL: Final = "optional"  # `a?: T` in a type
ENUM_MEMBER: Final = "enum member"
FORWARD: Final = "forward"  # another name for its value: `export default f`, `exports.f = f`
ASSIGNED: Final = "assigned"  # `a.b = value`
HELD: Final = "held"  # `{ f }`, `{ g: f }`
COMPUTED: Final = "computed"  # Vue's: reading it calls the function

# The tests of NARROWED.
IS_INSTANCE: Final = 0
IS_GUARDED: Final = 1  # detail: the position of the argument, or -1 for the receiver
IS_TAGGED: Final = 2  # detail: the property compared
IS_TYPEOF: Final = 3
HAS_KEY: Final = 4
WAS_ASSIGNED: Final = 5

# A site is (role, id of the node that it is in, row, byte offset). The roles:
INVOKED: Final = 0  # row: the CALL
CONSTRUCTED: Final = 1  # row: the NEW
RENDERED: Final = 2
PASSED: Final = 3  # as a value: a function named here may be called
READ: Final = 4
BODY_TYPE: Final = 5
SIGNATURE_TYPE: Final = 6
EXTENDED: Final = 7
IMPLEMENTED: Final = 8
IMPORTED: Final = 9  # row: an IMPORT
SUBCLASSED: Final = 10  # row: LIST of a class, then the types that it implements
CONFORMED: Final = 11  # the node is a method of an object literal; row: GET on the type that the literal must have
WRITTEN: Final = -1  # the target of an assignment
UPDATED: Final = -2  # `a += 1`, `a++`
FILLED: Final = -3  # a key of an object literal, or a JSX attribute; row: LIST of GET on the expected type, the literal
IMPLIED: Final = -4  # the language calls a member unnamed; row: GET
COMPUTED_KEY: Final = -5  # row: an INDEX
STORED: Final = -6  # row: a STORE
SHOWN: Final = -7  # row: a MARKUP
# Only for renaming:
SPELLED: Final = 12  # any other mention
SHORTHAND_KEY: Final = 13  # `{ a }`, as the property
SHORTHAND_VALUE: Final = 14  # `{ a }`, as the variable
DECLARED: Final = 15  # the site's node is declared here
SHORTHAND_DECLARED: Final = 16  # the same, by `const { a } = b`
EXPORTED: Final = 17  # a name in an export, which has every meaning
