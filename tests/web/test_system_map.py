"""The system map, the sites behind a map's lines, and what the viewer says of leads, access and tables."""

import re
import subprocess
import sys

import pytest

from edgehop import Queries, Repository
from edgehop_cli.main import main
from toy import write
from web.browsing import card, left_to_right, settled, side_list, visit

WEB = """<Project Sdk="Microsoft.NET.Sdk.Web">
<PropertyGroup><TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>
<ItemGroup><PackageReference Include="Microsoft.EntityFrameworkCore" Version="9.0.0" /></ItemGroup></Project>"""
FILES = {
    "site/package.json": '{"name": "site", "scripts": {"start": "vite"}}',
    "site/Shelf.jsx": """export function Shelf() { return <p onClick={() => load()} />; }
function load() { return fetch("/api/books"); }
function rate() { return fetch("/api/ratings/top"); }
""",
    "Books/Books.csproj": WEB,
    "Books/appsettings.json": '{"Shelf": {"Size": 3}}',
    "Books/Program.cs": """var builder = WebApplication.CreateBuilder();
builder.AddNpgsqlDbContext<Library>("booksdb");
builder.Services.AddScoped<IClock, Clock>();
""",
    "Books/Books.cs": """using MassTransit; using Microsoft.AspNetCore.Authorization; using Microsoft.AspNetCore.Mvc;
using Microsoft.EntityFrameworkCore;
namespace Events { public record Lent; }
public class Book { public string Title { get; set; } }
public class Library : DbContext { public DbSet<Book> Volumes { get; set; } }
public interface IClock { }
public class Clock : IClock { }
public class BooksController(Library library, IPublishEndpoint bus, IConfiguration settings) : ControllerBase
{
    [AllowAnonymous, HttpGet("/api/books")] public object All() => settings["Shelf:Size"] + Tidy();
    [Authorize(Roles = "Clerk"), HttpPost("/api/books")] public void Add(Book book) => library.Volumes.Add(book);
    [HttpPut("/api/books")] public Task Lend() => bus.Publish(new Events.Lent());
    private int Tidy() => 1;
    public static void Sweep() { }
    private object Find() => GetType().GetMethod("Sweep");
}
""",
    "Mail/Mail.csproj": WEB,
    "Mail/Program.cs": """System.Console.WriteLine();
namespace Events { public record Lent; }
class Reminder : MassTransit.IConsumer<Events.Lent>
{
    public Task Consume(MassTransit.ConsumeContext<Events.Lent> context) => null;
}
""",
    "README.md": "`BooksController.Sweep` clears the shelf.\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory, apart_from_the_user):
    folder = tmp_path_factory.mktemp("system") / "bookshelf"
    write(folder, FILES)
    with Repository(folder) as repo:
        repo.index()
    return folder


@pytest.fixture(scope="module")
def served(root):
    command = [sys.executable, "-m", "edgehop_cli", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def standalone(root):
    file = root.parent / "graph.html"
    assert main(["export", "--repo", str(root), "--output", str(file)]) == 0
    return file.as_uri()


@pytest.fixture(params=["served", "standalone"])
def either(request):
    return request.getfixturevalue(request.param)


def line(page, source, target):
    return page.get_by_role("button", name=f"Line from {source} to {target}", exact=True)


def click_line(page, source, target):
    """With the mouse, on the canvas: the line's button marks its middle, and lets the press through."""
    box = line(page, source, target).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_it_opens_on_the_system_and_shows_what_was_not_followed(page, either, expect):
    visit(page, either)
    order = left_to_right(page)
    assert sorted(order) == ["Books", "Mail", "booksdb", "site"]
    assert page.locator(".on-line").all_text_contents() == ["Books → Mail", "Books → booksdb", "site → Books"]
    expect(page.locator("#legend")).to_have_text(re.compile("(?=.*HTTP)(?=.*message)(?=.*data)"))
    expect(page.locator(".figures div")).to_have_text(["3applications", "1database", "1not followed"])
    expect(card(page, "site")).to_contain_text("1 not followed")
    card(page, "site").click()
    expect(side_list(page, "Not followed")).to_contain_text("GET /api/ratings/topsite/Shelf.jsx:3")
    card(page, "booksdb").dblclick()
    expect(card(page, "Volumes")).to_be_visible()


def test_a_click_on_a_line_of_each_map_lists_its_sites(page, either, expect):
    places = page.locator("#side .place code")
    visit(page, either)
    click_line(page, "Books", "Mail")
    expect(places).to_have_text(["Books/Books.cs:12"])
    visit(page, either, by="projects")
    click_line(page, "site (js)", "Books")
    expect(places).to_have_text(["site/Shelf.jsx:2"])
    visit(page, either, group="project:Books", links="1")
    click_line(page, "Clock", "IClock")
    expect(places).to_have_text(["Books/Books.cs:7"])


def test_no_line_of_a_crowded_system_passes_through_a_card(page, served):
    visit(page, served)
    courses, boxes = page.evaluate(
        """async () => {
          const main = document.querySelector("script[type=module]").src;
          const { arrangeOnGrid } = await import(new URL("grid-layout.js", main));
          const boxes = [..."abcdefg"].map((id) => ({ id, width: 110, height: 48, card: { flavor: "service" } }));
          const pairs = boxes.flatMap((one, at) => boxes.slice(at + 1).map((other) => [one.id, other.id]));
          const lines = pairs.map(([source, target]) => ({ source, target }));
          return [arrangeOnGrid(boxes, lines, { viewport: { width: 900, height: 600 } }).courses, boxes];
        }"""
    )
    for start, control, end in courses:
        for t in (step / 20 for step in range(1, 20)):
            x, y = ((1 - t) ** 2 * start[a] + 2 * t * (1 - t) * control[a] + t**2 * end[a] for a in "xy")
            assert not any(abs(x - box["x"]) < 55 and abs(y - box["y"]) < 24 for box in boxes)


def test_the_keyboard_reaches_a_line_and_opens_its_source(page, served, expect):
    visit(page, served)
    card(page, "site").focus()
    page.keyboard.press("l")
    expect(line(page, "site", "Books")).to_be_focused()
    page.keyboard.press("Enter")
    page.locator("#side .place").press("Enter")
    expect(page.locator("#side .marked")).to_contain_text('fetch("/api/books")')


def test_leads_and_certainty_are_those_of_the_queries(page, served, root, expect):
    with Repository(root) as repo:
        leads = Queries(repo).ask("impact", {"symbol": "BooksController.Sweep"}).leads
    assert "literal" in {lead.kind for lead in leads}
    for view in ("symbol", "chain", "impact"):
        visit(page, served, view=view, id="BooksController.Sweep")
        places = side_list(page, "Leads").locator(".place > code")
        expect(places).to_have_text([f"{lead.source_doc}:{lead.line}" for lead in leads])
    expect(page.locator("#side .heading")).to_contain_text("Risk unknown")
    expect(side_list(page, "Documents to update")).to_contain_text("README.md")
    visit(page, served, view="impact", id="BooksController.Tidy")
    expect(page.locator("#side .certain")).to_be_visible()
    expect(page.locator("#side .heading")).not_to_contain_text("unknown")


def test_authorisation_tables_settings_and_registrations(page, either, expect):
    visit(page, either, view="routes")
    expect(page.locator(".address", has_text="GET")).to_contain_text("anonymous")
    expect(page.locator(".address", has_text="POST")).to_contain_text("Clerk")
    visit(page, either, view="symbol", id="BooksController.Add")
    expect(page.locator("#side .access")).to_contain_text("Clerk")
    expect(page.locator("#side .row", has=page.locator("[title=Volumes]"))).to_contain_text("writes")
    visit(page, either, view="symbol", id="BooksController.All")
    page.locator("#side .row", has_text="reads").get_by_role("button", name="Size").click()
    settled(page)
    expect(page.locator("#side .tags").first).to_contain_text("setting")
    visit(page, either, view="symbol", id="Clock")
    expect(side_list(page, "Provides")).to_contain_text("IClock")
    expect(side_list(page, "Registered")).to_contain_text("Clock as IClock, scopedBooks/Program.cs:3")


def test_impact_draws_the_column_that_a_property_maps_to(page, served):
    visit(page, served, view="impact", id="Book.Title")
    assert sorted(left_to_right(page)) == ["Book.Title", "Volumes.Title"]


def test_the_overview_gives_the_same_lines(root, capsys):
    assert main(["overview", "--repo", str(root)]) == 0
    text = capsys.readouterr().out
    assert "site (front end)  HTTP to Books; 1 send not followed" in text
    assert "Books (service)  message to Mail; data to booksdb" in text
