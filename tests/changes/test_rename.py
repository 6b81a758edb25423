"""In the sources here, «X» marks each place that must be renamed; every other byte must stay."""

import os
import re

import pytest

from edgehop import EdgeHopError, Queries
from edgehop_cli.main import main
from toy import git, write

BLAZOR = {
    "App.csproj": '<Project Sdk="Microsoft.NET.Sdk.Razor"><PropertyGroup><TargetFramework>net10.0</TargetFramework>'
    "<ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>",
    "_Imports.razor": "@using Microsoft.JSInterop\n@using Microsoft.AspNetCore.Components.Web\n",
}
CASES = {
    "the override and interface family": (
        "Fast.Run",
        {
            "A.cs": """using System;
            interface IJob { void «Run»(); }
            class Job : IJob { public virtual void «Run»() {} public void Run(int times) {} }
            class Fast : Job { public override void «Run»() => base.«Run»(); }
            class Hidden : IJob { void IJob.«Run»() {} }
            class Other { void Run() {} void Go(IJob j, Fast f) { j.«Run»(); Action a = f.«Run»; f.Run(2); Run(); } }
            // Run it"""
        },
    ),
    "a type with its constructors": (
        "A.cs:3",
        {
            "A.cs": "class «Cart»\n{\n  public «Cart»() {}\n  ~«Cart»() {}\n}",
            "B.cs": 'class B { «Cart» Make() => new «Cart»(); string a = nameof(«Cart»), b = "Cart"; }',
        },
    ),
    "a record's parameter, in all its roles": (
        "Box.Size",
        {
            "A.cs": """/// <param name="«Size»">The Size.</param>
            record Box(int «Size») { public int «Size» { get; } = «Size»; System.Func<int, int> F = Size => Size; }
            record Crate(int «Size», int Depth) : Box(«Size»: «Size»);
            class Use { Box A() => new Box(«Size»: 1); Crate B() => new(Depth: 1, «Size»: 2); void C(int Size) { } }
            class Other { bool D(object o) => o is Crate(«Size»: > 1, Depth: 2) or Box { «Size»: 0 }; }"""
        },
    ),
    "an attribute's short form": (
        "AuditAttribute",
        {"A.cs": "class «Audit»Attribute : System.Attribute {}\n[«Audit»] class A {}\n[«Audit»Attribute] class B {}"},
        "NewAttribute",
    ),
    "a parameter that is bound both ways": (
        "Box.Value",
        BLAZOR
        | {
            "Box.razor": "<p>@«Value» Value</p>\n@code {\n[Parameter] public int «Value» { get; set; }\n"
            "[Parameter] public EventCallback<int> «Value»Changed { get; set; }\n}",
            "Page.razor": '<Box «Value»="1" />\n<Box @bind-«Value»="count" />\n@code { int count; }',
        },
    ),
    "a parameter that a tag sets in another letter case": (
        "Box.Title",
        BLAZOR
        | {
            "Box.razor": '<p title="@«Title»">title</p>\n@code {\n[Parameter] public string «Title» { get; set; }\n'
            "[Parameter] public EventCallback<string> «Title»Changed { get; set; }\n}",
            "Page.razor": '<Box «title»="@title" /><Box @bind-«TITLE»="title" />\n@code { string title; }',
        },
    ),
    "imports and re-exports": (
        "cart.ts#add",
        {
            "cart.ts": "export function «add»() {}\n",
            "index.ts": 'export { «add» as plus } from "./cart";\n',
            "use.ts": 'import { «add» } from "./cart";\nimport * as cart from "./cart";\n'
            "«add»(); cart.«add»(); new Set().add(1);\n",
        },
    ),
    "the string by which C# calls a script": (
        "app.js#copy",
        BLAZOR
        | {
            "wwwroot/app.js": "window.App = { «copy»() {} };\n",
            "Page.razor": "@inject IJSRuntime JS\n@code {\nasync Task Go() => await JS.InvokeVoidAsync(\n"
            '  "App.«copy»", "copy");\n}',
        },
    ),
    "the string by which a script calls C#": (
        "Bridge.Ping",
        BLAZOR
        | {
            "wwwroot/app.js": "function go() { DotNet.invokeMethodAsync('App', '«Ping»'); }\n",
            "Bridge.cs": "class Bridge { [Microsoft.JSInterop.JSInvokable] public static void «Ping»() {} }",
        },
    ),
    "but not one that an attribute fixes": (
        "Bridge.Ping",
        BLAZOR
        | {
            "wwwroot/app.js": "function go() { DotNet.invokeMethodAsync('App', 'Ping'); }\n",
            "Bridge.cs": 'class Bridge { [Microsoft.JSInterop.JSInvokable("Ping")] public static void «Ping»() {} }',
        },
    ),
}
SIMPLE = {"A.cs": "class A { public void Run() {} }\n", "B.cs": "class B { void Go(A a) => a.Run(); }\n"}


