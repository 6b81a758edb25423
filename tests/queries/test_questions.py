"""Everyday questions: who writes this, where does this message come from, what ran here, which packages are used."""

import pytest

from edgehop import EdgeHopError, Queries, Repository
from edgehop_tools.catalog import tool_named
from edgehop_tools.text import lines_of
from hand_graph import refs

FILES = {
    ".gitattributes": "web/client/** linguist-generated\nweb/vendor/own.js -linguist-vendored\n",
    "App/App.csproj": """<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>
<PackageReference Include="Polly" /><PackageReference Include="Dapper" /></ItemGroup></Project>""",
    "App/Till.cs": """using Polly;
namespace Store;
public class Till
{
    [Audited(
        "cash)")]
    // why
    [Obsolete]
    public int Cash { get; set; }
    public void Pay(int sum) => Cash = sum;
    public void Pay(string voucher) => Refuse(voucher);
    public int Count() => Cash;
    void Refuse(string code) => throw new System.Exception($"Voucher {code} has expired, sorry");
    public class Drawer<T> { public Drawer() { } }
}""",
    "App/Migrations/20240101_Seed.cs": "class Seed { int Up(Store.Till till) => till.Cash; }",
    "App/Checks.cs": "class Checks { [Fact] public void Empty() { _ = new Store.Till().Cash; } }",
    "web/package.json": '{"dependencies": {"ky": "1", "left-pad": "1"}}',
    "web/src/cart.ts": """import ky from "ky/core";
export function load(id: number) {
  throw new Error(`Cart ${id} could not be loaded`);
}""",
    "web/client/api.js": "export function fetchAll() {}",
    "web/vendor/own.js": "export function fetchOwn() {}",
    "web/vendor/lib.js": "export function fetchLib() {}",
    "jobs/mail.py": """def send(to):
    raise ValueError("no mailbox for %s on this host" % to)

def run():
    send("a")
""",
    "src/org/shop/Stock.java": """package org.shop;
class Stock {
  Stock() {}
  void take() {}
}""",
}


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    root = tmp_path_factory.mktemp("questions")
    for path, text in FILES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDGEHOP_HOME", str(tmp_path_factory.mktemp("home")))
        with Repository(root) as repo:
            Queries(repo, build=True).graph_stats()
            yield Queries(repo, refresh=False)


def test_users_come_with_their_source_and_tests_and_generated_code_last(queries):
    assert lines_of(tool_named("get_callers"), queries.get_callers("Till.Cash"))[:11] == [
        "4 users of Till.Cash  App/Till.cs:9",
        "  Till.Pay(int)  App/Till.cs:10  USES",
        "    | public void Pay(int sum) => Cash = sum;",
        "  Till.Count  App/Till.cs:12  USES",
        "    | public int Count() => Cash;",
        "Tests:",
        "  Checks.Empty  App/Checks.cs:1  USES",
        f"    | {FILES['App/Checks.cs']}",
        "Generated or vendored:",
        "  Seed.Up  App/Migrations/20240101_Seed.cs:1 [generated]  USES",
        f"    | {FILES['App/Migrations/20240101_Seed.cs']}",
    ]
    assert refs(queries.get_callers("Till").callers) == ["Checks.Empty", "Seed.Up"]


def test_access_tells_writers_from_readers(queries):
    assert refs(queries.get_callers("Till.Cash", access="write").callers) == ["Till.Pay(int)"]
    assert refs(queries.get_callers("Till.Cash", access="read", tests=False).callers) == ["Till.Count", "Seed.Up"]
    with pytest.raises(EdgeHopError, match="not read or written"):
        queries.get_callers("Till.Count", access="write")


def test_gitattributes_overrule_paths(queries):
    origins = {hit.name.rpartition(".")[2][:8]: hit.origin for hit in queries.find_symbol("fetch").hits}
    assert list(origins.items()) == [("fetchOwn", None), ("fetchAll", "generated"), ("fetchLib", "vendored")]
    assert "generated" not in [each.id for each in queries.overview().communities]


def test_source_starts_at_the_attributes_which_sql_lists(queries):
    assert queries.context("Till.Cash", source=True).source_line == 5
    assert queries.context("Till.Pay(int)", source=True).source_line == 10
    assert queries.sql("SELECT arguments FROM attributes WHERE name = 'Audited'").rows == [['["cash)"]']]


