"""Where a name is written in Python, be it in a string."""

import re

from tree_sitter import Node

from edgehop_polyglot.engine.syntax import field, first, kind, parts
from edgehop_polyglot.engine.words import Word, dotted_path, enclosing, is_field, spelling

_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
_DEFINITIONS = ("function_definition", "class_definition", "lambda")
_PARAMETERS = ("parameters", "lambda_parameters", "typed_parameter", "list_splat_pattern", "dictionary_splat_pattern")
_MEMBER_LISTS = ("__slots__", "__match_args__")
_TAKES_TYPES = re.compile(r"(?:\w+\.)?(?:cast|TypeVar|Optional|Union|Callable|ClassVar|[Ll]ist|[Tt]ype)")
_DOTTED_END = re.compile(r"[\w.]*$")


def word_at(offset: int, token: Node) -> Word | None:
    around = list(enclosing(token))
    if token.type == "string_content":
        return _in_string(offset, token, around)
    if token.type != "identifier" or any(node.type in _IMPORTS for node in around):
        return None
    if is_field(token, "name") or kind(token.parent) in (*_PARAMETERS, "nonlocal_statement"):
        return None
    path = dotted_path(token, "attribute", "member_type", "dotted_name")
    if any(node.type == "type" for node in around) and not any(node.type == "argument_list" for node in around):
        return Word(offset, "member" if len(path) == 1 and is_class_variable(token) else "symbol", path)
    return Word(offset, "symbol" if len(path) == 1 and _is_declared_global(token) else "value", path)


def _in_string(offset: int, content: Node, around: list[Node]) -> Word | None:
    text = content.text or b""
    start = offset - content.start_byte
    name = re.split(r"\W", text[start:].decode(errors="replace"))[0]
    before = _DOTTED_END.search(text[:start].decode(errors="replace"))
    path = tuple(f"{before[0] if before else ''}{name}".split("."))
    assigned = next((spelling(field(node, "left")) for node in around if node.type.endswith("assignment")), "")
    if spelling(content) == name and assigned in _MEMBER_LISTS:
        return Word(offset, "member", path)
    if spelling(content) == name and assigned == "__all__":
        return Word(offset, "symbol", path)
    return Word(offset, "symbol", path) if _is_forward_reference(around) else None


def _is_forward_reference(around: list[Node]) -> bool:
    string = around[0]
    for node in around:
        head = spelling(first(node))
        if node.type in ("subscript", "generic_type") and head.endswith("Literal"):
            return False
        if node.type == "call":
            is_first = first(field(node, "arguments")) == string
            return bool(_TAKES_TYPES.fullmatch(head)) and is_first == head.endswith("cast")
        if node.type == "type" or (node.type == "subscript" and _TAKES_TYPES.fullmatch(head)):
            return True
    return False


def _scope(token: Node) -> Node | None:
    """The definition whose body holds a token. Its decorators, defaults and annotations are outside it."""
    for node in (token, *enclosing(token)):
        if kind(node.parent) in _DEFINITIONS and is_field(node, "body"):
            return node.parent
    return None


def is_class_variable(token: Node) -> bool:
    """A class's body sees what it has defined so far, as `@size.setter` does."""
    scope = _scope(token)
    if kind(scope) != "class_definition":
        return False
    for statement in parts(field(scope, "body")):
        defined = field(field(statement, "definition") or statement, "name")
        if field(first(statement), "right"):
            defined = field(first(statement), "left")
        if statement.end_byte <= token.start_byte and spelling(defined) == spelling(token):
            return True
    return False


def _is_declared_global(token: Node) -> bool:
    declaration = rf"(?m)^\s*global [\w, ]*\b{re.escape(spelling(token))}\b"
    return bool(re.search(declaration, spelling(_scope(token))))
