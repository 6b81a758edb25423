"""The requests of `HttpClient`, and the base addresses of its instances."""

from collections.abc import Iterator

from edgehop import BoundCall, CallPattern, Fragment, Framework, Function, Value, facts

_VERBS = {
    **dict.fromkeys(("GetAsync", "GetByteArrayAsync", "GetStreamAsync", "GetStringAsync"), "GET"),
    **dict.fromkeys(("GetFromJsonAsync", "GetFromJsonAsAsyncEnumerable"), "GET"),
    **dict.fromkeys(("PostAsync", "PostAsJsonAsync"), "POST"),
    **dict.fromkeys(("PutAsync", "PutAsJsonAsync"), "PUT"),
    **dict.fromkeys(("PatchAsync", "PatchAsJsonAsync"), "PATCH"),
    **dict.fromkeys(("DeleteAsync", "DeleteFromJsonAsync"), "DELETE"),
}
_CLIENTS = ("HttpClient", "HttpMessageInvoker")
# Of packages that we cannot see into, such as the test host's.
_CLIENT_MAKERS = ("CreateClient", "CreateDefaultClient", "CreateHttpClient", "GetTestClient")


class HttpClient(Framework):
    language = "csharp"
    calls = (CallPattern((*_CLIENTS, "?"), (*_VERBS, "Send", "SendAsync", "BaseAddress=")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "BaseAddress=":
            _base_address(call, out)
            return
        if call.callee and call.callee.key:
            return  # the repository's own method of that name
        makers = call.receiver.known_calls()
        if not (call.is_on(*_CLIENTS) or "Json" in call.name or any(each.name in _CLIENT_MAKERS for each in makers)):
            return
        client = call.written_in.owner.key if call.written_in and call.written_in.owner else None
        for maker in makers:
            if base := maker.assigned("BaseAddress").text():
                client = f"at {base}"
                out.report(call.source, call.line, facts.HttpBase(client, base))
            elif maker.name == "CreateClient" and maker.callee and not maker.callee.key and maker.argument(0):
                client = f"named {maker.argument(0).text()}"
        for verb, url in _requests(call):
            out.report(call.source, call.line, facts.HttpRequest(verb, url, client))


def _requests(call: BoundCall) -> Iterator[tuple[str, str]]:
    if call.name in _VERBS:
        yield from ((_VERBS[call.name], url) for url in call.argument(0).urls())
        return
    messages = [made for made in call.argument(0).calls() if made.is_new]
    for message in messages:
        urls = (message.assigned("RequestUri") or message.argument(1)).urls()
        for verb in verbs(message.assigned("Method") or message.argument(0)) or ["GET"]:
            yield from ((verb, url) for url in urls)
    if len(messages) < len(call.argument(0).options()):
        yield "*", "{}"


def verbs(value: Value) -> list[str]:
    return [text.upper() if text.isalpha() else "*" for item in value.items() for text in item.texts()]


def registered_client(chain: list[BoundCall]) -> str | None:
    """The client that a chain such as `AddHttpClient<T>().ConfigureHttpClient(…)` is about."""
    registration = next((each for each in chain if each.name in ("AddHttpClient", "AddRefitClient")), None)
    if registration and registration.type_arguments:
        return registration.type_arguments[-1].key
    if registration and not isinstance(registration.argument(0), Function):
        return f"named {registration.argument(0).text()}"
    return None


def _base_address(call: BoundCall, out: Fragment) -> None:
    """In `AddHttpClient<T>(client => client.BaseAddress = …)` and its like, or in a typed client's constructor."""
    chain = call.enclosing.chain() if call.enclosing else []
    client, holder = registered_client(chain), call.written_in
    ending = "/" if any(each.name == "AddRefitClient" for each in chain) else ""
    if not client and holder and holder.kind == "constructor" and holder.owner:
        client = holder.owner.key
    for url in call.argument(0).texts() if client else ():
        out.report(call.source, call.line, facts.HttpBase(client or "", url + ending))
