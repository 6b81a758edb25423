"""The hooks of the entry-point group `edgehop`. An entry module imports no grammar or driver until it is used."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pluggy
from msgspec import Struct

from edgehop.extractor import Extractor
from edgehop.frameworks.contract import Framework, LazyFramework
from edgehop.store import Graph, Store, StoreAddress
from edgehop.surface import Surface

API_VERSION = 1  # an entry module states the one it was written for, as `EDGEHOP_API = 1`
DEFAULT_BACKEND = "sqlite"  # the documented default of EDGEHOP_BACKEND; any plugin may give it

hookspec = pluggy.HookspecMarker("edgehop")
hookimpl = pluggy.HookimplMarker("edgehop")

Ranker = Callable[[Sequence[str], str], Sequence[float]]
# Takes a graph, a folder of its own, and the query, rows and seconds of `Store.raw`, and answers as that does.
QueryEngine = Callable[[Graph, Path, str, int, float], tuple[list[str], list[list[Any]], bool]]


class Command(Struct, frozen=True):
    """A verb of the command line. `run` takes the words after it and returns the exit code."""

    name: str
    summary: str
    run: Callable[[list[str]], int]


class Query(Struct, frozen=True):
    """A question that becomes a verb, an MCP tool and a REST route. A function may be given as "module:name"."""

    name: str  # in snake case; the verb has hyphens
    summary: str
    run: Callable[..., Any] | str  # takes a `QueryContext` and the arguments, and gives an `Answer`
    text: Callable[[Any], Iterable[str]] | str | None = None  # an answer's lines; by default, its JSON


@hookspec
def edgehop_extractors() -> Iterable[Extractor]:
    """The languages that the plugin adds."""
    raise NotImplementedError


@hookspec
def edgehop_frameworks() -> Iterable[Framework | LazyFramework]:
    """The libraries whose calls and declarations the plugin explains."""
    raise NotImplementedError


@hookspec
def edgehop_stores() -> Mapping[str, Callable[[StoreAddress], Store]]:
    """How to open each store that the plugin adds, by its `EDGEHOP_BACKEND` name."""
    raise NotImplementedError


@hookspec
def edgehop_surfaces() -> Iterable[Surface]:
    """The boundaries that the plugin crosses."""
    raise NotImplementedError


@hookspec
def edgehop_commands() -> Iterable[Command]:
    """The verbs that the plugin adds to the command line."""
    raise NotImplementedError


@hookspec
def edgehop_queries() -> Iterable[Query]:
    """The questions that the plugin answers."""
    raise NotImplementedError


@hookspec
def edgehop_rankers() -> Mapping[str, Ranker]:
    """Further ways for `query` to rank, by name: each scores texts against a question, higher being closer."""
    raise NotImplementedError


@hookspec
def edgehop_query_engines() -> Mapping[str, QueryEngine]:
    """How to run a query language that the store does not speak, by its name: "sql" or "cypher"."""
    raise NotImplementedError
