"""An answer is certain, or shows where else the symbol may be used."""

import subprocess

import pytest

from edgehop import Queries, Repository
from edgehop_cli.main import main
from tools import require_program

PROJECT = '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework>{}</PropertyGroup>{}</Project>'  # noqa: E501
SEES_CORE = '<ItemGroup><ProjectReference Include="../Core/Core.csproj"/></ItemGroup>'
FILES = {
    "Core/Core.csproj": PROJECT.format("", ""),
    "App/App.csproj": PROJECT.format("", SEES_CORE),
    "Tool/Tool.csproj": PROJECT.format("", ""),
    "Sdk/Sdk.csproj": PROJECT.format("<IsPackable>true</IsPackable>", ""),
    "Sdk/Client.cs": "public class Client {\n public void Ping() { }\n internal void Pong() { }\n}",
    "Core/Jobs.cs": """public class Jobs
{
    public void Sweep() { }
    public void Mail() { }
    public void Stir() { }
    private void Polish() { }
    public void RotateKeys() { }
    public void Archive() { }
    public void Compact() { }
    public void Rebuild() { }
    public void Echo() => System.Console.Write("Echo");
    [Scheduled] public void Nightly() { }
    [System.Obsolete] public void Former() { }
    public void Torn() { }
    public void Run() { }
    public void Wake() { }
}
public class Other { public void Rebuild() { } }""",
    "Core/Data.cs": """public class Receipt
{
    public int Total { get; set; } public int Tax { get; set; }
}
public class Scratch
{
    public int Unread { get; set; }
}
public enum Mode { Fast, Slow }
public interface IPlugin { void Load(); }
public class Plugin : IPlugin
{
    public Plugin(int size) { }
    public void Load() { }
}""",
    "Core/Scratchpad.cs": "class Scratchpad { object Make() => new Scratch(); }",
    "App/Use.cs": """class Use
{
    void A(Unknown x) => x.Sweep();
    void B(Unknown x) => x.Polish();
    object C() => typeof(Jobs).GetMethod("Mail");
    void D() => System.Console.Write("Could not Archive the file"); // Compact
    void E(Jobs jobs) => jobs.Run();
    string F(Receipt r) => System.Text.Json.JsonSerializer.Serialize(r);
    Mode G(int n) => (Mode)n;
    object H() => typeof(IPlugin);
    string I() => nameof(Jobs.Wake);
    int J(Receipt r) => r.Tax;
}""",
    "App/Broken.cs": "class Broken {\n void A() { \n ) Torn ( ] ;; ( }\n}",
    "Tool/Far.cs": "class Far { void A(Unknown x) => x.Stir(); }",
    "deploy/secrets.env": "# Compact\nJOB=Jobs.RotateKeys PASSWORD=hunter2\nNEXT=Other.Rebuild\n",
    "README.md": "Call `Jobs.Compact`.",
}


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")


def found(answer):
    assert answer.certain == (not answer.leads)
    return [f"{lead.kind} {lead.source_doc}:{lead.line}" for lead in answer.leads]


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leads")
    write(folder, FILES)
    with Repository(folder) as repo:
        repo.index(jobs=1)
        yield Queries(repo, refresh=False)


@pytest.mark.parametrize(
    ("symbol", "lead"),
    [
        ("Jobs.Sweep", "unbound App/Use.cs:3"),
        ("Jobs.Mail", "literal App/Use.cs:5"),
        ("Jobs.RotateKeys", "unread deploy/secrets.env:2"),
        ("Jobs.Nightly", "framework Core/Jobs.cs:12"),
        ("Receipt.Total", "circumstantial App/Use.cs:12"),
        ("Receipt.Tax", "circumstantial App/Use.cs:12"),
        ("Mode.Slow", "circumstantial App/Use.cs:9"),
        ("Plugin", "circumstantial App/Use.cs:10"),
        ("Plugin.Plugin", "circumstantial Core/Data.cs:13"),
        ("Plugin.Load", "circumstantial Core/Data.cs:10"),
        ("Client.Ping", "circumstantial Sdk/Client.cs:2"),
    ],
)
def test_a_lead_has_its_place_in_every_answer(queries, symbol, lead):
    answer = queries.impact(symbol)
    assert (answer.risk.certain, answer.risk.level) == (False, "medium")
    for each in (answer, queries.context(symbol), queries.get_callers(symbol)):
        assert lead in found(each)
        assert "hunter2" not in repr(each)


@pytest.mark.parametrize(
    "symbol",
    [
        "Jobs.Stir",  # its namesake is called from a project that cannot see it
        "Jobs.Polish",  # private
        "Jobs.Archive",  # prose
        "Jobs.Compact",  # comments and documents
        "Jobs.Rebuild",  # written with another type's name
        "Jobs.Echo",  # in its own body
        "Jobs.Former",
        "Jobs.Run",
        "Scratch.Unread",  # nothing reflective handles its type
        "Client.Pong",
    ],
)
def test_a_certain_answer_has_no_caveat(queries, symbol):
    answer = queries.impact(symbol)
    assert (found(answer), answer.incomplete, answer.risk.certain, answer.risk.level) == ([], [], True, "low")


