"""What the clients and routers of HTTP have in common."""

import re
from collections.abc import Iterable

from edgehop import BoundCall, Fragment, Value, facts

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_ABSOLUTE = re.compile(r"\w+://")
_OPTIONAL_PARAMETER = re.compile(r"\{/:(\w+)\}")
_PARAMETER = re.compile(r":(\w+)(\([^()]*\))?([?*+])?|\*(\w*)")


def verbs(method: Value) -> list[str]:
    """Those that a `method` option may be. It is GET if it is left out."""
    return list(dict.fromkeys(text.upper() if text.isalpha() else "*" for text in method.texts())) or ["GET"]


def joined(base: str, url: str) -> str:
    if not base or _ABSOLUTE.match(url):
        return url
    return base.rstrip("/") + "/" + url.removeprefix("/")


def report_requests(call: BoundCall, methods: Iterable[str], urls: list[str], out: Fragment) -> None:
    for verb in methods:
        for url in urls:
            out.report(call.source, call.line, facts.HttpRequest(verb, url))


def templates(paths: Value) -> list[str]:
    """From a path, or a list of them, in Express's spelling (`/:id`) to the graph's (`/{id}`)."""
    written = (text for path in paths.items() for text in path.texts())
    return [_PARAMETER.sub(_parameter, _OPTIONAL_PARAMETER.sub(r"/:\1?", text)) for text in written]


def _parameter(found: re.Match[str]) -> str:
    name, pattern, modifier, wildcard = found.groups("")
    if not name or modifier in ("*", "+"):
        return f"{{*{name or wildcard or 'rest'}}}"
    constraint = ":int" if pattern in (r"(\\d+)", "([0-9]+)") else ""
    return f"{{{name}{constraint}{modifier}}}"


def report_endpoint(
    call: BoundCall, verb: str, template: str, group: str | None, handler: Value, out: Fragment
) -> None:
    """A handler that has a name serves the route. A lambda does so as part of the code that registers it."""
    functions = [function for function in _unwrapped(handler).functions() if function.key]
    named = [function.key for function in functions if function.key and not function.is_lambda]
    for key in named[:1]:
        out.report(key, call.line, facts.HttpEndpoint(verb, template, registrar=call.source, group=group))
    if not named:
        lines = next((function.lines for function in functions if function.lines), (call.line, call.line))
        out.report(call.source, call.line, facts.HttpEndpoint(verb, template, lines, group=group))


def _unwrapped(handler: Value) -> Value:
    """The handler in `guard(handler)`."""
    for _ in range(8):
        wrappers = [call for call in handler.known_calls() if len(call.arguments) == 1]
        if not wrappers or len(handler.options()) > 1:
            break
        handler = wrappers[0].argument(0)
    return handler
