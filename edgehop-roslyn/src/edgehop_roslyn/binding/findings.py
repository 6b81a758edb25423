"""What binding finds: each place where code means a symbol, or a name that could not be bound."""

from typing import Final, Literal, NamedTuple

from msgspec import Struct

from edgehop_roslyn.binding.operands import Operand
from edgehop_roslyn.binding.overloads import Match
from edgehop_roslyn.symbols.types import Definition, Member, Type
from edgehop_roslyn.syntax.ir import Code, Step

Access = Literal["read", "write", "both"]


class How:
    """What a finding's subject is, and how it was bound. No `Enum`, whose members are slow to reach."""

    EXTRACTED: Final = "a symbol, by the language's rules"
    SHAPED: Final = "a symbol, through a package's shape"
    PRESUMED: Final = "an extension of a package's type, called on a value whose type we could not find"
    LIKELIEST: Final = "the candidate that best fits the arguments whose types we know"
    AMBIGUOUS: Final = "one of several candidates"
    POSSIBLE: Final = "a symbol in an attribute of a package's component, which may take the value for text"
    RENDERED: Final = "the component that a tag means"
    NAMED: Final = "a symbol that is named but not used, as a component is by its end tag"
    NAME_OF: Final = "a method that nameof names, which is a use and no call"
    UNBOUND: Final = "the name of a call"
    UNBOUND_ACCESS: Final = "the name of a member of a value whose type we could not find"
    OUTSIDE: Final = "the qualified name of a member of a package or the framework"
    INVOCATION: Final = "an Invocation of a watched name"


class Invocation(NamedTuple):
    """A call or a `new` (named after its type), kept for frameworks. An indexer is "[]", and a setter "Name="."""

    step: Step | Code | tuple[Code, ...]  # as it stands in the code; for a `new`, its arguments
    name: str
    at: int
    receiver: Type | None  # the value's type, the type named, or the type created; None for a simple name
    method: Member | None  # None if unbound or ambiguous
    result: Type
    type_arguments: tuple[Type, ...]
    operands: list[Operand]
    match: Match | None = None
    is_new: bool = False


class Finding(Struct):  # not `gc=False`: by an invocation and its lambdas, it leads back to the binder that holds it
    subject: Member | Definition | Invocation | str
    at: int
    how: str
    receiver: Type | None = None  # the static type of what a member is reached through
    keyword: str = ""  # "base" or "this", written or implied, if it is reached through one of these
    is_implicit: bool = False  # the language uses it, and no name is written
    access: Access = "read"
