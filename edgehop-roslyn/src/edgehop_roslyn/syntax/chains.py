"""Lowers names, arguments, and the chains of members, calls and indexers that follow a value."""

import re

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.grammar import Syntax, kind, name_of
from edgehop_roslyn.syntax.ir import Code, Pattern, Step
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.signatures import GENERIC_NAME, IDENTIFIER, simple_name

ELEMENT_BINDING = kind("element_binding_expression")
_INVOCATION = kind("invocation_expression")
_ELEMENT_ACCESS = kind("element_access_expression")
_CONDITIONAL_ACCESS = kind("conditional_access_expression")
_MEMBER_BINDING = kind("member_binding_expression")
_DOTTED = {kind("member_access_expression"), _MEMBER_BINDING, kind("qualified_name")}
_POSTFIX = kind("postfix_unary_expression")
_ARROW = kind("->", named=False)
_PLAIN_ARGUMENTS = re.compile(r'\((?:"([ !#-\[\]-~]{0,200}+)")?\)')  # none, or one string that needs no decoding


def identifier(cx: Lowering, node: Syntax) -> Code:
    start = node.start_byte
    text = cx.text[start : node.end_byte]
    return ir.Name(text if text.isascii() and text[:1] != "@" else name_of(node), start & cx.mask)


def generic_name(cx: Lowering, node: Syntax) -> Code:
    return ir.Name(*simple_name(cx, node))


def chain(cx: Lowering, node: Syntax) -> Code:
    steps: list[Step] = []
    head = _unwind(cx, node, steps)
    if head is None:
        raise ValueError("a chain without a head")
    if not steps:
        return head
    steps.reverse()
    if type(head) is ir.Is and type(steps[0]) is ir.MemberAccess:
        # The grammar may end a pattern early, and read `a is not B.C` as `(a is not B).C`.
        return ir.Is(head.value, _continued(head.pattern, tuple(steps)))
    return ir.Chain(head, tuple(steps))


def _continued(pattern: Pattern, steps: tuple[Step, ...]) -> Pattern:
    if isinstance(pattern, (ir.OrPattern, ir.AndPattern)):
        *others, last = pattern.patterns
        return type(pattern)((*others, _continued(last, steps)))
    if isinstance(pattern, ir.ConstantPattern):
        return ir.ConstantPattern(ir.Chain(pattern.value, steps))
    return pattern


def _unwind(cx: Lowering, node: Syntax, steps: list[Step]) -> Code | None:
    """Collect a chain's steps, the last first, and return its head. What follows a `?` has none."""
    arguments = None  # of the invocation whose function is `node`
    while True:
        found = node.kind_id
        if found in _DOTTED:
            parts = node.children
            name, at, type_arguments = simple_name(cx, parts[-1])
            if arguments is None:
                steps.append(ir.MemberAccess(name, at, type_arguments))
            else:
                steps.append(ir.Call(name, at, arguments, type_arguments))
            if found == _MEMBER_BINDING:
                return None
            if parts[1].kind_id == _ARROW:
                steps.append(ir.Dereference())
            node, arguments = parts[0], None
            continue
        if arguments is not None:
            if found in (IDENTIFIER, GENERIC_NAME):
                return _simple_call(cx, node, arguments)
            steps.append(ir.Invoke(node.end_byte & cx.mask, arguments))
            arguments = None
        if found == IDENTIFIER:
            return identifier(cx, node)
        if found == _INVOCATION:
            parts = node.children
            node, arguments = parts[0], lower_arguments(cx, parts[-1])
        elif found == _ELEMENT_ACCESS:
            parts = node.children
            steps.append(lower_index(cx, parts[-1]))
            node = parts[0]
        elif found == ELEMENT_BINDING:
            steps.append(lower_index(cx, node))
            return None
        elif found == _CONDITIONAL_ACCESS:
            parts = node.children
            _unwind(cx, parts[-1], steps)
            steps.append(ir.Maybe())
            node = parts[0]
        elif found == _POSTFIX and node.children[-1].type == "!":
            node = node.children[0]
        else:
            return cx.lower(node)


def _simple_call(cx: Lowering, node: Syntax, arguments: tuple[Code, ...]) -> Code:
    name, at, type_arguments = simple_name(cx, node)
    if name == ir.TAG_CALL:
        return ir.Tag(arguments)
    if name == ir.PRINT_CALL:
        return ir.Sequence(arguments)
    if name == "nameof" and len(arguments) == 1:
        return ir.NameOf(arguments[0])
    return ir.Call(name, at, arguments, type_arguments)


def lower_index(cx: Lowering, node: Syntax) -> ir.Index:
    return ir.Index(node.start_byte & cx.mask, lower_arguments(cx, node))


def lower_arguments(cx: Lowering, node: Syntax) -> tuple[Code, ...]:
    if plain := _PLAIN_ARGUMENTS.match(cx.text, node.start_byte):
        return () if plain[1] is None else (ir.String(plain[1]),)
    out = []
    for argument in node.named_children:
        parts = argument.children
        value = cx.lower(parts[-1])
        if len(parts) > 1:
            name = name_of(parts[0]) if parts[1].type == ":" else None
            passing = parts[-2].type if parts[-2].type in ("ref", "out", "in") else ""
            value = ir.Argument(value, name, passing, argument.start_byte & cx.mask)
        out.append(value)
    return tuple(out)