def contents(root):
    paths = [path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def filled(files, name):
    return {path: re.sub("«(.*?)»", name, text).encode() for path, text in files.items()}


@pytest.mark.parametrize("case", CASES)
def test_what_is_renamed(project, tmp_path, case):
    symbol, files, new_name = (*CASES[case], "New")[:3]
    queries = project(filled(files, r"\1"))
    preview = queries.rename(symbol, new_name)
    assert contents(tmp_path) == filled(files, r"\1")
    assert queries.rename(symbol, new_name, apply=True, plan=preview.plan).edits == preview.edits
    assert contents(tmp_path) == filled(files, "New")


def test_a_shorthand_property_keeps_its_key(project, tmp_path):
    project({"a.ts": "const size = () => 1;\nexport const box = { size };\n"}).rename("a.ts:1", "area", apply=True)
    assert contents(tmp_path) == {"a.ts": b"const area = () => 1;\nexport const box = { size: area };\n"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("new { box.Size }.Size", "new { Size = box.Area }.Size"),
        ("new { Size, Own = Size, N = 1 }", "new { Size = Area, Own = Area, N = 1 }"),
        ("new { box?.Size }", "new { Size = box?.Area }"),
        ("(box.Size, 1).Size", "(Size: box.Area, 1).Size"),
        ("(box.Size, 1)", "(box.Area, 1)"),
        ("((Size, _) = (1, 2), new { Size = 1 }.Size)", "((Area, _) = (1, 2), new { Size = 1 }.Size)"),
    ],
)
def test_an_inferred_name_is_spelled_out(project, tmp_path, before, after):
    text = "class Box {{ public int {};\n object M(Box box) => {}; }}"
    project({"A.cs": text.format("Size", before)}).rename("Box.Size", "Area", apply=True)
    assert contents(tmp_path) == {"A.cs": text.format("Area", after).encode()}


def test_a_razor_directive_is_not_written(project, tmp_path):
    queries = project(BLAZOR | {"Pager.razor": "<p>Page @current of 9</p>\n@code { int current; }"})
    with pytest.raises(EdgeHopError, match="Razor directive"):
        queries.rename("Pager.current", "page", apply=True)


@pytest.mark.parametrize(
    ("member", "use"),
    [
        ("Job GetAwaiter() => this; public bool IsCompleted => true; public void GetResult() { }", "await job;"),
        ("void Dispose() { }", "using (job) { }"),
        ("Job Select(System.Func<int, int> f) => this;", "var all = from x in job select x + 1;"),
        ("int Length => 1; public int this[int i] => i;", "var last = job[^1];"),
    ],
)
def test_a_member_that_the_language_calls_keeps_its_name(project, member, use):
    queries = project(
        {"A.cs": f"ref struct Job {{ public {member} }}\nclass Use {{ async void M(Job job) {{ {use} }} }}"}
    )
    assert queries.rename(f"Job.{re.findall(r'[A-Za-z]+', member)[1]}", "Other").conflicts


def test_a_component_takes_its_files_and_tags_along(project, tmp_path):
    files = BLAZOR | {
        "{}.razor": "<b>Card</b>",
        "{}.razor.cs": 'namespace App;\npublic partial class «Card» { const string Script = "./«Card».razor.js"; }',
        "{}.razor.css": "b {}",
        "{}.razor.js": "export function show() {}",
        "Page.razor": "<«Card»></«Card»>\n<«Card» />",
    }
    queries = project({path.format("Card"): text for path, text in filled(files, r"\1").items()})
    queries.rename("NamedType:Card", "Tile", apply=True)
    assert contents(tmp_path) == {path.format("Tile"): text for path, text in filled(files, "Tile").items()}


