"""Markdown documents, which mention a symbol by naming it in code style or by linking to its file."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Final
from urllib.parse import unquote

from msgspec import Struct

from edgehop import Extractor, Fragment, Index, Node, Reference, Summary, Unit, hookimpl, lazy_pattern

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

EDGEHOP_API = 1

# `Cart`, `new Cart()`, `Cart<T>.Add(item)`, `Cart::add`, `[Audit]`, `<Cart />`
_SYMBOL: Final = lazy_pattern(
    r"(?:new |await |[\[<@])?(?P<name>[^\W\d][\w$]*(?:(?:<[\w, ]*>)?(?:\.|::|#)[^\W\d][\w$]*)*)"
    r"(?:<[\w, ]*>)?(?P<call>\(.*\))?(?:;|\]| ?/?>)?"
)
_COINED: Final = lazy_pattern(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]|[^\W_]_[^\W_]")  # no word of English
_OUTSIDE: Final = lazy_pattern(r"[a-zA-Z][\w+.-]*:|//")  # an address with a scheme or a host


class Mention(Struct, frozen=True, array_like=True):
    line: int
    name: str
    kinds: tuple[str, ...] = ()
    is_file: bool = False


class Document(Struct, frozen=True, array_like=True):
    line_count: int
    mentions: list[Mention]


class Documents(Extractor):
    name = "documents"
    suffixes = (".md", ".markdown", ".mdx")
    libraries = ("markdown_it",)

    def body_type(self) -> type[Document]:
        return Document

    def summarize(self, unit: Unit, text: str) -> Summary:
        mentions = list(_mentions(unit.path, text)) if "`" in text or "]" in text else []
        return Summary(body=Document(text.count("\n") + 1, mentions), literals=[])  # prose is no lead

    def bind(self, unit: Unit, body: Document, index: Index, out: Fragment) -> None:
        if not body.mentions:
            return
        key, name = f"Namespace:doc|{unit.path}", posixpath.basename(unit.path)
        out.node(Node(key, unit.path, name, "Namespace", "document", "markdown", unit.path, 1, body.line_count))
        for mention in body.mentions:
            target = Reference("", mention.name, mention.kinds, partial=True, is_file=mention.is_file)
            out.edge("MENTIONS", key, target, mention.line, "inferred", "link" if mention.is_file else "code-span")


@hookimpl
def edgehop_extractors() -> list[Extractor]:
    return [Documents()]


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["emphasis", "entity"])


def _mentions(path: str, text: str) -> Iterator[Mention]:
    line = 1
    for block in _parser().parse(text):
        line = block.map[0] + 1 if block.map else line
        for token in block.children or ():
            mention = None
            if token.type in ("softbreak", "hardbreak"):
                line += 1
            elif token.type == "code_inline":
                mention = _named(token.content, line) or _linked(path, token.content, line, from_root=True)
            elif token.type == "link_open":
                mention = _linked(path, str(token.attrs.get("href", "")), line)
            if mention:
                yield mention


def _named(code: str, line: int) -> Mention | None:
    """A plain word in code style is as often a value or a command, so it must look like the symbol that it means."""
    written = _SYMBOL.fullmatch(code.strip())
    if written is None:
        return None
    name = re.sub(r"<[^>]*>", "", written["name"]).replace("::", ".").replace("#", ".")
    if "." in name or _COINED.search(name):
        return Mention(line, name, ("NamedType", "Method", "Property", "Field", "Event"))
    if written["call"]:
        return Mention(line, name, ("NamedType", "Method"))
    return Mention(line, name, ("NamedType",)) if name[0].isupper() else None


def _linked(document: str, address: str, line: int, *, from_root: bool = False) -> Mention | None:
    path = unquote(re.split(r"[#?]", address)[0])
    suffix = posixpath.splitext(path)[1].lower()
    if _OUTSIDE.match(address) or not suffix[1:].isalnum() or suffix in Documents.suffixes or " " in address:
        return None
    if not (from_root or path.startswith("/")):
        path = posixpath.join(posixpath.dirname(document), path)
    return Mention(line, posixpath.normpath(path).lstrip("/"), is_file=True)
