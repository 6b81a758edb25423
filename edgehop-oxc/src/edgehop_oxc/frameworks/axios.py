"""axios and its instances."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Record
from edgehop_oxc.frameworks.http import VERBS, joined, report_requests, verbs

_INSTANCE = "axios.AxiosInstance"


class Axios(Framework):
    language = "js"
    calls = (
        CallPattern(("axios", "axios.create()", _INSTANCE), (*VERBS, "request", "default")),
        CallPattern("", "axios"),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        first = call.argument(0)
        if not first:
            return
        if call.name in VERBS:
            methods, urls = [call.name.upper()], first.urls()
        elif call.name == "request" or any(isinstance(option, Record) for option in first.options()):
            methods, urls = verbs(first.field("method")), first.field("url").urls()
        elif len(call.arguments) == 1 and first.texts() == ["{}"]:  # a URL or a config: a caller may tell
            methods, urls = ["*"], ["{}"]
        else:
            methods, urls = verbs(call.argument(1).field("method")), first.urls()
        report_requests(call, methods, [joined(base, url) for base in _bases(call) for url in urls], out)


def _bases(call: BoundCall) -> list[str]:
    found = []
    for client in call.receiver.options():
        makers = [maker for maker in client.known_calls() if maker.is_named("axios.create")]
        for maker in makers:
            base = maker.argument(0).field("baseURL")
            found += base.urls() if base else [""]
        if not makers and client.type and client.type.is_a(_INSTANCE):
            found.append("{}")
    return found or [""]
