"""What the modules for HTTP have in common."""

from edgehop import BoundCall, Fragment, Value, facts

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")


def joined(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix and path else prefix or path


def known_texts(value: Value) -> list[str]:
    """Those of which anything is known."""
    return [text for text in value.texts() if text != "{}"]


def report_endpoint(
    call: BoundCall, out: Fragment, verb: str, template: str, handler: Value, group: str | None
) -> None:
    """Without a handler that we know, the member that makes the call stands for the endpoint."""
    served = [(function.key, function.lines) for function in handler.functions() if function.key]
    for key, lines in served or [(call.source, None)]:
        registrar = None if key == call.source else call.source
        out.report(key, call.line, facts.HttpEndpoint(verb.upper(), template, lines, registrar, group))


def report_request(call: BoundCall, out: Fragment, verb: str, url: Value, base: str = "") -> None:
    verb = verb.upper() if verb.upper() in VERBS else "*"
    for spelling in url.urls():
        whole = spelling if "://" in spelling or spelling == "{}" else joined(base, spelling)
        out.report(call.source, call.line, facts.HttpRequest(verb, whole))
