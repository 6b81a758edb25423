import pytest

from edgehop.testing import graph_of

PROJECT = """<Project Sdk="Microsoft.NET.Sdk.Web">
    <PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>"""
ENDPOINTS = """using Microsoft.AspNetCore.Authorization; using Microsoft.AspNetCore.Mvc;
    var builder = WebApplication.CreateBuilder();
    builder.Services.AddRazorPages(o =>
        o.Conventions.AuthorizeFolder("/Back", "Staff").AllowAnonymousToPage("/Back/Login"));
    var app = builder.Build();
    app.MapGet("/open", () => 1);
    app.MapGet("/lambda", [Authorize(Roles = "a,b")] () => 1);
    var group = app.MapGroup("/group");
    group.MapGet("/in", () => 1);
    group.MapGet("/out", () => 1).WithTags("x").AllowAnonymous();
    group.RequireAuthorization("Staff");
    app.MapGet("/package", () => 1).RequireScope("x");
    app.MapHealthChecks("/health").RequireAuthorization();
    Api.Map(app.NewVersionedApi()).RequireAuthorization();
    Api.Read(app, "/first").RequireAuthorization("First");
    Api.Read(app, "/second");
    static class Api {
        public static RouteGroupBuilder Map(IEndpointRouteBuilder app) {
            var made = app.MapGroup("/made").HasApiVersion(1.0);
            made.MapGet("/in", () => 1); return made;
        }
        public static RouteHandlerBuilder Read(IEndpointRouteBuilder app, string path) => app.MapGet(path, () => 1);
    }
    [Authorize("Staff")] public abstract class Guarded : ControllerBase { }
    public class PensController : Guarded {
        [HttpGet("/both"), Authorize(Policy = "Chief")] public void Both() { }
        [HttpGet("/free"), AllowAnonymous] public void Free() { }
    }
    public class InksController : ControllerBase { [HttpGet("/own"), Check] public void Own() { } }
    class CheckAttribute : Attribute, Microsoft.AspNetCore.Mvc.Filters.IAuthorizationFilter { }"""
PAGE = "@page\n@functions { public void OnGet() { } }"
FALLBACK = """class Setup { void Add(IServiceCollection all) =>
    all.AddAuthorization(o => o.FallbackPolicy = o.DefaultPolicy); }"""


@pytest.mark.parametrize(("more", "unmarked"), [("", "anonymous"), (FALLBACK, "fallback policy")])
def test_each_endpoint_has_its_effective_authorisation(more, unmarked):
    pages = dict.fromkeys(("Pages/Back/Stock.cshtml", "Pages/Back/Login.cshtml", "Pages/Home.cshtml"), PAGE)
    nodes, _, _ = graph_of({"App.csproj": PROJECT, "Program.cs": ENDPOINTS, "More.cs": more, **pages}, ["roslyn"])
    assert {each.template: each.authorization for node in nodes for each in node.endpoints} == {
        **dict.fromkeys(("/open", "/second", "/Home"), unmarked),
        **dict.fromkeys(("/group/out", "/free", "/Back/Login"), "anonymous"),
        **dict.fromkeys(("/group/in", "/Back/Stock"), "Staff"),
        "/lambda": "role a or b",
        "/made/in": "authenticated",
        "/first": "First",
        "/both": "Chief, Staff",
        "/own": None,
        "/package": "fallback policy" if more else None,
    }


def test_no_endpoint_is_surely_anonymous_if_a_requirement_cannot_be_placed():
    source = """var app = WebApplication.Create();
        app.MapGet("/pens", () => 1);
        Unseen.Make().MapInks().RequireAuthorization();"""
    nodes, _, _ = graph_of({"App.csproj": PROJECT, "Program.cs": source}, ["roslyn"])
    assert [each.authorization for node in nodes for each in node.endpoints] == [None]


def test_an_attribute_of_the_repository_may_provide_the_verb():
    source = """using Microsoft.AspNetCore.Mvc; using Microsoft.AspNetCore.Mvc.Routing;
        class ByIdAttribute : Attribute, IActionHttpMethodProvider, IRouteTemplateProvider {
            public IEnumerable<string> HttpMethods => new[] { "GET" };
            public string Template => "{id}";
        }
        [Route("pens")] public class PensController : ControllerBase { [ById] public void One() { } }"""
    nodes, _, _ = graph_of({"App.csproj": PROJECT, "Code.cs": source}, ["roslyn"])
    assert [route for node in nodes for route in node.routes] == ["GET /pens/{id}"]


def test_the_methods_that_the_host_finds_by_name_are_entry_points():
    source = """using Microsoft.AspNetCore.Mvc.RazorPages;
        public class Startup { public void ConfigureServices() { } public void Help() { } void Configure() { } }
        public class Timing { public Timing(RequestDelegate next) { } public Task InvokeAsync(HttpContext c) => null; }
        public class Plain { public void Invoke() { } public void OnGet() { } }
        public class CartModel : PageModel { public void OnPostAddAsync() { } public void OnPosting() { } }"""
    nodes, _, _ = graph_of({"App.csproj": PROJECT, "Code.cs": source}, ["roslyn"])
    assert {node.simple_name: node.entry_points for node in nodes if node.entry_points} == {
        "ConfigureServices": ("is called by the host at startup",),
        "Timing": ("is a part of a middleware",),
        "InvokeAsync": ("is a part of a middleware",),
        "OnPostAddAsync": ("is a page's handler",),
    }
