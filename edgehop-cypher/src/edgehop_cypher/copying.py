"""Copies a graph into the engine's database, with the labels and properties that the Neo4j store has."""

import csv
import ctypes
import hashlib
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Final

import ladybug
from msgspec import json

from edgehop import EDGE_TYPES, Graph, StoreError

REPO: Final = "local"  # the value of `repo`, there being only one
_SCOPE: Final = "repo STRING, branch STRING"
_SYMBOL: Final = (
    "id STRING, name STRING, simpleName STRING, kind STRING, flavor STRING, language STRING, sourceDoc STRING, "
    "line INT64, endLine INT64, assembly STRING, isAbstract BOOLEAN, isComponent BOOLEAN, isTest BOOLEAN, "
    "routes STRING[], condition STRING, signature STRING, doc STRING, extra STRING"
)
_EDGE: Final = "trust STRING, sourceDoc STRING, lines INT64[], rule STRING, condition STRING, extra STRING"
_UNBOUND: Final = "type STRING, source STRING, name STRING, sourceDoc STRING, lines INT64[]"
_CSV: Final = "(header = false, parallel = false, auto_detect = false, escape = '\"')"
_LONGEST_FOLDER: Final = 200  # characters; leaves room for the files' names within Windows' 260


def database_of(graph: Graph, folder: Path) -> Path:
    """Made once for each state of a branch."""
    branch, state = (hashlib.sha256(text.encode()).hexdigest()[:16] for text in (graph.branch.name, graph.branch.state))
    folder.mkdir(parents=True, exist_ok=True)
    folder = _as_the_engine_needs(folder)
    path = folder / f"{branch}-{state}-{ladybug.__version__}.db"
    if not path.exists():
        for former in folder.glob(f"{branch}-*.db"):
            with suppress(OSError):  # another process has it open
                former.unlink()
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            _copy(graph, Path(scratch))
            with suppress(FileExistsError):  # on Windows: another process was quicker, and may have its copy open
                Path(scratch, "graph.db").rename(path)
    return path


def _as_the_engine_needs(folder: Path) -> Path:
    """On Windows it fails on a long path, or a letter beyond ASCII as in a user's name. 8.3 names have neither."""
    if sys.platform == "win32":
        short = ctypes.create_unicode_buffer(_LONGEST_FOLDER + 1)
        length = ctypes.windll.kernel32.GetShortPathNameW(str(folder), short, len(short))
        if not 0 < length <= _LONGEST_FOLDER or not short.value.isascii():  # a disk need not keep short names
            raise StoreError(f"The Cypher engine cannot work in {folder}. Set EDGEHOP_HOME to a short path in ASCII.")
        return Path(short.value)
    return folder


def _copy(graph: Graph, scratch: Path) -> None:
    scope = REPO, graph.branch.name
    with closing(ladybug.Database(scratch / "graph.db")) as database, closing(ladybug.Connection(database)) as engine:

        def load(table: str, definition: str, rows: Sequence[Iterable[Any]]) -> None:
            engine.execute(definition)
            with (scratch / "rows.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(rows)
            if rows:
                engine.execute(f"COPY `{table}` FROM {_text((scratch / 'rows.csv').as_posix())} {_CSV}")

        nodes = list(graph.all_nodes())
        symbols = [
            (
                *scope,
                *(n.id, n.name, n.simple_name, n.kind, n.flavor, n.language, n.source_doc, n.line, n.end_line),
                *(n.assembly, n.is_abstract, n.is_component, n.is_test, None, n.condition, n.signature, n.doc),
                _json(n.extra),
            )
            for n in nodes
        ]
        load("Symbol", f"CREATE NODE TABLE Symbol ({_SCOPE}, {_SYMBOL}, PRIMARY KEY (id))", symbols)
        # A route may hold the marks of a list, so these do not go through the file.
        if routes := [{"id": node.id, "routes": list(node.routes)} for node in nodes if node.routes]:
            engine.execute(
                "UNWIND $rows AS row MATCH (s:Symbol {id: row.id}) SET s.routes = row.routes", {"rows": routes}
            )
        rows = [(*scope, u.type, u.source, u.name, u.source_doc, _json(u.lines)) for u in graph.unbound()]
        load("Unbound", f"CREATE NODE TABLE Unbound (key SERIAL, {_SCOPE}, {_UNBOUND}, PRIMARY KEY (key))", rows)
        edges: dict[str, list[tuple[Any, ...]]] = defaultdict(list, {name: [] for name in EDGE_TYPES})
        for e in graph.all_edges():
            row = e.source, e.target, e.trust, e.source_doc, _json(e.lines), e.rule, e.condition, _json(e.extra)
            edges[e.type.replace("`", "")].append(row)
        for name, own in edges.items():
            load(name, f"CREATE REL TABLE `{name}` (FROM Symbol TO Symbol, {_EDGE})", own)


def _json(value: object) -> str | None:
    return json.encode(value).decode() if value else None


def _text(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
