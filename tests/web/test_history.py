"""Compare, and the slider, in a browser."""

import pytest
from filelock import FileLock

from edgehop import Repository
from toy import commit, git, write
from web.browsing import card, choose, open_tab, settled, side_list, state_of, visit

LIBRARY = '<Project Sdk="Microsoft.NET.Sdk" />'
WEB = """<Project Sdk="Microsoft.NET.Sdk.Web">
  <ItemGroup><ProjectReference Include="../Core/Core.csproj" /></ItemGroup>
</Project>"""
CART = """public class Cart
{
    public static int Total() => Tax();

    static int Tax() => 1;
}
"""
PROGRAM = 'var app = WebApplication.Create();\napp.MapGet("/total", () => Cart.Total());\n'


@pytest.fixture
def store(tmp_path, apart_from_the_user, request):
    """An indexed checkout, which the shop's server offers by its name."""
    root = tmp_path / f"store-{request.node.name[5:15]}"
    root.mkdir()
    git(root, "init", "-qb", "main")
    commit(root, {"Core/Core.csproj": LIBRARY, "Core/Cart.cs": CART, "Api/Api.csproj": WEB, "Api/Program.cs": PROGRAM})
    with Repository(root) as repo:
        repo.index(jobs=1)
    return root


def places(page):
    return page.locator(".card").evaluate_all("all => all.map(c => [c.dataset.id, c.style.left, c.style.top])")


def test_main_is_compared_as_git_has_it_after_its_edits_went_to_a_branch(page, address, expect, store):
    visit(page, address, repo=store.name, view="symbol", id="Cart")
    write(store, {"Core/Cart.cs": CART.replace("=> 1;", "=> 2;\n\n    static int Fee() => 3;")})
    expect(card(page, "Cart.Fee")).to_be_visible()
    git(store, "checkout", "-qb", "x")
    commit(store, {})
    git(store, "branch", "never-indexed", "main")
    git(store, "tag", "v1", "main")
    expect(page.get_by_role("combobox", name="Branch").locator("option")).to_have_text(["x", "main", "never-indexed"])

    open_tab(page, "Compare")
    expect(page.locator("#side h2")).to_have_text("main → x")
    expect(card(page, "Cart.Fee, added")).to_be_visible()
    expect(card(page, "Cart.Tax, changed")).to_be_visible()
    page.get_by_role("combobox", name="To", exact=True).select_option("v1")
    expect(page.locator("#sheet")).to_contain_text("No difference")

    commit(store, {"Api/Program.cs": PROGRAM.replace("/total", "/sum")})
    page.get_by_role("combobox", name="To", exact=True).select_option("x")
    page.get_by_role("combobox", name="From").select_option(label="Another revision…")
    page.keyboard.type("HEAD~1\n")
    expect(side_list(page, "Routes")).to_contain_text("GET /total: removed")
    assert state_of(page)["base"] == "HEAD~1"


def test_staleness_shows_in_every_view_and_on_either_side_of_a_comparison(page, address, expect, store):
    with Repository(store) as repo:
        repo.index(branch="stamp", jobs=1)
    write(store, {"Core/Cart.cs": CART.replace("=> 1", "=> 2")})
    visit(page, address, repo=store.name, branch="stamp")
    expect(page.locator("#stale")).to_contain_text("a stamp of files that have changed since")
    for sides in ({"base": "stamp", "head": "main"}, {"base": "main", "head": "stamp"}):
        visit(page, address, repo=store.name, view="compare", **sides)
        expect(page.locator("#sheet")).to_contain_text("'stamp' may be behind its files")
        expect(page.locator("#stale")).to_be_hidden()


def test_the_slider_plays_commits_over_a_map_and_a_neighbourhood(page, address, expect, store):
    first = git(store, "rev-parse", "HEAD")
    edit = commit(
        store, {"Core/Cart.cs": CART.replace("Tax()", "Tax(int rate = 0)").replace("> Tax(int rate = 0)", "> Tax()")}
    )
    jobs = commit(store, {"Jobs/Jobs.csproj": WEB, "Jobs/Program.cs": PROGRAM})
    last = commit(store, {"Api/Api.csproj": None, "Api/Program.cs": None})

    folder = Repository(store).cache_folder / "history"
    folder.mkdir()
    with FileLock(folder / "lock"):  # the preparation waits here
        visit(page, address, repo=store.name, view="history", by="projects")
        expect(page.locator("#timeline")).to_contain_text("Prepared 0 of 4 commits")
        assert page.request.get(f"{address}api/find_symbol?repo={store.name}&query=Tax").json()["hits"]
    expect(card(page, "Api, removed")).to_be_visible()
    layout = places(page)

    page.keyboard.press("ArrowLeft")
    expect(card(page, "Jobs, added")).to_be_visible()
    assert state_of(page)["commit"] == jobs[:12]
    page.keyboard.press(",")
    expect(page.locator(".card", has=page.get_by_role("button", name="Core, changed"))).to_contain_text("Δ1")
    expect(card(page, "Jobs")).to_be_hidden()
    expect(side_list(page, "Edited")).to_contain_text("Tax")
    assert places(page) == layout

    page.get_by_role("slider", name="Commit", exact=True).fill("0")
    expect(page.locator("#timeline")).to_contain_text(first[:12])
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator("#timeline")).to_contain_text(last[:12])
    expect(page.get_by_role("button", name="Play")).to_be_visible()

    visit(page, address, repo=store.name, view="history", by="system", commit=jobs[:12])
    expect(page.locator(".card.added")).to_contain_text("Jobs")

    choose(page, "Symbol", "Cart.Tax")
    expect(card(page, "Cart.Total")).to_be_visible()
    page.get_by_role("button", name="Previous commit").click()
    expect(card(page, "Cart.Tax, changed")).to_be_visible()
    assert state_of(page)["commit"] == edit[:12]
    page.get_by_role("button", name="Previous commit").click()
    card(page, "Cart.Tax").click()  # under its former signature
    settled(page)
    expect(page.locator(".marked")).to_contain_text("static int Tax() => 1;")
    assert git(store, "status", "--porcelain", "--ignored") == ""
