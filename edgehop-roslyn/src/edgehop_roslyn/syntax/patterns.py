"""Lowers patterns, and the expressions that match them."""

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.expressions import lower_designation
from edgehop_roslyn.syntax.grammar import Syntax
from edgehop_roslyn.syntax.ir import Code, Pattern
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.signatures import lower_type

_DESIGNATIONS = ("identifier", "discard", "parenthesized_variable_designation")


def is_type(cx: Lowering, node: Syntax) -> Code:
    value, _, written = node.children
    return ir.Is(cx.lower(value), ir.ConstantPattern(cx.lower(written)))


def is_pattern(cx: Lowering, node: Syntax) -> Code:
    value, _, pattern = node.children
    return ir.Is(cx.lower(value), lower_pattern(cx, pattern))


def switch(cx: Lowering, node: Syntax) -> Code:
    value, *rest = node.children
    arms = []
    for arm in rest:
        if arm.type == "switch_expression_arm":
            parts = arm.children
            guard = cx.lower(parts[1].children[-1]) if parts[1].type == "when_clause" else None
            arms.append(ir.Arm(lower_pattern(cx, parts[0]), guard, cx.lower(parts[-1])))
    return ir.Switch(cx.lower(value), tuple(arms))


def lower_pattern(cx: Lowering, node: Syntax) -> Pattern:
    if not cx.enter(node):
        return ir.ObjectPattern()
    pattern = _pattern(cx, node)
    cx.leave()
    return pattern


def _patterns(cx: Lowering, nodes: list[Syntax]) -> tuple[Pattern, ...]:
    return tuple([lower_pattern(cx, node) for node in nodes])


def _pattern(cx: Lowering, node: Syntax) -> Pattern:
    parts, at = node.named_children, node.start_byte & cx.mask
    match node.type:
        case "constant_pattern" | "parenthesized_pattern" | "parenthesized_expression":
            return lower_pattern(cx, parts[0])
        case "argument":
            return lower_pattern(cx, node.children[-1])
        case "discard":
            return ir.ObjectPattern()
        case "declaration_pattern" | "declaration_expression":
            return ir.ObjectPattern(lower_type(cx, parts[0]), lower_designation(cx, parts[-1]), at)
        case "var_pattern":
            return ir.ObjectPattern(None, lower_designation(cx, parts[-1]), at)
        case "type_pattern" | "relational_pattern":
            return ir.ConstantPattern(cx.lower(parts[0]))
        case "recursive_pattern":
            return _recursive(cx, node)
        case "negated_pattern":
            return ir.OrPattern((lower_pattern(cx, parts[0]),))
        case "or_pattern":
            return ir.OrPattern(_joined(cx, node))
        case "and_pattern":
            return ir.AndPattern(_joined(cx, node))
        case "list_pattern":
            name = None if node.children[-1].type == "]" else lower_designation(cx, parts.pop())
            return ir.ListPattern(_patterns(cx, parts), name, at)
        case "slice_pattern":
            is_discarded = not parts or parts[0].type == "discard"
            return ir.SlicePattern(None if is_discarded else lower_pattern(cx, parts[0]))
        # The grammar reads a positional pattern as an expression whenever it can.
        case "tuple_expression":
            return ir.ObjectPattern(None, None, at, (), _patterns(cx, parts))
        case "invocation_expression" if parts[0].text == b"var":
            names = [lower_designation(cx, part.children[-1]) for part in parts[1].named_children]
            return ir.ObjectPattern(None, ir.Variables(tuple(names)), at)
        case "invocation_expression" if parts[0].text != b"nameof":
            return ir.ObjectPattern(lower_type(cx, parts[0]), None, at, (), _patterns(cx, parts[1].named_children))
    return ir.ConstantPattern(cx.lower(node))


def _joined(cx: Lowering, node: Syntax) -> tuple[Pattern, ...]:
    """The operands of `a or b or c`, which the grammar nests to the left."""
    joint, operands = node.type, []
    while node.type == joint:
        node, _, right = node.children
        operands.append(right)
    return _patterns(cx, [node, *reversed(operands)])


def _recursive(cx: Lowering, node: Syntax) -> Pattern:
    written = node.child_by_field_name("type")
    designation = None
    positional: tuple[Pattern, ...] = ()
    properties = []
    for part in node.named_children[written is not None :]:
        if part.type == "positional_pattern_clause":
            positional = _patterns(cx, [item.children[-1] for item in part.named_children])
        elif part.type == "property_pattern_clause":
            for item in part.named_children:
                if path := _path(cx.lower(item.children[0])):
                    properties.append(ir.Subpattern(path, lower_pattern(cx, item.children[-1])))
        elif part.type in _DESIGNATIONS:
            designation = lower_designation(cx, part)
    at = node.start_byte & cx.mask
    return ir.ObjectPattern(lower_type(cx, written), designation, at, tuple(properties), positional)


def _path(code: Code) -> tuple[ir.MemberAccess, ...]:
    """The members of the `A.B` in `{ A.B: 1 }`."""
    if isinstance(code, ir.Name):
        return (ir.MemberAccess(code.name, code.at, code.type_arguments),)
    if isinstance(code, ir.Chain) and isinstance(code.head, ir.Name):
        return *_path(code.head), *(step for step in code.steps if isinstance(step, ir.MemberAccess))
    return ()
