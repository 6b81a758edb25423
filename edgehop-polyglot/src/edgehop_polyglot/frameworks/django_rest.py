"""The routers of Django's REST framework."""

from collections.abc import Iterator

from edgehop import BoundCall, BoundType, CallPattern, Fragment, Framework, facts
from edgehop_polyglot.frameworks.django import from_regex, mount_in_module
from edgehop_polyglot.frameworks.django_views import ACTIONS, inherited_actions, member_key
from edgehop_polyglot.frameworks.routing import joined, listed_texts

_ROUTERS = ("rest_framework.routers.DefaultRouter", "rest_framework.routers.SimpleRouter")


class DjangoRest(Framework):
    language = "python"
    calls = (CallPattern(_ROUTERS, "register"),)
    shapes = """
# module rest_framework.routers
class SimpleRouter: ...
class DefaultRouter: ...
"""

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        group = next((made.identity for made in call.receiver.known_calls()), None)
        if group:
            mount_in_module(call, group, out)
        for prefix in call.argument(0, "prefix").texts():
            for viewset in call.argument(1, "viewset").types():
                for verb, path, key in _routes(viewset) if viewset.key else ():
                    template = joined(from_regex(prefix), path)
                    out.report(key, call.line, facts.HttpEndpoint(verb, template, None, call.source, group))
                    if key != viewset.key:
                        out.edge("CALLS", call.source, key, call.line, "inferred", "route")


def _routes(viewset: BoundType) -> Iterator[tuple[str, str, str]]:
    """Each verb and path, with the key of what serves it."""
    fields = [*viewset.members("lookup_url_kwarg"), *viewset.members("lookup_field")]
    detail = "{" + next((text for field in fields if field.key for text in field.value().texts()), "pk") + "}"
    inherited = inherited_actions(viewset)
    for action, verb in ACTIONS.items():
        key = member_key(viewset, action) or (viewset.key if action in inherited else None)
        if key:
            yield verb, "" if action in ("list", "create") else detail, key
    for method in viewset.members():
        for mark in method.attributes("action") if method.key == member_key(viewset, method.name) else ():
            path = from_regex(mark.argument(None, "url_path").text() or method.name)
            is_detail = mark.argument(1, "detail").text() == "true"
            for verb in listed_texts(mark.argument(0, "methods")) or ["GET"]:
                yield verb.upper(), joined(detail if is_detail else "", path), method.key or ""
