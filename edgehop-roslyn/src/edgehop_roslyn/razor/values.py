"""Whether an attribute's value can be read as C#. Only the component, in another file, says whether it is."""

import re
from functools import lru_cache

from edgehop_roslyn.syntax.grammar import parse

_NAME = r"(?:[^\W\d]\w*+)"
_DOTTED_NAME = re.compile(rf"\s*{_NAME}(?:\.{_NAME})*+\s*")
_KEYWORDS = re.compile(
    r"\b(?:abstract|as|base|bool|break|byte|case|catch|char|checked|class|const|continue|decimal|delegate|do|double|else"
    r"|enum|event|explicit|extern|finally|fixed|float|for|foreach|goto|if|implicit|in|int|interface|internal|is|lock"
    r"|long|namespace|new|object|operator|out|override|params|private|protected|public|readonly|ref|return|sbyte|sealed"
    r"|short|sizeof|stackalloc|static|string|struct|switch|throw|try|typeof|uint|ulong|unchecked|unsafe|ushort|using"
    r"|virtual|void|volatile|while|await|async|from)\b"
)
# The parser is slow to give up on prose, so the commonest kinds are turned away before it.
_PROSE = re.compile(
    r"\s*+(?:[^\w(\[!+\-~$\"'@^.]|\Z"
    r"|(?!(?:new|async|await|from|static|throw)\b)[\w-]++[,.:]? (?!(?:is|as|switch|with)\b)\w)"
    r"|(?s:.*)\n\s*+#"
)
_TYPE_LIKE = re.compile(r"[\w\s.,:<>\[\]()?]+")
_TYPE_SIGN = re.compile(r"[<\[?:]|\(.*,")


def is_plain_name(text: str) -> bool:
    """A dotted name reads the same as an expression and as a type."""
    return _DOTTED_NAME.fullmatch(text) is not None and not _KEYWORDS.search(text)


@lru_cache(maxsize=8192)
def is_expression(text: str) -> bool:
    return is_plain_name(text) or (not _PROSE.match(text) and _parses(f"_ = F(({text}));"))


@lru_cache(maxsize=8192)
def is_special_type(text: str) -> bool:
    """A type that is more than a dotted name: `int`, `List<Order>`, `Order?`."""
    if not _TYPE_LIKE.fullmatch(text) or not (_KEYWORDS.fullmatch(text.strip()) or _TYPE_SIGN.search(text)):
        return False
    return not _PROSE.match(text) and _parses(f"_ = typeof({text});")


def _parses(statement: str) -> bool:
    root = parse(statement.encode("utf-8", "replace")).root_node
    return not root.has_error and root.child_count == 1