@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("", "cp1252")]
)
def test_encodings_line_ends_and_modes_are_kept(project, tmp_path, mark, encoding):
    wide = "é" if encoding == "cp1252" else "é😀"
    text = mark + f"class A {{ /* {wide} */ void {{0}}() {{}}\r\n\tvoid B()\r{{ {{0}}(); /* {wide}\f */ {{0}}(); }}\n}}"
    queries = project({"A.cs": text.replace("{0}", "Run").encode(encoding)})
    (tmp_path / "A.cs").chmod(0o750)
    mode = (tmp_path / "A.cs").stat().st_mode
    if encoding == "cp1252":  # or any other code page, for all that the bytes say
        with pytest.raises(EdgeHopError, match="may not hold"):
            queries.rename("A.Run", "Größe", apply=True)
    queries.rename("A.Run", "Größe", apply=True, force=encoding == "cp1252")
    assert contents(tmp_path) == {"A.cs": text.replace("{0}", "Größe").encode(encoding)}
    assert (tmp_path / "A.cs").stat().st_mode == mode


def test_text_only_matches_are_listed_apart(project, tmp_path, capsys):
    more = {"C.cs": "class C { void Go(Unknown u) => u.Run(); } // Run, not Running\n", "README.md": "Call `Run`.\n"}
    answer = project(SIMPLE | more).rename("A.Run", "Start")
    assert [(edit.source_doc, edit.line, edit.column) for edit in answer.edits] == [("A.cs", 1, 23), ("B.cs", 1, 29)]
    found = [(match.source_doc, match.column, match.unbound) for match in answer.text_matches]
    assert found == [("C.cs", 35, True), ("C.cs", 47, False), ("README.md", 7, False)]
    assert main(["rename", "A.Run", "Start", "--repo", str(tmp_path)]) == 0
    assert "A.cs  1:23 (declaration)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("symbol", "new_name", "reason"),
    [
        ("Child.Run", "Stop", "taken by Child.Stop"),
        ("Child.Run", "Inherited", "taken by Parent.Inherited"),
        ("Parent.Inherited", "Stop", "taken by Child.Stop"),
        ("Child.Run", "Child", "taken by Child"),
        ("Child", "Parent", "taken by Parent"),
        ("Child.size", "local", "already used at B.cs:2"),
        ("Child.ToString", "Show", "fixes its name"),
        ("Parent._total", "_sum", "generated member"),
        ("Child.Run", "class", "keyword"),
        ("Child.Run", "a b", "no identifier"),
        ("Child.Run", "Run", "already has that name"),
        ("Absent", "Other", "No symbol"),
    ],
)
def test_a_rename_that_would_break_the_code_is_refused(project, tmp_path, symbol, new_name, reason):
    child = """class Child : Parent { void Run() {} void Stop() {} public override string ToString() => "";
        int size; int Twice(int local) => size + local; }"""
    queries = project(
        {"A.cs": "class Parent { public void Inherited() {}\n[ObservableProperty]\nint _total; }", "B.cs": child}
    )
    before = contents(tmp_path)
    with pytest.raises(EdgeHopError, match=reason):
        queries.rename(symbol, new_name, apply=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("source", "symbol", "new_name", "reason"),
    [
        (
            "class Bag : System.Collections.Generic.List<int> { public int Tally => 7; }\n"
            "class Use { int M(Bag b) => b.Count + b.Tally; }",
            "Bag.Tally",
            "Count",
            "A.cs:2 would come to mean",
        ),
        (
            "class A : System.Collections.Generic.List<int> { public int Tally() => 1; }\n"
            "class Use { int M(A a) => a.Sum(); }",
            "A.Tally",
            "Sum",
            "A.cs:2 would come to mean",
        ),
        ("class A { int size;\nint P { set { size = 1; } } }", "A.size", "value", "A.cs:2 would no longer mean"),
        ("class A { int Size => 1; int Area() => 2; }", "A.Area", "get_Size", "taken by A.Size"),
        ("class A { int Area => 1; int get_Size() => 2; }", "A.Area", "Size", "taken by A.get_Size"),
        (
            "using System; using Shop;\nnamespace Shop { class Box {} }\nnamespace App { class Use { Box box; } }",
            "Box",
            "Uri",
            "A.cs:3 would no longer mean",
        ),
        ("class A {}", "A", "var", "keyword where a type is named"),
    ],
)
def test_every_name_must_keep_its_meaning(project, tmp_path, source, symbol, new_name, reason):
    with pytest.raises(EdgeHopError, match=reason):
        project({"A.cs": source}).rename(symbol, new_name, apply=True)
    assert contents(tmp_path) == {"A.cs": source.encode()}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("C.cs", "class C { void Go(Unknown u) => u.Run(); }"),
        ("C.cs", 'class C { object Go() => typeof(A).GetMethod("Run"); }'),
        ("jobs.cron", "0 3 * * * A.Run"),
    ],
)
def test_a_likely_use_needs_force(project, tmp_path, path, text):
    queries = project(SIMPLE | {path: text, "README.md": "Run it."})
    assert [(lead.source_doc, lead.line) for lead in queries.rename("A.Run", "Start").leads] == [(path, 1)]
    with pytest.raises(EdgeHopError, match=f"{path}:1.*force"):
        queries.rename("A.Run", "Start", apply=True)
    queries.rename("A.Run", "Start", apply=True, force=True)
    assert b"a.Start()" in contents(tmp_path)["B.cs"]


