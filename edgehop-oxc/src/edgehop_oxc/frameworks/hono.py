"""Hono's applications."""

from edgehop import BoundCall, CallPattern, Fragment, Text
from edgehop_oxc.frameworks import routing
from edgehop_oxc.frameworks.http import verbs
from edgehop_oxc.frameworks.routing import METHODS, Router, RouterFramework


class Hono(RouterFramework):
    makers = types = ("hono.Hono", "hono/tiny.Hono", "hono/quick.Hono", "@hono/zod-openapi.OpenAPIHono")
    chained = (*METHODS, "on", "openapi", "use", "route", "basePath", "onError", "notFound")
    calls = (CallPattern(("?", *types), (*METHODS, "on", "openapi", "route")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for router in self.routers(call.receiver):
            if call.name == "route":
                for inner in self.routers(call.argument(1)):
                    routing.report_mount(call, inner.group, router.under(routing.templates(call.argument(0))), out)
            elif call.name == "on":
                place = router.under(routing.templates(call.argument(1)))
                for verb in (verb for method in call.argument(0).items() for verb in verbs(method)):
                    routing.report_endpoint(call, verb, place, call.argument(-1), out)
            elif call.name == "openapi":
                route = routing.unwrapped(call.argument(0))  # `createRoute({ method, path })`
                for verb in verbs(route.field("method")):
                    routing.report_endpoint(
                        call, verb, router.under(route.field("path").texts()), call.argument(1), out
                    )
            else:
                routing.report_endpoint(call, call.name, router.under(_paths(call)), call.argument(-1), out)

    def after(self, call: BoundCall, router: Router) -> Router:
        return router.under(routing.templates(call.argument(0))) if call.name == "basePath" else router


def _paths(call: BoundCall) -> list[str]:
    """A route that has no path takes that of the one before it in a chain."""
    for each in call.chain():
        if each.name in METHODS and any(isinstance(option, Text) for option in each.argument(0).options()):
            return routing.templates(each.argument(0))
    return ["{}"]
