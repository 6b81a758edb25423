import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgehop import Fact
from edgehop.surfaces.http import HttpSurface
from edgehop.surfaces.http.templates import Constraint, Parameter, parse_template


class Recorder:
    def __init__(self):
        self.edges, self.unmatched, self.routes = [], [], []

    def edge(self, type, source, target, line, trust, *rest, **more):
        self.edges.append(target if trust == "inferred" else f"maybe {target}")

    def unbound(self, source, name, *rest, **more):
        self.unmatched.append(name)

    def route(self, node, template):
        self.routes.append((node, template))

    def endpoint(self, node, endpoint):
        self.route(node, endpoint.route)


def fact(kind, node="node", **details):
    return Fact(f"http.{kind}", node, "file", 1, details)


def endpoint(route, **details):
    verb, template = route.split(" ", 1) if " " in route else ("GET", route)
    return fact("endpoint", route, verb=verb, template=template, **details)


def link(*facts):
    out = Recorder()
    HttpSurface().link(facts, {}, out)
    return out


@pytest.mark.parametrize(
    ("url", "reached", "passed_over"),
    [
        ("/Items/BY?ids={}", ["items/by"], ["items/{id}", "items/{*rest}"]),
        ("items/7#top", ["items/{id:int}"], ["items/{name}", "items/by"]),
        ("/items/seven", ["items/{name}"], ["items/{id:int}", "items/{*rest}"]),
        ("/items/{}", ["items/{id:int}", "items/{name}"], ["items/by"]),
        ("/items/{:int}", ["items/{id:long}"], ["items/{name}", "items/{id:guid}"]),
        ("/items/{:string}", ["items/{name}"], ["items/{id:int}"]),
        ("/items/{:string}", ["items/{id:int}"], []),
        ("/items/5", ["items/{id:range(1,9)}"], ["items/{id:min(6)}", "items/{id:max(4)}", "items/{id:length(2)}"]),
        ("/items/ab", ["items/{a:regex(^\\d{{2}}/(a|b)$)}", "items/{b}"], []),
        ("/items", ["items"], ["items/{id?}", "items/{*rest}"]),
        ("/items", ["items/{page=1}/{size:int?}"], ["items/{id}"]),
        ("/items{}", ["items"], ["items/{id}"]),
        ("/files/a/b/c", ["files/{**path}"], ["files/{name}", "{*all}"]),
        ("/files/v1.0/a", ["files/{*page:nonfile}"], ["files/{*name:file}", "files/{*rest}"]),
        ("/files/a/b.css", ["files/{*rest}"], ["files/{*page:nonfile}"]),
        ("/items/99999999999", ["items/{id:long}"], ["items/{id:int}"]),
        ("/items/a", ["items/{name:required}"], ["items/{name}"]),
        ("/items", ["items/{id:int?}"], ["items/{name?}"]),
        ("/a/b", ["a/{x}"], ["{x}/b"]),
        ("/api/v1/../v2/items", ["api/v2/items"], ["api/v1/{x}/items"]),
        ("/v2/stream.{}", ["v{version:int}/stream.{container}"], ["{any}/stream.{container}", "v2/stream"]),
        ("/f/report", ["f/{name}.{extension?}"], ["f/{name}.{extension}"]),
        ("/items", ["GET items"], ["* items", "POST items"]),
        ("/items/new", ["items/{id}"], ["POST items/new"]),
        ("/", [""], ["{id?}"]),
        ("/caf%C3%A9", ["café"], []),
        ("https+http://catalog-api/items", ["items"], []),
        ("http://localhost:5000/items", ["items"], []),
        ("{:string}://{}/items", ["items"], ["{a}/{b}/items"]),
        ("https://api.github.com/items", ["maybe items"], []),
        ("{}/items", ["items"], ["api/items"]),
        ("{}items/{}", ["api/items/{id}"], ["{a}/{b}"]),
        ("{}/items", ["maybe v1/items", "maybe v2/items"], []),
        ("items", ["maybe api/items"], []),
        ("/items", [], ["api/items"]),
        ("/api/users/1", ["{}/users/{id}"], ["{}/{a}/{b}", "api/{}/1"]),
        ("/reports/{}", ["reports/daily"], []),
        ("/reports/{}", ["maybe reports/daily", "maybe reports/weekly"], []),
        ("/reports/{:int}", [], ["reports/daily"]),
        ("/anything", ["maybe {*all}"], []),
        ("/gateway/items/1", ["maybe items/{id}"], []),
        ("{}/pens", ["api/pens"], ["api/{user}/pens"]),
        ("{}", [], ["", "{id}"]),
        ("{}/images/{}", ["maybe uploads/images/{*path}"], ["images/gallery"]),
        ("{}://{}{}?page=2", [], [""]),
        ("/{}", [], ["items", "{id}"]),
    ],
)
def test_a_request_reaches_the_best_routes(url, reached, passed_over):
    routes = [route.removeprefix("maybe ") for route in reached] + passed_over
    out = link(*map(endpoint, routes), fact("request", verb="GET", url=url))
    assert sorted(out.edges) == sorted(reached)
    assert bool(out.unmatched) == all(route.startswith("maybe ") for route in reached)


def test_an_unknown_verb_is_certain_only_of_a_lone_endpoint():
    request = fact("request", verb="*", url="/items")
    assert link(endpoint("PUT items"), request).edges == ["PUT items"]
    assert link(endpoint("PUT items"), endpoint("GET items"), request).edges == ["maybe PUT items", "maybe GET items"]


