"""The facts that the built-in surfaces match, as records for `out.report` and `fact.read`.

`{}` stands for a piece that is not known. The names of groups and clients are the repository's, so put a path or a key
in them.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import msgspec

from edgehop.extractor import Project
from edgehop.fragment import Fact, FactRecord


class ProjectFact(FactRecord, frozen=True, tag="project"):
    """Core gives one for each `Project` of a plan. Its `Fact.path` is the project's folder."""

    name: str
    references: Sequence[str] = ()
    addresses: Sequence[str] = ()
    suffixes: Sequence[str] = ()  # of its language's files


def project_fact(project: Project, suffixes: Sequence[str]) -> Fact:
    record = ProjectFact(project.name, project.references or (), project.addresses, suffixes)
    return Fact("project", "", project.folder, 0, msgspec.structs.asdict(record))


class HttpEndpoint(FactRecord, frozen=True, tag="http.endpoint"):
    verb: str  # "*" for any
    template: str  # in ASP.NET's syntax: `{id}`, `{id:int}`, `{id?}`, `{*rest}`
    lines: tuple[int, int] | None = None  # of a lambda
    registrar: str | None = None  # the member that registers a named handler
    group: str | None = None
    versions: Sequence[str] = ()  # of the API; empty for any
    tokens: Sequence[str] = ()  # the names that were put in for tokens, which a transformer may respell
    application: str | None = None  # by default, the project that the file lies in
    authorization: str | None = None  # "anonymous" overrules all else
    name: str | None = None  # by which a `Link` may ask for it
    values: dict[str, str] = {}  # noqa: RUF012  # likewise: its area, controller and action, or page and handler
    scopes: Sequence[str] = ()  # it obeys the `HttpRule`s of these
    is_mapped: bool = False  # its versions are its own, so it beats an endpoint that merely inherits one
    is_open: bool = False  # it is anonymous unless something says otherwise
    type_name: str | None = None  # stands for `[type]` in its template and prefixes
    handler: str | None = None  # the name of the `HttpHandler` that serves it, where the node only declares it
    is_implied: bool = False  # it exists only if that handler does


class HttpHandler(FactRecord, frozen=True, tag="http.handler"):
    """The node is what a table of routes means by a name, such as "essays#update"."""

    name: str


class HttpMount(FactRecord, frozen=True, tag="http.mount"):
    group: str
    prefix: str
    parent: str | None = None
    fallback: bool = False  # used only if the group has no other mount
    scopes: Sequence[str] = ()  # the group's endpoints obey the `HttpRule`s of these


class HttpRule(FactRecord, frozen=True, tag="http.rule"):
    """What is said of endpoints away from their own place. A scope that starts with `*` holds in one application."""

    scope: str
    authorization: str | None = None  # "{}": something is required, or may be
    is_fallback: bool = False  # the authorisation is for endpoints that have none
    versions: Sequence[str] = ()  # "*": any
    is_mapped: bool = False
    name: str | None = None


class HttpVersioning(FactRecord, frozen=True, tag="http.versioning"):
    """How an application learns the API version of a request."""

    parameters: Sequence[str] = ()  # of the query, besides `api-version`
    default: str | None = None
    assumes_default: bool = False


class HttpService(FactRecord, frozen=True, tag="http.service"):
    """A host that stands for an application: "catalog-api", or "localhost:5000"."""

    host: str
    application: str | None = None  # by default, the project that the file lies in


class HttpConvention(FactRecord, frozen=True, tag="http.convention"):
    """A pattern that routes the actions which have no template of their own."""

    app: str
    template: str
    defaults: dict[str, str] = {}  # noqa: RUF012
    area: str | None = None


class HttpAction(FactRecord, frozen=True, tag="http.action"):
    app: str
    verb: str
    controller: str
    action: str
    area: str | None = None
    endpoint: HttpEndpoint | None = None  # all else that is known of it


class HttpTransformer(FactRecord, frozen=True, tag="http.transformer"):
    """With one, the words of every endpoint's `tokens` may be parted."""


class HttpRequest(FactRecord, frozen=True, tag="http.request"):
    verb: str  # "*" if it is not known
    url: str  # as `Value.urls` spells it
    client: str | None = None


