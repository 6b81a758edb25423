"""Declarations, types and files, as a framework sees them in every language."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

if TYPE_CHECKING:
    from edgehop.frameworks.calls import BoundCall
    from edgehop.frameworks.terms import Code, Term
    from edgehop.frameworks.values import Value

TYPE_KINDS: Final = frozenset(("class", "interface", "struct", "enum", "delegate", "type parameter", "unknown"))
_MOST_ANCESTORS: Final = 200  # `interface I<T> : I<I<T>>` has no end of them


class BoundParameter(NamedTuple):
    name: str
    type: BoundType | None = None


class BoundDeclaration:
    """A type, a member or a function, of the repository's or of a package's."""

    name: str
    # One of `TYPE_KINDS`, or "module", "method" (any function), "constructor", "property", "field" or "event".
    kind: str = "unknown"
    key: str | None = None  # names its node in what a framework writes; None if it is a package's
    path: str | None = None
    line: int = 0  # known only for the declarations that a framework is called with

    @property
    def qualified_name(self) -> str:
        """With dots, as in "Shop.Cart.Save" or "@nestjs/common.Get". For the kind "unknown", as much as is written."""
        return self.name

    @property
    def modifiers(self) -> Collection[str]:
        """Of "public", "static", "abstract", "virtual", "override" and "computed" (a C# getter with no setter)."""
        return ()

    @property
    def owner(self) -> BoundDeclaration | None:
        """The type that it is declared in."""
        return None

    @property
    def project(self) -> BoundProject | None:
        return None

    @property
    def type(self) -> BoundType | None:
        """Of a field or a property, or of a function's result."""
        return None

    @property
    def parameters(self) -> Sequence[BoundParameter]:
        return ()

    @property
    def type_parameters(self) -> Sequence[BoundType]:
        return ()

    @property
    def outer_arity(self) -> int:
        """How many of `type_parameters`, the first, are those of the types around it."""
        return 0

    @property
    def bases(self) -> Sequence[BoundType]:
        """A type's direct supertypes, the base class first, or the bounds of a type parameter."""
        return ()

    def members(self, name: str | None = None) -> Sequence[BoundDeclaration]:
        """Those that it declares itself: all, or those of one name."""
        return ()

    def constructors(self) -> Sequence[BoundDeclaration]:
        return [member for member in self.members() if member.kind == "constructor"]

    def overridden(self) -> Sequence[BoundDeclaration]:
        """The members that it overrides, nearest first, and then those that it implements."""
        return ()

    def attributes(self, *names: str, inherited: bool = False) -> list[BoundCall]:
        """Its attributes or decorators: all, or those that have one of the names or derive from a type that has.

        With `inherited`, if it has none, those of the nearest base or overridden member that has.
        """
        return []

    def calls(self, *names: str) -> list[BoundCall]:
        """The calls that a function makes: all, or those that have one of the names."""
        return []

    def value(self) -> Value:
        """What a field, a property or a variable holds, or what a function returns."""
        raise NotImplementedError(f"{self.name} is a package's, and has no value")

    def code(self) -> Code | None:
        """For the evaluator: what a function does."""
        return None

    def held(self) -> Sequence[Term]:
        """For the evaluator: what a field, a property or a variable is given, in its declaration or elsewhere."""
        return ()

    @property
    def address(self) -> str:
        """For the wrapper rule: the text by which its language finds it again from another file."""
        return self.key or ""

    def as_type(self) -> BoundType:
        return BoundType(self, tuple(self.type_parameters))

    def ancestors(self) -> Sequence[BoundType]:
        """A type and all that it derives from, nearest first, in terms of its own type parameters."""
        found = [self.as_type()]
        for current in found:
            for written in current.declaration.bases:
                base = written.substituted(current.bindings())
                if base not in found and len(found) < _MOST_ANCESTORS:
                    found.append(base)
        return found

    def is_named(self, *names: str) -> bool:
        """Whether one of the names means it.

        A name without a dot means anything so called. And a type of a package that is not restored is known only as it
        is written, so `IBus` and `MassTransit.IBus` are both named "MassTransit.IBus".
        """
        own = self.name.rpartition(".")[-1]
        for name in names:
            if not name.endswith(own):
                continue
            qualified = self.qualified_name
            if name in (own, qualified) or (self.kind == "unknown" and name.endswith("." + qualified)):
                return True
        return False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BoundDeclaration):
            return NotImplemented
        return (self.key or self.qualified_name) == (other.key or other.qualified_name)

    def __hash__(self) -> int:
        return hash(self.key or self.qualified_name)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.qualified_name}>"


class External(BoundDeclaration):
    """A package, or something of one, that is known only by its dotted name: `External("axios.AxiosInstance")`."""

    def __init__(self, qualified_name: str, kind: str = "module") -> None:
        self._qualified_name, self.kind = qualified_name, kind
        self.name = qualified_name.rpartition(".")[-1]

    @property
    def qualified_name(self) -> str:
        return self._qualified_name


class BoundType(NamedTuple):
    """A type with its type arguments, or a module."""

    declaration: BoundDeclaration
    arguments: tuple[BoundType, ...] = ()

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def key(self) -> str | None:
        return self.declaration.key

    @property
    def is_parameter(self) -> bool:
        return self.declaration.kind == "type parameter"

    @property
    def is_abstract(self) -> bool:
        """Whether a value so declared is of some other type, which only its maker knows."""
        return self.declaration.kind in ("interface", "type parameter") or "abstract" in self.declaration.modifiers

    def ancestors(self) -> list[BoundType]:
        """Itself and all that it derives from, nearest first."""
        bindings = self.bindings()
        return [self, *(ancestor.substituted(bindings) for ancestor in self.declaration.ancestors()[1:])]

    def is_a(self, *names: str) -> bool:
        return any(ancestor.declaration.is_named(*names) for ancestor in self.declaration.ancestors())

    def seen_as(self, *names: str) -> list[BoundType]:
        """Those of its ancestors that have one of the names: each `IHandler<…>` that it implements."""
        return [ancestor for ancestor in self.ancestors() if ancestor.declaration.is_named(*names)]

    def members(self, name: str | None = None) -> list[BoundDeclaration]:
        """Its own and its inherited ones, nearest first."""
        return [member for each in self.declaration.ancestors() for member in each.declaration.members(name)]

    def bindings(self) -> dict[str, BoundType]:
        """Its type arguments, by the names of their parameters."""
        pairs = zip(self.declaration.type_parameters, self.arguments, strict=False)
        return {parameter.name: argument for parameter, argument in pairs}

    def substituted(self, bindings: Mapping[str, BoundType]) -> BoundType:
        if not bindings:
            return self
        if self.is_parameter:
            return bindings.get(self.name, self)
        return BoundType(self.declaration, tuple(argument.substituted(bindings) for argument in self.arguments))


class BoundProject(NamedTuple):
    """A project or a package of the repository."""

    path: str  # of its project file or manifest
    name: str | None = None
    references: Sequence[str] = ()  # the paths of the projects that it sees, however indirectly
    packages: Collection[str] = ()
    hosts: Sequence[str] = ()  # the folders of the applications that run it


class BoundFile(NamedTuple):
    path: str
    key: str | None  # of the node that stands for the file, if there is one
    declarations: Sequence[BoundDeclaration] = ()  # those at its top level
    exports: Mapping[str, BoundDeclaration] = {}  # by the name that others import, such as "default"
    project: BoundProject | None = None