@pytest.mark.parametrize(
    ("base", "url", "name"),
    [
        ("http://api/v1/", "items/{:int}?x=1", "GET /v1/items/{}"),
        ("http://api/v1", "items", "GET /items"),
        ("http://api/v1/", "/items", "GET /items"),
        ("https://example.org", "/items", "GET https://example.org/items"),
        ("{}", "items", "GET {}/items"),
    ],
)
def test_a_url_is_resolved_against_the_base_address_of_its_client(base, url, name):
    assert link(fact("base", client="c", url=base), fact("request", verb="get", url=url, client="c")).unmatched == [
        name
    ]


def test_groups_nest_and_may_be_mounted_twice_or_in_a_cycle():
    out = link(
        endpoint("/{id}", group="items", registrar="Map"),
        fact("mount", group="items", prefix="/items/", parent="api"),
        fact("mount", group="api", prefix="v1"),
        fact("mount", group="api", prefix="v2"),
        fact("mount", group="api", prefix="again", parent="items"),
    )
    assert [route for node, route in out.routes if node == "Map"] == ["GET /v1/items/{id}", "GET /v2/items/{id}"]


def test_a_template_keeps_escaped_braces_and_the_arguments_of_constraints():
    assert parse_template("A{{b}}/{id:regex(a(b):c):min(1)=5}")[0] == ("a{b}",)
    assert parse_template("{id:int:range(1,2)?}") == (
        (Parameter((Constraint("int"), Constraint("range", "1,2")), optional=True),),
    )
    assert parse_template("{id") is None


pieces = st.sampled_from([*"{}/*?:=().,-%#~a1\0é", "{}", "{:int}", "{a}", "//", "min(", ":length(1)", "http:"])
texts = st.lists(pieces, max_size=12).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(texts, max_size=4), texts, texts)
def test_any_request_gets_an_edge_or_is_reported(templates, url, base):
    out = link(
        *map(endpoint, templates), fact("base", client="c", url=base), fact("request", verb="GET", url=url, client="c")
    )
    assert out.edges or out.unmatched


def placed(kind, path, node="node", **details):
    return Fact(kind, node, path, 1, details)


APPLICATIONS = [
    placed("project", "a", name="Shop.Cart", suffixes=[".cs"], addresses=["http://localhost:5001/", ""]),
    placed("project", "b", name="Stock", suffixes=[".cs"]),
    placed("project", "tests", name="Tests", suffixes=[".cs"], references=["Stock"]),
    placed("http.service", "host/Program.cs", host="depot", application="Stock"),
    placed("http.endpoint", "a/A.cs", "a", verb="GET", template="alive"),
    placed("http.endpoint", "b/B.cs", "b", verb="GET", template="alive"),
]


@pytest.mark.parametrize(
    ("path", "url", "reached"),
    [
        ("tests/T.cs", "/alive", ["b"]),
        ("tests/T.cs", "http://shop.cart/alive", ["a"]),
        ("other/C.cs", "https+http://depot/alive", ["b"]),
        ("other/C.cs", "http://127.0.0.1:5001/alive", ["a"]),
        ("a/wwwroot/site.js", "/alive", ["a"]),
        ("a/Client.cs", "/alive", ["maybe a", "maybe b"]),
    ],
)
def test_each_application_has_its_own_routes(path, url, reached):
    assert link(*APPLICATIONS, placed("http.request", path, verb="GET", url=url)).edges == reached


@pytest.mark.parametrize(
    ("navigation", "reached", "unmatched"),
    [
        ({"url": "/shop/7?tab=1"}, ["item"], []),
        ({"url": "edit", "relative_to": "item"}, ["editor"], []),
        ({"url": "report"}, ["report"], []),
        ({"url": "/nowhere"}, [], ["/nowhere"]),
        *(({"url": url}, [], []) for url in ("#top", "mailto:a@b.c", "https://example.org/report", "/logo.png")),
    ],
)
def test_a_navigation_reaches_a_page_or_else_an_endpoint(navigation, reached, unmatched):
    out = link(
        fact("page", "item", template="{id}", group="shop"),
        fact("page", "editor", template="{id}/edit", group="shop"),
        fact("mount", group="shop", prefix="shop"),
        endpoint("report"),
        fact("navigation", **navigation),
    )
    assert (out.edges, out.unmatched) == (reached, unmatched)


def test_a_link_stays_in_its_application_whoever_references_both():
    facts = [
        placed("project", "all", name="All", references=["Shop.Cart", "Stock"]),
        placed("http.page", "b/Alive.razor", "page", template="/alive"),
        placed("http.navigation", "a/A.cs", url="/alive"),
    ]
    assert link(*APPLICATIONS, *facts).edges == ["a"]


def test_two_handlers_of_one_route_are_rivals():
    twins = [fact("endpoint", node, verb="GET", template="") for node in ("shop", "blog")]
    assert link(*twins, fact("request", verb="GET", url="/")).edges == ["maybe shop", "maybe blog"]


def test_a_site_that_is_linked_is_not_also_unmatched():
    out = link(endpoint("api/owls"), *(fact("request", verb="GET", url=url) for url in ("/owls", "/api/owls")))
    assert (out.edges, out.unmatched) == (["api/owls"], [])
