"""Lowers literals and interpolated strings."""

import re

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.grammar import Syntax
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import Lowering

_LONGEST_KEPT = 8_000  # strings are kept for the routes, names and SQL that they may spell
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}


def _unescape(text: str) -> str:
    def decoded(match: re.Match[str]) -> str:
        digits, letter = match.groups()
        if not digits:
            return _ESCAPED.get(letter, letter)
        code = int(digits, 16)
        return "\ufffd" if 0xD800 <= code < 0xE000 else chr(code)

    return _ESCAPE.sub(decoded, text) if "\\" in text else text


def string(cx: Lowering, node: Syntax) -> Code:
    text = cx.text[node.start_byte : node.end_byte]
    if not text.isascii():
        text = node.text.decode()
    if text[-1] == "8":
        return ir.Literal("utf8", "")
    if len(text) > _LONGEST_KEPT:
        return ir.String(None)
    if text[0] == "@":
        return ir.String(text[2:-1].replace('""', '"'))
    if text.startswith('"""'):
        return ir.String(text.strip('"').strip())
    return ir.String(_unescape(text[1:-1]))


def interpolated(cx: Lowering, node: Syntax) -> Code:
    parts: list[str | Code] = []
    for part in node.named_children:
        if part.type == "interpolation":
            parts.append(cx.lower(part.named_children[1]))
        elif part.type == "string_content":
            parts.append(part.text.decode()[:_LONGEST_KEPT].replace("{{", "{").replace("}}", "}"))
        elif part.type == "escape_sequence":
            parts.append(_unescape(part.text.decode()))
    return ir.Interpolated(tuple(parts))


def integer(cx: Lowering, node: Syntax) -> Code:
    text = node.text
    if len(text) < 10 and text.isdigit():
        return ir.Integer(int(text), "int")
    text = text.lower().replace(b"_", b"")
    digits = text.rstrip(b"ul")
    value = int(digits[:70], 0 if digits[1:2] in (b"x", b"b") else 10) % 2**64
    unsigned, long = b"u" in text, b"l" in text
    if not long and value < 2**32:
        return ir.Integer(value, "uint" if unsigned or value >= 2**31 else "int")
    return ir.Integer(value, "ulong" if unsigned or value >= 2**63 else "long")


def real(cx: Lowering, node: Syntax) -> Code:
    text = node.text.decode()
    return ir.Literal({"f": "float", "m": "decimal"}.get(text[-1].lower(), "double"), text)


def boolean(cx: Lowering, node: Syntax) -> Code:
    return ir.Literal("bool", node.text.decode())


def character(cx: Lowering, node: Syntax) -> Code:
    return ir.Literal("char", _unescape(node.text.decode()[1:-1]))


def null(cx: Lowering, node: Syntax) -> Code:
    return ir.Null()