def test_a_local_of_another_method_is_no_obstacle(project, tmp_path):
    source = "class A {\nint «size»;\nint F() => «size»;\nint G() {\nint area = 1; return area; } }"
    project(filled({"A.cs": source}, r"\1")).rename("A.size", "area", apply=True)
    assert contents(tmp_path) == filled({"A.cs": source}, "area")


def test_a_file_that_changed_since_stops_it(project, tmp_path):
    queries = project(SIMPLE)
    plan = queries.rename("A.Run", "Start").plan
    write(tmp_path, {"B.cs": SIMPLE["B.cs"] + "// later"})
    before = contents(tmp_path)
    with pytest.raises(EdgeHopError, match="has changed"):
        Queries(queries.repo, refresh=False).rename("A.Run", "Start", apply=True)
    with pytest.raises(EdgeHopError, match="changed since that preview"):
        queries.rename("A.Run", "Start", apply=True, plan=plan)
    assert contents(tmp_path) == before


def test_a_branch_that_is_not_checked_out_is_not_applied(project, tmp_path, monkeypatch):
    queries = project(SIMPLE)
    git(tmp_path, "checkout", "-qb", "other")
    monkeypatch.setenv("EDGEHOP_BRANCH", "main")
    with pytest.raises(EdgeHopError, match="not checked out"):
        Queries(queries.repo, "main").rename("A.Run", "Start", apply=True)


def test_a_write_that_fails_halfway_changes_nothing(project, tmp_path, monkeypatch):
    queries = project(SIMPLE)
    before = contents(tmp_path)

    def locked(call):
        def refuse(*arguments, **options):
            for path in map(str, arguments):
                if path.endswith("B.cs"):
                    raise PermissionError(13, "Permission denied", path)
            return call(*arguments, **options)

        return refuse

    for name in ("replace", "open"):
        monkeypatch.setattr(os, name, locked(getattr(os, name)))
    with pytest.raises(EdgeHopError, match=r"Nothing was renamed.*B\.cs"):
        queries.rename("A.Run", "Start", apply=True)
    assert contents(tmp_path) == before


def test_what_may_depend_on_the_name_is_noted(project):
    page = '@page "/items/{ItemId}"\n@code { [Parameter] public string ItemId { get; set; } }'
    pool = "class Pool : System.IDisposable { public void Dispose() {} void Drain() {} }"
    queries = project(BLAZOR | {"Item.razor": page, "Pool.cs": pool})
    assert "implements IDisposable" in queries.rename("Pool.Dispose", "Close").incomplete[0]
    assert "/items/{ItemId}" in queries.rename("Item.ItemId", "Key").incomplete[0]
    assert queries.rename("Pool.Drain", "Empty").incomplete == []


def test_a_literal_that_meets_its_type_later_needs_force(project):
    files = {
        "a.ts": "export interface Options { strict: boolean }\nexport function run(options: Options) {}",
        "b.ts": "import { run } from './a'\nconst all = [{ given: { strict: true } }]\nall.map((x) => run(x.given))",
    }
    with pytest.raises(EdgeHopError, match=r"b\.ts:[23]"):
        project(files).rename("Options.strict", "exact", apply=True)