class HttpBase(FactRecord, frozen=True, tag="http.base"):
    client: str
    url: str = ""
    version: str | None = None  # of the API, which the client adds to each request
    is_prefix: bool = False  # it is put before each path, even one that starts with a slash


class Page(FactRecord, frozen=True, tag="http.page"):
    """The node, such as a component, is what a user sees at a route."""

    template: str  # as an endpoint's
    group: str | None = None  # nested routes are `HttpMount`s
    name: str | None = None
    values: dict[str, str] = {}  # noqa: RUF012
    is_served: bool = False  # a server answers a GET with it
    markup: str | None = None  # the key of its template's file, whose relative links continue its routes too


class Navigation(FactRecord, frozen=True, tag="http.navigation"):
    """A link, a redirect or a `navigate`, by URL. It reaches a `Page`, or else a GET endpoint."""

    url: str
    relative_to: str | None = None  # the key of the page whose routes a relative URL continues; by default the root
    is_routed: bool = False  # a script's router follows it: only to a page, and a relative URL is not from the root


class Link(FactRecord, frozen=True, tag="http.link"):
    """A navigation or, with a verb, a request that names its target: by its `name`, or by its `values`."""

    name: str | None = None
    verb: str | None = None
    values: dict[str, str] = {}  # noqa: RUF012  # those left out are the current request's
    ambient: dict[str, str] = {}  # noqa: RUF012  # the current request's, if no endpoint is known to lead here


class View(FactRecord, frozen=True, tag="http.view"):
    """The node is a template that others render by name."""

    name: str
    values: dict[str, str] = {}  # noqa: RUF012  # of the request, if the view is a page


class Rendering(FactRecord, frozen=True, tag="http.rendering"):
    """The node renders the first `View` that has one of the names. `[controller]` is the current request's."""

    names: Sequence[str]
    ambient: dict[str, str] = {}  # noqa: RUF012
    is_optional: bool = False  # nothing is amiss if there is none
    searched: str | None = None  # failing the names, this is put in each `ViewLocation`
    is_whole: bool = False  # the view makes the whole response
    if_whole: bool = False  # it holds only of a view that is rendered so, or is a page


class ViewLocation(FactRecord, frozen=True, tag="http.view_location"):
    pattern: str  # "/Features/[controller]/[name].cshtml"


class TagHelper(FactRecord, frozen=True, tag="http.tag_helper"):
    """The node is a class that takes the elements which have its tag and its required attributes."""

    tag: str  # "*" for any
    assembly: str
    name: str
    required: Sequence[str] = ()
    methods: Sequence[str] = ()  # the keys of those that run for an element
    properties: dict[str, str] = {}  # noqa: RUF012  # their keys, by attribute


class TagHelperImport(FactRecord, frozen=True, tag="http.tag_helper_import"):
    pattern: str  # of the names of the tag helpers that the file sees
    assembly: str


class Element(FactRecord, frozen=True, tag="http.element"):
    tag: str
    attributes: Sequence[str] = ()


class ScriptExport(FactRecord, frozen=True, tag="js.export"):
    name: str  # dotted if need be
    module: str | None = None  # its path
    is_global: bool = False


class ScriptCall(FactRecord, frozen=True, tag="js.call"):
    name: str
    module: str | None = None  # as imported
    on_object: bool = False
    on_result: bool = False  # on an object that some function made, and no module
    passes: Sequence[str] = ()  # the types whose instances the script is given
    hosts: Sequence[str] = ()  # the folders of the applications that run it


class DotNetInvokable(FactRecord, frozen=True, tag="dotnet.invokable"):
    name: str
    assembly: str | None = None
    is_static: bool = False
    owner: str | None = None


class DotNetCall(FactRecord, frozen=True, tag="dotnet.call"):
    name: str
    assembly: str | None = None


