"""axios and its instances."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Unknown, Value
from edgehop_oxc.frameworks import http
from edgehop_oxc.frameworks.http import VERBS

_INSTANCE = "axios.AxiosInstance"
_VERBS = {verb: verb for verb in VERBS} | {f"{verb}Form": verb for verb in ("post", "put", "patch")}


class Axios(Framework):
    language = "js"
    calls = (
        CallPattern(("axios", "axios.create()", _INSTANCE), (*_VERBS, "request", "default")),
        CallPattern("", "axios"),
        CallPattern("*", "baseURL="),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        first = call.argument(0)
        if not first:
            return
        if call.name == "baseURL=":
            for client in _configured(call):
                http.report_base(call, client, first, out)
            return
        config = call.argument(2 if _VERBS.get(call.name) in ("post", "put", "patch") else 1)
        if call.name in _VERBS:
            methods, urls = [_VERBS[call.name].upper()], first.urls()
        elif call.name == "request" or http.is_record(first):
            methods, urls, config = http.verbs(first.field("method")), first.field("url").urls(), first
        elif len(call.arguments) == 1 and first.texts() == ["{}"]:  # a URL or a config: a caller may tell
            methods, urls = ["*"], ["{}"]
        else:
            methods, urls = http.verbs(config.field("method")), first.urls()
        own = [(base, None) for base in http.written_texts(config.field("baseURL")) if base]
        for base, named in own or _bases(call):
            http.report_requests(call, methods, [http.joined(base, url) for url in urls], out, named)


def _bases(call: BoundCall) -> list[tuple[str, str | None]]:
    """Each base that the making of the client gives; or else the client's name, for its `defaults` to give one."""
    found: list[tuple[str, str | None]] = []
    options = call.receiver.options()
    for client in [each for each in options if not _is_decorated(each)] or options:
        makers = _makers(client)
        for maker in makers:
            base = maker.argument(0).field("baseURL")
            found += [(url, None) for url in base.urls()] if base else [("", maker.identity)]
        if not makers and _is_client(client):
            found.append((http.UNKNOWN, None))
    return found or [("", http.shared_client("axios", call))]


def _is_client(value: Value) -> bool:
    return value.type is not None and value.type.is_a(_INSTANCE)


def _is_decorated(client: Value) -> bool:
    """`http = rateLimit(http)` gives back the client that it was given, with its base."""
    return any(_is_client(given) for call in client.known_calls() for given in call.argument(0).options())


def _configured(store: BoundCall) -> list[str]:
    """The clients that `….defaults.baseURL = …` sets up."""
    if store.is_on("axios.defaults"):
        return [http.shared_client("axios", store)]
    holders = [
        each.holder for each in store.receiver.options() if isinstance(each, Unknown) and each.name == "defaults"
    ]
    return [maker.identity for holder in holders for maker in _makers(holder) if maker.identity]


def _makers(client: Value) -> list[BoundCall]:
    return [maker for maker in client.known_calls() if maker.is_named("axios.create")]
