"""The nodes that a script declares, with their ids, signatures and doc comments."""

import re

from tree_sitter import Node

from edgehop import lazy_pattern
from edgehop_oxc.body import Declared

_SIGNATURE_LIMIT = 300
_DOC_LIMIT = 600
_DOC_MARGIN = lazy_pattern(r"^[ \t]*\*+ ?", re.MULTILINE)
_DOC_TAG = lazy_pattern(r"^\s*@(?!description|summary)\w", re.MULTILINE)
_DOC_LINK = lazy_pattern(r"\{@link\w*\s+([^{}]*)\}|@(?:description|summary)\b")
_UNSIGNED = frozenset(("decorator", "comment"))


class Nodes:
    def __init__(self, label: str, source: bytes) -> None:
        self.module_id = f"Namespace:js|{label}"
        self.declared: dict[str, Declared] = {}
        self._label, self._source = label, source
        self._namesakes: dict[str, int] = {}

    def add(
        self, kind: str, flavor: str, path: str, name: str, container: str, at: Node, extent: Node, doc_end: int
    ) -> str:
        node_id = f"{kind}:js|{self._label}#{path}"
        count = self._namesakes[node_id] = self._namesakes.get(node_id, 0) + 1
        if count > 1:
            node_id += f" @{count}"
        doc = _summary(self.comment_before(doc_end))
        self.declared[node_id] = Declared(
            node_id, name, flavor, container, at.start_byte, extent.end_byte, self._signature(extent), doc
        )
        return node_id

    def comment_before(self, offset: int) -> tuple[int, bytes] | None:
        """The offset and text of the `/** */` comment that ends just before an offset."""
        source = self._source
        end = source.rfind(b"*/", max(0, offset - 80), offset)
        if end < 0 or source[end + 2 : offset].strip():
            return None
        start = source.rfind(b"/*", 0, end)
        while start > 0 and source[start - 1] not in b" \t\n(,{;":  # a glob in the comment's own text
            start = source.rfind(b"/*", 0, start)
        return (start, source[start:end]) if start >= 0 and source.startswith(b"/**", start) else None

    def _signature(self, declaration: Node) -> str:
        """The declaration up to its body, on one line."""
        first = declaration.child(0) if declaration.child_count else None
        while first and first.type in _UNSIGNED:
            first = first.next_sibling
        start = (first or declaration).start_byte
        value = declaration.child_by_field_name("value") or declaration.child_by_field_name("right") or declaration
        body = value.child_by_field_name("body")
        if body is None and value.type in ("object", "object_type", "array"):
            body = value
        end = body.start_byte if body else declaration.end_byte
        words = self._source[start : min(end, start + 4 * _SIGNATURE_LIMIT)].decode(errors="ignore").split()
        signature = " ".join(words).removesuffix("=>").rstrip(" =:;")
        limit = _SIGNATURE_LIMIT if body or value is declaration else _SIGNATURE_LIMIT // 3
        return signature if len(signature) <= limit else signature[:limit] + "…"


def _summary(comment: tuple[int, bytes] | None) -> str | None:
    """A doc comment's prose, up to its first tag."""
    if comment is None:
        return None
    prose = _DOC_MARGIN.sub("", comment[1][3 : 4 * _DOC_LIMIT].decode(errors="ignore"))
    prose = _DOC_LINK.sub(r"\1", _DOC_TAG.split(prose, maxsplit=1)[0])
    return " ".join(prose.split())[:_DOC_LIMIT] or None
