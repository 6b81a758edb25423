"""What the language's own functions, and the memos of React and Vue, give back, where we can tell."""

import re
from collections.abc import Callable, Sequence

from edgehop import terms

_SAME_TEXT = ("URL", "String", "encodeURI", "Object.freeze", "Object.seal", "structuredClone", "Promise.resolve")
_SAME_VALUE = ("react.useCallback", "vue.markRaw", "vue.reactive", "vue.readonly")
_EDITS: dict[str, Callable[[str], str]] = {"trim": str.strip, "toUpperCase": str.upper, "toLowerCase": str.lower}
_PLACEHOLDER = re.compile(r"\{[\w-]+\}|:\w+")
_TEMPLATE_EXPRESSION = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|<[%?].*?[%?]>|\$\{.*?\}", re.DOTALL)
_NAMED_ROUTE = re.compile(r"""(?:\{%-?\s*url\s+|\{\{-?\s*url_for\(\s*)["'](?P<name>[\w.:-]+)["']""")


def page_text(text: str) -> terms.Term:
    """In a page, a server's template may fill in parts of a string. A URL that it makes by name is `route:name`."""
    if named := _NAMED_ROUTE.match(text):
        return terms.Constant(f"route:{named['name']}")
    first, *rest = _TEMPLATE_EXPRESSION.split(text)
    return terms.Join(
        [terms.Constant(first), *(term for each in rest for term in (terms.Opaque(), terms.Constant(each)))]
    )


def function_result(name: str, arguments: Sequence[terms.Term]) -> terms.Term | None:
    if not arguments:
        return None
    if name in _SAME_TEXT or name in _SAME_VALUE:
        return arguments[0]
    if name == "react.useMemo":
        return terms.Invoke("", function=arguments[0])
    if name == "vue.computed":
        return terms.Fields([("value", terms.Invoke("", function=arguments[0]))])
    if name == "Object.assign":
        return terms.Fields([(None, each) for each in arguments])
    return None


def method_result(name: str, receiver: terms.Term) -> terms.Term | None:
    if name in ("toString", "bind"):
        return receiver
    return terms.Edit(receiver, _EDITS[name]) if name in _EDITS else None


def trimmed(text: terms.Term, pattern: str) -> terms.Term:
    """`text.replace(/\\/+$/, "")`, for a pattern that only trims the marks of a URL."""
    marks = "".join(mark for mark in "/?&" if mark in pattern)
    return terms.Edit(text, lambda each: each.lstrip(marks) if pattern[0] == "^" else each.rstrip(marks))


def without_first(text: terms.Term) -> terms.Term:
    """`path.slice(1)` is written under a test for a leading slash, and we evaluate no test."""
    return terms.Edit(text, lambda each: each.removeprefix("/"))


def is_placeholder(text: str) -> bool:
    """Generated clients fill in a `{placeholder}` by `replace`. Any other use of that may change what we cannot see."""
    return _PLACEHOLDER.fullmatch(text) is not None
