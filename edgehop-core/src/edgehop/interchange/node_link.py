"""Writes node-link JSON, one node or edge to a line so that two exports diff well."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

import msgspec

from edgehop.interchange.graph_data import GraphData
from edgehop.model import Edge, Node

VERSION: Final = 1

_encoder = msgspec.json.Encoder()


def node_link(graph: GraphData) -> Iterator[str]:
    yield f'{{"version":{VERSION},\n'
    for name, value in sorted((graph.extra or {}).items()):
        yield f"{to_json(name)}:{to_json(value)},\n"
    yield '"nodes":['
    yield from _rows(graph.nodes)
    yield '\n],\n"edges":['
    yield from _rows(graph.edges)
    yield "\n]}\n"


def fields_of(row: Node | Edge) -> dict[str, Any]:
    """A row's fields by their JSON names, those kept from an import among them."""
    fields: dict[str, Any] = msgspec.to_builtins(row)
    fields.update(sorted(fields.pop("extra", {}).items()))
    return fields


def to_json(value: object) -> str:
    return _encoder.encode(value).decode("utf-8")


def _rows(rows: Sequence[Node | Edge]) -> Iterator[str]:
    separator = "\n"
    for row in rows:
        yield separator + to_json(row if row.extra is None else fields_of(row))
        separator = ",\n"
