"""Lowers types, parameters, type parameters and attributes."""

from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.grammar import Syntax, kind, name_of, parse_disguised_type
from edgehop_roslyn.syntax.ir import Code, TypeSyntax
from edgehop_roslyn.syntax.lowering import MAX_DEPTH, Lowering

IDENTIFIER = kind("identifier")
GENERIC_NAME = kind("generic_name")
ATTRIBUTE_LIST = kind("attribute_list")
MODIFIER = kind("modifier")
_PREDEFINED = kind("predefined_type")
_IMPLICIT = kind("implicit_type")
_PARAMETER = kind("parameter")


def lower_type(cx: Lowering, node: Syntax) -> TypeSyntax:
    if node is None:
        return None
    found = node.kind_id
    if found == _PREDEFINED:
        return cx.text[node.start_byte : node.end_byte]
    if found == IDENTIFIER:
        name = name_of(node)
        return None if name == "var" else ir.Name(name, node.start_byte & cx.mask)
    if found == _IMPLICIT:
        return None
    if not cx.enter(node):
        return None
    composed = _composed_type(cx, node)
    cx.leave()
    return composed


def _composed_type(cx: Lowering, node: Syntax) -> TypeSyntax:
    if node.kind_id == GENERIC_NAME:
        return ir.Name(*simple_name(cx, node))
    parts = node.named_children
    match node.type:
        case "nullable_type":
            return ir.NullableType(lower_type(cx, parts[0]))
        case "qualified_name" | "member_access_expression":
            return ir.QualifiedName(lower_type(cx, parts[0]), *simple_name(cx, parts[-1]))
        case "alias_qualified_name":
            alias = None if parts[0].text == b"global" else lower_type(cx, parts[0])
            return ir.QualifiedName(alias, *simple_name(cx, parts[-1]))
        case "array_type":
            return _array_type(cx, node)
        case "tuple_type":
            names = [part.child_by_field_name("name") for part in parts]
            types = [lower_type(cx, part.child_by_field_name("type")) for part in parts]
            return ir.TupleType(tuple(types), tuple([name and name_of(name) for name in names]))
        case "pointer_type":
            return ir.PointerType(lower_type(cx, parts[0]))
        case "function_pointer_type":
            listed = [part.child_by_field_name("type") for part in parts if part.type == "function_pointer_parameter"]
            return ir.FunctionPointerType(tuple([lower_type(cx, part) for part in [*listed, parts[-1]]]))
        case "ref_type" | "scoped_type":
            return lower_type(cx, parts[-1])
    return None


def _array_type(cx: Lowering, node: Syntax) -> TypeSyntax:
    ranks = []
    while node.type == "array_type":
        node, rank = node.named_children[0], node.named_children[-1]
        ranks.append(1 + sum(part.type == "," for part in rank.children))
    if node.kind_id == IDENTIFIER and cx.text[node.start_byte] == "(":
        node = parse_disguised_type(node)
    result = lower_type(cx, node)
    for rank in ranks[:MAX_DEPTH]:  # the first brackets written are the outermost array
        result = ir.ArrayType(result, rank)
    return result


def simple_name(cx: Lowering, node: Syntax) -> tuple[str, int, tuple[TypeSyntax, ...]]:
    """The name, place and type arguments of an identifier or a generic name."""
    if node.kind_id != GENERIC_NAME:
        start = node.start_byte
        text = cx.text[start : node.end_byte]
        return text if text.isascii() and text[:1] != "@" else name_of(node), start & cx.mask, ()
    name, listed = node.children
    arguments = tuple([lower_type(cx, argument) for argument in listed.named_children])
    return name_of(name), node.start_byte & cx.mask, arguments or (None,) * (listed.child_count - 1)


def lower_parameters(cx: Lowering, node: Syntax) -> tuple[ir.Parameter, ...]:
    if node is None:
        return ()
    out = []
    loose: list[Syntax] = []  # the grammar leaves the parts of a `params` parameter directly in the list
    for part in node.children[1:-1]:
        if part.kind_id == _PARAMETER:
            out.append(lower_parameter(cx, part.children))
        elif part.type == "," and loose:
            out.append(lower_parameter(cx, loose))
            loose = []
        elif part.type not in (",", "ERROR"):
            loose.append(part)
    if loose:
        out.append(lower_parameter(cx, loose))
    return tuple(out)


def lower_parameter(cx: Lowering, parts: list[Syntax]) -> ir.Parameter:
    if len(parts) == 2 and parts[0].is_named and parts[0].kind_id not in (MODIFIER, ATTRIBUTE_LIST):
        scoped = ("scoped",) if parts[0].type == "scoped_type" else ()
        return ir.Parameter(name_of(parts[1]), lower_type(cx, parts[0]), scoped)
    modifiers, default, written = [], None, []
    attributes: tuple[ir.Attribute, ...] = ()
    for part in parts:
        if part.type == "=":
            default = " ".join(parts[-1].text.decode().split())
            break
        if part.kind_id == ATTRIBUTE_LIST:
            attributes += lower_attributes(cx, part)
        elif part.kind_id == MODIFIER or not part.is_named:
            modifiers.append(part.text.decode())
        else:
            written.append(part)
    if len(written) < 2:
        return ir.Parameter(name_of(written[0]) if written else "", None, tuple(modifiers), default, attributes)
    if written[-2].type in ("ref_type", "scoped_type"):
        modifiers += [word for word in written[-2].text.decode().split()[:3] if word in ("scoped", "ref", "readonly")]
    return ir.Parameter(name_of(written[-1]), lower_type(cx, written[-2]), tuple(modifiers), default, attributes)


def lower_type_parameters(cx: Lowering, listed: Syntax, clauses: list[Syntax]) -> tuple[ir.TypeParameter, ...]:
    """Those in a list, given the `where` clauses."""
    if listed is None:
        return ()
    constraints = {name_of(clause.named_children[0]): clause.named_children[1:] for clause in clauses}
    out = []
    for parameter in listed.named_children:
        name = name_of(parameter.children[-1])
        variance = next((part.type for part in parameter.children if part.type in ("in", "out")), "")
        special, types = [], []
        for constraint in constraints.get(name, ()):
            first = constraint.children[0]
            if first.type == "constructor_constraint":
                special.append("new")
            elif not first.is_named or first.text in (b"default", b"notnull", b"unmanaged"):
                special.append(first.text.decode())
            else:
                types.append(lower_type(cx, first))
        out.append(ir.TypeParameter(name, variance, tuple(special), tuple(types)))
    return tuple(out)


def lower_attributes(cx: Lowering, node: Syntax) -> tuple[ir.Attribute, ...]:
    """Those in one pair of brackets."""
    out = []
    for attribute in node.named_children:
        if attribute.type != "attribute":
            continue
        name, *listed = attribute.named_children
        written = lower_type(cx, name)
        if isinstance(written, (ir.Name, ir.QualifiedName)):
            arguments = [_attribute_argument(cx, part) for part in listed[0].named_children] if listed else []
            out.append(ir.Attribute(written.name.removesuffix("Attribute"), written, tuple(arguments)))
    return tuple(out)


def _attribute_argument(cx: Lowering, node: Syntax) -> Code:
    parts = node.children
    if len(parts) == 1 and parts[0].type == "assignment_expression":
        parts = parts[0].children
    value = cx.lower(parts[-1])
    if len(parts) == 1:
        return value
    return ir.Argument(value, name_of(parts[0]), "", parts[0].start_byte & cx.mask, is_assignment=parts[1].type == "=")
