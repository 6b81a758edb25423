"""What the graph says beside its edges: receivers, writes, entry points, and the signs of a use that it cannot bind."""

import pytest

from edgehop import Unit
from edgehop.testing import graph_of
from edgehop_roslyn.extractor import RoslynExtractor

PROJECT = """<Project Sdk="Microsoft.NET.Sdk.Razor"><PropertyGroup><TargetFramework>net10.0</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>"""
CODE = """
class User;
interface IStore<in T> where T : class { void Drop(T item); }
interface IUsers : IStore<User>;
class Store<T> : IStore<T> where T : class { public virtual void Drop(T item) { } void Own(T item) => Drop(item); }
class Users : Store<User>, IUsers { public override void Drop(User item) => base.Drop(item); }
class Desk<T> where T : class
{
    void Derived(IUsers users) => users.Drop(new());
    void Constructed(IStore<User> users) => users.Drop(new());
    void Constrained<S>(S users) where S : IUsers => users.Drop(new());
    void Passed(IStore<T> store, T item) => store.Drop(item);
    void Anything<U>(IStore<U> store, U item) where U : class => store.Drop(item);
}
class Counter : IDisposable
{
    public int Count;
    Counter Next;
    void Read() => Next.Next.Count.ToString();
    void Assign() => Next.Count = 1;
    void Add() => Count += 1;
    void Step() => Count++;
    void Out() => int.TryParse("", out Count);
    void Ref() => Unseen.Swap(ref Count);
    void Split() => (Count, _) = (1, 2);
    object Make() => new Counter { Count = 1 };
    void Loop() { using var counter = new Counter(); }
    void Twice() { using var counter = new Counter(); counter.Dispose(); }
    public void Dispose() { }
    public override string ToString() => "";
    static Counter() { }
    ~Counter() { }
    static void Main() { }
    [System.Runtime.CompilerServices.ModuleInitializer] internal static void Load() { }
}
class Job : JobBase, IJob { public void Execute() { } protected override void Stop() { } void Helper() { } }
class Report : ReportBase
{
    object Chain(Repository orders) => orders.Find().Placed;
    object Package(Repository orders) => orders.Size;
    object Inherited() => Model.Title;
    object Dynamic(dynamic bag) => bag.Total;
}
"""
FORM = """<input @bind="text" @ref="box" />
@code { string text; ElementReference box; [Parameter] public int Size { get; set; } }"""


@pytest.fixture(scope="module")
def graph():
    return graph_of({"App.csproj": PROJECT, "Code.cs": CODE, "Form.razor": FORM}, ["roslyn"])


def details(graph, source, target):
    (edge,) = [e for e in graph[1] if source in e.source and e.target.endswith(target) and e.type != "CONTAINS"]
    return (edge.extra or {}) | {"rule": edge.rule}


def node(graph, text):
    (found,) = [node for node in graph[0] if text in node.id]
    return found.extra or {}


STORE = "NamedType:IStore<T> where T : class"
OF_USERS = {"type": {"name": STORE, "arguments": [{"name": "NamedType:User"}]}}


@pytest.mark.parametrize(
    ("source", "receiver"),
    [
        (".Derived", {"type": {"name": "NamedType:IUsers"}}),
        (".Constrained", {"type": {"name": "NamedType:IUsers"}}),
        (".Constructed", OF_USERS),
        (".Passed", {"type": {"name": STORE, "arguments": [{"parameter": 0}]}}),
        (".Anything", None),
        (".Own", {"isSelf": True}),
    ],
)
def test_a_call_keeps_what_it_knows_of_its_receiver(graph, source, receiver):
    (found,) = details(graph, source, ".Drop(T)").get("receivers", [None])
    assert (found and {name: value for name, value in found.items() if name != "lines"}) == receiver


def test_base_is_exact_and_an_implementation_names_its_interface(graph):
    receivers = {e.type: (e.extra or {}).get("receivers") for e in graph[1] if "Users.Drop" in e.source}
    assert receivers["CALLS"] == [{"isExact": True, "lines": [6]}]
    assert receivers["METHOD_IMPLEMENTS"] == [OF_USERS | {"lines": [6]}]


def test_a_type_gives_its_bases_and_variance(graph):
    assert node(graph, "NamedType:IUsers")["bases"] == [OF_USERS["type"]]
    assert node(graph, STORE)["typeParameters"] == [{"name": "T", "variance": "in"}]


@pytest.mark.parametrize(
    ("source", "target", "kinds"),
    [
        (".Read(", "Count", []),
        (".Assign(", "Next", []),
        *((f".{name}(", "Count", ["writeLines"]) for name in ("Assign", "Out", "Split", "Make")),
        *((f".{name}(", "Count", ["readLines", "writeLines"]) for name in ("Add", "Step", "Ref")),
        ("BuildRenderTree", "text", ["readLines", "writeLines"]),
        ("BuildRenderTree", "box", ["writeLines"]),
    ],
)
def test_a_use_says_whether_it_writes(graph, source, target, kinds):
    assert sorted(name for name in details(graph, source, target) if name.endswith("Lines")) == kinds


def test_a_call_is_implicit_unless_it_is_also_written(graph):
    assert [details(graph, name, "Dispose()")["rule"] for name in (".Loop(", ".Twice(")] == ["implicit", None]


def test_entry_points(graph):
    found = {n.simple_name: n.extra["entryPoints"] for n in graph[0] if "entryPoints" in (n.extra or {})}
    assert found == {
        "Dispose": ["implements IDisposable.Dispose"],
        "ToString": ["overrides Object.ToString"],
        "Counter": ["is run before its type is first used"],
        "Finalize": ["is run by the garbage collector"],
        "Main": ["is where the program starts"],
        "Load": ["is run when its assembly is loaded"],
        "Execute": ["may implement a member of IJob"],
        "Stop": ["overrides JobBase.Stop"],
        "Size": ["is a component's parameter, which Blazor sets"],
        "BuildRenderTree": ["overrides ComponentBase.BuildRenderTree"],
    }


def test_a_member_of_an_unknown_value_is_owned_up_to(graph):
    assert {row.name for row in graph[2] if row.type == "USES"} == {"Placed", "Title", "Total"}


def test_literals_leave_out_comments_and_the_code_in_holes():
    text = 'class A {\n// "comment"\nstring a = "Sweep", b = $"to {Bound} {F("inner")}";\nstring c = @"two\nlines"; }'
    literals = RoslynExtractor().summarize(Unit("A.cs"), text).literals
    words = [(line, text.replace('"', "").split()) for line, text in literals]
    assert words == [(3, ["Sweep"]), (3, ["to", "inner"]), (4, ["two", "lines"])]


@pytest.mark.parametrize("broken", ["Save(1 2);", "Save(1;"])
def test_only_the_broken_statement_is_unparsed(broken):
    text = f"class A\n{{\n    void M()\n    {{\n        Fine();\n        {broken}\n        Fine();\n    }}\n}}\n"
    assert RoslynExtractor().summarize(Unit("A.cs"), text).unparsed == [(6, 6)]