class MessageSend(FactRecord, frozen=True, tag="message.send"):
    message: str  # the key of its type, or "*"
    name: str | None = None  # shown if it reaches nothing
    bus: str | None = None
    arguments: Sequence[str] = ()  # the keys of its type arguments
    bases: Sequence[str] = ()  # those whose handlers it reaches too
    subtypes_of: Sequence[str] = ()  # it is known only by these, and may be of any type that derives from them
    wire_name: str | None = None  # what a broker knows it by, and another project's copy of its type shares
    project: str | None = None  # that declares its type
    channels: Sequence[str] = ()  # the types of its bus, where a handler subscribes on that very bus
    presumed_bus: str | None = None  # what is only taken for a bus: it is one if a message on it reaches a handler
    queue: str | None = None  # it is only stored, as this type, for the code that sends what is of that type
    contents: Sequence["MessageSend"] = ()  # its type arguments, as an envelope's handler would send them
    unwraps: tuple[str, int] | None = None  # it is that type argument of the envelope that the sender handles


class MessageHandler(FactRecord, frozen=True, tag="message.handler"):
    message: str
    bus: str | None = None
    arguments: Sequence[str] = ()
    bases: Sequence[str] = ()
    wire_name: str | None = None
    project: str | None = None
    channels: Sequence[str] = ()
    lines: tuple[int, int] | None = None  # of a lambda
    is_exact: bool = False  # nothing shows that it takes the types derived from its own
    contract: str | None = None  # the repository's interface by which the bus calls it
    rule: str = "message-type"


class GrpcService(FactRecord, frozen=True, tag="grpc.service"):
    """As a `.proto` file declares it."""

    name: str
    package: str
    methods: Sequence[str]
    scopes: Sequence[str] = ()  # the namespaces, packages and modules that code is generated into


class GrpcCall(FactRecord, frozen=True, tag="grpc.call"):
    service: str  # without its package
    method: str  # in any language's letter case
    scope: str = ""  # where the generated code is
    is_presumed: bool = False  # only names suggest gRPC, so it counts only if the repository has such a service


class GrpcMethod(FactRecord, frozen=True, tag="grpc.method"):
    service: str
    method: str
    scope: str = ""
    lines: tuple[int, int] | None = None  # of a lambda


class HubRoute(FactRecord, frozen=True, tag="hub.route"):
    hub: str  # the key of its class
    path: str


class HubMethod(FactRecord, frozen=True, tag="hub.method"):
    hub: str
    name: str


class HubPush(FactRecord, frozen=True, tag="hub.push"):
    """The server calls its clients."""

    name: str
    hubs: Sequence[str] = ()  # if they are known


class HubCall(FactRecord, frozen=True, tag="hub.call"):
    """A client calls its hub."""

    name: str
    connection: str | None = None  # the same for all that use one connection
    urls: Sequence[str] = ()


class HubListener(FactRecord, frozen=True, tag="hub.listener"):
    name: str
    connection: str | None = None
    urls: Sequence[str] = ()
    lines: tuple[int, int] | None = None  # of a lambda


class Destination(NamedTuple):
    """Where a fact leads, in a surface's own terms."""

    place: Hashable
    is_certain: bool = False  # whatever its holes turn out to be


def completed(facts: Sequence[Fact], destination: Callable[[Fact], Destination | None] = lambda _: None) -> list[Fact]:
    """The facts that count. One that a wrapper left open gives way to those of its callers, if they add anything.

    But `GetUser(name) => http.Get($"users/{name}")` is no mere wrapper, and only the routes can tell. So a surface may
    say where a fact leads. An open one stands for the callers that lead to the same place. If that place is certain, it
    stands without them too, unless its callers go to several others.
    """
    callers: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in facts:
        for wrapper in fact.details.get("through", ()):
            if wrapper != fact.details.get("registrar", fact.node):
                callers[fact.kind, wrapper].append(fact)

    def completions_of(fact: Fact) -> list[Fact]:
        return callers.get((fact.kind, fact.details.get("open", "")), [])

    dropped: set[int] = set()
    for fact in filter(completions_of, facts):
        completions, own = completions_of(fact), destination(fact)
        reached = {destination(each) for each in completions if not completions_of(each)} if own else set()
        if all(_substance(each) == _substance(fact) for each in completions):
            dropped.update(map(id, completions))
        elif own and (own in reached or (own.is_certain and len(reached) == 1)):
            dropped.update(id(each) for each in completions if destination(each) == own)
        else:
            dropped.add(id(fact))
    return [fact for fact in facts if id(fact) not in dropped]


def _substance(fact: Fact) -> dict[str, object]:
    return {name: detail for name, detail in fact.details.items() if name not in ("open", "through", "condition")}
