"""The functions of text in the languages' own libraries, as terms."""

import re
from collections.abc import Sequence

from edgehop import terms

PRINTF = re.compile(r"%(?:\((\w+)\))?[-+#0-9.]*[a-zA-Z@]")
_BRACES = re.compile(r"\{(\w*)(?:[!:][^{}]*)?\}")

_FORMATTERS = ("fmt.Sprintf", "sprintf", "String.format", "java.lang.String.format")
_PATH_JOINERS = ("path.Join", "net/url.JoinPath", "posixpath.join", "os.path.join")
# These give the text of their first argument, and the next ones that of their receiver.
_CONVERTERS = {"str", "strval", "string", "String.valueOf", "String.from", "strconv.Itoa", "net/url.PathEscape"}
_CONVERTERS |= {"urllib.parse.quote", "java.net.URI.create", "textwrap.dedent", "tuple", "list"}
_UNCHANGED = {"toString", "to_s", "to_sym", "to_string", "to_owned", "as_str", "c_str", "freeze", "trimIndent"}
_LISTERS = ("listOf", "arrayOf", "setOf", "java.util.List.of", "java.util.Arrays.asList")
_STRIPS = {"strip": str.strip, "trim": str.strip, "rstrip": str.rstrip, "lstrip": str.lstrip}
_CASES = dict.fromkeys(("upper", "upcase", "toUpperCase", "uppercase", "uppercased"), str.upper)
_CASES |= dict.fromkeys(("lower", "downcase", "toLowerCase", "lowercase", "lowercased"), str.lower)


def of_function(name: str, arguments: Sequence[terms.Term]) -> terms.Term | None:
    """The result of a function of the standard library's, by its dotted name."""
    if name in _LISTERS:
        return terms.Listed(arguments)
    if not arguments:
        return None
    if name in _FORMATTERS:
        return terms.Format(arguments[0], PRINTF, arguments[1:])
    if name in _PATH_JOINERS:
        return terms.Edit(_joined(terms.Constant("/"), arguments), _without_double_slashes)
    return arguments[0] if name in _CONVERTERS else None


def of_method(call: terms.Invoke, subject: terms.Term, places_in_braces: bool) -> terms.Term | None:
    """The result of a method that is called on a string."""
    name, arguments = call.name, call.arguments
    if name in _UNCHANGED:
        return subject
    if name in ("format", "formatted"):
        return terms.Format(subject, _BRACES if places_in_braces else PRINTF, arguments, call.named)
    if name in _CASES:
        return terms.Edit(subject, _CASES[name])
    match arguments:
        case [old, new] if name == "replace":
            return terms.Replace(subject, old, new)
        case [terms.Listed(items)] if name == "join":
            return _joined(subject, items)
        case [other] if name == "concat":
            return terms.Join([subject, other])
        case [terms.Constant(characters)] if name in _STRIPS:
            return terms.Edit(subject, lambda text: _STRIPS[name](text, characters))
        case [] if name in _STRIPS:
            return terms.Edit(subject, _STRIPS[name])
    return None


def _joined(separator: terms.Term, items: Sequence[terms.Term]) -> terms.Term:
    return terms.Join([part for item in items for part in (separator, item)][1:])


def _without_double_slashes(path: str) -> str:
    return re.sub(r"(?<!:)//+", "/", path)
