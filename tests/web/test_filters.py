"""Filters hold in every view and in the side panel; and what Changes says of files."""

import re

from edgehop_cli.main import main
from web.browsing import card, open_tab, side_list, visit


def figure(page, name):
    return page.locator(".figures div", has_text=re.compile(rf"\d{name}")).locator("b")


def tick(page, name):
    page.locator("#filters").evaluate("menu => menu.open = true")
    page.get_by_role("checkbox", name=name, exact=True).click()


def test_ambiguous_edges_count_in_changes_are_marked_and_stay_ticked(page, address, edit_lending, expect):
    edit_lending("Api/Shelf.cs", "Put(int book) { }", "Put(int book) { book++; }")
    visit(page, address, repo="lending", view="changes")
    expect(card(page, "Shelf.Guess")).to_have_count(0)
    expect(figure(page, "affected")).to_have_text("1")
    expect(side_list(page, "Tests to run").locator(".row", has_text="ambiguous")).to_contain_text(["Guesses"])
    tick(page, "ambiguous")
    expect(card(page, "Shelf.Guess")).to_be_visible()
    expect(figure(page, "affected")).to_have_text("2")
    expect(side_list(page, "Affected").locator(".row", has_text="ambiguous")).to_contain_text(["Guess"])

    card(page, "Shelf.Put, changed").click()
    expect(page.locator("#side h2")).to_have_text("Put")
    for tab in ("Call chain", "Impact", "Symbol", "Changes"):
        open_tab(page, tab)
        expect(card(page, "Shelf.Guess")).to_be_visible()
    tick(page, "Tests")
    expect(figure(page, "test")).to_have_text("0")
    expect(side_list(page, "Tests to run")).to_have_count(0)


def test_figures_and_lists_follow_the_filters(page, either, expect):
    visit(page, either, repo="lending", view="chain", id="Shelf.Lend", direction="upstream")
    expect(figure(page, "caller")).to_have_text("3")
    tick(page, "HTTP_CALLS")
    expect(figure(page, "caller")).to_have_text("2")
    expect(page.locator("#side")).not_to_contain_text("borrow")
    open_tab(page, "Routes")
    expect(figure(page, "request")).to_have_text("0")
    open_tab(page, "Map")
    expect(figure(page, "across tiers")).to_have_text("0")


def test_a_page_goes_with_the_symbols_for_which_it_is_listed(page, address, expect):
    visit(page, address, view="impact", id="ShopDatabase.Insert", depth=6)
    expect(figure(page, "page")).to_have_text("1")
    tick(page, "HTTP_CALLS")
    expect(figure(page, "page")).to_have_text("0")


def test_a_filter_with_no_match_says_so(page, either, expect):
    visit(page, either, repo="lending", view="routes")
    page.get_by_role("searchbox").fill("zebra")
    expect(page.locator("#sheet")).to_contain_text("Nothing matches")
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator("tr:has(td)")).to_have_count(2)
    expect(page.get_by_role("searchbox")).to_have_value("")


def test_an_edited_settings_file_is_named(page, address, edit_lending, expect):
    edit_lending("Api/appsettings.json", "14", "21")
    visit(page, address, repo="lending", view="changes")
    expect(side_list(page, "Changed")).to_contain_text("appsettings.json")
    edit_lending("Api/appsettings.json", "{\n", "{ // a fortnight\n")
    expect(page.locator("#sheet")).to_contain_text("Api/appsettings.json has")
    expect(page.locator("#side .filename")).to_have_text("appsettings.json")


def test_our_own_export_is_no_change(page, address, lending, edit_lending, expect):
    assert main(["export", "--repo", str(lending), "--output", str(lending / "graph.html")]) == 0
    visit(page, address, repo="lending", view="changes")
    expect(page.locator("#sheet")).to_contain_text("No uncommitted change")
