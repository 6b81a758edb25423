"""Where a name is written in Go."""

from tree_sitter import Node

from edgehop_polyglot.engine.syntax import kind
from edgehop_polyglot.engine.words import Word, dotted_path, is_field


def word_at(offset: int, token: Node) -> Word | None:
    if token.type == "type_identifier":
        return Word(offset, "symbol", dotted_path(token, "qualified_type"))
    if token.type in ("identifier", "field_identifier") and not is_field(token, "name"):
        return Word(offset, "value", dotted_path(token, "selector_expression"))
    if token.parent and token.parent.type == "method_elem":
        interface = token.parent.parent
        if interface and kind(interface.parent) != "type_spec":
            return Word(offset, "value", ())  # of an unnamed interface, which any type may satisfy
    return None
