"""What edges and summaries say beyond their ends: receivers, writes, unbound rows, strings and broken parts."""

from edgehop import Unit
from edgehop.testing import graph_of
from edgehop_oxc import OxcExtractor


def edges_of(code):
    edges = graph_of({"a.ts": code}, ["oxc"])[1]
    return {(edge.type, edge.source.partition("#")[2], edge.target.partition("#")[2]): edge for edge in edges}


def test_receivers():
    edges = edges_of("""class User { name = "" }
        interface Repo<T> { drop(x: T): void }
        class Base { save() {} all() { this.save(); } }
        class Users extends Base implements Repo<User> { drop() { super.save(); } }
        function run(repo: Repo<User>, users: Users) { repo.drop(new User()); users.save(); }
        function plain(base: Base) { base.save(); }""")
    (repo,) = edges["CALLS", "run", "Repo.drop"].receivers
    assert [each.name for each in repo.type.arguments] == ["NamedType:js|a.ts#User"]
    assert edges["METHOD_IMPLEMENTS", "Users.drop", "Repo.drop"].receivers[0].type == repo.type
    assert edges["CALLS", "run", "Base.save"].receivers[0].type.name == "NamedType:js|a.ts#Users"
    assert edges["CALLS", "Users.drop", "Base.save"].receivers[0].is_exact
    assert edges["CALLS", "Base.all", "Base.save"].receivers[0].is_self
    assert edges["CALLS", "plain", "Base.save"].receivers == ()


def test_reads_and_writes():
    edge = edges_of("""interface Tank { level: number }
        function run(tank: Tank) { tank.level;
          tank.level = 1;
          tank.level++;
          run({ level: 0 }); }""")["USES", "run", "Tank.level"]
    assert (edge.read_lines, edge.write_lines) == ((2, 4), (3, 4, 5))


def test_a_computed_key_may_be_any_member_that_its_type_allows():
    edges = edges_of("""interface Size { w: 1; h: 1; name: "" } enum Side { Top }
        function run(size: Size, key: "w" | "h") { return [size[key], Object.values(Side)]; }""")
    assert {key[2] for key, edge in edges.items() if edge.trust == "ambiguous"} == {"Size.w", "Size.h", "Side.Top"}


def test_unbound_accesses_and_imports():
    files = {
        "package.json": '{"dependencies": {"listed": "1"}, "devDependencies": {"@types/typed": "1"}}',
        "a.ts": """import "./gone"; import "unlisted"; import "listed/part"; import "typed"; import "./a.css";
            import fs from "node:fs"; import "path";
            export function run(x, text: string) { return [x.due, text.length, fs.constants]; }""",
    }
    unbound = {(row.type, row.name) for row in graph_of(files, ["oxc"])[2]}
    assert unbound == {("IMPORTS", "./gone"), ("IMPORTS", "unlisted"), ("USES", "due")}


def test_strings_and_broken_parts():
    code = 'import "m"; // "prose"\nrun("one", `two${x}`);\nfunction broken() {\n  a b c;\n}\nrun();\n'
    summary = OxcExtractor().summarize(Unit("a.js"), code)
    assert (summary.literals, summary.unparsed) == ([(2, "one"), (2, "two")], [(3, 5)])
    assert OxcExtractor().summarize(Unit("a.html"), '<a onclick="save()">save</a>').literals == [(1, "save()")]
