"""Values cross files only through the index, so updates stay small and equal a fresh build."""

from contextlib import closing

import pytest

from edgehop import Repository
from edgehop.indexing import schedule
from toy import rows, write

FILES = {
    "App.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><ImplicitUsings>enable</ImplicitUsings>'
    "</PropertyGroup></Project>",
    "Paths.cs": """static class Paths {
        static void Other() { Console.Write(0); }
        public static string Books() { return "books"; } }""",
    "Api.cs": """class Api(HttpClient http) {
        void Other() { Console.Write(0); }
        public Task Read(string path) { Console.Write(1); return http.GetAsync("api/" + path); } }""",
    "Page.cs": "class Page(Api api) { Task Show() => api.Read(Paths.Books()); }",
    "Startup.cs": 'class Startup { void Run(WebApplication app) => app.MapGroup("api").MapShop(); }',
    "Shop.cs": """static class Shop {
        public static IEndpointRouteBuilder MapShop(this IEndpointRouteBuilder app) {
            Console.Write(1); app.MapGet("books", Books); app.MapGet("pens", Pens); return app; }
        static void Books() { }
        static void Pens() { } }""",
}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "roslyn")
    write(tmp_path / "app", FILES)
    with closing(Repository.locate(tmp_path / "app")) as located:
        located.index(located.path, jobs=1)
        yield located


def edit(repo, path, old, new):
    assert old in FILES[path]
    write(repo.path, {path: FILES[path].replace(old, new)})
    return repo.index(repo.path, jobs=1)


def reached(repo):
    with repo.view() as view:
        return [edge.target for edge in view.graph.all_edges(["HTTP_CALLS"])]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("Paths.cs", "Console.Write(0);", "\n\nConsole.Write(2);"),
        ("Api.cs", "Console.Write(0);", "\n\nConsole.Write(2);"),
        ("Shop.cs", "Console.Write(1);", "\n\nConsole.Write(2);"),
    ],
)
def test_an_edit_of_code_that_no_value_was_followed_into_rebinds_one_file(repo, path, old, new):
    assert edit(repo, path, old, new).bound == 1
    assert reached(repo) == ["Method:void Shop.Books()"]


@pytest.mark.parametrize(
    ("path", "old", "new", "bound", "targets"),
    [
        ("Paths.cs", '"books"', '"pens"', 2, ["Method:void Shop.Pens()"]),
        ("Api.cs", "GetAsync", "DeleteAsync", 2, []),
        ("Api.cs", 'http.GetAsync("api/" + path)', "Task.CompletedTask", 2, []),
        ("Startup.cs", '"api"', '"v2"', 1, []),
    ],
)
def test_a_changed_value_reaches_those_who_use_it(repo, path, old, new, bound, targets):
    assert edit(repo, path, old, new).bound == bound
    assert reached(repo) == targets
    updated = rows(repo)
    repo.index(repo.path, jobs=1, full=True)
    assert rows(repo) == updated


def test_a_sender_that_stops_being_a_wrapper_takes_its_callers_edges_along(repo):
    sender = "class Desk(MediatR.ISender sender) { public Task Run(object request) => sender.Send(request); }"
    others = """record Ship : MediatR.IRequest;
        class Shipper : MediatR.IRequestHandler<Ship> { public Task Handle(Ship s, CancellationToken t) => null; }
        class Till(Desk desk) { Task Go() => desk.Run(new Ship()); }"""
    for text, count in ((sender, 1), (sender.replace("sender.Send(request)", "null"), 0), (sender, 1)):
        write(repo.path, {"Desk.cs": text, "Till.cs": others})
        repo.index(repo.path, jobs=1)
        with repo.view() as view:
            assert ["Till.Go" in edge.source for edge in view.graph.all_edges(["MESSAGE_CALLS"])] == [True] * count


def test_a_new_launch_profile_or_handler_changes_edges_as_a_fresh_build_would(repo):
    twin = 'class Twin { void Run(WebApplication app) => app.MapGet("api/books", Books); static void Books() { } }'
    model = "public class CartModel : Microsoft.AspNetCore.Mvc.RazorPages.PageModel { public void OnPost() { } }"
    write(
        repo.path,
        {
            "Twin/Twin.csproj": FILES["App.csproj"],
            "Twin/Twin.cs": twin,
            "Api.cs": FILES["Api.cs"].replace('"api/"', '"http://localhost:7000/api/"'),
            "Pages/Cart.cshtml": '@page\n@model CartModel\n<form asp-page-handler="Add"></form>',
            "Cart.cs": model,
        },
    )
    repo.index(repo.path, jobs=1)
    assert len(reached(repo)) == 3
    write(repo.path, {"Twin/Properties/launchSettings.json": '{"applicationUrl": "http://localhost:7000"}'})
    repo.index(repo.path, jobs=1)
    assert sorted(reached(repo)) == ["Method:void CartModel.OnPost()", "Method:void Twin.Books()"]
    write(repo.path, {"Cart.cs": model.replace("OnPost", "OnPostAdd")})
    repo.index(repo.path, jobs=1)
    assert "Method:void CartModel.OnPostAdd()" in reached(repo)
    updated = rows(repo)
    repo.index(repo.path, jobs=1, full=True)
    assert rows(repo) == updated


