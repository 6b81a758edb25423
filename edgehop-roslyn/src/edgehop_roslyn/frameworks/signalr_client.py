"""SignalR's .NET client."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Function, facts

_CONNECTION = "Microsoft.AspNetCore.SignalR.Client.HubConnection"
_CALLING = (
    *("InvokeAsync", "InvokeCoreAsync", "SendAsync", "SendCoreAsync"),
    *("StreamAsync", "StreamAsyncCore", "StreamAsChannelAsync"),
)


class SignalRClient(Framework):
    language = "csharp"
    calls = (CallPattern((_CONNECTION, "?"), ("On", *_CALLING)),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        chain = call.chain()
        if not (call.is_on(_CONNECTION) or chain[-1].name == "HubConnectionBuilder"):
            return
        urls = [url for each in chain if each.name == "WithUrl" for url in _urls(each)]
        holder = chain[-1].written_in if len(chain) > 1 else None
        connection = f"{holder.key} {urls}" if holder else None
        for name in call.argument(0).texts() or ["{}"]:
            if call.name != "On":
                out.report(call.source, call.line, facts.HubCall(name, connection, urls))
                continue
            given = [each for argument in call.arguments[1:] for each in argument.options()]
            # A wrapper's own lambda stands for the member that calls the wrapper.
            targets = [(each.key, each.lines) for each in given if isinstance(each, Function) and _is_own(each, call)]
            for key, lines in targets or [(call.source, None)]:
                out.report(key or call.source, call.line, facts.HubListener(name, connection, urls, lines))


def _is_own(function: Function, call: BoundCall) -> bool:
    return not function.is_lambda or function.declaration == call.caller


def _urls(with_url: BoundCall) -> list[str]:
    given = with_url.argument(0)
    resolvers = [each for each in given.known_calls() if each.name == "ToAbsoluteUri"]
    return (resolvers[0].argument(0) if resolvers else given).texts()
