"""jQuery's requests."""

from edgehop import BoundCall, CallPattern, Fragment, Framework
from edgehop_oxc.frameworks.http import is_record, report_requests, verbs

_OWNERS = ("$", "jQuery", "jquery")
_VERBS = {"get": "GET", "getJSON": "GET", "getScript": "GET", "post": "POST"}


class JQuery(Framework):
    language = "js"
    calls = (CallPattern(_OWNERS, ("ajax", *_VERBS)), CallPattern(("$()", "jQuery()", "jquery.default()"), "load"))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        url, settings = call.argument(0), call.argument(1)
        if call.name == "load":  # it also names an event; and a selector may follow the URL
            if url and not url.functions():
                verb = "POST" if is_record(settings) else "GET"
                report_requests(call, [verb], [each.partition(" ")[0] for each in url.urls()], out)
            return
        if is_record(url):
            url, settings = url.field("url"), url
        if call.name != "ajax":
            report_requests(call, [_VERBS[call.name]], url.urls(), out)
        elif url:
            report_requests(call, verbs(settings.field("method") or settings.field("type")), url.urls(), out)
