import pytest

from edgehop import EdgeHopError, Queries, Repository
from edgehop_cli.main import main
from toy import commit, git, write

CART = """using System;
namespace Shop;

public class Cart
{
    public int Add(int count)
    {
        return count + 1;
    }

    [Obsolete("old")]
    public int Clear() => 0;

    public int Size() => 7;
}
"""
FILES = {
    "Cart.cs": CART,
    "Till.cs": "namespace Shop;\npublic class Till\n{\n    public int Sell(Cart c) => c.Add(1);\n"
    "    public int Close(Cart c) => c.Clear();\n}\n",
    "Tests.cs": "using Xunit;\nnamespace Shop;\npublic class TillTests\n{\n"
    "    [Fact] public void Sells() => new Till().Sell(new Cart());\n"
    "    [Fact] public void Closes() => new Till().Close(new Cart());\n}\n",
}
EDITED = CART.replace("count + 1", "count + 2")


def refs(hits):
    return [hit.ref for hit in hits]


def summary(answer):
    return refs(answer.changed), refs(answer.added), refs(answer.deleted)


def test_a_clean_tree_has_no_changes_and_builds_no_second_graph(project):
    queries = project(FILES)
    assert summary(queries.detect_changes()) == ([], [], [])
    assert [branch.name for branch in queries.repo.store.branches()] == ["main"]


def test_a_body_edit_names_the_method_its_callers_and_its_tests(project, tmp_path, capsys):
    queries = project(FILES)
    write(tmp_path, {"Cart.cs": EDITED})
    answer = queries.detect_changes(depth=1)
    assert summary(answer) == (["Cart.Add"], [], [])
    assert (refs(answer.affected), refs(answer.tests)) == (["Till.Sell"], ["TillTests.Sells"])
    assert main(["detect-changes", "--repo", str(tmp_path)]) == 0
    assert 'dotnet test --filter "FullyQualifiedName~TillTests.Sells"' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("namespace Shop;\n", "namespace Shop;\n\n\n", ([], [], [])),
        ("\n", "\r\n", ([], [], [])),
        ('"old"', '"older"', (["Cart.Clear"], [], [])),
        ("        return count + 1;\n", "", (["Cart.Add"], [], [])),
        ("public class", "public sealed class", (["Cart"], [], [])),
        ("=> 7;\n", "=> 7;\n\n    /// <summary>New.</summary>\n    int Two() => 2;\n", ([], ["Cart.Two"], [])),
        ("    public int Size() => 7;\n", "", ([], [], ["Cart.Size"])),
        ("Size", "Length", ([], ["Cart.Length"], ["Cart.Size"])),
    ],
)
def test_an_edit_is_charged_to_the_innermost_symbol_alone(project, tmp_path, old, new, expected):
    queries = project(FILES)
    write(tmp_path, {"Cart.cs": CART.replace(old, new)})
    assert summary(queries.detect_changes()) == expected


def test_a_deleted_method_names_its_former_callers_and_their_tests(project, tmp_path):
    queries = project(FILES)
    write(tmp_path, {"Cart.cs": CART.replace('    [Obsolete("old")]\n    public int Clear() => 0;\n', "")})
    answer = queries.detect_changes()
    assert summary(answer) == ([], [], ["Cart.Clear"])
    assert refs(answer.deleted[0].former_callers) == ["Till.Close"]
    assert (refs(answer.tests), answer.risk.level) == (["TillTests.Closes"], "high")


def test_a_new_signature_is_a_change_and_not_a_deletion(project, tmp_path):
    queries = project(FILES)
    write(tmp_path, {"Cart.cs": CART.replace("int count)", "int count, int more = 0)")})
    answer = queries.detect_changes()
    assert (summary(answer), answer.changed[0].was) == ((["Cart.Add"], [], []), "int Cart.Add(int count)")
    assert (refs(answer.tests), answer.risk.level) == (["TillTests.Sells"], "low")


