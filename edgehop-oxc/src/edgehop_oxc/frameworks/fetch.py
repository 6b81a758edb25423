"""The browser's own ways to send a request, and the packages that stand in for `fetch`."""

from edgehop import BoundCall, CallPattern, Fragment, Framework
from edgehop_oxc.frameworks.http import lineage, report_requests, verbs, written_texts

_PACKAGES = ("node-fetch", "cross-fetch", "isomorphic-fetch", "isomorphic-unfetch", "undici")


class Fetch(Framework):
    language = "js"
    calls = (CallPattern("", "fetch"), CallPattern(_PACKAGES, ("fetch", "default")))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        target, options = call.argument(0), call.argument(1)
        for request in target.known_calls()[:1]:
            if request.is_new and request.name == "Request":
                target, options = request.argument(0), options or request.argument(1)
        if target and written_texts(target) != [""]:
            report_requests(call, verbs(options.field("method")), target.urls(), out)


class BrowserRequests(Framework):
    language = "js"
    calls = (CallPattern("*", "open"), CallPattern("navigator", "sendBeacon"), CallPattern("", "EventSource"))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name != "open":
            report_requests(call, ["GET" if call.is_new else "POST"], call.argument(0).urls(), out)
        elif call.argument(1) and "XMLHttpRequest" in lineage(call.receiver):
            report_requests(call, verbs(call.argument(0)), call.argument(1).urls(), out)
