"""YARP's `MapForwarder`, which passes the requests of a route on to another server."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework, Text, facts

_PARAMETER = re.compile(r"\{[^{}]*\}")


class Forwarders(Framework):
    language = "csharp"
    calls = (CallPattern("*", "MapForwarder"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return
        # The target path, where one is given, is the last text. Otherwise the path stays as it came.
        rewritten = [each for each in call.arguments[2:] if any(isinstance(option, Text) for option in each.options())]
        for server in call.argument(1).texts():
            for path in (rewritten[-1] if rewritten else call.argument(0)).texts():
                url = f"{server.rstrip('/')}/{_PARAMETER.sub('{}', path).lstrip('/')}"
                out.report(call.source, call.line, facts.HttpRequest("*", url))
