"""The URL, the Back button and the reader's place."""

import re

import pytest

from edgehop import EdgeHopError, Repository
from edgehop_web.repositories import Repositories
from toy import write
from web.browsing import card, open_tab, settled, side_list, state_of, visit
from web.library import READERS


def test_the_url_always_names_its_repository(page, address, lending, expect):
    visit(page, address, view="routes")
    assert state_of(page)["repo"] == "webshop"
    page.get_by_role("combobox", name="Repository").select_option("lending")
    open_tab(page, "Routes")
    page.get_by_role("link", name="EdgeHop").click()
    expect(page.locator("#side h2")).to_have_text("lending")
    assert state_of(page) == {"view": "map", "repo": "lending"}


def test_a_bookmark_of_a_repository_that_is_gone_shows_no_other(page, address, expect):
    visit(page, address, repo="gone")
    expect(page.locator("#sheet")).to_contain_text("'gone' does not name one indexed repository")
    page.get_by_role("combobox", name="Repository").select_option("webshop")
    expect(page.locator("#side h2")).to_have_text("webshop")


def test_a_key_means_one_repository_whichever_namesake_is_served(tmp_path):
    roots = [tmp_path / owner / "twin" for owner in ("ours", "theirs")]
    for root in roots:
        write(root, {"a.py": "def a(): ..."})
        with Repository(root) as repo:
            repo.index()
    first, second = (Repositories(Repository(root)) for root in roots)
    try:
        first.all()
        assert second.find_key(first.key(first.default)).path == roots[0]
        with pytest.raises(EdgeHopError, match="does not name one"):
            second.find_key("twin")
        assert second.find("twin").path == roots[1]  # as REST and MCP take it
    finally:
        first.close()
        second.close()


def test_a_removed_methods_chain_is_a_detour_from_the_branch(page, address, edit_lending, expect):
    edit_lending("Api/Shelf.cs", "    public static void Burn() { }\n", "")
    visit(page, address, repo="lending", view="changes")
    for leave in (page.go_back, lambda: open_tab(page, "Changes")):
        card(page, "Shelf.Burn, removed").click()
        page.locator("#side").get_by_role("button", name="Call chain").click()
        expect(page.locator("#detour")).to_contain_text("as of")
        expect(card(page, "Shelf.Tidy")).to_be_visible()
        expect(page.get_by_role("combobox", name="Branch")).to_have_value("main")
        leave()
        expect(card(page, "Shelf.Burn, removed")).to_be_visible()
        expect(page.locator("#detour")).to_be_hidden()
        assert state_of(page).keys().isdisjoint({"branch", "asOf"})


def test_a_long_list_keeps_its_place_and_back_goes_one_step(page, either, expect):
    visit(page, either, repo="lending", view="chain", id="Readers.Greet")
    callers = side_list(page, "Callers")
    callers.get_by_role("button", name="show more").click()
    entry = callers.get_by_role("button", name="Reader40")
    entry.scroll_into_view_if_needed()
    scroll = page.locator("#side").evaluate("side => side.scrollTop")
    assert scroll > 0
    for close in (page.get_by_role("button", name="Close the inspector").click, page.go_back):
        entry.click()
        expect(page.locator("#side h2")).to_have_text("Reader40")
        close()
        expect(callers.locator(".row")).to_have_count(READERS)
        expect(entry).to_be_focused()
        assert page.locator("#side").evaluate("side => side.scrollTop") == scroll
    settled(page)
    expect(page).to_have_url(re.compile("view=chain"))