def test_a_file_read_in_part_is_mentioned_only_where_it_holds_the_name(queries):
    assert [lead.source_doc for lead in queries.impact("Jobs.Torn").leads][:1] == ["App/Broken.cs"]
    assert any("App/Broken.cs" in note for note in queries.get_relationships("Jobs.Torn").incomplete)
    assert queries.get_relationships("Jobs.Run").incomplete == []


def test_the_text_index_follows_files_that_no_extractor_reads(tmp_path):
    def git(*words):
        subprocess.run([require_program("git"), *words], cwd=tmp_path, check=True, capture_output=True)

    write(tmp_path, {"A.cs": "class Jobs {\n void SweepAll() { }\n}", "jobs.cron": "0 3 * * * SweepAll"})
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "First")
    git("branch", "old")
    with Repository(tmp_path) as repo:
        repo.index(jobs=1)
        queries = Queries(repo)
        assert found(queries.impact("SweepAll")) == ["unread jobs.cron:1"]
        (tmp_path / "jobs.cron").write_text("0 3 * * * true", encoding="utf-8")
        assert found(queries.impact("SweepAll")) == []
        (tmp_path / "run.ps1").write_text("\r\n$jobs.SweepAll()\r\n", encoding="utf-16")
        assert found(queries.impact("SweepAll")) == ["unread run.ps1:2"]
        with repo.view() as view:
            assert view.unread_files() == {".cron": 1, ".ps1": 1}
        (tmp_path / "run.ps1").unlink()
        assert found(queries.impact("SweepAll")) == []
        repo.index(branch="old", jobs=1)
        assert found(Queries(repo, "old").impact("SweepAll")) == ["unread jobs.cron:1"]
        for cache in repo.cache_folder.glob("branches/*.db"):
            cache.unlink()
        assert found(Queries(repo, refresh=False).impact("SweepAll")) == ["unchecked None:None"]


def test_an_imported_graph_is_never_certain(graph):
    graph.add("Cart.Add")
    assert graph.save().impact("Cart.Add").risk.certain is True
    assert graph.save(origin="import").impact("Cart.Add").risk.certain is False


def test_an_ambiguous_edge_is_a_lead(graph):
    graph.edge("Page.Click", "Cart.Add", trust="ambiguous", lines=(4,))
    assert found(graph.save().impact("Cart.Add")) == ["ambiguous Page.cs:4"]


def test_what_a_module_holds_is_reached_only_by_importing_it(tmp_path):
    files = {
        "lib.py": "def flush(): pass\ndef kept(): pass\nclass Pool:\n    def drain(self): pass\n",
        "user.py": "import lib\nlib.kept()\n",
        "far.py": "def go(x):\n    x.flush()\n    x.drain()\n",
    }
    write(tmp_path, files)
    with Repository(tmp_path) as repo:
        repo.index(jobs=1)
        assert found(Queries(repo).impact("flush")) == []
        assert found(Queries(repo).impact("drain"))[0] == "unbound far.py:3"


def test_the_command_line_says_what_it_does_not_know(tmp_path, monkeypatch, capsys):
    files = {
        "jobs.ts": "import { x } from './gone'\nexport function sweepAll() {}\nexport function idle() {}\n",
        "page.html": '<button (click)="sweepAll()">Not idle now</button>',
        "a.cron": "true",
        "b.cron": "true",
    }
    write(tmp_path, files)
    monkeypatch.chdir(tmp_path)

    def run(*words):
        assert main(list(words)) == 0
        return capsys.readouterr().out

    run("index", "--jobs", "1")
    text = run("impact", "sweepAll")
    assert ("Risk unknown" in text, "page.html:1" in text, "Note" in text) == (True, True, False)
    text = run("impact", "idle")
    assert ("Risk low" in text, "leads" in text, "Note" in text) == (True, False, False)
    text = run("status")
    assert "Files that no extractor reads: 2 (.cron 2)" in text
    assert "Imports that resolve nowhere: 1 (./gone 1)" in text


def test_an_answer_that_rests_on_a_package_s_shape_alone_is_not_certain(tmp_path):
    package = '<ItemGroup><PackageReference Include="Dapper" Version="2.1.0"/></ItemGroup>'
    code = """using Dapper;
    class Row { public int Guessed; public int Seen; }
    class Use { int M(System.Data.IDbConnection db, Row row) => db.QueryFirst<Row>("").Guessed + row.Seen; }"""
    write(tmp_path, {"A.csproj": PROJECT.format("", package), "A.cs": code})
    with Repository(tmp_path) as repo:
        repo.index()
        assert [Queries(repo).impact(f"Row.{name}").certain for name in ("Guessed", "Seen")] == [False, True]


def test_what_is_put_on_the_global_object_is_not_unused_for_certain(tmp_path):
    stub = "globalThis.window = { localStorage: { getItem(key) { return key; } } };\nfunction idle() {}\nexport {};"
    write(tmp_path, {"stub.mjs": stub, "use.mjs": 'window.localStorage.getItem("a");'})
    with Repository(tmp_path) as repo:
        assert [hit.name for hit in Queries(repo, build=True).unused().certain] == ["idle"]
