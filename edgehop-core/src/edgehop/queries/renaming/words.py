"""The names that each language keeps for itself. Languages go by the tag of their ids, which is empty for C#."""

import keyword
import posixpath
from collections.abc import Iterator
from typing import Final

from edgehop.model import Node
from edgehop.spelling import tier_of

_C_FAMILY: Final = (
    "break case catch class const continue default do else enum false finally for if interface new null private "
    "protected public return static switch this throw true try void while "
)
_KEYWORDS: Final = {
    "": _C_FAMILY
    + "abstract as base bool byte char checked decimal delegate double event explicit extern fixed float foreach goto "
    "implicit in int internal is lock long namespace object operator out override params readonly ref sbyte sealed "
    "short sizeof stackalloc string struct typeof uint ulong unchecked unsafe ushort using virtual volatile",
    "js": _C_FAMILY
    + "arguments await debugger delete eval export extends function implements import in instanceof let package super "
    "typeof var with yield",
    "java": _C_FAMILY
    + "_ abstract assert boolean byte char double extends final float goto implements import instanceof int long "
    "native package short strictfp super synchronized throws transient volatile",
    "go": "_ break case chan const continue default defer else fallthrough for func go goto if import interface map "
    "package range return select struct switch type var false iota nil true",
    "py": " ".join(keyword.kwlist),
}
_NOT_FOR_TYPES: Final = {
    "": "async await dynamic extension file nint notnull nuint partial record required scoped unmanaged var",
    "js": "any bigint boolean never number object string symbol undefined unknown",
    "java": "permits record sealed var yield",
    "go": "init main",
}
# Members that every object has, or that the compiler writes; one of our own by such a name changes what they do.
_NOT_FOR_MEMBERS: Final = {
    "": "Clone Deconstruct EqualityContract Equals Finalize GetHashCode GetType PrintMembers ToString value__",
    "js": "__proto__ constructor prototype then toJSON toString valueOf",
    "java": "clone equals finalize getClass hashCode notify notifyAll toString valueOf values wait yield",
    "go": "init main Error Format GoString MarshalJSON MarshalText String UnmarshalJSON UnmarshalText Unwrap",
}
_RAZOR: Final = (
    "addTagHelper attribute await functions implements inherits inject page removeTagHelper tagHelperPrefix "
)
_DIRECTIVES: Final = {
    ".razor": _RAZOR + "code layout preservewhitespace rendermode typeparam",
    ".cshtml": _RAZOR + "helper model section",
}
_ACCESSORS: Final = {"Property": ("get_", "set_"), "Event": ("add_", "remove_")}


def objections(node: Node, new: str, *, is_always_qualified: bool) -> Iterator[str]:
    """Why the language would not let the node bear the name."""
    tier = tier_of(node.id)
    word = new.removeprefix("#") if node.simple_name.startswith("#") else new
    if not (word.replace("$", "_") if tier in ("js", "java") else word).isidentifier():
        yield f"'{new}' is no identifier."
    elif new in _KEYWORDS.get(tier, "").split() and not is_always_qualified:
        yield f"'{new}' is a keyword."
    elif node.kind == "NamedType" and new in _NOT_FOR_TYPES.get(tier, "").split():
        yield f"'{new}' is a keyword where a type is named."
    elif node.kind != "NamedType" and new in _NOT_FOR_MEMBERS.get(tier, "").split():
        yield f"The language gives a member named '{new}' a meaning of its own."
    elif tier == "py" and (new.startswith("__") or node.simple_name.startswith("__")):
        yield "Python gives names that start with two underscores a meaning of their own."
    elif tier == "go" and node.simple_name[0].isupper() != new[0].isupper():
        yield "In Go, the first letter's case says whether a name is exported; keep it as it is."
    elif node.is_component and node.simple_name[0].isupper() and not new[0].isupper():
        yield f"A component's name must begin with a capital, or its tag is read as HTML; '{new}' does not."


def is_razor_directive(word: str, path: str) -> bool:
    return word in _DIRECTIVES.get(posixpath.splitext(path)[1].lower(), "").split()


def reserved_by(node: Node, name: str) -> set[str]:
    """The names that the node takes up in its container when it bears this one: C#'s `Size` takes `get_Size` too."""
    prefixes = () if tier_of(node.id) else _ACCESSORS.get(node.kind, ())
    return {name, *(prefix + name for prefix in prefixes)}


def rivals_of(node: Node, name: str) -> set[str]:
    """The names of all that could take up one of those."""
    owners = {name.removeprefix(prefix) for prefixes in _ACCESSORS.values() for prefix in prefixes}
    return reserved_by(node, name) | owners
