"""The keys of `appsettings*.json` and of examples of `.env` files."""

from __future__ import annotations

import io
import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from edgehop import Extractor, Fragment, Index, Node, Plan, SourceTree, Summary, Unit
from edgehop_wiring.settings.facts import Declared

if TYPE_CHECKING:
    from tree_sitter import Node as Syntax

_APPSETTINGS: Final = re.compile(r"appsettings.*\.json", re.IGNORECASE)
_EXAMPLE: Final = r"(?:example|sample|template|dist|defaults)"
_ENV_EXAMPLE: Final = re.compile(rf"\.?env(?:\..+)?[.-]{_EXAMPLE}(?:\..+)?|\.?{_EXAMPLE}\.env", re.IGNORECASE)
_ENV: Final = re.compile(r"\.env(?:\..*)?|.*\.env", re.IGNORECASE)
_MOST_KEYS: Final = 5_000
_DEEPEST: Final = 64  # as .NET's own reader


class Key(Struct, frozen=True, array_like=True):
    parts: tuple[str, ...]
    line: int
    end_line: int


class SettingsFiles(Extractor):
    name = "settings"
    libraries = ("dotenv", "tree_sitter_javascript")

    def plan(self, tree: SourceTree) -> Plan:
        likely = (path for path in tree.files if "env" in (lower := path.lower()) or "appsettings" in lower)
        return Plan([Unit(path) for path in likely if _is_appsettings(path) or _is_env_example(path)])

    def holds_secrets(self, path: str) -> bool:
        return _is_appsettings(path) or _is_env_example(path) or bool(_ENV.fullmatch(posixpath.basename(path)))

    def body_type(self) -> type[list[Key]]:
        return list[Key]

    def summarize(self, unit: Unit, text: str) -> Summary:
        keys, bad_line = _json_keys(text) if _is_appsettings(unit.path) else _env_keys(text)
        problem = f"it has a syntax error on line {bad_line}" if bad_line else None
        if len(keys) > _MOST_KEYS:
            problem = f"only its first {_MOST_KEYS:,} keys were read"
        return Summary(body=keys[:_MOST_KEYS], problem=problem)

    def bind(self, unit: Unit, body: list[Key], index: Index, out: Fragment) -> None:
        """A folder's `appsettings.json` and `appsettings.Production.json` are layers of one set of keys."""
        folder = posixpath.dirname(unit.path)
        family = posixpath.join(folder, "appsettings" if _is_appsettings(unit.path) else ".env")

        def key_of(parts: tuple[str, ...]) -> str:
            return f"setting|{family}|{':'.join(parts).lower()}"

        for each in body:
            name, key = ":".join(each.parts), key_of(each.parts)
            id_ = f"Field:config|{family}#{'.'.join(each.parts)}"
            out.node(
                Node(id_, name, each.parts[-1], "Field", "setting", "config", unit.path, each.line, each.end_line), key
            )
            out.report(key, each.line, Declared(name.replace("__", ":"), folder))
            out.entry_point(key, "is a setting, which a package may read too")
            if len(each.parts) > 1:
                out.edge("CONTAINS", key_of(each.parts[:-1]), key)


def _is_appsettings(path: str) -> bool:
    return bool(_APPSETTINGS.fullmatch(posixpath.basename(path)))


def _is_env_example(path: str) -> bool:
    return bool(_ENV_EXAMPLE.fullmatch(posixpath.basename(path)))


def _env_keys(text: str) -> tuple[list[Key], int | None]:
    """With the line of the first error."""
    from dotenv.parser import parse_stream

    keys, bad_lines = [], []
    for binding in parse_stream(io.StringIO(text)):
        written = binding.original.string
        line = binding.original.line + written[: len(written) - len(written.lstrip())].count("\n")
        if binding.error:
            bad_lines.append(line)
        elif binding.key and binding.value is not None:  # a line with no `=` may be a part of a value
            keys.append(Key((binding.key,), line, line))
    return keys, min(bad_lines, default=None)


def _json_keys(text: str) -> tuple[list[Key], int | None]:
    """Read as a JavaScript object, since .NET allows comments and trailing commas. With the line of the first error."""
    import tree_sitter_javascript
    from tree_sitter import Language, Parser

    root = Parser(Language(tree_sitter_javascript.language())).parse(f"({text}\n)".encode()).root_node
    outermost = root
    while outermost.type != "object" and (inner := _contents(outermost)):
        outermost = inner[0]
    bad_line = None
    if root.has_error and text.strip():
        faulty = root
        while inner_fault := next((child for child in faulty.children if child.has_error), None):
            faulty = inner_fault
        bad_line = faulty.start_point.row + 1
    return list(_members(outermost, ())), bad_line


def _contents(syntax: Syntax) -> list[Syntax]:
    return [child for child in syntax.named_children if child.type != "comment"]


def _members(holder: Syntax, above: tuple[str, ...]) -> Iterator[Key]:
    """A key may hold colons itself, and then stands for the sections that it spells."""
    for pair in holder.named_children:
        name, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if name is None or name.type != "string" or not (written := (name.text or b"").decode()[1:-1]):
            continue
        parts = above
        for part in filter(None, written.split(":")):
            parts = (*parts, part)
            yield Key(parts, pair.start_point.row + 1, pair.end_point.row + 1)
        if value and value.type == "object" and len(parts) < _DEEPEST:
            yield from _members(value, parts)
