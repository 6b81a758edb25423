"""What the modules for HTTP have in common."""

from edgehop import BoundCall, Fragment, Function, Value, facts

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_MOST_GUARDS = 8  # around a handler


def joined(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix and path else prefix or path


def known_texts(value: Value) -> list[str]:
    """Those of which anything is known."""
    return [text for text in value.texts() if text != "{}"]


def report_endpoint(
    call: BoundCall, out: Fragment, verb: str, template: str, handler: Value, group: str | None, name: str | None = None
) -> None:
    """Without a handler that we know, the member that makes the call stands for the endpoint."""
    served = [(function.key, function.lines) for function in handler.functions() if function.key]
    for key, lines in served or [(call.source, None)]:
        registrar = None if key == call.source else call.source
        out.report(key, call.line, facts.HttpEndpoint(verb.upper(), template, lines, registrar, group, name=name))


def report_request(call: BoundCall, out: Fragment, verb: str, url: Value, base: str = "") -> None:
    verb = verb.upper() if verb.upper() in VERBS else "*"
    for spelling in url.urls():
        whole = spelling if "://" in spelling or spelling == "{}" else joined(base, spelling)
        out.report(call.source, call.line, facts.HttpRequest(verb, whole))


def unwrapped(handler: Value, call: BoundCall) -> Value:
    """The handler in `guard(handler)`, which the call is given. The guard is a package's, or returns a lambda."""
    for _ in range(_MOST_GUARDS):
        lambdas = [each for each in handler.options() if isinstance(each, Function)]
        guards = [*handler.known_calls(), *filter(None, (each.returned_by(call) for each in lambdas))]
        given = [each for guard in guards for each in guard.arguments]
        inner: list[Value] = [each for each in given if isinstance(each, Function)]
        inner = inner or [each for each in given if _is_guard(each)]
        if not inner:
            break
        handler = inner[0]
    return handler


def _is_guard(value: Value) -> bool:
    given = [each for call in value.known_calls() for each in call.arguments]
    return any(isinstance(each, Function) or _is_guard(each) for each in given)


def enclosing_calls(call: BoundCall) -> list[BoundCall]:
    """Those whose blocks it stands in, outermost first."""
    found: list[BoundCall] = []
    outer = call.enclosing
    while outer:
        found.insert(0, outer)
        outer = outer.enclosing
    return found


def listed_texts(value: Value) -> list[str]:
    """Of a list, or of one value."""
    return [text for item in value.items() for text in item.texts()]
