import json
import re

from edgehop_cli.main import main
from web.browsing import BUY_TO_DATABASE, card, choose, left_to_right, visit


def test_the_map_of_the_projects_loads_nothing_from_elsewhere(page, address, expect):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    visit(page, address)
    page.get_by_role("button", name="Projects").click()
    expect(card(page, "Shop.Core")).to_be_visible()
    order = left_to_right(page)
    assert order.index("Shop.Web") < order.index("Shop.Api") < order.index("Shop.Core")
    card(page, "Shop.Api").dblclick()
    expect(card(page, "PlaceOrderHandler")).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Communities").click()
    expect(page.locator("#count")).to_contain_text("communities")
    assert all(url.startswith(address) for url in requested)


def test_search_expand_and_read_source(page, address, expect):
    visit(page, address)
    page.get_by_role("combobox", name="Search").press_sequentially("placeorderas")
    page.get_by_role("option", name="PlaceOrderAsync").click()
    expect(page.locator(".marked").first).to_contain_text("public async Task<bool> PlaceOrderAsync(")
    assert [line.get_attribute("data-number") for line in page.locator(".marked").all()] == [
        "11",
        "12",
        "13",
        "14",
        "15",
    ]

    page.locator("#side section", has_text="Called by").get_by_role("button", name="line 30").click()
    expect(page.locator(".marked")).to_have_text([re.compile("notice = await Client.PlaceOrderAsync")])

    expect(card(page, "PlaceOrderHandler.Handle")).to_have_count(0)
    card(page, "Expand OrdersController.Place").click()
    expect(card(page, "PlaceOrderHandler.Handle")).to_be_visible()
    page.reload()
    card(page, "Collapse OrdersController.Place").click()
    expect(card(page, "PlaceOrderHandler.Handle")).to_have_count(0)


def test_a_path_is_traced_left_to_right_through_its_tiers(page, address, expect):
    visit(page, address, view="path")
    choose(page, "From", "BuyAsync")
    expect(page).to_have_url(re.compile("BuyAsync"))
    choose(page, "To", "ShopDatabase.Insert")
    expect(page.locator(".card")).to_have_count(len(BUY_TO_DATABASE))
    assert left_to_right(page) == BUY_TO_DATABASE
    expect(page.locator(".tier").first).to_contain_text("Shop.Web")
    expect(page.locator("#legend")).to_contain_text("across tiers")
    page.get_by_role("button", name="Swap").click()
    expect(page.get_by_role("heading", name="No path").first).to_be_visible()


def test_a_route_leads_to_its_call_chain(page, address, expect):
    visit(page, address, view="routes")
    page.get_by_role("searchbox").press_sequentially("post ord")
    expect(page.locator("tr:has(td)")).to_have_count(1)
    expect(page.locator("tr:has(td)")).to_contain_text("PlaceOrderAsync")
    page.locator(".address").click()
    expect(card(page, "Catalog.BuyAsync")).to_be_visible()
    expect(card(page, "ShopDatabase.Insert")).to_be_visible()


def test_impact_lists_what_is_reached_and_filters_thin_it(page, address, expect):
    visit(page, address, view="impact", id="ShopDatabase.Insert", depth=6)
    expect(page.locator("#side")).to_contain_text(re.compile("risk.*POST /api/orders.*Pages.*Tests", re.IGNORECASE))
    page.get_by_text("Filters").click()
    for option, gone in [
        ("Tests", "OrderTests.PlacingAnOrderTakesStock"),
        ("HTTP_CALLS", "ShopClient.PlaceOrderAsync"),
        ("inferred", "OrdersController.Place"),
        ("C#", "PlaceOrderHandler.Handle"),
    ]:
        expect(card(page, gone)).to_be_visible()
        page.get_by_role("checkbox", name=option, exact=True).click()
        expect(card(page, gone)).to_have_count(0)
    expect(page.locator("#count")).to_contain_text("Showing 1 of")


def test_a_cut_view_says_so_and_can_show_more(page, address, expect):
    visit(page, address, view="chain", id="Catalog.BuyAsync", limit=3)
    expect(page.locator("#count")).to_contain_text(re.compile(r"Showing 3 of \d\d symbols"))
    assert left_to_right(page) == BUY_TO_DATABASE[:3]
    page.get_by_role("button", name="Show more", exact=True).click()
    expect(page.locator(".card")).to_have_count(6)