def test_a_caller_that_no_longer_fits_a_new_signature_is_affected(project, tmp_path):
    page = "class Page(Box box) {\n int Near() => box.Get(1);\n int Far() => Near();\n}"
    queries = project({"Box.cs": "class Box { public int Get(int a) => a; }", "Page.cs": page})
    write(tmp_path, {"Box.cs": "class Box { public int Get(int a, int b) => a; }", "Page.cs": "\n" + page})
    answer = queries.detect_changes()
    assert [(each.ref, each.depth, each.site.lines) for each in answer.affected] == [
        ("Page.Near", 1, (3,)),
        ("Page.Far", 2, (4,)),
    ]
    assert (answer.risk.level, answer.risk.reasons[0]) == ("high", "1 unedited symbol used what is gone")


def test_a_moved_file_changes_no_symbol_and_other_files_are_owned_up_to(project, tmp_path):
    queries = project(FILES)
    write(tmp_path, {"Cart.cs": None, "sub ü/Cart.cs": CART, "settings.json": "{}"})
    answer = queries.detect_changes()
    assert summary(answer) == ([], [], [])
    assert "settings.json" in answer.other_files


def test_staged_and_base_choose_what_is_compared(project, tmp_path):
    queries = project(FILES)
    git(tmp_path, "checkout", "-qb", "topic")
    commit(tmp_path, {"Cart.cs": EDITED})
    git(tmp_path, "checkout", "-q", "main")
    commit(tmp_path, {"Later.cs": "class Later {}"})
    git(tmp_path, "checkout", "-q", "topic")
    write(tmp_path, {"Cart.cs": EDITED.replace("=> 7", "=> 8")})
    git(tmp_path, "add", "-A")
    write(tmp_path, {"Cart.cs": EDITED.replace("=> 0", "=> 1")})
    assert summary(queries.detect_changes()) == (["Cart.Clear"], [], [])
    assert summary(queries.detect_changes(staged=True)) == (["Cart.Size"], [], [])
    assert summary(queries.detect_changes(base="main")) == (["Cart.Add", "Cart.Clear"], [], [])
    for base in ("absent", "--output=x"):
        with pytest.raises(EdgeHopError, match="knows no commit"):
            queries.detect_changes(base=base)


def test_a_target_below_the_top_of_the_repository(project, tmp_path):
    queries = project({f"src/{name}": text for name, text in FILES.items()}, "src")
    write(tmp_path, {"src/Cart.cs": EDITED})
    assert [(hit.ref, hit.source_doc) for hit in queries.detect_changes().changed] == [("Cart.Add", "Cart.cs")]


def test_before_the_first_commit_all_is_added_and_without_git_it_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "roslyn")
    write(tmp_path, {"A.cs": "class A {}"})
    with pytest.raises(EdgeHopError, match="no git checkout"):
        Queries(Repository(tmp_path), build=True).detect_changes()
    git(tmp_path, "init", "-qb", "main")
    assert summary(Queries(Repository(tmp_path), build=True).detect_changes()) == ([], ["A"], [])


def test_typescript_tests_are_listed_by_file_and_an_import_changes_no_module(project, tmp_path):
    code = "export function add(a: number) {\n  return a + 1;\n}\nexport function other() {}\n"
    files = {
        "cart.ts": code,
        "cart.test.ts": 'import { add } from "./cart";\nit("adds", () => add(1));\n',
        "other.test.ts": 'import { other } from "./cart";\nit("works", () => other());\n',
    }
    queries = project(files)
    write(tmp_path, {"cart.ts": 'import {\n  x,\n} from "x";\n' + code.replace("+ 1", "+ x")})
    answer = queries.detect_changes()
    assert ([hit.name for hit in answer.changed], answer.run.files) == (["add"], ["cart.test.ts"])


