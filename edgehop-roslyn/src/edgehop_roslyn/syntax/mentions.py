"""The names written outside bodies, as code to bind: those of signatures, and of doc comments."""

import re
from collections.abc import Callable, Iterator

from edgehop import lazy_pattern
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.members import Declaration, lower_signature
from edgehop_roslyn.syntax.records import Cref

_CREF = lazy_pattern(rb"""cref\s*=\s*["'](?:\w:|global::)?([^"'(\n]++)(?:\(([^"'\n]*)\))?""")
_CREF_PART = lazy_pattern(rb"([\w\x80-\xff]++)(?:\{([^}]*+)\})?")
_NESTED = lazy_pattern(r"\{[^{}]*\}|\([^()]*\)")


def signature_mentions(cx: Lowering, declaration: Declaration) -> Iterator[Code]:
    """They make no edges; only a search for occurrences needs them."""
    signature = lower_signature(cx, declaration)
    constraints = [written for parameter in signature.type_parameters for written in parameter.constraints]
    for written in (signature.type, signature.interface, *(p.type for p in signature.parameters), *constraints):
        if written:
            yield ir.TypeExpression(written)


def documentation_mentions(start: int, trivia: bytes) -> Iterator[Code]:
    """Each `cref`, as if it stood in a `nameof`."""
    for reference in _CREF.finditer(trivia):
        if steps := [_cref_part(start, part) for part in _CREF_PART.finditer(trivia, *reference.span(1))]:
            yield ir.NameOf(_chain(steps))


def crefs(trivia: bytes, own_name: str, line_start: Callable[[int], int]) -> Iterator[Cref]:
    """Those that name anything but the type that they stand in. `line_start` places a line of the trivia."""
    own = own_name.encode()
    for reference in _CREF.finditer(trivia):
        name, parameters = reference.groups()
        steps = [] if name == own and parameters is None else [_cref_part(0, p) for p in _CREF_PART.finditer(name)]
        if parameters is not None and len(steps) > 1 and steps[-1].name in ("ctor", steps[-2].name):
            steps.pop()  # a constructor is found through its type
        if steps:
            at = line_start(trivia.count(b"\n", 0, reference.start()))
            yield Cref(_chain(steps), at, None if parameters is None else _parameter_types(parameters))


def _parameter_types(written: bytes) -> tuple[str, ...]:
    text, replaced = written.decode("utf-8", "replace").replace("?", ""), 1
    while replaced:
        text, replaced = _NESTED.subn("", text)
    return tuple(re.split(r"[\s.]", each.strip())[-1] for each in text.split(",")) if written.strip() else ()


def _chain(steps: list[ir.MemberAccess]) -> Code:
    first, *rest = steps
    head = ir.Name(first.name, first.at, first.type_arguments)
    return ir.Chain(head, tuple(rest)) if rest else head


def _cref_part(start: int, part: re.Match[bytes]) -> ir.MemberAccess:
    name, type_parameters = part.groups()
    arity = type_parameters.count(b",") + 1 if type_parameters else 0
    return ir.MemberAccess(name.decode("utf-8", "replace"), start + part.start(), (None,) * arity)
