"""The hook `edgehop_frameworks`, with C# for the language."""

import random
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

import edgehop_roslyn
import edgehop_sqlite
from edgehop import (
    CallPattern,
    DeclarationPattern,
    EdgeType,
    Framework,
    LazyFramework,
    PluginError,
    Plugins,
    Queries,
    Reference,
    Repository,
    hookimpl,
)
from edgehop.surfaces import http
from edgehop.testing import graph_of
from toy import rows, write

PROJECT = """<Project Sdk="Microsoft.NET.Sdk.Web">
    <PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>"""


def plugins_with(*frameworks):
    offer = SimpleNamespace(edgehop_frameworks=hookimpl(lambda: frameworks))
    return Plugins({"roslyn": edgehop_roslyn, "sqlite": edgehop_sqlite, "http": http, "offer": offer})


def framework(**members):
    return type("Probe", (Framework,), {"language": "csharp", **members})()


def notes(source, note, **patterns):
    """What `note` makes of each call, declaration or file that the patterns match."""
    found = []

    def keep(self, subject, out):
        found.append(note(subject))

    probe = framework(on_call=keep, on_declaration=keep, on_file=keep, **patterns)
    graph_of({"App.csproj": PROJECT, "Jobs/A.cs": source}, ["roslyn"], plugins_with(probe))
    return found


def test_a_type_that_is_not_restored_matches_by_its_written_name():
    source = """namespace Mine { class IQueue { public void Push(string s) { } } }
        class A(IQueue bare, Acme.IQueue full, Other.IQueue other, Mine.IQueue own) {
            void M() { bare.Push("bare"); full.Push("full"); other.Push("other"); own.Push("own"); } }"""
    texts = notes(source, lambda call: call.argument(0).text(), calls=[CallPattern("Acme.IQueue", "Push")])
    assert texts == ["bare", "full"]


def test_indexers_setters_and_creations_are_calls():
    source = """class A { void M(IConfiguration settings, HttpClient client) {
        _ = settings["Mail:" + "Host"]; client.BaseAddress = new Uri("/a");
        _ = new HttpRequestMessage(null, "/b"); } }"""
    patterns = [
        CallPattern("Microsoft.Extensions.Configuration.IConfiguration", "[]"),
        CallPattern("HttpClient", "BaseAddress="),
        CallPattern("System.Net.Http", "HttpRequestMessage"),
    ]
    assert notes(source, lambda call: call.argument(-1).text(), calls=patterns) == ["Mail:Host", "/a", "/b"]


def test_a_type_parameter_is_completed_at_each_caller():
    source = """class Clock; class A { void Add<T>(IServiceCollection all) where T : class => all.AddScoped<T>();
        void M(IServiceCollection all) => Add<Clock>(all); }"""
    patterns = [CallPattern("IServiceCollection", "Add*")]
    found = notes(source, lambda call: (call.caller.name, call.type_arguments[0].name), calls=patterns)
    assert set(found) == {("Add", "T"), ("M", "Clock")}


def test_a_declaration_shows_its_bases_and_its_inherited_and_derived_attributes():
    source = """class NightlyAttribute() : Acme.CronAttribute("0 0");
        [Nightly] abstract class Base<T> : Acme.IJob<List<T>>;
        class Sweep : Base<int>;"""

    def note(job):
        (contract,) = job.as_type().seen_as("Acme.IJob")
        (cron,) = job.attributes("Acme.Cron", inherited=True)
        return job.name, contract.arguments[0].arguments[0].name, cron.as_base("Cron").argument(0).text()

    found = notes(source, note, declarations=[DeclarationPattern(base="Acme.IJob")])
    assert found == [("Base", "T", "0 0"), ("Sweep", "Int32", "0 0")]


def test_a_file_matches_by_its_path():
    assert notes("class B;", lambda file: file.declarations[0].name, files=["Jobs/*.cs", "Other/*"]) == ["B"]
    assert notes("class B;", lambda file: file.path, files=["obs/*.cs"]) == []


