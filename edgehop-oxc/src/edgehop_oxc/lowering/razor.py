"""Masks the Razor in a script, so that what is left is the JavaScript that a browser may get.

An expression becomes a name of the same length, and code becomes blanks around the markup that it writes:

    go(@Model.Id); @if (a) { <text>stop();</text> }
    go($________);                 stop();
"""

import re

from edgehop import lazy_pattern
from edgehop_oxc.lowering.parsing import blank

_TRANSITION = lazy_pattern(rb"(?<![A-Za-z0-9])@|@(?=[(*{])")  # between two words it is an e-mail address
_STATEMENT = lazy_pattern(rb"@(?:if|for|foreach|while|switch|using|lock)\s*+(?=\()|@(?:try|do)?\s*+(?=\{)")
_CONTINUATION = lazy_pattern(rb"\s*+(?:else\s++if|else|catch|finally)\s*+(?=[({])")
_FIRST_NAME = lazy_pattern(rb"@(?:await\s++)?[A-Za-z_]\w*+|@(?=\()")
_MEMBER = lazy_pattern(rb"[?!]?\.[A-Za-z_]\w*+|[?!](?=\[)|<[\w., ]++>(?=\()")
_SPACE = lazy_pattern(rb"\s*+")
_CODE_TOKEN = lazy_pattern(
    rb"""@"(?:[^"]|"")*+"|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,6}'|//[^\n]*+|/\*.*?\*/|@\*.*?\*@"""
    rb"""|<text>(?P<element>.*?)</text>|@:(?P<line>[^\n]*+)|(?P<opening>[({\[])|(?P<closing>[)}\]])""",
    re.DOTALL,
)
MASKED = lazy_pattern(r"\$_+")
_NESTING = 8  # of markup within code within markup

Extent = tuple[int, int]


def mask(script: bytes, depth: int = 0) -> bytes:
    masked, position = bytearray(script), 0
    while transition := _TRANSITION.search(script, position):
        start = transition.start()
        if script.startswith(b"@@", start):
            position = start + 2
            masked[start:position] = b" @"
        elif script.startswith(b"@*", start):
            closing = script.find(b"*@", start + 2)
            position = closing + 2 if closing >= 0 else len(script)
            masked[start:position] = blank(script[start:position])
        elif statement := _STATEMENT.match(script, start):
            markup: list[Extent] = []
            position = _statement_end(script, statement.end(), markup)
            masked[start:position] = blank(script[start:position])
            for first, last in markup if depth < _NESTING else ():
                masked[first:last] = mask(script[first:last], depth + 1)
        elif name := _FIRST_NAME.match(script, start):
            position = _expression_end(script, name)
            masked[start:position] = b"$".ljust(position - start, b"_")
        else:
            position = start + 1
    return bytes(masked)


def _expression_end(script: bytes, name: re.Match[bytes]) -> int:
    position = name.end()
    if name[0] == b"@":
        return _group_end(script, position, [])
    while True:
        if member := _MEMBER.match(script, position):
            position = member.end()
        elif script.startswith((b"(", b"["), position):
            position = _group_end(script, position, [])
        else:
            return position


def _statement_end(script: bytes, position: int, markup: list[Extent]) -> int:
    while True:
        if script.startswith(b"(", position):
            space = _SPACE.match(script, _group_end(script, position, []))
            assert space
            position = space.end()
        if not script.startswith(b"{", position):
            return position
        position = _group_end(script, position, markup)
        continuation = _CONTINUATION.match(script, position)
        if continuation is None:
            return position
        position = continuation.end()


def _group_end(script: bytes, opening: int, markup: list[Extent]) -> int:
    """Where the C# in a pair of brackets ends. The markup that it writes goes to `markup`."""
    depth = 0
    for token in _CODE_TOKEN.finditer(script, opening):
        if token.lastgroup == "opening":
            depth += 1
        elif token.lastgroup == "closing":
            depth -= 1
            if depth == 0:
                return token.end()
        elif token.lastgroup:
            markup.append(token.span(token.lastgroup))
    return len(script)
