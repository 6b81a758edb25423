"""How a language tells where a value comes from. Frameworks never see these: they see the values made of them.

A language replaces each local variable by the terms that it was given, and evaluates no condition. For

    string Url(string id) { var root = old ? "v1/" : Prefix; return root + id; }

the `Code`'s one result is `Join([Either([Constant("v1/"), Read("Prefix", THIS, …)]), Formal(Url, 0, "id")])`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Final, TypeAlias

from msgspec import Struct

from edgehop.frameworks.declarations import BoundDeclaration, BoundType


class Opaque(Struct, eq=False):
    """Anything of which at most the type is known."""

    type: BoundType | None = None


class Constant(Struct, eq=False):
    """A string, or a number or a bool as it is spelt."""

    text: str
    type: BoundType | None = None


class Join(Struct, eq=False):
    parts: Sequence[Term]


class Format(Struct, eq=False):
    """A template with its places filled. The first group of `place` is an argument's number or name, or else empty."""

    template: Term
    place: re.Pattern[str]
    arguments: Sequence[Term]
    named: dict[str, Term] = {}


class Replace(Struct, eq=False):
    subject: Term
    old: Term
    new: Term


class Edit(Struct, eq=False):
    """Any other function of a text. It is given one character, `HOLE`, for each unknown piece. None: not known."""

    subject: Term
    function: Callable[[str], str | None]


class Either(Struct, eq=False):
    """Any of the options. With `first`, it is the first that is not absent, and the later ones only if that may be."""

    options: Sequence[Term]
    first: bool = False


class Listed(Struct, eq=False):
    """An array, a list or a tuple."""

    items: Sequence[Term]


class Element(Struct, eq=False):
    """Any item of a collection or field of a record, as the variable of a loop is."""

    collection: Term
    type: BoundType | None = None


class Fields(Struct, eq=False):
    """An object literal or a dictionary. A field without a name is spread, and a later one hides an earlier."""

    fields: Sequence[tuple[str | None, Term]]


class Formal(Struct, eq=False):
    """A parameter of a declared function or of a lambda. The receiver is not counted."""

    function: BoundDeclaration | Code
    position: int | None  # None: it is given the receiver, as the first of an extension method is
    name: str
    type: BoundType | None = None
    default: Term | None = None


class This(Struct, eq=False):
    """The object that the code runs on."""


class Named(Struct, eq=False):
    """A type or a module as a value: `typeof(T)`, a class, an import from a package, the receiver of a static call."""

    type: BoundType


class NameOf(Struct, eq=False):
    """The name of the type that a value is. Where that is not known, a URL has the hole `{:type}`."""

    subject: Term


class Read(Struct, eq=False):
    """A field, a property or a variable of a module; or a function that is handed on."""

    name: str
    receiver: Term | None = None
    member: BoundDeclaration | None = None
    type: BoundType | None = None


class Invoke(Struct, eq=False):
    """A call, a `new` (which bears the name of its type) or an attribute.

    A function that is imported from a package has the package for its receiver: `Named(BoundType(External("axios")))`.
    """

    name: str
    receiver: Term | None = None
    arguments: Sequence[Term] = ()  # if it is bound, in the order of the callee's parameters
    named: dict[str, Term] = {}  # the arguments that are given by name
    callee: BoundDeclaration | None = None
    line: int = 0
    receiver_type: BoundType | None = None  # as declared
    argument_types: Sequence[BoundType | None] = ()  # as declared
    type_arguments: Sequence[BoundType] = ()  # written or inferred
    type: BoundType | None = None  # of the result
    is_new: bool = False
    assigned: dict[str, Term] = {}  # the properties that are set on the result
    result: Term | None = None  # where the language knows it, as for its own functions of text
    function: Term | None = None  # what is called, where that is a value
    inside: Code | Deferred | None = None  # the lambda that it stands in
    condition: str | None = None
    identity: str | None = None  # tells the object made here from all others, and holds no position


class Code(Struct, eq=False):
    """What a function does. As a term, it is a lambda."""

    declaration: BoundDeclaration | None  # the function itself, or the one that the lambda stands in
    results: list[Term] = []
    calls: list[Invoke] = []  # those in its lambdas too
    chained: Invoke | None = None  # a constructor's call of `base(…)` or `this(…)`, written or implied
    parameters: list[Formal] = []  # of a lambda
    lines: tuple[int, int] | None = None  # of a lambda
    passed_to: Invoke | None = None  # the call that a lambda is an argument of
    attributes: Sequence[Invoke] = ()  # of a lambda


class Typed(Struct, eq=False):
    """A value under a static type of its own, as after a cast or an `await`."""

    value: Term
    type: BoundType


class Initially(Struct, eq=False):
    """Among what a property holds: its first value, which counts only for an object that we saw being made."""

    value: Term


class Deferred(Struct, eq=False):
    """A term that is made only if it is needed."""

    make: Callable[[], Term]


Term: TypeAlias = (
    Opaque
    | Constant
    | Join
    | Format
    | Replace
    | Edit
    | Either
    | Listed
    | Element
    | Fields
    | Formal
    | This
    | Named
    | NameOf
    | Read
    | Invoke
    | Code
    | Typed
    | Initially
    | Deferred
)

THIS: Final = This()
NULL: Final = Either(())  # also `undefined`, and an argument that is left out
HOLE: Final = "\ue000"
