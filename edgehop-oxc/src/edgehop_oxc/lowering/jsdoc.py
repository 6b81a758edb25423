"""Types in the doc comments of JavaScript files."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from edgehop import lazy_pattern
from edgehop_oxc import rows as r
from edgehop_oxc.lowering import doc_types, imports, scopes
from edgehop_oxc.lowering.parsing import (
    TYPESCRIPT,
    blank,
    closing_bracket,
    first_part,
    parse_plainly,
)
from edgehop_oxc.lowering.state import (
    TYPE,
    Lowering,
)

_TAG = lazy_pattern(rb"(?<![\w{])@(\w+)[ \t]*")
_NAME = lazy_pattern(rb"\s*(?:const\s+(?=[A-Z]))?(\[)?((?:[\w$.]|\[\])+(?:\s*,\s*[\w$]+)*)(?:\s*=([^\n]*)\])?")
_MARGIN = lazy_pattern(rb"\n[ \t]*\*")
_GUARD = lazy_pattern(rb"\s*(?:asserts\s+)?([\w$]+)\s+is\s")
_PLAIN_OBJECT = lazy_pattern(rb"|[?!]?[Oo]bject(\[\])?=?")
_IMPORT = lazy_pattern(rb"""[^@"']*?from\s*["'][^"'\n]*["']""")
_SYNONYMS = {"return": "returns", "arg": "param", "argument": "param", "prop": "property", "augments": "extends"}


class Tag(NamedTuple):
    kind: str
    type: bytes
    offset: int  # of the type, in the file
    name: str
    is_optional: bool = False
    default: tuple[bytes, int] = (b"", 0)  # of a type parameter, with its offset


class Tags:
    """The tags of one comment. A type is lowered when it is asked for, in the scope that is open then."""

    def __init__(self, cx: Lowering, comment: tuple[int, bytes] | None, tags: list[Tag] | None = None) -> None:
        self.comment = comment
        self._cx = cx
        self._tags = tags if tags is not None else _read(*comment) if comment else []

    def type(self, kind: str) -> int:
        return next((self.lower(tag) for tag in self._tags if tag.kind == kind), 0) if self._tags else 0

    def parameter(self, name: str, position: int) -> int:
        tags = [tag for tag in self._tags if tag.kind == "param" and "." not in tag.name]
        found = [tag for tag in tags if tag.name == name] if name else tags[position : position + 1]
        return self._described(found[0], "param", f"{found[0].name}.") if found else 0

    def result(self, parameters: list[str]) -> int:
        """The type of `@returns`, which may be a guard."""
        for tag in self._tags:
            if tag.kind == "returns":
                if guard := _GUARD.match(tag.type):
                    subject = guard[1].decode()
                    type = doc_types.lower(self._cx, tag.type[guard.end() :], tag.offset + guard.end())
                    return self._cx.add(r.Predicate(parameters.index(subject) if subject in parameters else -1, type))
                return self.lower(tag)
        return 0

    def optional(self) -> set[str]:
        """The parameters that a call may leave out."""
        return {tag.name for tag in self._tags if tag.is_optional}

    def templates(self) -> tuple[int, ...]:
        cx = self._cx
        declared = [
            (tag, scopes.declare_parameter(cx, name.strip()))
            for tag in self._tags
            if tag.kind == "template"
            for name in tag.name.split(",")
        ]
        for tag, row in declared:
            scopes.bound(cx, row, self.lower(tag), doc_types.lower(cx, *tag.default))
        return tuple(row for _, row in declared)

    def definition(self, tag: Tag) -> int:
        """The type that a `@typedef` or a `@callback` defines."""
        if tag.kind == "typedef":
            return self._described(tag, "property", "")
        written = [each for each in self._tags if each.kind == "param" and "." not in each.name]
        parameters = [self._described(each, "param", f"{each.name}.") for each in written]
        is_variadic = bool(written) and written[-1].type.startswith(b"...")
        return doc_types.signature(
            self._cx, parameters, self.result([each.name for each in written]), is_variadic=is_variadic
        )

    def _described(self, tag: Tag, kind: str, prefix: str) -> int:
        """A tag's type. For a plain object, or an array of them, the tags of the properties spell it out."""
        cx, plain = self._cx, _PLAIN_OBJECT.fullmatch(tag.type)
        if plain is None:
            return self.lower(tag)
        members = {}
        for each in self._tags:
            name = each.name.removeprefix(prefix)
            if each.kind == kind and each.name.startswith(prefix) and name and "." not in name and name not in members:
                type = self._described(each, kind, f"{each.name}.")
                members[name] = cx.add(r.Variable(None, name, "optional" if each.is_optional else "field", type, 0))
        if not members:
            return self.lower(tag)
        row = cx.add(r.TypeLiteral(cx.generics, cx.members(members)))
        return cx.intern(r.ArrayType(row)) if plain[1] else row

    def lower(self, tag: Tag) -> int:
        return doc_types.lower(self._cx, tag.type, tag.offset)


