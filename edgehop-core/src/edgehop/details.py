"""What is known of some symbols and edges only: attributes, endpoints, generic bases, receivers.

They are kept as JSON in a row's `extra`, which every store and export format already carries whole. So a new detail
needs no migration, and no change to anyone's store. `Node` and `Edge` give them back typed.
"""

from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")


class _Detail(Struct, frozen=True, omit_defaults=True, rename="camel"):
    pass


class Attribute(_Detail, frozen=True):
    """An attribute, annotation or decorator. `[Authorize(Policy = "x")]` is `Attribute("Authorize", named={…})`.

    `name` is the last part of the name, less C#'s suffix `Attribute`. An argument is a string, number, bool or a list
    of these; an enum member or a type is its name; what is not constant is None.
    """

    name: str
    arguments: tuple[Any, ...] = ()
    named: dict[str, Any] = {}


class Endpoint(_Detail, frozen=True):
    """A route that a node serves. `lines` are the first and last of its lambda, when not all of the node serves it."""

    verb: str  # "*" for any
    template: str
    lines: tuple[int, int] | None = None
    application: str | None = None
    authorization: str | None = None  # "anonymous", or what is required; None when it is not known

    @property
    def route(self) -> str:
        """As `Node.routes` spells it."""
        return f"{self.verb} {self.template}"


class Part(_Detail, frozen=True):
    """One declaration of a symbol. A partial type has several, and so has a setting that several files give."""

    source_doc: str
    line: int
    end_line: int


class Registration(_Detail, frozen=True):
    """What a dependency injection container is told of a service. Types are named as people write them."""

    service: str
    implementation: str | None = None  # None: a factory or a value, whose class is not known
    lifetime: str | None = None
    key: str | None = None
    source_doc: str | None = None
    line: int = 0


class RouteRequest(_Detail, frozen=True):
    """The sites of an edge that request one of its target's routes."""

    route: str  # as `Node.routes` spells it
    trust: str
    rule: str | None = None
    lines: tuple[int, ...] = ()


class TypeRef(_Detail, frozen=True):
    """A constructed type, such as `IRepo<User>`. `TypeRef()` may be any type.

    `name` is the id that the extractor gave the type's node, or for a type that is no node, any name that means it
    alone. Among a type's bases, `TypeRef(parameter=0)` is that type's own first type parameter; in a
    `Receiver`, it is that of the type which holds the call.
    """

    name: str = ""
    arguments: tuple["TypeRef", ...] = ()
    parameter: int | None = None


class TypeParameter(_Detail, frozen=True):
    """A type's type parameter. With variance "in", `IHandler<Base>` is an `IHandler<Derived>`; "out" is the reverse."""

    name: str
    variance: Literal["none", "in", "out", "both"] = "none"
    bounds: tuple[TypeRef, ...] = ()  # what its argument must derive from


class Receiver(_Detail, frozen=True):
    """What the sites on some lines call a member on, which limits the implementations that they can reach."""

    type: TypeRef = TypeRef()  # the static type
    is_exact: bool = False  # the named member itself runs, and no override: `base.Save()`
    lines: tuple[int, ...] = ()
    is_self: bool = False  # the object that the calling member runs on: `this.Save()`, or plain `Save()`


EXACT = Receiver(is_exact=True)
SELF = Receiver(is_self=True)


def to_json_value(detail: object) -> Any:
    """As a store gives it back, with lists for tuples, so that an unchanged row compares equal."""
    return msgspec.json.decode(msgspec.json.encode(detail))


def read_details(extra: dict[str, Any] | None, name: str, shape: type[T]) -> tuple[T, ...]:
    if not extra or name not in extra:
        return ()
    try:
        return msgspec.convert(extra[name], tuple[shape, ...])  # type: ignore[valid-type]
    except msgspec.ValidationError:
        return ()  # an imported file used the name for something else
