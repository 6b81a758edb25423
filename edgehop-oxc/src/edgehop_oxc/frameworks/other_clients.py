"""Any other client, by its shape: `client.get("/items")`, or `client.post({ url: "/items" })`.

A map, a mock and a router have such methods too. So the call makes an edge only if what it is called on was reached by
a name that speaks of HTTP, or is an object with both `get` and `post`.
Otherwise it stays an unbound call, which `routes` counts as one on an unknown client.
"""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Function, Record, lazy_pattern
from edgehop_oxc.frameworks import http
from edgehop_oxc.frameworks.http import VERBS

_SPELLINGS = ("{}", "${}", "{}JSON", "{}Json")
_VERBS = {spelling.format(verb): verb.upper() for verb in VERBS for spelling in _SPELLINGS}
_VERBS |= {verb.upper(): verb.upper() for verb in VERBS} | {"del": "DELETE", "request": "*"}
# The clients and routers that have a module of their own.
_TOLD_ELSEWHERE = lazy_pattern(
    r"(?:axios|ky|ky-universal|got|ofetch|jquery|express|fastify|hono|@hono/.*|koa-router|@koa/router)\..*"
    r"|@angular/common/http.*|\$|jQuery|(?i:jquery|.*restangular.*)|ky|got|express|fastify"
)
_WORD = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_OF_CLIENTS = {"http", "api", "client", "fetch", "fetcher", "request", "requests", "ajax", "rest", "backend", "agent"}
_OF_CLIENTS |= {"axios", "redaxios", "superagent", "supertest", "needle", "inertia", "inertiajs", "form", "vform"}
_OF_OTHERS = {"mock", "mocks", "msw", "nock", "miragejs", "stub", "cache", "redis", "storage", "map", "etcd", "fs"}
_OF_OTHERS |= {"cookie", "cookies", "headers", "params", "lodash"}


class OtherClients(Framework):
    language = "js"
    calls = (CallPattern("*", tuple(_VERBS)),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:  # the wrapper rule reads the repository's own
            return
        declared = call.receiver_type
        if declared and not declared.key and _words([declared.name]) & _OF_OTHERS:  # spares tracing every map's key
            return
        target = call.argument(0)
        if not target:
            return
        options = target if http.is_record(target) else None
        url = target.field("url") if options else target
        paths, names = http.written_paths(url), list(http.lineage(call.receiver))
        words = _words(names)
        if any(isinstance(each, Record) and {"get", "post"} <= set(each.names()) for each in call.receiver.options()):
            words.add("client")
        if words & _OF_OTHERS or any(map(_TOLD_ELSEWHERE.fullmatch, names)) or call.is_on("axios", "axios.create()"):
            return
        methods = [_VERBS[call.name]]
        if call.name == "request":
            methods = http.verbs(options.field("method")) if options else methods
        if paths and options:
            urls = paths
        elif words & {"http", "axios"} and not options and call.name != "request":
            urls = url.urls()  # plainly a client, so it is worth asking the callers
        elif paths and words & _OF_CLIENTS and not _has_handler(call):
            urls = url.urls()
        else:
            return
        http.report_requests(call, methods, http.under_unknown_base(urls), out)


def _words(names: list[str]) -> set[str]:
    return {word.lower() for name in names for word in _WORD.findall(name)}


def _has_handler(call: BoundCall) -> bool:
    return any(isinstance(option, Function) for option in call.argument(-1).options())
