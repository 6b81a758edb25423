"""Lowers patterns, and the expressions that match them."""

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.expressions import lower_designation
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import Lowering, Syntax, lowers
from edgehop_roslyn.syntax.signatures import lower_type

_DESIGNATIONS = ("identifier", "discard", "parenthesized_variable_designation")


@lowers("is_expression")
def _is_type(cx: Lowering, node: Syntax) -> Code:
    value, _, written = node.children
    return ir.IS, cx.lower(value), (ir.CONSTANT_PATTERN, cx.lower(written))


@lowers("is_pattern_expression")
def _is_pattern(cx: Lowering, node: Syntax) -> Code:
    value, _, pattern = node.children
    return ir.IS, cx.lower(value), lower_pattern(cx, pattern)


@lowers("switch_expression")
def _switch(cx: Lowering, node: Syntax) -> Code:
    value, *rest = node.children
    arms = []
    for arm in rest:
        if arm.type == "switch_expression_arm":
            parts = arm.children
            guard = cx.lower(parts[1].children[-1]) if parts[1].type == "when_clause" else None
            arms.append((lower_pattern(cx, parts[0]), guard, cx.lower(parts[-1])))
    return ir.SWITCH, cx.lower(value), tuple(arms)


def lower_pattern(cx: Lowering, node: Syntax) -> Code:
    parts = node.named_children
    match node.type:
        case "constant_pattern" | "parenthesized_pattern" | "parenthesized_expression" | "argument":
            return lower_pattern(cx, node.children[-1] if node.type == "argument" else parts[0])
        case "discard":
            return ir.ANY_PATTERN
        case "declaration_pattern":
            return (
                ir.OBJECT_PATTERN,
                lower_type(cx, parts[0]),
                None,
                None,
                lower_designation(cx, parts[-1]),
                node.start_byte & cx.mask,
            )
        case "var_pattern":
            return ir.OBJECT_PATTERN, None, None, None, lower_designation(cx, parts[-1]), node.start_byte & cx.mask
        case "type_pattern" | "relational_pattern":
            return ir.CONSTANT_PATTERN, cx.lower(parts[0])
        case "recursive_pattern":
            return _recursive(cx, node)
        case "negated_pattern":
            return ir.OR_PATTERN, (lower_pattern(cx, parts[0]),)
        case "or_pattern" | "and_pattern":
            joined, alternatives = node.type, []
            while node.type == joined:
                node, _, right = node.children
                alternatives.append(lower_pattern(cx, right))
            alternatives.append(lower_pattern(cx, node))
            return ir.OR_PATTERN if joined == "or_pattern" else ir.AND_PATTERN, tuple(reversed(alternatives))
        case "list_pattern":
            name = None if node.children[-1].type == "]" else lower_designation(cx, parts.pop())
            return ir.LIST_PATTERN, tuple(lower_pattern(cx, part) for part in parts), name, node.start_byte & cx.mask
        case "slice_pattern":
            return ir.SLICE_PATTERN, lower_pattern(cx, parts[0]) if parts else ir.ANY_PATTERN
        # The grammar reads a positional pattern as an expression whenever it can.
        case "tuple_expression":
            return (
                ir.OBJECT_PATTERN,
                None,
                tuple(lower_pattern(cx, part) for part in parts),
                (),
                None,
                node.start_byte & cx.mask,
            )
        case "declaration_expression":
            return (
                ir.OBJECT_PATTERN,
                lower_type(cx, parts[0]),
                None,
                None,
                lower_designation(cx, parts[-1]),
                node.start_byte & cx.mask,
            )
        case "invocation_expression" if parts[0].text == b"var":
            names = tuple(lower_designation(cx, part.children[-1]) for part in parts[1].named_children)
            return ir.OBJECT_PATTERN, None, None, None, names, node.start_byte & cx.mask
        case "invocation_expression" if parts[0].text != b"nameof":
            positional = tuple(lower_pattern(cx, part) for part in parts[1].named_children)
            return ir.OBJECT_PATTERN, lower_type(cx, parts[0]), positional, (), None, node.start_byte & cx.mask
    return ir.CONSTANT_PATTERN, cx.lower(node)


def _recursive(cx: Lowering, node: Syntax) -> Code:
    written = node.child_by_field_name("type")
    positional = designation = None
    properties = []
    for part in node.named_children[written is not None :]:
        if part.type == "positional_pattern_clause":
            positional = tuple(lower_pattern(cx, item.children[-1]) for item in part.named_children)
        elif part.type == "property_pattern_clause":
            for item in part.named_children:
                path = cx.lower(item.children[0])
                head, steps = path[1:] if path[0] == ir.CHAIN else (path, ())
                if head[0] == ir.NAME:
                    properties.append((((ir.MEMBER, *head[1:]), *steps), lower_pattern(cx, item.children[-1])))
        elif part.type in _DESIGNATIONS:
            designation = lower_designation(cx, part)
    return (
        ir.OBJECT_PATTERN,
        lower_type(cx, written),
        positional,
        tuple(properties),
        designation,
        node.start_byte & cx.mask,
    )
