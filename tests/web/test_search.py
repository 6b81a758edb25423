"""Search puts the exact name first, and finds routes, files and projects."""

import pytest

from edgehop import Queries, Repository
from web.browsing import card, choose, settled, visit
from web.library import READERS


def suggestions(page, text):
    page.get_by_role("combobox", name="Search").fill("")
    page.get_by_role("combobox", name="Search").fill(text)
    page.locator("#search .popover").wait_for()
    return [" ".join(text.split()) for text in page.locator("#search .name .clipped").all_inner_texts()]


def test_the_exact_name_is_first_whatever_it_names(page, either):
    visit(page, either, repo="lending")
    near = ["GetSeries SeriesService", "GetSeriesDetail SeriesService"]
    assert suggestions(page, "SeriesService.getSeries") == ["getSeries SeriesService", *near]
    assert suggestions(page, "SeriesService.GetSeries")[0] == near[0]
    assert suggestions(page, "getSeries()")[0] == "getSeries SeriesService"
    assert suggestions(page, "/loans") == suggestions(page, "post /lo") == ["POST /loans Map"]
    assert suggestions(page, "Shelf.cs")[0] == "Shelf.cs"
    assert suggestions(page, "worker") == ["Worker project"]


def test_a_route_a_file_and_a_project_each_open_as_such(page, either, expect):
    visit(page, either, repo="lending")
    choose(page, "Search", "GET /books")
    expect(card(page, "Shelf.List")).to_be_visible()
    expect(card(page, "Shelf.Lend")).to_have_count(0)
    choose(page, "Search", "SeriesService.cs")
    expect(page.locator("#sheet .row")).to_contain_text(["SeriesService", "GetSeriesDetail", "GetSeries"])
    choose(page, "Search", "Tests")
    expect(card(page, "ShelfTests")).to_be_visible()


def test_there_is_a_way_to_all_the_results(page, either, expect):
    visit(page, either, repo="lending")
    assert len(suggestions(page, "reader")) < READERS
    page.get_by_role("option", name="results").click()
    settled(page)
    assert page.locator("#sheet .row").count() > READERS
    page.locator("#sheet").get_by_role("button", name="Reader44").click()
    expect(card(page, "Readers.Greet")).to_be_visible()


@pytest.mark.parametrize("query", ["find_symbol", "query"])
@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("SeriesService.getSeries", "ui/series.ts"),
        ("getSeries", "ui/series.ts"),
        ("getSeries()", "ui/series.ts"),
        ("SeriesService.GetSeries", "Api/SeriesService.cs"),
    ],
)
def test_the_queries_put_the_exact_name_first_too(lending, query, text, first):
    with Repository(lending) as repo:
        found = Queries(repo).ask(query, {"query": text})
    assert (found.hits[0].source_doc, found.hits[0].ref.lower()) == (first, "seriesservice.getseries")
    assert found.total == len(found.hits) == len({hit.id for hit in found.hits}) or found.truncated
