"""The viewer shows the very lines that were asked for, and says where they are."""

from edgehop import Queries, Repository
from web.browsing import card, left_to_right, open_tab, settled, side_list, visit


def headings(page):
    return page.locator("#side .filename")


def test_a_lambda_endpoint_has_its_own_lines_and_chain(page, either, expect):
    visit(page, either, repo="lending", view="routes")
    page.locator("tr", has_text="/books").get_by_role("button", name="Map").click()
    expect(headings(page)).to_have_text(["BookEndpoints.cs:5"])
    page.get_by_role("link", name="POST /loans").click()
    expect(headings(page)).to_have_text(["BookEndpoints.cs:6"])
    if either.startswith("http"):
        assert [line.get_attribute("data-number") for line in page.locator(".marked").all()] == ["6", "7", "8", "9"]
    own = {"SeriesService.borrow", "Program.Main", "BookEndpoints.Map", "Shelf.Lend"}
    assert set(left_to_right(page)) == own
    expect(card(page, "BookEndpoints.Map")).to_contain_text("POST /loans")
    page.get_by_role("button", name="Show all of BookEndpoints.Map").click()
    expect(card(page, "Shelf.List")).to_be_visible()

    visit(page, either, repo="lending", view="chain", id="POST /loans")
    assert set(left_to_right(page)) == own


def test_a_request_leads_to_the_lambda_that_it_enters(page, either, expect):
    visit(page, either, repo="lending", view="chain", id="SeriesService.borrow")
    card(page, "BookEndpoints.Map").click()
    expect(headings(page)).to_have_text(["BookEndpoints.cs:6"])
    open_tab(page, "Symbol")
    expect(card(page, "Shelf.Lend")).to_be_visible()
    expect(card(page, "Shelf.List")).to_have_count(0)


def test_an_unmatched_request_has_its_own_line_and_chain(page, either, expect):
    visit(page, either, repo="lending", view="routes")
    side_list(page, "match no route").get_by_role("button", name="sync").click()
    expect(headings(page)).to_have_text(["series.ts:6"])
    page.locator("#side").get_by_role("button", name="Call chain").click()
    settled(page)
    assert left_to_right(page) == ["SeriesService.sync"]  # and not the other line's call


def test_a_route_means_its_lambda_to_the_queries_too(lending):
    with Repository(lending) as repo:
        queries = Queries(repo)
        assert {hit.ref for hit in queries.impact("POST /loans", "downstream").affected} == {"Shelf", "Shelf.Lend"}
        assert not any("getSeries" in hit.ref for hit in queries.get_callers("POST /loans").callers)
        assert "No chain of calls joins them" in queries.get_path("POST /loans", "Shelf.List").incomplete[0]
        whole = queries.get_path("BookEndpoints.Map", "Shelf.List")
        assert whole.found and not whole.incomplete


def test_every_part_of_a_partial_type_is_shown_the_main_one_first(page, either, expect):
    visit(page, either, repo="lending", view="symbol", id="Program@Api")
    expect(headings(page)).to_have_text(["Program.cs:1", "Program.Testing.cs:1"])
    if either.startswith("http"):
        expect(page.locator(".marked").first).to_contain_text("CreateBuilder")


def test_the_main_part_is_the_source_of_the_queries_too(lending):
    with Repository(lending) as repo:
        found = Queries(repo).context("Program@Api", source=True)
    assert [part.source_doc for part in found.parts] == ["Api/Program.cs", "Api/Program.Testing.cs"]
    assert "CreateBuilder" in found.source[0]


def test_a_components_markup_is_a_part_beside_its_code(page, address, expect):
    visit(page, address, view="symbol", id="ShareButton")
    assert [text.partition(":")[0] for text in headings(page).all_inner_texts()] == [
        "ShareButton.razor",
        "ShareButton.razor.cs",
    ]
