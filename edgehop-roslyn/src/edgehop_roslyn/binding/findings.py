"""What binding finds: each place where code means a symbol, or a name that could not be bound."""

from typing import Any, Final, Literal

from msgspec import Struct

from edgehop_roslyn.symbols.types import Type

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
    NAMED: Final = "a symbol that is named but not used, as a method is by nameof"
    UNBOUND: Final = "the name of a call"
    UNBOUND_ACCESS: Final = "the name of a member of a value whose type we could not find"
    INVOCATION: Final = "an Invocation of a watched name"


class Finding(Struct, gc=False):
    subject: Any
    at: int
    how: str
    receiver: Type | None = None  # the static type of what a member is reached through
    keyword: str = ""  # "base" or "this", written or implied, if it is reached through one of these
    is_implicit: bool = False  # the language uses it, and no name is written
    access: Access = "read"