def test_a_test_behind_an_ambiguous_edge_is_run(project, tmp_path):
    handler = """using MediatR;
public record Pay : IRequest<int>;
public class PayHandler : IRequestHandler<Pay, int>
{
    public int Handle(Pay request, System.Threading.CancellationToken token) => 1;
}
"""
    tests = """using MediatR;
using Xunit;
public class PayTests(IMediator mediator, IRequest<int>[] requests)
{
    [Fact] public void Pays() => mediator.Send(requests[0]);
}
"""
    queries = project({"Pay.cs": handler, "Tests.cs": tests})
    write(tmp_path, {"Pay.cs": handler.replace("=> 1", "=> 2")})
    answer = queries.detect_changes()
    assert (refs(answer.affected), refs(answer.tests)) == ([], ["PayTests.Pays"])
    assert answer.risk.reasons[-1] == "1 test to run"
    assert "Only ambiguous edges lead to 1 of the tests, which come last." in answer.incomplete
    assert queries.impact("PayHandler.Handle").risk.reasons[-1].endswith("ambiguous edges aside")


def test_a_branch_that_was_left_is_not_taken_for_the_working_tree(project, tmp_path):
    queries = project(FILES)
    git(tmp_path, "switch", "-qc", "other")
    write(tmp_path, {"Cart.cs": EDITED})
    with pytest.raises(EdgeHopError, match="reads the checked-out branch"):
        Queries(queries.repo, "main").detect_changes()


def test_changes_inside_a_submodule_are_followed(project, tmp_path, tmp_path_factory):
    inner = tmp_path_factory.mktemp("inner")
    git(inner, "init", "-qb", "main")
    commit(inner, {"Cart.cs": CART})
    queries = project({"Till.cs": FILES["Till.cs"]})
    git(tmp_path, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "lib")
    commit(tmp_path, {})
    write(tmp_path, {"lib/New.cs": "class New { }"})
    assert refs(queries.detect_changes().added) == ["New"]
    write(tmp_path, {"lib/Cart.cs": EDITED})
    changes = queries.detect_changes()
    assert (refs(changes.changed), refs(changes.affected)) == (["Cart.Add"], ["Till.Sell"])


def leads(answer):
    return [(lead.kind, lead.source_doc) for lead in answer.leads]


def test_a_new_braced_method_leaves_the_one_above_it_unchanged(project, tmp_path):
    def cart(first, *names):
        methods = "\n".join(f"    void {name}()\n    {{\n        Run();\n    }}\n" for name in names)
        return f"class Cart\n{{\n    int size = {first};\n\n{methods}}}\n"

    queries = project({"Cart.cs": cart(1, "A", "B")})
    for names in ("ABN", "ANB", "BNA"):
        write(tmp_path, {"Cart.cs": cart(2, *names)})
        assert summary(queries.detect_changes()) == (["Cart.size"], ["Cart.N"], [])


def test_enum_members_that_change_places_are_changed_and_a_long_attribute_is_its_members(project, tmp_path):
    code = "enum Size\n{\n    S,\n    M,\n    L,\n}\n"
    code += 'class Cart\n{\n    [Obsolete(\n        "old")]\n    void Add() { }\n}\n'
    queries = project({"Cart.cs": code})
    write(tmp_path, {"Cart.cs": code.replace("S,\n    M", "M,\n    S").replace("old", "older")})
    assert summary(queries.detect_changes()) == (["Size.M", "Size.S", "Cart.Add"], [], [])


