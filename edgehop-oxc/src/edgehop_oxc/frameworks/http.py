"""What the clients of HTTP have in common."""

from collections.abc import Iterable, Iterator

from edgehop import BoundCall, Fragment, Record, Text, TypeValue, Unknown, Value, facts, lazy_pattern

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
UNKNOWN = "{}"
NAMED_ROUTE = "route:"  # begins what a page has for `{% url "name" %}`
_ABSOLUTE = lazy_pattern(r"\w+://")
_PLACEHOLDER = lazy_pattern(r"\{[\w-]+\}")
_PATH = lazy_pattern(r"(?:\{\}|https?://[^/\s]+)?/[\w{~][^\s]*|(?:\{\})?api/[^\s]+")
_LONGEST_LINEAGE = 6


def verbs(method: Value) -> list[str]:
    """Those that a `method` option may be. It is GET if it is left out."""
    return list(dict.fromkeys(text.upper() if text.isalpha() else "*" for text in method.texts())) or ["GET"]


def joined(base: str, url: str) -> str:
    if not base or _ABSOLUTE.match(url) or (base == UNKNOWN and url.startswith(UNKNOWN + "/")):
        return url
    return base.rstrip("/") + "/" + url.removeprefix("/")


def under_unknown_base(urls: Iterable[str]) -> list[str]:
    """For a client that is set up elsewhere. OpenAPI's `{name}` is a hole too."""
    return [url if url.startswith("{") else joined(UNKNOWN, _PLACEHOLDER.sub(UNKNOWN, url)) for url in urls]


def report_requests(
    call: BoundCall, methods: Iterable[str], urls: list[str], out: Fragment, client: str | None = None
) -> None:
    for verb in methods:
        for url in urls:
            if url.startswith("?") and not client:  # for the page that is shown, whichever that is
                url = UNKNOWN
            _, is_named, name = url.partition(NAMED_ROUTE)
            request = facts.Link(name, verb) if is_named else facts.HttpRequest(verb, url, client)
            out.report(call.source, call.line, request)


def report_base(call: BoundCall, client: str, base: Value, out: Fragment) -> None:
    """What a client puts before each of its URLs, where that is set apart from the requests."""
    for url in base.urls() if base else ():
        out.report(call.source, call.line, facts.HttpBase(client, url, is_prefix=True))


def shared_client(library: str, call: BoundCall) -> str:
    """Names the one client that a library has in a package of the repository."""
    project = call.caller.project
    return f"{library} {project.path if project else ''}"


def is_record(value: Value) -> bool:
    return any(isinstance(option, Record) for option in value.options())


def written_texts(value: Value) -> list[str]:
    """The options that are spelt out, at least in part. Asking makes no wrapper."""
    spelt = (option.pieces() for option in value.options() if isinstance(option, Text))
    return ["".join(piece if isinstance(piece, str) else UNKNOWN for piece in pieces) for pieces in spelt]


def written_paths(value: Value) -> list[str]:
    """Those of them that look like a URL."""
    return [text for text in written_texts(value) if _PATH.fullmatch(text)]


def lineage(value: Value, depth: int = 0) -> Iterator[str]:
    """The names of the types, modules, calls and variables by which an object was reached, nearest first."""
    for option in value.options() if depth < _LONGEST_LINEAGE else ():
        if option.type:
            yield option.type.declaration.qualified_name
        if isinstance(option, Unknown):
            yield option.name
            if option.holder and getattr(option.holder, "name", "") != "this":
                yield from lineage(option.holder, depth + 1)
        for maker in option.known_calls():
            yield maker.name
            yield from lineage(maker.receiver, depth + 1)
            if isinstance(token := maker.argument(0), TypeValue):  # `inject(HttpClient)`
                yield token.type.declaration.qualified_name
