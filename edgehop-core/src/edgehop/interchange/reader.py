"""Reads node-link JSON, ours and NetworkX's. Every refusal names its place in the file."""

import json
import re
from itertools import accumulate
from pathlib import Path
from typing import Any, Final, TypeVar

import msgspec
from msgspec.structs import replace

from edgehop.errors import EdgeHopError
from edgehop.interchange.graph_data import GraphData
from edgehop.interchange.node_link import VERSION, fields_of, to_json
from edgehop.model import KINDS, TRUSTS, Edge, Node

MAX_BYTES: Final = 512 << 20
MAX_NESTING: Final = 64
MAX_LINE: Final = 2**31 - 1

_Row = TypeVar("_Row", Node, Edge)

_KNOWN_FIELDS = {
    shape: frozenset(field.encode_name for field in msgspec.structs.fields(shape)) - {"extra"} for shape in (Node, Edge)
}
_KIND_OF = {kind.lower(): kind for kind in KINDS} | {
    "module": "Namespace",
    "package": "Namespace",
    "file": "Namespace",
    "function": "Method",
    "constructor": "Method",
    "variable": "Field",
    "constant": "Field",
}
_EDGE_TYPE = re.compile(r"[A-Z][A-Z0-9_]{0,63}")
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_DEPTH_STEP = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in _DEPTH_STEP)


def read_node_link_file(file: Path) -> GraphData:
    data = bytearray()
    try:
        size = file.stat().st_size
        with file.open("rb") as stream:  # a pipe's size is known only by reading it
            while max(size, len(data)) <= MAX_BYTES and (chunk := stream.read(1 << 20)):
                data += chunk
    except OSError as error:
        raise EdgeHopError(f"cannot be read ({error.strerror})") from None
    if max(size, len(data)) > MAX_BYTES:
        raise EdgeHopError(f"larger than the limit of {MAX_BYTES >> 20} MiB")
    return read_node_link(bytes(data))


def read_node_link(data: bytes) -> GraphData:
    document = _decode(data)
    if not isinstance(document, dict):
        raise EdgeHopError('expected an object with "nodes" and "edges"')
    version = document.pop("version", VERSION)
    if isinstance(version, int) and version > VERSION:
        raise EdgeHopError(f"version: {version} is newer than this EdgeHop reads ({VERSION}); upgrade EdgeHop")
    if "edges" in document and "links" in document:
        raise EdgeHopError('both "edges" and "links" are present; keep one')
    edges_key = "links" if "links" in document else "edges"
    nodes = _nodes(_records(document, "nodes"))
    edges = _edges(_records(document, edges_key), edges_key, nodes)
    return GraphData.of(nodes.values(), edges, document or None)


def _decode(data: bytes) -> object:
    encoding = json.detect_encoding(data)  # Windows PowerShell's `>` writes UTF-16
    try:
        data = data.decode(encoding).encode("utf-8")
    except UnicodeDecodeError as error:
        raise EdgeHopError(f"byte {error.start}: not valid {encoding}") from None
    brackets = _STRING.sub(b"", data).translate(None, _NOT_BRACKETS)
    if max(accumulate(map(_DEPTH_STEP.__getitem__, brackets)), default=0) > MAX_NESTING:
        raise EdgeHopError(f"nested deeper than the limit of {MAX_NESTING} levels")
    try:
        return msgspec.json.decode(data)
    except msgspec.DecodeError as error:
        raise EdgeHopError(_with_line(str(error), data)) from None


def _with_line(message: str, data: bytes) -> str:
    """The decoder counts bytes; people need a line and a column."""
    found = re.search(r" \(byte (\d+)\)$", message)
    before = (data[: int(found[1])] if found else data).decode("utf-8", "ignore")
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return f"line {line}, column {column}: {message[: found.start()] if found else message}"


def _records(document: dict[str, Any], key: str) -> list[dict[str, Any]]:
    records = document.pop(key, None)
    if not isinstance(records, list):
        raise EdgeHopError(f"{key}: expected a list")
    for position, record in enumerate(records):
        if not isinstance(record, dict):
            raise EdgeHopError(f"{key}[{position}]: expected an object")
    return records


