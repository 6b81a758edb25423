"""Endpoints and requests of Go's `net/http`."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework, TypeValue, Value, facts
from edgehop_polyglot.frameworks.routing import known_texts, report_endpoint, report_request, unwrapped

_REQUESTS = {"Get": "GET", "Head": "HEAD", "Post": "POST", "PostForm": "POST"}
_MOST_WRAPPERS = 8  # around a handler


class NetHttp(Framework):
    language = "go"
    calls = (
        CallPattern(("net/http", "net/http.Client", "net/http.DefaultClient"), tuple(_REQUESTS)),
        CallPattern("net/http", ("NewRequest", "NewRequestWithContext")),
        CallPattern(("net/http", "net/http.ServeMux", "net/http.DefaultServeMux"), ("Handle", "HandleFunc")),
    )
    shapes = """
// module net/http
package http
type ServeMux struct{}
func NewServeMux() *ServeMux
"""

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name in _REQUESTS:
            report_request(call, out, _REQUESTS[call.name], call.argument(0))
        elif call.name.startswith("NewRequest"):
            place = 0 if call.name == "NewRequest" else 1
            for verb in verbs(call.argument(place)):
                report_request(call, out, verb, call.argument(place + 1))
        else:
            for group in [mux.identity for mux in call.receiver.calls()] or [None]:
                for pattern in known_texts(call.argument(0)):
                    _handle(call, out, group, pattern)


def verbs(value: Value) -> list[str]:
    """`"GET"` or `http.MethodGet`."""
    found = []
    for option in value.options():
        found += [option.type.name.removeprefix("Method")] if isinstance(option, TypeValue) else option.texts()
    return found or ["*"]


def _handle(call: BoundCall, out: Fragment, group: str | None, pattern: str) -> None:
    handler, prefix = call.argument(1), ""
    for _layer in range(_MOST_WRAPPERS):
        made = next(iter(handler.calls()), None)
        if made and made.is_named("net/http.StripPrefix"):
            handler, prefix = made.argument(1), prefix + (made.argument(0).text() or "")
        elif made and made.is_named("net/http.HandlerFunc"):
            handler = made.argument(0)
    muxes = [made.identity for made in handler.calls() if made.type and made.type.is_a("net/http.ServeMux")]
    for mux in filter(None, muxes):
        out.report(call.source, call.line, facts.HttpMount(mux, prefix, group))
    if muxes:
        return
    handler = unwrapped(handler, call)
    if not handler.functions():
        handler = handler.field("ServeHTTP")
    verb, _, path = pattern.strip().rpartition(" ")
    path = path[max(path.find("/"), 0) :]  # past the host
    if path.endswith("/") and path != "/":  # a subtree; the root's would claim every request
        path += "{rest...}"
    template = re.sub(r"\{(\w+)\.\.\.\}", r"{*\1}", path.replace("{$}", ""))
    report_endpoint(call, out, verb.strip() or "*", template, handler, group)
