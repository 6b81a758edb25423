"""The requests of Spring's `RestTemplate`, `RestClient` and `WebClient`."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework, Value, facts
from edgehop_polyglot.frameworks.routing import VERBS, joined

_TEMPLATE_VERBS = {
    **dict.fromkeys(("getForObject", "getForEntity"), "GET"),
    **dict.fromkeys(("postForObject", "postForEntity", "postForLocation"), "POST"),
    "patchForObject": "PATCH",
}
_VARIABLE = re.compile(r"\{\w+\}")  # of a URI template


class SpringClients(Framework):
    language = ("java", "kotlin")
    calls = (CallPattern("*", (*_TEMPLATE_VERBS, "uri")), CallPattern("RestTemplate", ("put", "delete", "exchange")))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return
        base = ""
        if call.name == "uri":
            start = next((each for each in call.chain() if each.name.upper() in (*VERBS, "METHOD")), None)
            if start is None or (start.arguments and start.name != "method"):
                return
            verbs = _verbs(start.argument(0)) if start.name == "method" else [start.name.upper()]
            base = _base_url(start.receiver)
        elif call.name == "exchange":
            verbs = _verbs(call.argument(1))
        else:
            verbs = [_TEMPLATE_VERBS.get(call.name) or call.name.upper()]
        for url in call.argument(0).urls():
            whole = url if "://" in url or url.startswith("{") else joined(base, url)
            for verb in verbs:
                out.report(call.source, call.line, facts.HttpRequest(verb, _VARIABLE.sub("{}", whole)))


def _verbs(method: Value) -> list[str]:
    names = {getattr(each, "name", "") for each in method.options()} | {each.name for each in method.types()}
    return [verb for verb in VERBS if verb in names] or ["*"]


def _base_url(client: Value) -> str:
    steps = [step for made in client.known_calls() for step in (made, *made.chain())]
    given = [step.argument(0) for step in steps if step.name in ("baseUrl", "create") and step.arguments]
    return next((url for value in given for url in value.urls()), "")
