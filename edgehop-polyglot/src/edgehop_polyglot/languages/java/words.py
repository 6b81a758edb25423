"""Where a name is written in Java."""

from tree_sitter import Node

from edgehop_polyglot.engine.syntax import field, kind, parts
from edgehop_polyglot.engine.words import Word, dotted_path, enclosing, is_field, spelling

_TYPE_NAMERS = ("annotation", "marker_annotation", "record_pattern", "scoped_identifier")
_LABELLED = ("labeled_statement", "break_statement", "continue_statement", "element_value_pair")


def word_at(offset: int, token: Node) -> Word | None:
    if token.type == "type_identifier":
        return Word(offset, "symbol", dotted_path(token, "scoped_type_identifier"))
    around = {node.type for node in enclosing(token)}
    if token.type != "identifier" or "package_declaration" in around:
        return None
    path = dotted_path(token, "scoped_identifier", "field_access")
    if around & {"import_declaration", "module_declaration"}:
        return Word(offset, "symbol", ("", *path))
    if kind(token.parent) in _TYPE_NAMERS:
        return Word(offset, "symbol", path)
    if len(path) == 1 and _repeats_component(token):
        return Word(offset, "member", path)
    if is_field(token, "name") or (kind(token.parent) in _LABELLED and not is_field(token, "value")):
        return None
    return Word(offset, "value", path)


def _repeats_component(token: Node) -> bool:
    """A record's accessors and the parameters of its canonical constructor bear its components' names (JLS 8.10)."""
    member = next((node for node in enclosing(token) if kind(node.parent) == "class_body"), None)
    record = member and member.parent and member.parent.parent
    if not member or kind(record) != "record_declaration" or spelling(token) not in _parameter_names(record):
        return False
    if member.type == "method_declaration":
        return token == field(member, "name") and not _parameter_names(member)
    if kind(token.parent) == "method_invocation" and is_field(token, "name"):
        return False
    return member.type == "compact_constructor_declaration" or _parameter_names(member) == _parameter_names(record)


def _parameter_names(node: Node | None) -> list[str]:
    return [spelling(field(parameter, "name")) for parameter in parts(field(node, "parameters"))]