@pytest.mark.parametrize(
    ("message", "ref", "line"),
    [
        ("System.Exception: Voucher XK-12 has expired, sorry", "Till.Refuse", 13),
        ("has expired", "Till.Refuse", 13),
        ("Cart 7 could not be loaded", "load", 3),
        ("no mailbox for bob on this host", "send", 2),
    ],
)
def test_a_message_leads_to_its_format_string(queries, message, ref, line):
    best = queries.query(message).hits[0]
    assert (best.ref, best.literal.lines) == (ref, (line,))


@pytest.mark.parametrize(
    ("frame", "ref"),
    [
        (r"   at Store.Till.Pay(String voucher) in C:\build\App\Till.cs:line 99", "Till.Pay(string)"),
        ("at Store.Till.Pay(Int32 sum)", "Till.Pay(int)"),
        ("at Store.Till.get_Cash()", "Till.Cash"),
        ("at Store.Till.<>c__DisplayClass1_0.<Count>b__0(Int32 x)", "Till.Count"),
        ("Store.Till+<Count>d__3.MoveNext()", "Till.Count"),
        ("at Store.Till.Drawer`1..ctor()", "Drawer.Drawer"),
        ("/build/Till.cs:line 12", "Till.Count"),
        ("at Other.Till.Count()", None),
        ("at async Object.load (/srv/dist/cart.js:40:9)", "load"),
        ("at file:///srv/web/src/cart.ts:3:9", "load"),
        ("at load (/srv/node_modules/shop/src/cart.ts:3:9)", None),
        ('File "/srv/jobs/mail.py", line 5, in <lambda>', "run"),
        ('File "/usr/lib/python3.12/mail.py", line 2, in send', None),
        ("at app//org.shop.Stock.lambda$take$0(Stock.java:40)", "Stock.take"),
        ("at org.shop.Stock.<init>(Stock.java:3) ~[app.jar:1]", "Stock.Stock"),
        ("at org.other.Stock.take(Stock.java:4)", None),
    ],
)
def test_a_frame_names_a_symbol(queries, frame, ref):
    symbol = queries.context(frame).symbol
    assert (symbol and symbol.ref) == ref


def test_a_trace_is_resolved_frame_by_frame(queries):
    trace = """Traceback (most recent call last):
  File "/venv/site-packages/cron.py", line 9, in tick
    job.run()
  File "/srv/jobs/mail.py", line 5, in run
    send("a")
  File "/srv/jobs/mail.py", line 2, in send
ValueError: no mailbox"""
    answer = queries.context(trace)
    assert [frame.symbol and frame.symbol.ref for frame in answer.trace] == ["send", "run", None]
    assert (answer.symbol.ref, answer.trace[1].site.code) == ("send", ('send("a")',))
    found = queries.query(trace, source=True)
    assert [(call.source, call.target) for call in found.calls] == [("run", "send")]
    assert found.source[1].lines == ["def run():", '    send("a")']


def test_packages_tells_the_used_from_the_merely_declared(queries):
    found = [(each.package, each.imports) for each in queries.packages().packages]
    assert found == [("Polly", 1), ("Dapper", 0), ("ky", 1), ("left-pad", 0)]
    assert [site.source_doc for site in queries.packages(package="ky").packages[0].sites] == ["web/src/cart.ts"]


def test_a_table_is_not_used_through_a_member_that_other_tables_share(graph):
    for column in ("orders.id", "orders.total", "buyers.id"):
        graph.add(column, "Field", language="sql")
    graph.add("Entity.Id", "Property")
    graph.add("Order.Total", "Property")
    for member, column in [("Entity.Id", "orders.id"), ("Entity.Id", "buyers.id"), ("Order.Total", "orders.total")]:
        graph.edge(member, column, "MAPS_TO")
    graph.edge("Mail.Greet", "Entity.Id", "USES")
    graph.edge("Till.Sum", "Order.Total", "USES")
    queries = graph.save()
    assert refs(queries.get_callers("orders.total").callers) == ["Order.Total", "Till.Sum"]
    shared = queries.get_callers("orders.id")
    assert refs(shared.callers) == ["Entity.Id"]
    assert "other tables are not listed: Entity.Id" in shared.incomplete[0]
