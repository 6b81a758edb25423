"""SignalR's JavaScript client."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework, Function, Parameter, Unknown, facts

_CONNECTIONS = ("@microsoft/signalr.HubConnection", "@aspnet/signalr.HubConnection")
_CUSTOMARY_NAME = re.compile(r"_?(hub|signalr)Connection", re.IGNORECASE)


class SignalR(Framework):
    language = "js"
    calls = (CallPattern((*_CONNECTIONS, "?"), ("on", "invoke", "send", "stream")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        chains = [maker.chain() for maker in call.receiver.known_calls()]
        chain = next((each for each in chains if each[-1].name == "HubConnectionBuilder"), [])
        if not (chain or call.is_on(*_CONNECTIONS) or _is_kept_as_connection(call)):
            _ask_callers(call)
            return
        urls = [url for each in chain if each.name == "withUrl" for url in each.argument(0).texts()]
        connection = chain[0].identity if chain else None
        for name in call.argument(0).texts() or ["{}"]:
            if call.name != "on":
                out.report(call.source, call.line, facts.HubCall(name, connection, urls))
                continue
            # A wrapper's own lambda stands for the function that calls the wrapper.
            given = call.argument(1).options()
            targets = [(each.key, each.lines) for each in given if isinstance(each, Function) and _is_own(each, call)]
            for key, lines in targets or [(call.source, None)]:
                out.report(key or call.source, call.line, facts.HubListener(name, connection, urls, lines))


def _is_own(function: Function, call: BoundCall) -> bool:
    return not function.is_lambda or function.declaration == call.caller


def _is_kept_as_connection(call: BoundCall) -> bool:
    """By `useState<HubConnection>()` or `useRef<HubConnection>()`; or untyped, under a name that says so."""
    for option in call.receiver.options():
        if isinstance(option, Unknown) and not option.type:
            stated = [each for hook in option.holder.known_calls() for each in hook.type_arguments]
            if any(each.is_a(*_CONNECTIONS) for each in stated) or _CUSTOMARY_NAME.fullmatch(option.name):
                return True
    return False


def _ask_callers(call: BoundCall) -> None:
    """A parameter without a type is a connection if a caller passes one."""
    for option in call.receiver.options():
        if isinstance(option, Parameter) and not option.type and "conn" in option.name.lower():
            option.note()
