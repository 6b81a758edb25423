"""RTK Query and SWR, which are told of a request and send it themselves."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Function, Parameter
from edgehop_oxc.frameworks import http


class RtkQuery(Framework):
    language = "js"
    calls = (CallPattern("*", ("query", "mutation", "infiniteQuery", "fetchBaseQuery")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        client, definition = http.shared_client("rtk", call), call.argument(0)
        if call.name == "fetchBaseQuery":
            http.report_base(call, client, definition.field("baseUrl"), out)
        elif isinstance(call.receiver, Parameter) and http.is_record(definition):
            queries = [each for each in definition.field("query").options() if isinstance(each, Function)]
            for request in (option for query in queries for option in query.result().options()):
                if http.is_record(request):
                    methods, urls = http.verbs(request.field("method")), request.field("url").urls()
                else:
                    methods, urls = ["GET"], request.urls()
                http.report_requests(call, methods, urls, out, client)


class Swr(Framework):
    """A key that is a URL is what the fetcher is given, and that may put a base before it."""

    language = "js"
    calls = (CallPattern(("swr", "swr/immutable", "swr/infinite", "swr/mutation"), ("default", "preload")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        verb = "*" if call.is_on("swr/mutation") else "GET"
        for given in call.argument(0).options():
            for key in (given.result() if isinstance(given, Function) else given).options():
                urls = [url for first in key.items()[:1] for url in first.urls() if "/" in url]
                http.report_requests(call, [verb], http.under_unknown_base(urls), out)
