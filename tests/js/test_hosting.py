"""What a framework sees of a script."""

import pytest

import edgehop_oxc
import edgehop_sqlite
from edgehop import CallPattern, DeclarationPattern, Framework, Plugins, Repository, hookimpl
from edgehop.testing import graph_of
from toy import write


class Probe(Framework):
    """Reports what it is shown as unbound rows."""

    EDGEHOP_API = 1
    language = "js"
    calls = (
        CallPattern("wire", "send"),
        CallPattern("wire.defaults", "base="),
        CallPattern("*", ("<form>", "routerLink=")),
        CallPattern("wire", "<Route>"),
        CallPattern(("process.env", "import.meta.env"), "[]"),
    )
    declarations = (DeclarationPattern(attribute="wire.Serves"),)
    files = ("app/*/route.ts",)
    shapes = 'declare module "box" { function unbox<T>(make: () => T): T }'

    @hookimpl
    def edgehop_frameworks(self):
        return [self]

    def on_call(self, call, out):
        value = call.argument(0)
        if call.name.startswith("<"):
            value = value.field("action" if call.name == "<form>" else "path")
        outer = call.enclosing.argument(0).field("path").text() if call.name == "<Route>" and call.enclosing else ""
        for text in (text for item in value.items() for text in item.texts()):
            out.unbound(call.source, f"saw {outer}{text}", call.line)

    def on_declaration(self, declaration, out):
        out.unbound(declaration.key, f"saw {declaration.attributes('wire.Serves')[0].argument(0).text()}", 1)

    def on_file(self, file, out):
        out.unbound(file.exports["GET"].key, f"saw {file.path}", 1)


def plugins():
    return Plugins({"oxc": edgehop_oxc, "probe": Probe(), "sqlite": edgehop_sqlite})


def seen(unbound):
    rows = (row for row in unbound if row.name.startswith("saw ") and "{}" not in row.name)
    return sorted(f"{row.source.rpartition('|')[2].rpartition('#')[2]} {row.name[4:]}" for row in rows)


LIBRARY = """import { send } from "wire";
    export const ROUTES = Object.freeze({ items: { all: "/items" } });
    function post({ path, ...rest }: { path: string }) { send(rest.prefix + path); }
    export function remote(call) { return () => post({ ...call, prefix: "/api" }); }
    export class Gateway { constructor(protected root: string) {} }
    export class Client { base; constructor(base) { this.base = base; } get(path) { send(this.base + path); } }
    export const pass = (...all) => send(...all);"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("function run() { send(ROUTES.items.all); }", ["run /items"]),
        ('function run() { remote({ path: "/a" }); }', ["run /api/a"]),
        ('function run() { pass("/a"); }', ["run /a"]),
        ('class B extends Gateway { constructor() { super("/b/"); } run() { send(this.root + 1); } }', ["B.run /b/1"]),
        ('const client = new Client("/v1"); function run() { client.get("/a"); }', ["run /v1/a"]),
        ('function run() { ["/a", "/b"].forEach((path) => send(path)); }', ["run /a", "run /b"]),
        ('function run() { send(window.API || "/a"); send(["b", "c"].join("/")); }', ["run /a", "run b/c"]),
        (
            'function run() { const { A } = import.meta.env; return process.env.B + process.env["C"]; }',
            ["run A", "run B", "run C"],
        ),
        ('const setting = (name) => process.env[name]; function run() { setting("A"); }', ["run A"]),
        ('function run() { wire.defaults.base = "/a"; }', ["run /a"]),
        ('const Run = () => <Route path="/a"><Route path={`/b`} /></Route>;', ["Run /a", "Run /a/b"]),
        ('class C { @Serves("/a" + "/b") run() {} }', ["C.run /a/b"]),
        ("@Component({ template: `<a [routerLink]=\"['/a']\"></a>` }) class C {}", ["C /a"]),
    ],
)
def test_values(code, expected):
    main = f"""import wire, {{ Route, Serves, send }} from "wire";
        import {{ Client, Gateway, ROUTES, pass, remote }} from "./library"; {code}"""
    assert seen(graph_of({"library.ts": LIBRARY, "main.tsx": main}, ["oxc"], plugins())[2]) == expected


def test_pages_templates_and_files():
    files = {
        "form.html": '<html><form method="post" action="/a"></form></html>',
        "plain.html": '<html><p title="/b"></p></html>',
        "Form.vue": '<script setup>const to = "/c";</script><template><form :action="to" /></template>',
        "app/books/route.ts": "export const GET = () => 1;",
    }
    nodes, _, unbound = graph_of(files, ["oxc"], plugins())
    assert seen(unbound) == ["0 /c", "GET app/books/route.ts", "form.html /a"]
    assert "plain.html" not in {node.source_doc for node in nodes}


def test_shapes_bind():
    code = 'import { unbox } from "box"; class Toy { play() {} } function run() { unbox(() => new Toy()).play(); }'
    edges = graph_of({"a.ts": code}, ["oxc"], plugins())[1]
    assert [edge.rule for edge in edges if edge.type == "CALLS"] == ["package-shape"]


def test_an_edit_to_a_wrapper_reaches_its_callers(tmp_path):
    wrapper = 'import { send } from "wire"; export function get(path: string): void { send("OLD" + path); }'
    write(tmp_path, {"get.ts": wrapper, "main.ts": 'import { get } from "./get"; function run() { get("/a"); }'})
    repo = Repository(tmp_path, plugins())
    repo.index(jobs=1)
    write(tmp_path, {"get.ts": wrapper.replace("OLD", "/new")})
    with repo.view() as view:
        assert seen(view.graph.unbound()) == ["run /new/a"]
    repo.close()