LINKS = {
    "App.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><ImplicitUsings>enable</ImplicitUsings>'
    "</PropertyGroup></Project>",
    "Paths.cs": 'public static class Paths { public const string Items = "/items"; }\n',
    "Program.cs": "var app = WebApplication.Create();\n"
    'app.MapGet(Paths.Items, () => 1);\napp.MapGet("/by", () => 2);\n',
    "Client.cs": """using System.Net.Http;
public class Client(HttpClient http)
{
    public void All() => http.GetAsync("/items");
    public void Both()
    {
        http.GetAsync("/items");
        http.GetAsync("/by");
    }
}
""",
    "ClientTests.cs": "public class ClientTests { [Xunit.Fact] public void Asks(Client c) => c.Both(); }\n",
    "Bridge.cs": 'using Microsoft.JSInterop;\npublic static class Bridge\n{\n    [JSInvokable("Ping")]\n'
    "    public static void Answer() { }\n}\n",
    "ping.js": 'export function ping() { DotNet.invokeMethodAsync("App", "Ping"); }\n',
    "Messages.cs": "public record Paid : MediatR.INotification;\npublic record Sent : MediatR.INotification;\n",
    "Mailer.cs": """public class Mailer : MediatR.INotificationHandler<Paid>
{
    public void Handle(Paid note, System.Threading.CancellationToken token) { }
}
""",
    "Till.cs": "using MediatR;\npublic class Till(IMediator bus)\n"
    "{\n    public void Pay() => bus.Publish(new Paid());\n}\n",
}


def test_a_changed_route_name_or_message_type_names_who_used_the_old_one(project, tmp_path):
    queries = project(LINKS)

    def broken_by(old, new, *paths):
        write(tmp_path, LINKS | {path: LINKS[path].replace(old, new) for path in paths})
        answer = queries.detect_changes()
        assert (answer.risk.level == "high") == bool(answer.broken)
        return answer, [(hit.ref, *hit.site.lines) for hit in answer.broken]

    answer, broken = broken_by('"/by"', '"/byids"', "Program.cs")
    assert (broken, refs(answer.tests)) == ([("Client.Both", 8)], ["ClientTests.Asks"])
    assert any("GET /by " in lead.reason for lead in answer.leads)
    assert broken_by("/items", "/goods", "Paths.cs")[1] == [("Client.All", 4), ("Client.Both", 7)]
    assert broken_by('"/by"', '"/byids"', "Client.cs")[1] == [("Client.Both", 8)]
    assert broken_by('"/by"', '"/byids"', "Program.cs", "Client.cs")[1] == []
    assert broken_by("Ping", "Pong", "Bridge.cs")[1] == [("ping", 1)]
    assert broken_by("Paid", "Sent", "Mailer.cs")[1] == [("Till.Pay", 4)]
    answer, _ = broken_by("Paid", "Sent", "Till.cs")
    assert [hit.former_target.ref for hit in answer.broken] == ["Mailer.Handle"]


def test_an_import_that_gives_a_name_another_meaning_changes_its_users(project, tmp_path):
    code = 'import { tax } from "./uk";\nexport function total() { return tax(); }\nexport function other() {}\n'
    tax = "export function tax() {}\n"
    test = 'import { total } from "./cart";\nit("adds", () => total());\n'
    queries = project({"cart.ts": code, "uk.ts": tax, "us.ts": tax, "cart.test.ts": test})
    write(tmp_path, {"cart.ts": code.replace("./uk", "./us")})
    answer = queries.detect_changes()
    assert (refs(answer.changed), answer.run.files) == (["total"], ["cart.test.ts"])
    assert ("outside", "cart.ts") in leads(answer)


def test_a_plain_edit_is_certain_and_a_file_that_no_extractor_reads_is_a_lead(project, tmp_path):
    queries = project(FILES)
    write(tmp_path, {"Cart.cs": EDITED, "README.md": "# Shop\n"})
    answer = queries.detect_changes()
    assert (answer.certain, answer.risk.level, answer.other_files) == (True, "low", ["README.md"])
    write(tmp_path, {"Cart.cs": CART, "prices.json": "{}"})
    answer = queries.detect_changes()
    assert (answer.certain, answer.risk.certain, answer.risk.level) == (False, False, "medium")
    assert leads(answer) == [("changed file", "prices.json")]


