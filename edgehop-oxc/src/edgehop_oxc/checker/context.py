"""What every part of the checker may ask of the whole."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, Protocol, TypeVar, TypeVarTuple

from edgehop import Index
from edgehop_oxc.checker.types import Assumed, Bindings, Pending, Ref, Table, Type

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Slot(NamedTuple):
    """A member as one type has it."""

    ref: Ref  # gives its type
    bindings: Bindings
    origin: tuple["Slot", ...] | None = None  # if the row is no declaration: the members that it was made from


class Checker(Protocol):
    """Serves one file."""

    index: Index

    def tables(self, key: str) -> tuple[Table, ...]:
        """The entries under a key. Each has its root at row 1."""

    def installed(self, importer: str, specifier: str) -> Table | None:
        """The module in `node_modules` that an import means, if this checker sees those."""

    def type_at(self, table: Table, index: int) -> Type:
        """The type that a row is, or has."""

    def once(self, key: Hashable, circular: T, compute: Callable[["Checker", *Arguments], T], *args: *Arguments) -> T:
        """`compute(self, *args)`, remembered. If it needs its own result, that is `circular`."""

    def assume(self, value: T) -> T:
        """Use a value that a package's shape gave. Whatever is being worked out is then assumed too."""

    def accept(self, result: T | Assumed[T]) -> T:
        """Use a result, with whatever trust it has."""

    def weigh(self, compute: Callable[[*Arguments], T], *args: *Arguments) -> T | Assumed[T]:
        """`compute(*args)`, with its trust. Nothing rests on it until it is accepted."""

    def canonical(self, type: Type) -> Type:
        """One object for equal types, so that comparing those built from them stops at the first level."""

    def mentions(self, type: Type) -> frozenset[str]:
        """The keys of the type parameters that occur in a type."""

    def slots(self, type: Type, name: str) -> tuple[Slot, ...]:
        """What a type has under a name."""

    def declarations_of(self, type: Type, name: str) -> tuple[Ref, ...]:
        """The declarations of a type's member."""

    def made_by(self, constructor: Type, arguments: Sequence[Type] = ()) -> Type:
        """What `new` makes of a value, given the type arguments."""

    def resume(self, type: Pending, arguments: tuple[Type, ...]) -> Type:
        """A pending type, with other arguments."""