def tags_before(cx: Lowering, offset: int) -> Tags:
    comment = cx.nodes.comment_before(offset)
    return Tags(cx, comment if comment and b"@typedef" not in comment[1] and b"@callback" not in comment[1] else None)


def _read(offset: int, comment: bytes) -> list[Tag]:
    comment, tags = _MARGIN.sub(lambda found: blank(found[0]), comment), []
    position = 0
    while found := _TAG.search(comment, position):
        kind, start = found[1].decode(), found.end()
        written, position = b"", start
        if kind == "import":
            clause = _IMPORT.match(comment, start)
            tags.append(Tag(kind, b"import " + clause[0] if clause else b"", offset + start - len("import "), ""))
            continue
        if comment.startswith(b"{", start):
            position = closing_bracket(comment, start + 1, b"{}") + 1
            written = comment[start + 1 : position - 1]
        tag = Tag(_SYNONYMS.get(kind, kind), written, offset + start + 1, "")
        if name := _NAME.match(comment, position):
            spelling, default = name[2].replace(b"[]", b"").decode(), (name[3] or b"", offset + name.start(3))
            tag = tag._replace(name=spelling, is_optional=bool(name[1]) or written.endswith(b"="), default=default)
        tags.append(tag)
    return tags


def _definitions(comment: Node) -> list[Tag]:
    written = comment.text or b""
    defines = written.startswith(b"/**") and (
        b"@typedef" in written or b"@callback" in written or b"@import" in written
    )
    return _read(comment.start_byte, written) if defines else []


def hoist(cx: Lowering, comment: Node) -> None:
    for tag in _definitions(comment):
        if tag.kind in ("typedef", "callback"):
            cx.declare(tag.name, TYPE, linked=True)
        elif tag.kind == "import" and (statement := first_part(parse_plainly(tag.type, TYPESCRIPT))):
            mark, is_module = len(cx.sites), cx.is_module
            imports.declare_imports(cx, statement)
            doc_types.relocate(cx, mark, tag.offset)
            cx.is_module = is_module


def declare_types(cx: Lowering, comment: Node) -> None:
    """Each `@typedef` is described by the tags from it to the next, and by the comment's `@template`s."""
    tags = _definitions(comment)
    starts = [position for position, tag in enumerate(tags) if tag.kind in ("typedef", "callback")]
    templates = [tag for tag in tags if tag.kind == "template"]
    for start, end in zip(starts, [*starts[1:], len(tags)], strict=False):
        name = cx.scope.get(tags[start].name) or cx.declare(tags[start].name, TYPE, linked=True)
        own = Tags(cx, None, templates + [tag for tag in tags[start:end] if tag.kind != "template"])
        generics, scope = cx.generics, cx.open_scope()
        name.declarations.append(cx.add(r.Alias(None, own.templates(), own.definition(tags[start]))))
        cx.close_scope(scope)
        cx.generics = generics
        if cx.at_top:
            cx.exports.setdefault(name.text, name.row)