def test_a_selection_that_passes_an_unbound_call_or_is_cut_is_not_certain(project, tmp_path):
    chain = "".join(f"export function f{n}() {{ return f{n - 1}(); }}\n" for n in range(1, 40))
    till = "export function add() { return 1; }\nexport class Till { sell() { return add(); } }\n"
    files = {
        "chain.ts": f"function f0() {{ return 1; }}\n{chain}",
        "till.ts": till,
        "till.test.ts": 'it("sells", (anything: any) => anything.sell());\n',
    }
    queries = project(files)
    write(tmp_path, {"till.ts": till.replace("1", "2")})
    assert ("unbound", "till.test.ts") in leads(queries.detect_changes())
    write(tmp_path, files | {"chain.ts": files["chain.ts"].replace("return 1", "return 2")})
    assert [lead.kind for lead in queries.detect_changes().leads] == ["depth"]


def test_code_that_runs_on_loading_selects_every_test_that_imports_it(project, tmp_path, monkeypatch):
    monkeypatch.delenv("EDGEHOP_EXTRACTORS")
    tools = "def rate():\n    return 1\ndef mark(f):\n    return f\ndef idle():\n    return 0\n"
    cart = "from tools import rate, mark, idle\nRATE = rate()\n@mark\ndef add(): ...\ndef drop(): idle()\n"
    files = {"test_cart.py": "import cart\ndef test_loads(): ...\n", "test_apart.py": "def test_apart(): ...\n"}
    queries = project(files | {"tools.py": tools, "cart.py": cart})
    for old, expected in (("return 1", ["test_loads"]), ("return f", ["test_loads"]), ("return 0", [])):
        write(tmp_path, {"tools.py": tools.replace(old, "raise OSError")})
        assert refs(queries.detect_changes().tests) == expected


def test_documents_are_listed_apart_and_an_edited_setting_names_its_readers(project, tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "roslyn,documents,settings")
    reader = 'class Host { string Url() => System.Environment.GetEnvironmentVariable("URL"); }'
    more = {
        "guide.md": "Use `Cart.Add`.",
        "other.md": "Use `Cart.Size`.",
        ".env.example": "A=1\nURL=a\n",
        "H.cs": reader,
    }
    queries = project(FILES | more)
    write(tmp_path, {"Cart.cs": EDITED, "other.md": "Do use `Cart.Size`.", ".env.example": "A=1\nURL=b\n"})
    answer = queries.detect_changes()
    assert (sorted(refs(answer.changed)), refs(answer.documents)) == (["Cart.Add", "URL"], ["guide.md"])
    assert "Host.Url" in refs(answer.affected)


def test_a_folder_of_checkouts_is_one_graph_through_its_packages(tmp_path):
    project = '<Project Sdk="Microsoft.NET.Sdk">{}</Project>'
    repositories = {
        "lib": {
            "L.csproj": project.format("<PropertyGroup><PackageId>Shop.Kit</PackageId></PropertyGroup>"),
            "Cart.cs": CART,
        },
        "app": FILES | {"A.csproj": project.format('<ItemGroup><PackageReference Include="shop.kit" /></ItemGroup>')},
    }
    del repositories["app"]["Cart.cs"]
    for name, files in repositories.items():
        (tmp_path / name).mkdir()
        git(tmp_path / name, "init", "-qb", "main")
        commit(tmp_path / name, files)
    with Repository(tmp_path) as repo:
        repo.index()
        write(tmp_path / "lib", {"Cart.cs": EDITED})
        answer = Queries(repo).detect_changes()
        assert (refs(answer.changed), refs(answer.affected)) == (["Cart.Add"], ["Till.Sell"])
        assert "app/A.csproj" in answer.run.commands[0]
        assert Queries(repo).detect_changes(staged=True).changed == []
        with pytest.raises(EdgeHopError, match="In app: git knows no commit"):
            Queries(repo).detect_changes(base="absent")
