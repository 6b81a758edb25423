"""The names written outside bodies, as code to bind. They make no edges; only a search for occurrences needs them."""

import re
from collections.abc import Iterator

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.members import Declaration, lower_signature

_CREF = re.compile(rb"""\bcref\s*=\s*["'](?:\w:)?([^"'(\n]++)""")
_CREF_PART = re.compile(rb"([\w\x80-\xff]++)(?:\{([^}]*+)\})?")


def signature_mentions(cx: Lowering, declaration: Declaration) -> Iterator[Code]:
    signature = lower_signature(cx, declaration)
    constraints = [written for parameter in signature.type_parameters for written in parameter.constraints]
    for written in (signature.type, signature.interface, *(p.type for p in signature.parameters), *constraints):
        if written:
            yield ir.TypeExpression(written)


def documentation_mentions(start: int, trivia: bytes) -> Iterator[Code]:
    """Each `cref`, as if it stood in a `nameof`."""
    for reference in _CREF.finditer(trivia):
        steps = [_cref_part(start, part) for part in _CREF_PART.finditer(trivia, *reference.span(1))]
        if steps:
            first = steps.pop(0)
            head = ir.Name(first.name, first.at, first.type_arguments)
            yield ir.NameOf(ir.Chain(head, tuple(steps)) if steps else head)


def _cref_part(start: int, part: re.Match[bytes]) -> ir.MemberAccess:
    name, type_parameters = part.groups()
    arity = type_parameters.count(b",") + 1 if type_parameters else 0
    return ir.MemberAccess(name.decode("utf-8", "replace"), start + part.start(), (None,) * arity)