def test_an_edge_of_its_own_type_may_end_at_a_reference():
    def on_call(self, call, out):
        out.edge("NAMES", call.source, Reference("csharp", call.argument(0).text()), call.line, "inferred")

    probe = framework(calls=[CallPattern("Acme.Jobs", "Run")], edge_types=[EdgeType("NAMES", "call")], on_call=on_call)
    source = 'class A { void M() => Acme.Jobs.Run("A.N"); void N() { } }'
    _, edges, _ = graph_of({"A.cs": source}, ["roslyn"], plugins_with(probe))
    assert [edge.target for edge in edges if edge.type == "NAMES"] == ["Method:void A.N()"]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"on_call": lambda self, call, out: {}["absent"]}, "on A.cs: KeyError"),
        ({"on_call": lambda self, call, out: out.edge("ODD", "a", "b")}, "ODD is not declared"),
        ({"shapes": "class {{"}, "its shapes have a syntax error"),
    ],
)
def test_a_failure_names_the_framework(members, cause):
    probe = framework(calls=[CallPattern("*", "Run")], **members)
    with pytest.raises(PluginError, match=f"framework 'Probe' failed.*{cause}"):
        graph_of({"A.cs": "class A { void M() => Jobs.Run(); }"}, ["roslyn"], plugins_with(probe))


def test_it_is_imported_at_the_first_sign_and_a_new_version_makes_the_graph_stale(tmp_path, monkeypatch):
    module = """from edgehop import DeclarationPattern, Framework
class Late(Framework):
    declarations = [DeclarationPattern(name="A")]
    def on_declaration(self, declaration, out): out.entry_point(declaration.key, "is late")
"""
    write(tmp_path, {"late_framework.py": module, "app/A.cs": "class A;"})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "late_framework", raising=False)

    def state(version):
        lazy = LazyFramework("late_framework:Late", "csharp", ["Acme"], version=version)
        with Repository(tmp_path / "app", plugins_with(lazy)) as repo, repo.view(build=True) as view:
            return [reason for node in view.graph.all_nodes() for reason in node.entry_points]

    assert state("1") == []
    assert "late_framework" not in sys.modules
    write(tmp_path, {"app/B.cs": "using Acme;"})
    assert state("1") == ["is late"]
    monkeypatch.setattr(sys.modules["late_framework"].Late, "declarations", [])
    assert state("1") == ["is late"]
    assert state("2") == []


def test_updates_equal_fresh_builds_as_wrappers_come_and_go(tmp_path):
    def link(number):
        others = [f"L{other}.Go(p)" for other in range(4)] + [f'L{other}.Go("b")' for other in range(4)]
        body = dice.choice(
            [*others, 'new HttpClient().GetAsync("/" + p)', 'new HttpClient().GetAsync("/" + p)', "null"]
        )
        return {f"L{number}.cs": f"static class L{number} {{ public static Task Go(string p) => {body}; }}"}

    dice = random.Random(3)
    server = """class S { void M(WebApplication app) { app.MapGet("/a", A); app.MapGet("/b", B); }
        static void A() { } static void B() { } Task Top() => L0.Go("a"); }"""
    write(tmp_path / "app", {"App.csproj": PROJECT, "S.cs": server} | link(0) | link(1) | link(2) | link(3))
    linked = set()
    with closing(Repository(tmp_path / "app", plugins_with())) as repo:
        repo.index(jobs=1)
        for _ in range(15):
            write(repo.path, link(dice.randrange(4)))
            repo.index(jobs=1)
            updated = rows(repo)
            repo.index(jobs=1, full=True)
            assert rows(repo) == updated
            linked.add(tuple(len(route.callers) for route in Queries(repo).routes().routes))
    assert len(linked) > 2


def test_endpoints_and_requested_routes_are_typed_data_and_the_sql_view_lists_lambdas(tmp_path):
    source = """class S {
        void M(WebApplication app) { app.MapGet("/a", () =>
            1); app.MapGet("/b", () => 2); app.MapGet("/c", Old); app.MapGet("/c", New); }
        static void Old() => New();
        static void New() { }
        void C(HttpClient http) { http.GetAsync("/a");
            http.GetAsync("/b"); } }"""
    write(tmp_path / "app", {"App.csproj": PROJECT, "S.cs": source})
    with Repository(tmp_path / "app", plugins_with()) as repo:
        repo.index(jobs=1)
        routes = [(r.route, r.line, [c.site.lines for c in r.callers]) for r in Queries(repo).routes().routes]
        _, served, _ = repo.store.raw("main", "SELECT name, lines FROM unbound WHERE type = 'SERVES'", 10, 30)
    assert routes == [("GET /a", 2, [(6,)]), ("GET /b", 3, [(7,)]), ("GET /c", None, []), ("GET /c", None, [])]
    assert served == [["GET /a", "[2,3]"], ["GET /b", "[3]"]]
