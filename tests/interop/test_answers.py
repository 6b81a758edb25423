"""What `routes`, leads and `rename` make of an application."""

import pytest

from edgehop import EdgeHopError, Queries, Repository

WEB = """<Project Sdk="Microsoft.NET.Sdk.Web">
    <PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>"""
FILES = {
    "Shop/Shop.csproj": WEB,
    "Shop/Properties/launchSettings.json": '{"profiles": {"http": {"applicationUrl": "http://localhost:5005"}}}',
    "Shop/Code.cs": """using Microsoft.AspNetCore.Authorization; using Microsoft.AspNetCore.Mvc;
        public class PensController : Controller {
            [HttpGet("pens")] public int Old() => New();
            [HttpGet("pens"), Authorize("Staff")] public int New() => 1;
            [HttpGet("alive")] public IActionResult Alive() => RedirectToAction("Stock");
            [HttpGet("api/inks")] public int Stock() => 1;
            [HttpGet("help")] public IActionResult Help() => View();
        }
        public class TopBar : ViewComponent { public IViewComponentResult Invoke() => Content(""); }
        public class CartModel : Microsoft.AspNetCore.Mvc.RazorPages.PageModel { public void OnPostAddAsync() { } }""",
    "Shop/Pages/Cart.cshtml": """@page
        @model CartModel
        <vc:top-bar>
        </vc:top-bar>
        <form method="post" id="Add"
              asp-page-handler="Add"></form>
        <a asp-controller="Pens" asp-action="Stock">Stock</a>""",
    "Shop/Views/Pens/Help.cshtml": "<p>Help</p>",
    "Tool/Tool.csproj": WEB,
    "Tool/Code.cs": """using Microsoft.AspNetCore.Mvc;
        public class ToolController : Controller { [HttpGet("alive")] public int Alive() => 1; }
        class Client(HttpClient http, Strange strange) {
            void Known() => http.GetAsync("http://localhost:5005/alive");
            void Lost() => http.GetAsync("/nowhere");
            void Odd() => strange.Get("/api/inks");
            void Sent(string root) => strange.Send("PUT", root + "/api/nibs");
            void Either() => http.GetAsync("/alive");
            void Other() => strange.Get("inks");
        }""",
}


@pytest.fixture
def queries(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_HOME", str(tmp_path / "home"))
    for path, text in FILES.items():
        (tmp_path / "app" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "app" / path).write_text(text)
    repo = Repository.locate(tmp_path / "app")
    repo.index()
    return Queries(repo)


def test_routes_shows_authorisation_and_coverage_and_what_is_not_followed_is_a_lead(queries):
    pens = queries.routes("pens").routes
    assert {each.symbol.ref: each.authorization for each in pens} == {
        "PensController.Old": "anonymous",
        "PensController.New": "Staff",
    }
    assert [each.symbol.ref for each in queries.routes("pens", anonymous=True).routes] == ["PensController.Old"]
    assert [each.symbol.ref for each in queries.routes(project="tool").routes] == ["ToolController.Alive"]
    assert "Shop, Tool" in queries.routes(project="Nothing").incomplete[0]

    answer = queries.routes()
    coverage = answer.coverage
    assert (coverage.seen, coverage.linked, coverage.unmatched, coverage.unknown_client) == (6, 2, 2, 2)
    assert [site.name for site in answer.unknown_client] == ["GET /api/inks", "PUT {}/api/nibs"]
    assert [site.name for site in answer.unmatched] == ["GET /nowhere"]
    assert ([site.name for site in answer.ambiguous], coverage.ambiguous) == (["GET /alive"], 1)

    def unfollowed(symbol):
        return [(lead.source_doc, lead.line) for lead in queries.impact(symbol).leads if lead.kind == "unfollowed"]

    assert (unfollowed("PensController.Stock"), unfollowed("PensController.New")) == ([("Tool/Code.cs", 6)], [])


def test_rename_follows_the_conventions_of_markup_or_refuses(queries, tmp_path):
    with pytest.raises(EdgeHopError, match="RENDERS"):
        queries.rename("PensController.Help", "Manual", apply=True)
    for old, new in (("OnPostAddAsync", "OnPostPutIn"), ("TopBar", "SideBarViewComponent"), ("Stock", "Supply")):
        queries.rename(old, new, apply=True)
    page = FILES["Shop/Pages/Cart.cshtml"].replace("top-bar", "side-bar").replace('handler="Add', 'handler="PutIn')
    assert (tmp_path / "app/Shop/Pages/Cart.cshtml").read_text() == page.replace('"Stock"', '"Supply"')
    assert 'RedirectToAction("Supply")' in (tmp_path / "app/Shop/Code.cs").read_text()


def test_unknown_clients_of_other_languages_are_counted(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_HOME", str(tmp_path / "home"))
    (tmp_path / "app").mkdir()
    (tmp_path / "app/inks.py").write_text(
        "import strange, requests\n"
        "def odd(root): return strange.get(f'{root}/inks')\n"
        "def known(root): return requests.get(f'{root}/pens')\n"
        "def other(): return strange.get('key')\n"
        "@strange.get('/served')\n"
        "def served(): pass\n"
    )
    (tmp_path / "app/Nibs.java").write_text(
        'import org.strange.Web; class Nibs { void add(String root) { Web.post(root + "/nibs"); } }'
    )
    repo = Repository.locate(tmp_path / "app")
    repo.index()
    answer = Queries(repo).routes()
    assert [site.name for site in answer.unknown_client] == ["GET {}/inks", "POST {}/nibs"]
    assert [site.name for site in answer.unmatched] == ["GET {}/pens"]