def _nodes(records: list[dict[str, Any]]) -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    for position, record in enumerate(records):
        place = f"nodes[{position}]"
        node = _node(record, place)
        if nodes.setdefault(node.id, node) is not node:
            raise EdgeHopError(f"{place}.id: {_quoted(node.id)} is used twice")
    return nodes


def _node(record: dict[str, Any], place: str) -> Node:
    record["id"] = _id(record.get("id"), f"{place}.id")
    if record.get("name") is None:
        record["name"] = record["label"] if isinstance(record.get("label"), str) else record["id"]
    if record.get("simpleName") is None:
        record["simpleName"] = record["name"]
    kind = record.get("kind")
    if kind not in KINDS:
        record["kind"] = _KIND_OF.get(str(kind).lower(), "NamedType")
        if kind is not None:
            record.setdefault("importedKind", kind)
    node = _convert(record, Node, place)
    _check_lines([node.line], f"{place}.line")
    _check_lines([node.end_line], f"{place}.endLine")
    return node


def _edges(records: list[dict[str, Any]], key: str, nodes: dict[str, Node]) -> list[Edge]:
    parallel: dict[tuple[str, str, str], list[Edge]] = {}
    for position, record in enumerate(records):
        edge = _edge(record, f"{key}[{position}]", nodes)
        parallel.setdefault((edge.type, edge.source, edge.target), []).append(edge)
    return [_merged(edges) if len(edges) > 1 else edges[0] for edges in parallel.values()]


def _edge(record: dict[str, Any], place: str, nodes: dict[str, Node]) -> Edge:
    for end in ("source", "target"):
        record[end] = _id(record.get(end), f"{place}.{end}")
        if record[end] not in nodes:
            raise EdgeHopError(f"{place}.{end}: no node has the id {_quoted(record[end])}")
    written = record.get("type") or record.get("relation") or "REFERENCES"
    record["type"] = re.sub(r"[ .-]", "_", written).upper() if isinstance(written, str) else ""
    if not _EDGE_TYPE.fullmatch(record["type"]):
        raise EdgeHopError(f"{place}.type: {_quoted(written)} is not a word of at most 64 ASCII letters and digits")
    trust = record.get("trust")
    record["trust"] = "legacy" if trust is None else str(trust).lower()
    if record["trust"] not in TRUSTS:
        raise EdgeHopError(f"{place}.trust: {_quoted(trust)} is not one of {', '.join(TRUSTS)}")
    edge = _convert(record, Edge, place)
    _check_lines(list(edge.lines), f"{place}.lines")
    _check_lines([line for span in edge.target_lines for line in span], f"{place}.targetLines")
    return replace(edge, lines=tuple(sorted(set(edge.lines))))


def _merged(edges: list[Edge]) -> Edge:
    """A multigraph's parallel edges become the best trusted one, which keeps the others as a field."""
    best, *others = sorted(edges, key=lambda edge: TRUSTS.index(edge.trust))
    lines = {line for edge in edges if edge.source_doc == best.source_doc for line in edge.lines}
    kept = [fields_of(edge) for edge in others if edge != best]
    extra = {**(best.extra or {}), "parallelEdges": msgspec.json.decode(to_json(kept))} if kept else best.extra
    return replace(best, lines=tuple(sorted(lines)), extra=extra)


def _id(value: object, place: str) -> str:
    """NetworkX writes numbers and tuples as ids too; they become their JSON text."""
    if value is None or value == "" or isinstance(value, dict):
        raise EdgeHopError(f"{place}: expected a string or a number")
    return value if isinstance(value, str) else to_json(value)


def _convert(record: dict[str, Any], shape: type[_Row], place: str) -> _Row:
    known = _KNOWN_FIELDS[shape]
    fields: dict[str, Any] = {}
    for name, value in record.items():
        if name not in known:
            fields.setdefault("extra", {})[name] = value
        elif isinstance(value, str) and "\0" in value:
            raise EdgeHopError(f"{place}.{name}: holds a NUL character")
        elif value is not None:
            fields[name] = value
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        reason, _, path = str(error).partition(" - at `$")
        raise EdgeHopError(f"{place}{path.rstrip('`')}: {reason}") from None


def _check_lines(lines: list[int | None], place: str) -> None:
    for line in lines:
        if line is not None and not 0 <= line <= MAX_LINE:
            raise EdgeHopError(f"{place}: {_quoted(line)} is not a line number")


def _quoted(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 120 else text[:120] + "…"
