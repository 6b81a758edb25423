"""What .NET's own members make of their receivers and arguments, as far as a framework can tell."""

from collections.abc import Sequence
from typing import Final

from edgehop import BoundType, lazy_pattern, terms

_SAME_TEXT: Final = frozenset(
    (
        *("AbsoluteUri", "OriginalString", "PathAndQuery", "ToLower", "ToLowerInvariant", "ToString"),
        *("Trim", "TrimStart", "TrimEnd"),  # of blanks or slashes, which matching ignores
    )
)
_SAME_OBJECT: Final = frozenset(("AsTask", "ConfigureAwait", "GetAwaiter", "GetResult", "ToArray", "ToList"))
_HOLDERS: Final = frozenset(("Lazy", "Nullable", "PathString", "Task", "ValueTask"))  # of a `Value` or a `Result`
_TABLES: Final = ("IDictionary", "IReadOnlyDictionary")
_FORMAT_ITEM: Final = lazy_pattern(r"\{([0-9]{1,3})[^{}]*\}")
_COMBINER: Final = lazy_pattern(r"Combine(?:Ur[il]|Path)?s?|AppendPathSegments?")
_SLASH: Final = terms.Constant("/")
_EMPTY: Final = terms.Constant("")


def value_of(read: terms.Read, holder: BoundType | None) -> terms.Term:
    """What a field or a property gives. If it is nothing special, the reading itself."""
    if read.member and read.member.key:
        return read
    owner = holder.name if holder else ""
    if owner in ("HttpMethod", "HttpMethods") and isinstance(read.receiver, terms.Named):
        return terms.Constant(read.name.upper(), read.type)
    if (owner, read.name) == ("String", "Empty"):
        return _EMPTY
    if read.receiver is None:
        return read
    if (owner, read.name) == ("Type", "Name"):
        return terms.NameOf(read.receiver)
    if is_new(read.receiver, "UriBuilder") and read.name in ("Uri", "Path", "Query"):
        assert isinstance(read.receiver, terms.Invoke)
        return _built_uri(read.receiver) if read.name == "Uri" else _EMPTY
    is_held = read.name in ("Value", "Result") and owner in _HOLDERS
    return (
        read.receiver if is_held or read.name in _SAME_TEXT or (owner, read.name) == ("HttpMethod", "Method") else read
    )


def result_of(call: terms.Invoke, has_params: bool) -> terms.Term | None:
    """What a call gives. None if it is nothing special."""
    arguments, receiver = _flattened(call.arguments), call.receiver or terms.Opaque()
    is_own = bool(call.callee and call.callee.key)
    if _COMBINER.fullmatch(call.name) and arguments and (has_params or not is_own):
        return _separated([receiver, *arguments] if call.name.startswith("Append") else arguments, _SLASH)
    if is_own:
        return None
    if call.is_new:
        return _made(call, arguments)
    if call.callee and call.callee.parameters and call.callee.parameters[0].name == "provider":
        arguments = arguments[1:]
    match call.name, arguments:
        case "Concat", _:
            return terms.Join(arguments)
        case "Join", [separator, first, second, *rest]:
            return _separated([first, second, *rest], separator)
        case "Append" | "AppendLine", [appended] if is_builder(call):
            return terms.Join([receiver, appended, terms.Constant("\n" if call.name == "AppendLine" else "")])
        case "Format", [template, *given]:
            return terms.Format(template, _FORMAT_ITEM, given)
        case "AppendFormat", [template, *given]:
            return terms.Join([receiver, terms.Format(template, _FORMAT_ITEM, given)])
        case "AddQueryString", [url, *_]:
            return terms.Join([url, terms.Constant("?")])
        case "Substring" | "Remove", _ if call.receiver_type and call.receiver_type.name in ("String", "StringBuilder"):
            return cut(receiver)
        case "Replace", [terms.Constant() as old, new, *_]:
            return terms.Replace(receiver, old, new)
        case "FromResult" | "Invariant", [given]:
            return given
        case "ToString", [] if isinstance(receiver, terms.Invoke) and is_new(receiver, "UriBuilder"):
            return _built_uri(receiver)
        case "[]", [key]:
            return _item(call, receiver, key)
    return call.receiver if call.name in _SAME_TEXT or call.name in _SAME_OBJECT else None


def cut(text: terms.Term) -> terms.Term:
    """A part of a text. Of a URL with a query, it is the last separator that is cut."""
    return terms.Edit(text, lambda spelled: spelled if "?" in spelled else None)


def is_builder(call: terms.Invoke) -> bool:
    """A StringBuilder holds the outcome of its calls, where a string stays as it was."""
    return call.receiver_type is not None and call.receiver_type.name == "StringBuilder"


def is_new(term: terms.Term, name: str) -> bool:
    return isinstance(term, terms.Invoke) and term.is_new and term.name == name


def _made(call: terms.Invoke, arguments: list[terms.Term]) -> terms.Term | None:
    first_type = call.argument_types[0].name if call.argument_types and call.argument_types[0] else None
    match call.name, arguments:
        case "Uri", [base, relative] if first_type == "Uri":
            return terms.Join([base, _SLASH, relative])
        case "Uri" | "HttpMethod" | "PathString", [text, *_]:
            return text
        case "StringBuilder", _:
            return arguments[0] if first_type == "String" else _EMPTY
        case "Lazy", [terms.Code() as factory, *_]:
            return terms.Either(factory.results)
    return None


def _built_uri(builder: terms.Invoke) -> terms.Term:
    parts: list[terms.Term] = [terms.Opaque()]
    match builder.arguments:
        case [whole]:
            parts = [whole]
        case [_, _, _, path, *_]:
            parts += [_SLASH, path]
    if "Path" in builder.assigned:
        parts += [_SLASH, builder.assigned["Path"]]
    if "Query" in builder.assigned:
        parts += [terms.Constant("?"), builder.assigned["Query"]]
    return terms.Join(parts)


def _item(call: terms.Invoke, table: terms.Term, key: terms.Term) -> terms.Term | None:
    if not (call.receiver_type and call.receiver_type.is_a(*_TABLES)):
        return None
    if isinstance(key, terms.Constant):
        return terms.Read(key.text, table, None, call.type)
    return terms.Element(table, call.type)


def _flattened(arguments: Sequence[terms.Term]) -> list[terms.Term]:
    """With each collection, such as the arguments of a `params` parameter, replaced by its items."""
    return [item for each in arguments for item in (each.items if isinstance(each, terms.Listed) else (each,))]


def _separated(parts: Sequence[terms.Term], separator: terms.Term) -> terms.Term:
    return terms.Join([each for part in parts for each in (separator, part)][1:])
