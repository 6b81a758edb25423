"""The keys of `appsettings*.json` and of examples of `.env` files."""

from __future__ import annotations

import io
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from edgehop import Extractor, Fragment, Index, Node, Plan, SourceTree, Summary, Unit, lazy_pattern
from edgehop_wiring.settings.facts import Declared

if TYPE_CHECKING:
    from tree_sitter import Node as Syntax

_APPSETTINGS: Final = lazy_pattern(r"appsettings.*\.json", re.IGNORECASE)
_EXAMPLE: Final = r"(?:example|sample|template|dist|defaults)"
_ENV_EXAMPLE: Final = lazy_pattern(  # but `env.defaults.ts` is code
    rf"\.?env(?:\..+)?[.-]{_EXAMPLE}|\.env(?:\..+)?[.-]{_EXAMPLE}\..+|\.?{_EXAMPLE}\.env", re.IGNORECASE
)
_ENV: Final = lazy_pattern(r"\.env(?:\..*)?|.*\.env", re.IGNORECASE)
_VARIABLE: Final = lazy_pattern(r"[^\W\d][\w.:-]*")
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
    runs_on = False  # a value may go on over the next lines with no quotes, as a pasted private key does
    for binding in parse_stream(io.StringIO(text)):
        written = binding.original.string
        line = binding.original.line + written[: len(written) - len(written.lstrip())].count("\n")
        if binding.error:
            bad_lines.append(line)
        elif binding.key and binding.value is not None and _VARIABLE.fullmatch(binding.key):
            is_padding = runs_on and not binding.value.strip("=") and not re.fullmatch(r"[A-Z]+|.*_.*", binding.key)
            if not is_padding:  # the last line of base64
                keys.append(Key((binding.key,), line, line))
        is_stray = binding.error or (binding.key is not None and binding.value is None)
        runs_on = is_stray or (binding.value or "").startswith("-----BEGIN")
    return keys, min(bad_lines, default=None)


def _json_keys(text: str) -> tuple[list[Key], int | None]:
    """Read as a JavaScript object, since .NET allows comments and trailing commas. With the line of the first error."""
    import tree_sitter_javascript
    from tree_sitter import Language, Parser

    root = Parser(Language(tree_sitter_javascript.language())).parse(f"({text}\n)".encode()).root_node
    bad_line = None
    if root.has_error and text.strip():
        faulty = root
        while inner_fault := next((child for child in faulty.children if child.has_error), None):
            faulty = inner_fault
        bad_line = faulty.start_point.row + 1
    return _keys_among(list(_tokens(root)), is_faulty=root.has_error), bad_line


def _tokens(root: Syntax) -> Iterator[Syntax]:
    """Around an error the parser keeps these, but not how they nest."""
    stack = [root]
    while stack:
        syntax = stack.pop()
        if syntax.children and syntax.type != "string":
            stack += reversed(syntax.children)
        elif syntax.type != "comment" and not syntax.is_missing:
            yield syntax


def _keys_among(tokens: list[Syntax], *, is_faulty: bool) -> list[Key]:
    """A key may hold colons itself, and then stands for the sections that it spells."""
    keys: list[Key] = []
    opened: list[tuple[tuple[str, ...] | None, range]] = []  # each bracket's section, if it is one, and its own keys
    section: tuple[str, ...] | None = ()  # that of a brace, if one comes next
    own = range(0)
    for before, token, following in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        line, above = token.start_point.row + 1, opened[-1][0] if opened else None
        if token.type in ("{", "["):
            opened.append((section if token.type == "{" else None, own))
        elif token.type in ("}", "]") and opened:
            for position in opened.pop()[1]:
                keys[position] = Key(keys[position].parts, keys[position].line, line)
        elif token.type == ":":
            continue
        section, own = None, range(0)
        if above is None or len(above) >= _DEEPEST or token.type != "string" or not following or following.type != ":":
            continue
        # After a stray quote, a piece of a value can look like a key. So one must start its line, or the file.
        is_apart = before.end_point.row < token.start_point.row
        if is_faulty and not (is_apart or (before.type == "{" and len(opened) == 1)):
            continue
        section, first = above, len(keys)
        for part in filter(None, _unquoted(token).split(":")):
            section = (*section, part)
            keys.append(Key(section, line, line))
        own = range(first, len(keys))
    return keys


def _unquoted(string: Syntax) -> str:
    import json

    written = (string.text or b"").decode()
    with suppress(ValueError):
        return str(json.loads(written)).encode(errors="replace").decode()
    return written[1:-1]
