"""The names written outside bodies, as code to bind. They make no edges; only a search for occurrences needs them."""

import re
from collections.abc import Iterator

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.members import Outline, lower_signature

_CREF = re.compile(rb"""\bcref\s*=\s*["'](?:\w:)?([^"'(\n]++)""")
_CREF_PART = re.compile(rb"([\w\x80-\xff]++)(?:\{([^}]*+)\})?")


def signature_mentions(cx: Lowering, outline: Outline) -> Iterator[Code]:
    signature = lower_signature(cx, outline)
    constraints = [written for parameter in signature.type_parameters for written in parameter[3]]
    for written in (signature.type, signature.interface, *(p[1] for p in signature.parameters), *constraints):
        if written:
            yield ir.TYPE, written


def documentation_mentions(start: int, trivia: bytes) -> Iterator[Code]:
    """Each `cref`, as if it stood in a `nameof`."""
    for reference in _CREF.finditer(trivia):
        names = [
            (
                part[1].decode("utf-8", "replace"),
                start + part.start(),
                (None,) * len(part[2].split(b",")) if part[2] else (),
            )
            for part in _CREF_PART.finditer(trivia, *reference.span(1))
        ]
        if names:
            head, steps = (ir.NAME, *names[0]), tuple((ir.MEMBER, *name) for name in names[1:])
            yield ir.NAMEOF, (ir.CHAIN, head, steps) if steps else head
