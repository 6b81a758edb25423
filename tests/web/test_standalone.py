"""The standalone file answers as the server does."""

import pytest

from edgehop_cli.main import main
from web.browsing import BUY_TO_DATABASE, card, choose, left_to_right, state_of, visit


@pytest.fixture(scope="module")
def standalone(shop, tmp_path_factory):
    file = tmp_path_factory.mktemp("standalone") / "shop.html"
    ends = ["--from", "BuyAsync", "--to", "ShopDatabase.Insert"]
    assert main(["export", "--format", "html", "--repo", str(shop), "--output", str(file), *ends]) == 0
    return file


def test_a_standalone_file_needs_no_server_and_holds_no_source(page, standalone, expect):
    page.context.set_offline(True)
    visit(page, standalone.as_uri())
    assert left_to_right(page) == BUY_TO_DATABASE
    choose(page, "Search", "isInStock")
    expect(card(page, "ProductEndpoints.GetProduct")).to_be_visible()
    text = standalone.read_text(encoding="utf-8")
    assert "0.9m" not in text and "The Cytoscape Consortium" in text


@pytest.mark.parametrize(
    "name", ["OrdersController.Place", "IProductRepository.FindAsync", "ShopDatabase.Query", "OnShared"]
)
def test_a_standalone_file_draws_the_chain_that_the_server_does(page, address, standalone, name):
    visit(page, address, view="chain", id=name, limit=100)
    served, figures = sorted(left_to_right(page)), page.locator("#side .figures").inner_text()
    visit(page, standalone.as_uri(), view="chain", id=name, limit=100)
    assert page.locator("#side .figures").inner_text() == figures
    assert len(served) > 2 and sorted(left_to_right(page)) == served


@pytest.mark.parametrize(
    "ends",
    [
        ("Catalog", "ShopDatabase.Insert"),  # from a page
        ("Catalog", "OrderRepository"),  # to a type
        ("Order", "Entity"),  # by structure alone
    ],
)
def test_it_finds_the_path_that_the_server_does(page, address, standalone, ends):
    found = []
    for site in (address, standalone.as_uri()):
        visit(page, site, view="path", id=ends[0], to=ends[1])
        found.append((left_to_right(page), page.locator("#side .figures").inner_text()))
    assert len(found[0][0]) > 1 and found[1] == found[0]


def test_a_short_name_in_the_url_means_what_it_does_to_the_server(page, address, standalone):
    names = [
        "Order.Total",
        "order.total()",
        "Shop.Core.Order",
        "Program@Shop.Api",
        "Program.Main@Shop.Web",
        "stock.js#isInStock",
        "Shop.Web/ShopClient.cs",
        "ShopClient.cs:13",
        "POST /api/orders",
        "Order.Id",  # inherited
        "FindAsync",  # several
        "Nothing.Here",
    ]
    found = []
    for site in (address, standalone.as_uri()):
        visit(page, site)
        found.append([_meant(page, name) for name in names])
    assert found[1] == found[0]
    assert [each.partition(":")[0] for each in found[0][-3:]] == [
        "Property",
        "Several symbols have that name",
        "This branch has no such symbol",
    ]


def _meant(page, name):
    page.evaluate("name => location.hash = new URLSearchParams({ view: 'symbol', id: name })", name)
    page.wait_for_selector("main[aria-busy=false]")
    if page.locator("#sheet").is_visible():
        return page.locator("#sheet h2").inner_text()
    return page.locator(".card.root").get_attribute("data-id")


def test_a_click_on_a_line_says_where_it_is_written(page, standalone, expect):
    visit(page, standalone.as_uri(), view="path", id="Catalog.BuyAsync", to="ShopClient.PlaceOrderAsync")
    start, end = (face.bounding_box() for face in page.locator(".face").all())
    page.mouse.click((start["x"] + start["width"] + end["x"]) / 2, (start["y"] + end["y"] + end["height"]) / 2)
    expect(page.locator("#side .filename")).to_have_text("Catalog.razor:30")
    assert "PlaceOrderAsync" in state_of(page)["site"]
