"""Express's applications and routers."""

from edgehop import BoundCall, CallPattern, Fragment
from edgehop_oxc.frameworks import routing
from edgehop_oxc.frameworks.routing import METHODS, Router, RouterFramework


class Express(RouterFramework):
    makers = ("express.default", "express.Router")
    types = ("express.Express", "express.Application", "express.Router", "express.IRouter")
    customary_names = ("app", "router")
    chained = (*METHODS, "use", "route")
    calls = (CallPattern(("?", *types), (*METHODS, "use")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for router in self.routers(call.receiver):
            if call.name == "use":
                for inner in (each for argument in call.arguments for each in self.routers(argument)):
                    routing.report_mount(call, inner.group, router.under(routing.leading_paths(call)), out)
            elif call.arguments and any(earlier.name == "route" for earlier in call.chain()):
                routing.report_endpoint(call, call.name, router, call.argument(-1), out)
            elif len(call.arguments) > 1:
                place = router.under(routing.templates(call.argument(0)))
                routing.report_endpoint(call, call.name, place, call.argument(-1), out)

    def after(self, call: BoundCall, router: Router) -> Router:
        return router.under(routing.templates(call.argument(0))) if call.name == "route" else router
