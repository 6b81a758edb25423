"""The facts that scripts report of HTTP and of .NET interop."""

import pytest

import edgehop_oxc
from edgehop import Plugins, Surface, hookimpl
from edgehop.testing import graph_of


class Recorder(Surface):
    EDGEHOP_API = 1
    name = "recorder"
    fact_kinds = ("http.request", "http.endpoint", "http.mount", "js.export", "dotnet.call")
    facts = ()

    @hookimpl
    def edgehop_surfaces(self):
        return [self]

    def link(self, facts, settings, out):
        self.facts = facts


def facts(files, kind):
    """Each fact of a kind, as the tail of its node's id and its details."""
    recorder = Recorder()
    graph_of(files, ["oxc"], Plugins({"oxc": edgehop_oxc, "recorder": recorder}))
    return [(fact.node.rpartition("#")[2], fact.details) for fact in recorder.facts if fact.kind == kind]


def requests(files):
    return sorted(f"{node}: {details['verb']} {details['url']}" for node, details in facts(files, "http.request"))


LIBRARY = """
    import axios from "axios";
    export const API = "/api", ROUTES = { items: API + "/items" };
    export enum Area { Admin = "admin" }
    export function itemUrl(id: number): string { return `${ROUTES.items}/${id}`; }
    export const client = axios.create({ baseURL: "/v2/" });
    export const remote = axios.create({ baseURL: process.env.HOST });
    export function send(path: string, options = {}) { return fetch(API + path, { headers: {}, ...options }); }
    export const post = (path: string) => send(path, { method: "POST" });
    export function call({ url, method = "put" }) { return axios({ url, method }); }
    export class Api {
      private readonly base = "/shop";
      get(endpoint: string) { return window.fetch(`${this.base}/${endpoint}`); }
    }
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('fetch("/a?b=1")', ["GET /a?b=1"]),
        ('const url = ROUTES.items + "/" + id; fetch(url, { method: "delete" })', ["DELETE /api/items/{}"]),
        ("fetch(itemUrl(id), options)", ["* /api/items/{}"]),
        ("fetch(`/${Area.Admin}/users/${encodeURIComponent(id)}`)", ["GET /admin/users/{}"]),
        ('fetch(id ? "/one" : "/all")', ["GET /all", "GET /one"]),
        ('let url = "/a"; url += "/b"; fetch(new URL(url, location.href))', ["GET /a/b"]),
        ('fetch(new Request("/a", { method: "PUT" }))', ["PUT /a"]),
        ("fetch(unknown())", ["GET {}"]),
        ('axios.put("/a", {})', ["PUT /a"]),
        ('axios({ url: "/a", method: "patch" })', ["PATCH /a"]),
        ('client.get("/items"); client("orders")', ["GET /v2/items", "GET /v2/orders"]),
        ('remote.delete("users/" + id)', ["DELETE {}/users/{}"]),
        ('send("/cart"); send("/cart", { method: "PUT" })', ["GET /api/cart", "PUT /api/cart"]),
        ('post("/orders")', ["POST /api/orders"]),
        ('call({ url: "/a", method: "post" })', ["POST /a"]),
        ('call({ url: "/a" })', ["PUT /a"]),
        ('new Api().get("brands")', ["GET /shop/brands"]),
        ('const fetch = (key) => key; fetch("/a"); new Map().get("/a")', []),
    ],
)
def test_a_request_starts_where_its_url_is_known(code, expected):
    main = f"""
        import axios from "axios";
        import {{ Api, Area, ROUTES, call, client, itemUrl, post, remote, send }} from "./library";
        function run(id, options) {{ {code} }}
    """
    found = requests({"library.ts": LIBRARY, "main.ts": main})
    assert [each for each in found if each.startswith("run")] == [f"run: {each}" for each in expected]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('this.injected.get("/a")', "GET /a"),
        ('this.declared.request("put", "/a", {})', "PUT /a"),
        ('this.injected.request(new HttpRequest("POST", "/a", id))', "POST /a"),
        ("this.injected.request(id)", "* {}"),
        (
            'let url = "/a/{id}/b?"; url = url.replace("{id}", "" + id); url = url.replace(/[?&]$/, "");'
            'this.declared.request("get", url)',
            "GET /a/{}/b",
        ),
        ('this.injected.get("/api/".replace(/\\/+$/, "") + "/a")', "GET /api/a"),
        ('this.injected.get("/api/a".replace(/^\\/api/, ""))', "GET {}"),
        ('this.injected.get("/api/a".replace("api", id))', "GET {}"),
    ],
)
def test_angular_requests(code, expected):
    service = f"""
        import {{ inject }} from "@angular/core";
        import {{ HttpClient, HttpRequest }} from "@angular/common/http";
        export class Shop {{
          private injected = inject(HttpClient);
          private other = inject(Map);
          constructor(private declared: HttpClient) {{}}
          run(id) {{ this.other.get("/key"); {code} }}
        }}
    """
    assert requests({"shop.ts": service}) == [f"Shop.run: {expected}"]


def test_a_wrapper_gives_way_to_its_callers_unless_it_only_fills_in_an_id():
    code = """import express from "express";
        function show() {} express().get("/items/:id", show);
        function item(id) { return fetch(`/items/${id}`); } function one() { item("3"); }
        function get(anything) { return fetch(anything); } function two() { get("/items/4"); }"""
    edges = graph_of({"a.js": code}, ["oxc"])[1]
    assert sorted(edge.source.partition("#")[2] for edge in edges if edge.type == "HTTP_CALLS") == ["item", "two"]


EXPRESS = {
    "users.js": """const router = require("express").Router();
        function list() {}
        router.get("/", authorise, list);
        router.route("/:id").put(wrap(list)).delete((request, response) => {
          response.end();
        });
        module.exports = router;""",
    "app.js": """import express from "express";
        import users from "./users.js";
        const app = express();
        app.use(express.json());
        app.use("/api/users", users);
        app.all("/files/*", () => {});
        app.get("env");""",
}


def test_express_endpoints():
    found = [(node, d["verb"], d["template"], d.get("lines")) for node, d in facts(EXPRESS, "http.endpoint")]
    assert found == [
        ("Namespace:js|app.js", "*", "/files/{*rest}", (6, 6)),
        ("list", "GET", "/", None),
        ("list", "PUT", "/{id}", None),
        ("Namespace:js|users.js", "DELETE", "/{id}", (4, 6)),
    ]


def test_a_request_reaches_a_mounted_router():
    _, edges, _ = graph_of(EXPRESS | {"client.js": 'export const load = () => fetch("/api/users");'}, ["oxc"])
    found = [(edge.source, edge.target) for edge in edges if edge.type == "HTTP_CALLS"]
    assert found == [("Method:js|client.js#load", "Method:js|users.js#list")]


def test_nest_controllers():
    code = """import { Controller, Get, Post } from "@nestjs/common";
        @Controller("cats") export class Cats { @Get(":id") one() {} @Post() add() {} helper() {} }"""
    found = [(node, each["verb"], each["template"]) for node, each in facts({"cats.ts": code}, "http.endpoint")]
    assert found == [("Cats.one", "GET", "/cats/{id}"), ("Cats.add", "POST", "/cats")]


def test_calls_of_dotnet():
    code = """const NAME = "Saved";
        function notify(reference, method) { reference.invokeMethodAsync(method); }
        function run(reference) {
          DotNet.invokeMethod("Shop", "Ping");
          reference?.invokeMethodAsync(NAME, 1);
          notify(reference, "Closed");
        }"""
    assert facts({"a.js": code}, "dotnet.call") == [
        ("run", {"name": "Ping", "assembly": "Shop"}),
        ("run", {"name": "Saved"}),
        ("run", {"name": "Closed", "through": ["Method:js|a.js#notify"]}),
    ]


def test_the_names_that_dotnet_can_call():
    files = {
        "App.cs": "",
        "site.js": """function top() { function inner() {} }
            class Base { shared() {} }
            (function () { class Spy extends Base { watch() {} } window.spy = new Spy(); })();
            window.App = { Util: { copy() {} } };
            App.Util.paste = () => {};
            window.alias = top;""",
        "module.js": "export function init() {} function hidden() {} export default { hidden };",
        "barrel.js": 'export { init as start } from "./module.js";',
    }
    assert {(d.get("module"), d["name"], node) for node, d in facts(files, "js.export")} == {
        (None, "top", "top"),
        (None, "alias", "top"),
        (None, "spy.watch", "Spy.watch"),
        (None, "spy.shared", "Base.shared"),
        (None, "App.Util.copy", "App.Util.copy"),
        (None, "App.Util.paste", "App.Util.paste"),
        ("module.js", "init", "init"),
        ("module.js", "default.hidden", "hidden"),
        ("barrel.js", "start", "init"),
    }