def test_it_follows_an_edit_without_a_reload(page, address, expect, edit_order):
    visit(page, address, view="changes")
    expect(page.locator("#sheet")).to_contain_text("No uncommitted change")
    edit_order("0.9m", "0.8m")
    card(page, "Order.Total, changed").click()
    expect(card(page, "OrderTests.BulkOrdersCostLess")).to_be_visible()
    expect(page.locator(".marked")).to_contain_text("0.8m")
    edit_order("0.9m", "0.7m")
    expect(page.locator(".marked")).to_contain_text("0.7m")
    edit_order("Total()", "Sum()")
    expect(card(page, "Order.Total, removed")).to_be_visible()
    expect(card(page, "Order.Sum, added")).to_be_visible()
    expect(card(page, "OrderTests.BulkOrdersCostLess")).to_be_visible()


def test_two_branches_are_compared_and_either_can_be_viewed(page, address, expect):
    visit(page, address, view="compare", base="main", head="refunds")
    expect(card(page, "Order.Describe, removed")).to_be_visible()
    card(page, "Order.Refund, added").click()
    expect(page.locator(".marked")).to_contain_text("Refund() => Total()")
    visit(page, address)
    page.get_by_role("combobox", name="Branch").select_option("refunds")
    choose(page, "Search", "Refund")
    expect(page.locator(".marked")).to_contain_text("Refund() => Total()")


def test_a_name_that_means_several_symbols_offers_them(page, address, expect):
    visit(page, address, view="symbol", id="FindAsync")
    page.locator("#sheet").get_by_role("button", name="FindAsync ProductRepository", exact=True).click()
    expect(card(page, "ShopDatabase.Query")).to_be_visible()


def test_the_keyboard_alone_gets_around(page, address, expect):
    visit(page, address)
    page.keyboard.press("/")
    page.keyboard.type("BuyAsync")
    page.keyboard.press("Enter")
    expect(card(page, "Catalog.BuyAsync")).to_be_visible()
    page.wait_for_selector("main[aria-busy=false]")
    page.keyboard.press("3")
    expect(card(page, "OrdersController.Place")).to_be_visible()
    for key in ("g", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#side h2")).to_have_text("PlaceOrderAsync")
    page.keyboard.press("Escape")
    expect(page.locator("#side h2")).to_have_text("BuyAsync")


def test_the_theme_follows_the_system_until_one_is_chosen(page, address, expect):
    page.emulate_media(color_scheme="dark")
    visit(page, address)
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.keyboard.press("t")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_source_appears_as_text(page, address, expect, edit_order):
    edit_order("0.9m", '"<b id=x>&amp;</b>".Length')
    visit(page, address, view="symbol", id="Order.Total")
    expect(page.locator(".marked")).to_contain_text("<b id=x>&amp;</b>")
    expect(page.locator("#x")).to_have_count(0)


def test_names_appear_as_text_in_a_standalone_file_of_another_repository(page, address, expect, tmp_path):
    name = "</script><b id=x>&amp;</b><!--"
    node = {"id": name, "assembly": name, "doc": name, "signature": name, "routes": [name], "sourceDoc": name}
    graph, html, folder = tmp_path / "graph.json", tmp_path / "graph.html", tmp_path / "foreign"
    graph.write_text(json.dumps({"nodes": [node], "edges": []}), encoding="utf-8")
    folder.mkdir()
    assert main(["import", str(graph), "--branch", "main", "--repo", str(folder)]) == 0
    assert main(["export", "--repo", str(folder), "--output", str(html)]) == 0
    for view in ("map", "symbol", "chain", "routes"):
        visit(page, html.as_uri(), view=view, id=name, sel=name)
        expect(page.locator("#side h2")).to_have_text(name)
        expect(page.locator("#x")).to_have_count(0)
    visit(page, address)
    page.get_by_role("combobox", name="Repository").select_option("foreign")
    expect(page.locator("#canvas")).to_contain_text("<b id=x>&amp;")
