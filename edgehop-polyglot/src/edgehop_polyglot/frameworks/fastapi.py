"""FastAPI's routes, routers and mounted applications."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework, facts
from edgehop_polyglot.frameworks.routing import VERBS, joined, known_texts, report_endpoint

_PARAMETER = re.compile(r"\{(\w+):(\w+)\}")
_CONSTRAINTS = {"int": ":int", "float": ":double", "uuid": ":guid"}


class FastApi(Framework):
    language = "python"
    calls = (
        CallPattern(
            ("fastapi.FastAPI", "fastapi.APIRouter", "fastapi.routing.APIRouter"),
            ("route", "api_route", "add_api_route", "include_router", "mount", *(verb.lower() for verb in VERBS)),
        ),
    )
    shapes = """
# module fastapi
class FastAPI: ...
class APIRouter: ...
# module fastapi.routing
class APIRouter: ...
"""

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        routers = [(made.identity, made.argument(None, "prefix").text() or "") for made in call.receiver.calls()]
        for group, prefix in routers or [(None, "")]:
            if call.name in ("include_router", "mount"):
                _mount(call, out, group, prefix)
            else:
                _route(call, out, group, prefix)


def _mount(call: BoundCall, out: Fragment, parent: str | None, parents_prefix: str) -> None:
    if call.name == "mount":
        inner, prefix = call.argument(1, "app"), call.argument(0, "path")
    else:
        inner, prefix = call.argument(0, "router"), call.argument(None, "prefix")
    template = _template(joined(parents_prefix, prefix.text() or ""))
    for router in inner.calls():
        if router.identity:
            out.report(call.source, call.line, facts.HttpMount(router.identity, template, parent))


def _route(call: BoundCall, out: Fragment, group: str | None, prefix: str) -> None:
    handler = call.argument(1, "endpoint") if call.name == "add_api_route" else call.argument(None, "decorated")
    if not handler:
        return
    listed = [verb for item in call.argument(None, "methods").items() for verb in known_texts(item)]
    for verb in [call.name] if call.name.upper() in VERBS else listed or ["GET"]:
        for path in known_texts(call.argument(0, "path")):
            report_endpoint(call, out, verb, _template(joined(prefix, path)), handler, group)


def _template(path: str) -> str:
    def parameter(match: re.Match[str]) -> str:
        name, converter = match.groups()
        return f"{{*{name}}}" if converter == "path" else f"{{{name}{_CONSTRAINTS.get(converter, '')}}}"

    return _PARAMETER.sub(parameter, path)
