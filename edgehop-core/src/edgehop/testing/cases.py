"""Runs language rules written as data: a Markdown page of source files, and the graph that they must give."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import msgspec

from edgehop.indexing.cache import Cache
from edgehop.indexing.extraction import Extraction
from edgehop.indexing.link import Rows, link_all
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.report import silent
from edgehop.indexing.steps import tuned_interpreter
from edgehop.indexing.workers import Pool
from edgehop.model import CALLS_OUTSIDE, Branch, Edge, Node, Problem, Unbound
from edgehop.plugins import Plugins
from edgehop.sources.disk import DiskSource
from edgehop.sources.ledger import Ledger

_BLOCK = re.compile(r"^(`{3,})([^\n`]*)\n(.*?)^\1[ \t]*$", re.MULTILINE | re.DOTALL)
_EDGE = re.compile(r"([A-Z_]+) (.+?) -> (.+?)(?: \[((?:extracted|inferred|ambiguous|if ).*)\])?")
_FIELD = re.compile(r" (\w+)=(\"(?:[^\"\\]|\\.)*\"|\[.*?\]|\S+)$")

_DETAILS = ("attributes", "entryPoints", "endpoints", "registrations", "bases", "typeParameters")


class Case(NamedTuple):
    """A page's files by path, and the lines of its `graph` block."""

    files: dict[str, str]
    expected: list[str]


def read_case(path: str | os.PathLike[str]) -> Case:
    case = Case({}, [])
    for _, info, content in _BLOCK.findall(Path(path).read_text("utf-8")):
        language, _, file = info.strip().partition(" ")
        if file:
            case.files[file.strip()] = content
        elif language == "graph":
            lines = (re.sub(r"(^|\s)#(\s.*|$)", "", line).strip() for line in content.splitlines())
            case.expected.extend(filter(None, lines))
    return case


def graph_of(
    files: Mapping[str, str | bytes], extractors: Iterable[str] | None = None, plugins: Plugins | None = None
) -> tuple[list[Node], list[Edge], list[Unbound]]:
    """Index some files through the real pipeline, with no store."""
    return _index(files, extractors, plugins)[0]


def check_case(
    path: str | os.PathLike[str], extractors: Iterable[str] | None = None, plugins: Plugins | None = None
) -> None:
    """Raise AssertionError, listing every difference, unless the page's files give just the page's graph.

    Every call-like edge must be listed, and so must every row of a sort that the page mentions.
    """
    case = read_case(path)
    if not case.files or not case.expected:
        raise AssertionError(f"{path} needs source files and a graph block")
    plugins = plugins or Plugins.load()
    call_types = [name for name, each in plugins.declared_edge_types.items() if each.role == "call"]
    if faults := _Judge(*_index(case.files, extractors, plugins), call_types).faults(case.expected):
        raise AssertionError("\n  ".join([f"{path}:", *faults]))


def _index(
    files: Mapping[str, str | bytes], extractors: Iterable[str] | None, plugins: Plugins | None
) -> tuple[Rows, Sequence[Problem]]:
    plugins = plugins or Plugins.load()
    names = plugins.chosen_extractors() if extractors is None else tuple(extractors)
    recipe = Recipe.of(Branch("case", extractors=names, settings=plugins.chosen_settings()), None, plugins)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "case"
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        cache = Cache(Path(scratch) / "cache.db")
        with closing(cache.db), closing(Pool(recipe, cache.path, 1)) as pool, tuned_interpreter():
            cache.prepare(durable=False)
            extraction = Extraction(cache, Ledger(DiskSource(root, None), {}, {}), recipe, pool, silent)
            extraction.run(linked=False)
            return link_all(cache), extraction.problems()


class _Judge:
    """Compares a graph with the lines of a `graph` block."""

    def __init__(self, rows: Rows, problems: Sequence[Problem], always_judged: Iterable[str]) -> None:
        self._rows, self._problems = rows, problems
        self._nodes = {node.id: node for node in rows.nodes}
        self._judged = {"problem", *always_judged}
        self._wanted: set[tuple[str, str]] = set()
        self._faults: list[str] = []

    def faults(self, expected: list[str]) -> list[str]:
        for line in expected:
            try:
                self._read(line)
            except LookupError as error:
                self._faults.append(f"{line}: {error.args[0]}")
        found = {
            (edge.type, _edge_line(edge.source, edge.target, edge.trust, edge.condition)) for edge in self._rows.edges
        }
        found |= {
            ("outside" if call.type == CALLS_OUTSIDE else "unbound", f"{call.source} {call.name}")
            for call in self._rows.unbound
        }
        found |= {("nodes", id) for id in self._nodes}
        reasons = {problem.path: f" ({problem.reason})" for problem in self._problems}
        found |= {("problem", path) for path in reasons}
        self._faults += [f"missing {group} {row}" for group, row in sorted(self._wanted - found)]
        surplus = sorted((group, row) for group, row in found - self._wanted if group in self._judged)
        return self._faults + [f"surplus {group} {row}{reasons.get(row, '')}" for group, row in surplus]

    def _read(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if word == "check":
            self._judged.update(rest.split())
        elif word == "problem":
            self._wanted.add((word, rest))
        elif word == "node":
            self._read_node(rest)
        elif word in ("unbound", "outside"):
            self._judged.add(word)
            source, name = re.split(r" (?=(?:[A-Z]+ /|\* /)?\S*$)", rest, maxsplit=1)  # a request is "GET /path"
            self._wanted.add((word, f"{self._id(source)} {name}"))
        elif edge := _EDGE.fullmatch(line):
            type, source, target, marks = edge.groups("")
            trust, _, condition = marks.partition("if ")
            self._judged.add(type)
            self._wanted.add((type, _edge_line(self._id(source), self._id(target), trust.strip(", "), condition)))
        else:
            raise LookupError("this is no edge, node, unbound, problem or check line")

    def _read_node(self, text: str) -> None:
        fields = {}
        while field := _FIELD.search(text):
            fields[field[1]], text = field[2], text[: field.start()]
        node = self._nodes[self._id(text)]
        self._wanted.add(("nodes", node.id))
        actual = {info.encode_name: getattr(node, info.name) for info in msgspec.structs.fields(Node)}
        actual |= dict.fromkeys(_DETAILS, ()) | (node.extra or {})
        for name, written in fields.items():
            if name not in actual:
                raise LookupError(f"a node has no field {name}")
            value = msgspec.json.decode(msgspec.json.encode(actual[name]))
            if written != value and _json_or_text(written) != value:
                self._faults.append(f"node {node.id}: {name} is {msgspec.json.encode(value).decode()}, not {written}")

    def _id(self, tail: str) -> str:
        if tail in self._nodes:
            return tail
        ending = [id for id in self._nodes if id.endswith(tail)]
        matches = [id for id in ending if not (id[-len(tail) - 1] + tail[0]).replace("_", "a").isalnum()]
        if len(matches) != 1:
            word = (re.findall(r"\w+", tail.partition("(")[0]) or [tail])[-1]
            near = matches or [id for id in self._nodes if word in id]
            raise LookupError(f"'{tail}' is the tail of {len(matches)} ids; see {sorted(near)[:6]}")
        return matches[0]


def _edge_line(source: str, target: str, trust: str, condition: str | None) -> str:
    marks = ", ".join(filter(None, [trust if trust != "extracted" else "", condition and f"if {condition}"]))
    return f"{source} -> {target}" + (f" [{marks}]" if marks else "")


def _json_or_text(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return text
