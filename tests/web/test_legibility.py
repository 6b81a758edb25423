"""What is on screen can be read, and told apart."""

import re

from web.browsing import left_to_right, settled, visit

SMALLEST_WORDS = """() => {
  const scale = new DOMMatrix(document.querySelector(".layer.cards").style.transform).a;
  const words = [...document.querySelectorAll(".card .words > *")];
  return scale * Math.min(...words.map((each) => parseFloat(getComputedStyle(each).fontSize)));
}"""
IN_VIEW = """() => {
  const stage = document.getElementById("canvas").getBoundingClientRect();
  const isInside = ({ left, right, top, bottom }) =>
    left >= stage.left && right <= stage.right && top >= stage.top && bottom <= stage.bottom;
  const faces = [...document.querySelectorAll(".face")];
  return faces.filter((face) => isInside(face.getBoundingClientRect())).map((face) => face.ariaLabel);
}"""


def test_a_narrow_window_has_legible_labels_and_leads_to_the_rest(page, address):
    page.set_viewport_size({"width": 900, "height": 700})
    for state in ({"view": "map", "group": "project:Shop.Api"}, {"view": "chain", "id": "OrdersController.Place"}):
        visit(page, address, **state)
        assert page.evaluate(SMALLEST_WORDS) >= 9
    before = page.evaluate(IN_VIEW)
    assert "OrdersController.Place" in before and len(before) < len(left_to_right(page))
    page.locator(".signposts button").first.click()
    assert set(page.evaluate(IN_VIEW)) - set(before)


def test_every_card_that_an_edge_of_the_window_cuts_is_signposted(page, address):
    page.set_viewport_size({"width": 900, "height": 700})
    visit(page, address, view="path", id="ShopClient.PlaceOrderAsync", to="OrdersController.Place")
    signposts, stage = page.locator(".signposts button"), page.locator("#canvas").bounding_box()
    assert signposts.count() == 0
    first = min((face.bounding_box() for face in page.locator(".face").all()), key=lambda box: box["x"])
    grip = stage["x"] + stage["width"] - 10, stage["y"] + 10
    page.mouse.move(*grip)
    page.mouse.down()
    page.mouse.move(grip[0] - (first["x"] - stage["x"]) - first["width"] / 3, grip[1], steps=5)
    page.mouse.up()
    assert signposts.all_inner_texts() == ["← 1 more"]


def test_a_row_keeps_its_line_when_the_files_name_is_clipped(page, address, lending):
    visit(page, address, repo="lending", view="chain", id="Shelf.List")
    spot = page.locator("#side .spot", has_text="BookEndpoints.cs").first
    spot.evaluate("spot => spot.style.width = '60px'")
    name, line = spot.locator("span").all()
    assert name.evaluate("each => each.scrollWidth > each.clientWidth")
    assert line.inner_text() == ":3"
    assert line.evaluate(
        "each => each.getBoundingClientRect().right <= each.parentNode.getBoundingClientRect().right + 1"
    )


def test_show_more_brings_the_new_cards_into_view(page, either):
    page.set_viewport_size({"width": 900, "height": 700})
    visit(page, either, repo="lending", view="chain", id="Readers.Greet")
    before = set(left_to_right(page))
    page.get_by_role("button", name="Show more", exact=True).click()
    settled(page)
    assert len(set(page.evaluate(IN_VIEW)) - before) >= 8
    assert page.evaluate(SMALLEST_WORDS) >= 9


def test_a_source_heading_keeps_its_file_and_line(page, address, lending):
    page.set_viewport_size({"width": 900, "height": 700})
    visit(page, address, repo="lending", view="symbol", id="BookEndpoints.Map")
    name, folders = page.locator("#side .filename"), page.locator("#side .folders")
    assert folders.evaluate("each => each.scrollWidth > each.clientWidth")
    assert name.inner_text() == "BookEndpoints.cs:3"
    assert name.evaluate(
        "each => each.scrollWidth <= each.clientWidth && each.getBoundingClientRect().right < innerWidth"
    )


def test_boxes_show_names_and_not_ids(page, either, expect):
    visit(page, either, repo="lending", view="path", id="Method:void Shelf.Put(int)")
    expect(page.get_by_role("combobox", name="From")).to_have_value("Shelf.Put")
    visit(page, either, repo="lending", view="chain", id="Method:void Old.Shelf.Gone(int)")
    expect(page.get_by_role("combobox", name="Symbol")).to_have_value("Shelf.Gone")
    expect(page.locator("main")).not_to_contain_text("Method:")


def test_rows_of_namesakes_differ(page, either):
    for name in ("Program.Main", "Shelf.Put"):
        visit(page, either, repo="lending", view="symbol", id=name)
        rows = page.locator("#sheet .row").all_inner_texts()
        assert len(rows) == len(set(rows)) == 2


def test_one_of_a_thing_is_in_the_singular(page, address, lending, expect):
    visit(page, address, repo="lending", view="impact", id="Shelf.Lend", depth=1)
    expect(page.locator(".figures div")).to_have_text(["1dependent", "1route", "0pages", "0tests"])
    visit(page, address, repo="lending", view="chain", id="Shelf.Tidy", direction="upstream")
    expect(page.locator("#count")).to_have_text(re.compile("1 of 1 symbol$"))
    visit(page, address, repo="lending", view="impact", id="Shelf.Count")
    expect(page.locator(".figures div").last).to_have_text("1test")
