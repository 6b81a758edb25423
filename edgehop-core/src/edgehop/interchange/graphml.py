"""Writes GraphML, for Gephi, yEd and NetworkX."""

import re
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from edgehop.interchange.graph_data import GraphData
from edgehop.interchange.node_link import fields_of, to_json
from edgehop.text import printable

_LINE = re.compile(r"[^\r\n]+")
_TYPE_NAMES = {bool: "boolean", int: "long", float: "double"}
_ATTRIBUTES = {"node": ("id",), "edge": ("source", "target")}


def graphml(graph: GraphData) -> Iterator[str]:
    rows = {
        "node": [{"label": node.name} | fields_of(node) for node in graph.nodes],
        "edge": [fields_of(edge) for edge in graph.edges],
    }
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys: dict[tuple[str, str], str] = {}
    for element, records in rows.items():
        for name, type_name in _columns(records).items():
            if name not in _ATTRIBUTES[element]:
                key = keys[element, name] = f"d{len(keys)}"
                yield f'<key id="{key}" for="{element}" attr.name={_attribute(name)} attr.type="{type_name}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for element, records in rows.items():
        for record in records:
            attributes = " ".join(f"{name}={_attribute(record.pop(name))}" for name in _ATTRIBUTES[element])
            data = "".join(
                f'<data key="{keys[element, name]}">{_text(value)}</data>'
                for name, value in record.items()
                if value is not None
            )
            yield f"<{element} {attributes}>{data}</{element}>\n"
    yield "</graph>\n</graphml>\n"


def _columns(records: list[dict[str, Any]]) -> dict[str, str]:
    """Each field's GraphML type. Lists, and fields of mixed types, are written as text."""
    columns: dict[str, str] = {}
    for record in records:
        for name, value in record.items():
            if value is not None:
                type_name = _TYPE_NAMES.get(type(value), "string")
                if columns.setdefault(name, type_name) != type_name:
                    columns[name] = "string"
    return dict(sorted(columns.items()))


def _attribute(text: str) -> str:
    return quoteattr(_legal(text))


def _text(value: object) -> str:
    return escape(_legal(value if isinstance(value, str) else to_json(value)), {"\r": "&#13;"})


def _legal(text: str) -> str:
    """Line breaks stay. XML has no way to write most other control characters, nor the two last code points here."""
    return _LINE.sub(lambda line: printable(line[0]), text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
