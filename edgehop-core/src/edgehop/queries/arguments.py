"""A query's signature is its one declaration: the command line, MCP and REST all read their arguments from it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import UnionType
from typing import Annotated, Any, Final, get_args, get_origin

import msgspec
from msgspec import Struct

from edgehop.errors import EdgeHopError

_TYPE_NAMES: Final = {str: "text", int: "a whole number", bool: "true or false"}


class About(Struct, frozen=True):
    """What `Annotated` says of a parameter, which is a str, int or bool, or one of these or None."""

    help: str = ""
    choices: tuple[str, ...] = ()  # taken in any letter case
    between: tuple[int, int] | None = None
    clamp: bool = False  # a number out of bounds is brought inside them, not refused
    writes: bool = False  # setting it changes files
    is_subject: bool = False  # the first such parameter may also be given as `symbol`


Symbol = Annotated[str, About("Type.Member, path:line, id, route or stack trace", is_subject=True)]
Depth = Annotated[int, About(between=(1, 10))]
EdgeType = Annotated[str | None, About("Only edges of this type")]
Limit = Annotated[int | None, About(between=(1, 100_000), clamp=True)]
Cursor = Annotated[str | None, About("From the previous page")]
Ambiguous = Annotated[bool, About("Follow ambiguous edges too")]
Tests = Annotated[bool, About("Include tests")]
Dispatch = Annotated[bool, About("Go through interfaces and overrides")]


class Argument(Struct, frozen=True):
    """One parameter of a query."""

    name: str
    type: type
    required: bool
    default: Any
    about: About

    @property
    def wire_name(self) -> str:
        """Its name in JSON."""
        first, *rest = self.name.split("_")
        return first + "".join(word.capitalize() for word in rest)

    def check(self, value: Any) -> Any:
        """The value as the query wants it. Numbers and booleans may come as text."""
        try:
            value = msgspec.convert(value, self.type, strict=False)
        except msgspec.ValidationError:
            raise EdgeHopError(f"{self.wire_name} must be {_TYPE_NAMES[self.type]}.") from None
        if isinstance(value, str):
            return self._check_text(value)
        if self.about.between:
            low, high = self.about.between
            if not self.about.clamp and not low <= value <= high:
                raise EdgeHopError(f"{self.wire_name} must be between {low} and {high}, not {value}.")
            return max(low, min(high, value))
        return value

    def _check_text(self, value: str) -> str | None:
        if not value.strip():
            if self.required:
                raise EdgeHopError(f"{self.wire_name} must not be empty.")
            return self.default  # type: ignore[no-any-return]
        if not self.about.choices:
            return value.encode("utf-8", "replace").decode("utf-8")  # a shell can hand over lone surrogates
        for choice in self.about.choices:
            if choice.lower() == value.strip().lower():
                return choice
        raise EdgeHopError(f"{self.wire_name} must be one of {', '.join(self.about.choices)}, not '{value}'.")


@cache
def arguments_of(query: Callable[..., Any]) -> tuple[Argument, ...]:
    """The parameters after the first, which is the service or its reading."""
    arguments = []
    for parameter in list(inspect.signature(query, eval_str=True).parameters.values())[1:]:
        hint, about = parameter.annotation, About()
        if get_origin(hint) is Annotated:
            hint, about = get_args(hint)
        if isinstance(hint, UnionType):
            hint = get_args(hint)[0]
        required = parameter.default is parameter.empty
        arguments.append(Argument(parameter.name, hint, required, None if required else parameter.default, about))
    return tuple(arguments)


def symbol_argument(arguments: Sequence[Argument]) -> Argument | None:
    """The argument that `symbol` is another name for."""
    if any(argument.name == "symbol" for argument in arguments):
        return None
    return next((argument for argument in arguments if argument.about.is_subject), None)


def checked(query: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Keyword arguments for a query, from values under their Python or JSON names. None stands for the default."""
    arguments = arguments_of(query)
    by_name = {name: argument for argument in arguments for name in (argument.name, argument.wire_name)}
    if subject := symbol_argument(arguments):
        by_name["symbol"] = subject
    values = {}
    for name, value in given.items():
        if name not in by_name:
            known = ", ".join(argument.wire_name for argument in arguments) or "none"
            raise EdgeHopError(f"Unknown argument '{name}'; the arguments are: {known}.")
        if value is not None:
            values[by_name[name].name] = by_name[name].check(value)
    for argument in arguments:
        if argument.required and argument.name not in values:
            raise EdgeHopError(f"The argument {argument.wire_name} is required.")
    return values
