"""AngularJS's `$http` and `$resource`, and Restangular. They are injected by name."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework
from edgehop_oxc.frameworks import http
from edgehop_oxc.frameworks.http import VERBS

_STEPS = ("one", "all", "several", "service")
_RESTANGULAR = {verb: verb.upper() for verb in VERBS} | {"getList": "GET", "remove": "DELETE"}
_RESTANGULAR |= {f"custom{verb}": verb for verb in ("GET", "POST", "PUT", "PATCH", "DELETE")} | {"customGETLIST": "GET"}


class AngularJs(Framework):
    """`$http.get(url)` and its like have the shape that `other_clients` knows."""

    language = "js"
    calls = (CallPattern(("", "?"), ("$http", "$resource")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        first = call.argument(0)
        if call.name == "$http":
            http.report_requests(call, http.verbs(first.field("method")), first.field("url").urls(), out)
            return
        for url in first.urls():  # its users choose the verb, and may leave the last parameter out
            forms = {re.sub(r"/:[A-Za-z]\w*", "/{}", form) for form in (url, re.sub(r"/:\w+/?$", "", url))}
            http.report_requests(call, ["*"], sorted(forms), out)


class Restangular(Framework):
    language = "js"
    calls = (CallPattern([f"{step}()" for step in _STEPS], tuple(_RESTANGULAR)), CallPattern("*", "setBaseUrl"))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if not any("restangular" in name.lower() for name in http.lineage(call.receiver)):
            return
        client = http.shared_client("restangular", call)
        if call.name == "setBaseUrl":
            http.report_base(call, client, call.argument(0), out)
            return
        steps = [step for step in reversed(call.chain()) if step.name in _STEPS]
        segments = [argument for step in steps for argument in step.arguments]
        if call.name.startswith("custom"):
            segments.append(call.argument(1 if _RESTANGULAR[call.name] in ("POST", "PUT", "PATCH") else 0))
        elif call.name == "get" and steps[-1].name != "one":
            segments.append(call.argument(0))
        url = "".join(f"/{segment.urls()[0]}" for segment in segments if segment)
        http.report_requests(call, [_RESTANGULAR[call.name]], [url], out, client)
