"""Fastify's routes, and the plugins that group them."""

import posixpath
import re

from edgehop import BoundCall, CallPattern, Fragment, facts
from edgehop_oxc.frameworks import routing
from edgehop_oxc.frameworks.http import is_record, verbs
from edgehop_oxc.frameworks.routing import METHODS, Router, RouterFramework


class Fastify(RouterFramework):
    makers = ("fastify.default", "fastify.fastify", "fastify.Fastify")
    types = ("fastify.FastifyInstance",)
    customary_names = ("fastify", "app", "server", "instance")
    chained = (*METHODS, "route", "register", "withTypeProvider", "addHook", "decorate")
    calls = (CallPattern(("?", *types), (*METHODS, "route", "register")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for router in self.routers(call.receiver):
            first, last = call.argument(0), call.argument(-1)
            if call.name == "register":
                place = router.under(routing.templates(call.argument(1).field("prefix")) or [""])
                for plugin in routing.unwrapped(first).functions():
                    routing.report_mount(call, routing.group_of(plugin), place, out)
            elif call.name == "route" and is_record(first):
                place = router.under(routing.templates(first.field("url") or first.field("path")))
                for verb in (verb for method in first.field("method").items() for verb in verbs(method)):
                    routing.report_endpoint(call, verb, place, first.field("handler"), out)
            elif call.name != "route" and len(call.arguments) > 1:
                handler = last.field("handler") if is_record(last) else last
                routing.report_endpoint(call, call.name, router.under(routing.templates(first)), handler, out)
            _autoload(call, router, out)


def _autoload(call: BoundCall, router: Router, out: Fragment) -> None:
    """`@fastify/autoload` puts a plugin under the folders between `routes` and its file; `_id` is a parameter."""
    project, (_, found, below) = call.caller.project, f"/{call.caller.path}".rpartition("/routes/")
    if found and project and "@fastify/autoload" in project.packages and router.group == call.source:
        prefix = re.sub(r"(?<![^/])_(\w+)", r"{\1}", posixpath.dirname(below))
        out.report(call.source, call.line, facts.HttpMount(call.source, prefix, fallback=True))