def members_bound(monkeypatch):
    """The name of a C# member, each time that its code is bound or traced."""
    from edgehop_roslyn.binding.binder import Binder

    bound, begin = [], Binder.begin

    def counting(binder, member):
        bound.append(member and member.name)
        begin(binder, member)

    monkeypatch.setattr(Binder, "begin", counting)
    return bound


def test_a_newly_found_wrapper_has_only_its_callers_bound_again(tmp_path, monkeypatch):
    bound = members_bound(monkeypatch)
    page = """class Page(Api api, HttpClient http) {
        Task Show() => api.Read("books");
        Task Direct() => http.GetAsync("api/pens");
        void Idle() => Show(); }"""
    write(tmp_path / "app", FILES | {"Page.cs": page})
    with closing(Repository.locate(tmp_path / "app")) as located:
        located.index(located.path, jobs=1)
        assert sorted(reached(located)) == ["Method:void Shop.Books()", "Method:void Shop.Pens()"]
        with located.view() as view:
            assert any("Page.Idle" in edge.source for edge in view.graph.all_edges(["CALLS"]))
    assert (bound.count("Show"), bound.count("Idle")) == (2, 1)


def test_a_large_file_waits_for_the_wrappers_of_small_ones(tmp_path, monkeypatch):
    bound = members_bound(monkeypatch)
    filling = "".join(f"int Fill{number}(int a) => a + {number};" for number in range(1000))
    files = {
        "Outer.cs": "class Outer(Api api) { public Task Fetch(string what) => api.Read(what); }",
        "Page.cs": f"""class Page(Api api, Outer outer) {{
            Task Show() => api.Read("books"); Task More() => outer.Fetch("pens"); {filling} }}""",
    }
    write(tmp_path / "app", FILES | files)
    with closing(Repository.locate(tmp_path / "app")) as located:
        located.index(located.path, jobs=1)
        assert sorted(reached(located)) == ["Method:void Shop.Books()", "Method:void Shop.Pens()"]
    assert bound.count("Show") == 2


def test_a_class_inside_a_generic_one_makes_no_wrapper(tmp_path, monkeypatch):
    bound = members_bound(monkeypatch)
    files = {
        "Suite.cs": """abstract class Suite<T>(IServiceCollection services) {
            class Clock { }
            void Fixed() => services.AddScoped<Clock>(); }""",
        "Heir.cs": "class Heir(IServiceCollection services) : Suite<int>(services) { }",
    }
    write(tmp_path / "app", files)
    with closing(Repository.locate(tmp_path / "app")) as located:
        located.index(located.path, jobs=1)
        with located.view() as view:
            (clock,) = (node for node in view.graph.all_nodes() if node.simple_name == "Clock")
    assert [each["line"] for each in clock.extra["registrations"]] == [3]
    assert bound.count("Fixed") == 2  # bound and traced, and not again for the heir


def test_the_files_that_shared_a_wrappers_summary_all_follow_a_change_to_it(repo):
    """At first only one of the wrapper's two requests is left open."""
    api = """class Api(HttpClient http) {
        public void Read(string path) { http.GetAsync("x/" + path); http.GetAsync(Prefix.Of(path)); } }"""
    prefix = 'static class Prefix { public static string Of(string path) => "none"; }'
    twin = 'class Twin(Api api) { void Show() => api.Read("pens"); }'
    write(repo.path, {"Api.cs": api, "Prefix.cs": prefix, "Twin.cs": twin})
    repo.index(repo.path, jobs=1, full=True)
    assert reached(repo) == []
    write(repo.path, {"Prefix.cs": prefix.replace('"none"', '"api/" + path')})
    repo.index(repo.path, jobs=1)
    assert sorted(reached(repo)) == ["Method:void Shop.Books()", "Method:void Shop.Pens()"]


def test_a_project_is_bound_after_those_that_it_refers_to(tmp_path, monkeypatch):
    bound = members_bound(monkeypatch)
    monkeypatch.setattr(schedule, "_LEAST_UNITS", 1)
    reference = '<ItemGroup><ProjectReference Include="../Lib/Lib.csproj" /></ItemGroup></Project>'
    files = {f"Lib/{path}": text for path, text in FILES.items() if path.endswith(".cs") and path != "Page.cs"}
    files["Lib/Lib.csproj"] = FILES["App.csproj"]
    files["App/App.csproj"] = FILES["App.csproj"].replace("</Project>", reference)
    files["App/Pages/Page.cs"] = 'class Page(Api api) { void Show() => api.Read("books"); }'
    write(tmp_path / "all", files)
    with closing(Repository.locate(tmp_path / "all")) as located:
        located.index(located.path, jobs=1)
        assert reached(located) == ["Method:void Shop.Books()"]
        assert bound.index("Read") < bound.index("Show")
