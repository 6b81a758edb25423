"""What a framework is. Every command imports this module, so it imports nothing that binding needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from edgehop.edge_types import EdgeType

if TYPE_CHECKING:
    from edgehop.fragment import Fragment
    from edgehop.frameworks.calls import BoundCall
    from edgehop.frameworks.declarations import BoundDeclaration, BoundFile

Names: TypeAlias = str | Sequence[str]


def each(names: Names) -> Sequence[str]:
    return (names,) if isinstance(names, str) else names


class CallPattern(NamedTuple):
    """Calls of a `member` on an `owner`. Either may be one name or several.

    The owner is a type (which takes in those that derive from it), a module, "" for a global function, "axios.create()"
    for the result of that call, "?" for what is of no known type,
    or "*" for anything. A member may hold `*`. A `new` bears the name of its type, and its
    owner is the type's namespace. An indexer is called "[]", and an assignment to `Name` is "Name=".
    """

    owner: Names
    member: Names = "*"
    takes: Names = ()  # only functions of the repository that have a parameter of one of these types
    # A test of the call's `name`, `callee` and `receiver_type`, made before any value is traced. With the member "*",
    # it is asked only of the repository's functions, and may not know the receiver's type.
    where: Callable[[BoundCall], bool] | None = None


class DeclarationPattern(NamedTuple):
    """Declarations that meet all the conditions given. Each may be one name or several."""

    attribute: Names = ()  # or decorator, or annotation; one that derives from it counts
    base: Names = ()  # a type that derives from it or implements it, however indirectly
    name: Names = ()  # a type so named; it may hold `*`
    takes: Names = ()  # a function with a parameter of this type


class Framework:
    """Tells what the calls and declarations of one library mean. It is picklable, and keeps no state between calls."""

    language: Names  # "csharp", "js", "python" and so on
    calls: Sequence[CallPattern] = ()
    declarations: Sequence[DeclarationPattern] = ()
    files: Sequence[str] = ()  # how paths end, as in "app/*/route.ts"; `*` takes in slashes too
    ignored_files: tuple[str, ...] = ()  # how the paths end of files whose calls it does not want
    signs: Sequence[str] = ()  # if given, it runs only where some source file's text or path holds one of these
    shapes: str = ""  # declarations of the library's types, in the language's own syntax
    edge_types: Sequence[str | EdgeType] = ()  # those it adds to the built-in ones
    version: str = ""  # a change empties the cache, as does a change to its package's files

    @property
    def name(self) -> str:
        return type(self).__name__

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        """Called for each call that one of `calls` matches, and again at the callers of a wrapper around it."""

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        """Called once for each declaration that one of `declarations` matches."""

    def on_file(self, file: BoundFile, out: Fragment) -> None:
        """Called once for each file that one of `files` matches."""


class LazyFramework(NamedTuple):
    """A framework whose module is imported only if the repository shows one of its `signs`."""

    target: str  # "package.module:Class"
    language: Names
    signs: Sequence[str] = ()
    edge_types: Sequence[str | EdgeType] = ()
    version: str = ""

    @property
    def name(self) -> str:
        return self.target.partition(":")[-1]


Offered: TypeAlias = Framework | LazyFramework


def address(offered: Offered) -> str:
    """What tells it from a namesake: several plugins may each have their `Hangfire`, and all of them run."""
    return offered.target if isinstance(offered, LazyFramework) else f"{type(offered).__module__}:{offered.name}"


def load(offered: Offered) -> Framework:
    if isinstance(offered, Framework):
        return offered
    framework: Framework = getattr(import_module(offered.target.partition(":")[0]), offered.name)()
    return framework
