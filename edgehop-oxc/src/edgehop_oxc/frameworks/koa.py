"""Koa's router."""

from edgehop import BoundCall, CallPattern, Fragment, Text, Value, facts
from edgehop_oxc.frameworks import routing
from edgehop_oxc.frameworks.routing import METHODS, Router, RouterFramework

_CLASSES = ("@koa/router.default", "@koa/router.Router", "koa-router.default")


class Koa(RouterFramework):
    makers = types = _CLASSES
    chained = (*METHODS, "del", "use", "prefix", "param", "routes", "middleware")
    calls = (CallPattern(("?", *types), (*METHODS, "del", "use", "prefix")), CallPattern("koa-mount", "default"))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "default":
            self._mount(call, Router(None), out)
        for router in self.routers(call.receiver):
            if call.name == "prefix":
                routing.report_mount(call, _own(router), router.under(routing.templates(call.argument(0))), out)
                continue
            place = Router(_own(router)).under(_given_prefixes(call.receiver))
            if place.group:
                out.report(call.source, call.line, facts.HttpMount(place.group, "", router.group, fallback=True))
            if call.name == "use":
                self._mount(call, place, out)
            elif len(call.arguments) > 1:
                path = call.argument(1 if isinstance(call.argument(1), Text) else 0)  # a name may come first
                verb = "delete" if call.name == "del" else call.name
                routing.report_endpoint(call, verb, place.under(routing.templates(path)), call.argument(-1), out)

    def _mount(self, call: BoundCall, place: Router, out: Fragment) -> None:
        for inner in (each for argument in call.arguments for each in self.routers(argument)):
            routing.report_mount(call, inner.group, place.under(routing.leading_paths(call)), out)


def _own(router: Router) -> str | None:
    """A router's routes are a group within it, so that `prefix(…)` can come between."""
    return router.group and f"{router.group} routes"


def _given_prefixes(router: Value) -> list[str]:
    makers = [each for call in router.known_calls() for each in call.chain() if each.is_named(*_CLASSES)]
    return [prefix for maker in makers for prefix in routing.templates(maker.argument(0).field("prefix"))] or [""]
