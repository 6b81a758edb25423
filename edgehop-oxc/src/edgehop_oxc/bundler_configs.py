"""Reads the aliases of Vite, webpack, Vue CLI, SvelteKit and Nuxt. A config is parsed, and never run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname

from tree_sitter import Node

from edgehop import SourceTree
from edgehop_oxc.lowering.parsing import TYPESCRIPT, parse_plainly, parts, property_name, text, unwrap
from edgehop_oxc.project.bundlers import Settings
from edgehop_oxc.project.paths import join

_HERE = frozenset(("__dirname", "import.meta.dirname", "import.meta.url"))
_PATH_FUNCTION = re.compile(r"resolve\w*|join|fileURLToPath|URL|dirname|cwd|normalize\w*|r|\w+(Resolve|Path)")
_STEPS = 12  # through constants and calls


def read_settings(tree: SourceTree, path: str, home: str) -> Settings:
    """`home` is the folder that the bundler runs in."""
    config = _Config(path, home, (tree.read(path) or "").encode(errors="replace"))
    aliases = {name: place for name, value in config.aliases() if (place := config.place(value)) is not None}
    return Settings(aliases, config.folder("srcDir"), config.folder("lib"))


class _Config:
    def __init__(self, path: str, home: str, source: bytes) -> None:
        self._path, self._home = path, home
        self._constants: dict[str, Node] = {}
        self._pairs: list[tuple[str, Node]] = []
        self._chained: list[tuple[str, Node]] = []  # `config.resolve.alias.set("a", b)`
        pending = [parse_plainly(source, TYPESCRIPT)]
        while pending:
            node = pending.pop()
            pending += reversed(node.named_children)
            self._note(node)

    def _note(self, node: Node) -> None:
        if node.type == "variable_declarator" and (value := node.child_by_field_name("value")):
            self._constants.setdefault(text(node.children[0]), value)
        elif node.type == "object":
            self._pairs += _pairs(node)
        elif node.type == "call_expression" and re.search(r"\balias\b.*\.set$", text(node.children[0]), re.DOTALL):
            arguments = parts(node.children[-1])
            if len(arguments) == 2 and arguments[0].type == "string":
                self._chained.append((property_name(arguments[0]), arguments[1]))

    def _value(self, node: Node) -> Node:
        node = unwrap(node)
        is_name = node.type in ("identifier", "shorthand_property_identifier")
        return unwrap(self._constants.get(text(node), node)) if is_name else node

    def aliases(self) -> Iterator[tuple[str, Node]]:
        for listing in (self._value(value) for name, value in self._pairs if name == "alias"):
            yield from _pairs(listing)
            for item in parts(listing) if listing.type == "array" else ():
                fields = dict(_pairs(item))
                if "find" in fields and "replacement" in fields and fields["find"].type == "string":
                    yield property_name(fields["find"]), fields["replacement"]
        yield from self._chained

    def folder(self, setting: str) -> str | None:
        return next((self.place(value) for name, value in self._pairs if name == setting), None)

    def place(self, node: Node) -> str | None:
        """The path from the root that an expression gives."""
        written = self._text(node, 0)
        if written is None:
            return None
        is_package = self._value(node).type == "string" and not written.startswith((".", "/"))
        if is_package and not basename(self._path).startswith(("svelte.", "nuxt.")):
            return None
        return self._joined([written])[1:]

    def _joined(self, pieces: list[str]) -> str:
        """A NUL stands for the root. Vite takes "/src" to be in the project."""
        place = self._home
        for piece in pieces:
            place = join("", piece[1:].lstrip("/")) if piece.startswith("\0") else join(place, piece.lstrip("/"))
        return f"\0{place}"

    def _text(self, node: Node, depth: int) -> str | None:
        if text(node) in _HERE:
            return f"\0{dirname(self._path)}"
        node = self._value(node)
        if depth > _STEPS:
            return None
        if node.type in ("string", "string_fragment"):
            return property_name(node)
        if node.type == "member_expression" and text(node.children[-1]) == "pathname":
            return self._text(node.children[0], depth + 1)
        if node.type in ("template_string", "template_substitution", "binary_expression"):
            pieces = self._texts(parts(node), depth)
            return None if pieces is None else "".join(pieces)
        if node.type in ("call_expression", "new_expression"):
            return self._call(node, depth)
        return None

    def _texts(self, nodes: list[Node], depth: int) -> list[str] | None:
        pieces = [self._text(node, depth + 1) for node in nodes]
        return None if None in pieces else [piece or "" for piece in pieces]

    def _call(self, call: Node, depth: int) -> str | None:
        """A config's own helper, such as `resolve("src")`, is taken to count from the project's folder."""
        callee = text(parts(call)[0])
        name, pieces = callee.rpartition(".")[-1], self._texts(parts(call.children[-1]), depth)
        if pieces is None or callee == "require.resolve" or not _PATH_FUNCTION.fullmatch(name):
            return None
        return self._joined(pieces[::-1] if name == "URL" else pieces)


def _pairs(node: Node) -> list[tuple[str, Node]]:
    entries = parts(node) if node.type == "object" else []
    written = [(property_name(each.children[0]), each.children[-1]) for each in entries if each.type == "pair"]
    return written + [(text(each), each) for each in entries if each.type == "shorthand_property_identifier"]
