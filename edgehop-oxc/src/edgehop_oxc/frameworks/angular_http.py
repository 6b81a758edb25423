"""Angular's `HttpClient`."""

from edgehop import BoundCall, CallPattern, Fragment, Framework
from edgehop_oxc.frameworks.http import VERBS, report_requests, verbs

_CLIENT = "@angular/common/http.HttpClient"


class AngularHttp(Framework):
    language = "js"
    calls = (CallPattern((_CLIENT, "inject()", "get()"), (*VERBS, "request")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        tokens = [token for maker in call.receiver.known_calls() for token in maker.argument(0).options()]
        if not call.arguments or not (
            call.is_on(_CLIENT) or any(each.type and each.type.is_a(_CLIENT) for each in tokens)
        ):
            return
        if call.name != "request":
            report_requests(call, [call.name.upper()], call.argument(0).urls(), out)
            return
        request = next((made for made in call.argument(0).known_calls() if made.is_new), call)  # an HttpRequest
        report_requests(call, verbs(request.argument(0)), request.argument(1).urls(), out)
