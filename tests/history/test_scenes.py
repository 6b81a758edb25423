"""What the viewer is given to draw of a comparison and of a commit."""

import time

import pytest

from edgehop import EdgeHopError, Queries
from edgehop_cli.main import main
from edgehop_web import scenes
from toy import commit, write

CART = "export function total() {\n  return tax();\n}\n\nexport function tax() {\n  return 1;\n}\n"
PAGE = 'import { total } from "../shop/cart";\n\nexport function show() {\n  return total();\n}\n'


def ask(queries, question, **arguments):
    with queries.open() as context:
        return scenes.ask(context, question, arguments)


def marks(scene):
    return {card.title: card.mark for card in scene.cards if card.mark}


def test_a_symbol_whose_id_changed_with_its_file_is_one_card(start):
    root, queries = start({"shop/cart.ts": CART, "pages/page.ts": PAGE})
    files = {"shop/cart.ts": None, "shop/basket.ts": CART, "pages/page.ts": PAGE.replace("cart", "basket")}
    moved = commit(root, files)
    scene = ask(queries, "compare", base="HEAD~1", head="main")
    assert marks(scene) == {"cart.ts": "removed", "basket.ts": "added", "total": "changed", "tax": "changed"}
    assert {link.mark for link in scene.links if link.type == "CALLS"} == {None}

    queries.repo.timeline().prepare()
    frame = ask(queries, "frame", commit=moved, symbol=queries.context("total").symbol.id)
    assert {card.title for card in frame.scene.cards if card.id in frame.formerly} == {"total", "tax"}
    assert {link.mark for link in frame.scene.links if link.type == "CALLS"} == {None}


def test_a_line_that_a_commit_removed_lists_its_former_sites(start):
    root, queries = start({"shop/cart.ts": CART, "pages/page.ts": PAGE})
    cut = commit(root, {"pages/page.ts": "export function show() {}\n"})
    queries.repo.index()
    queries.repo.timeline().prepare()
    for by in ("projects", "communities"):
        frame = ask(queries, "frame", commit=cut, by=by)
        assert list(frame.tallies.values()) == [{"changed": 1}]
        (line,) = [link for link in frame.scene.links if link.type == "CALLS"]
        assert line.mark == "removed"
        found = ask(queries, "frame-sites", commit=cut, source=line.source, target=line.target, before=True)
        assert ("pages/page.ts", 4) in [(site.source_doc, site.line) for site in found.sites]
    with pytest.raises(EdgeHopError, match="full id"):
        ask(queries, "frame", commit="--all")


def test_a_preparation_that_fails_says_why(start, monkeypatch):
    _, queries = start({"shop/cart.ts": CART})
    monkeypatch.setenv("EDGEHOP_HISTORY_MB", "lots")
    deadline = time.monotonic() + 60
    while not (steps := ask(queries, "timeline")).failure and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (steps.prepared, steps.failure) == (
        0,
        "EDGEHOP_HISTORY_MB must be a number of megabytes above 0, not 'lots'",
    )


def test_a_commits_system_map_is_that_of_a_branch_with_the_same_files(start):
    web = '<Project Sdk="Microsoft.NET.Sdk.Web" />'
    _, queries = start(
        {
            "src/Site/Site.csproj": web,
            "src/Site/Program.cs": "WebApplication.Create().Run();",
            "src/Site/wwwroot/cart.js": 'export const total = () => fetch("/api/total");',
            "src/Api/Api.csproj": web,
            "src/Api/Program.cs": 'var app = WebApplication.Create(); app.MapGet("/api/total", () => 1);',
            "tools/mailer/Dockerfile": "FROM python",
            "tools/mailer/mail.py": "def send(): ...",
        }
    )
    present = ask(queries, "map", by="system")
    timeline = queries.repo.timeline()
    timeline.prepare()
    past = ask(queries, "frame", commit=timeline.commits[-1].id, by="system").scene
    assert {card.title for card in present.cards} == {"Site", "Api", "mailer"}
    assert [(card.id, card.flavor, card.size) for card in past.cards] == [
        (card.id, card.flavor, card.size) for card in present.cards
    ]
    assert past.links == present.links


def test_changes_shows_what_used_a_method_before_its_signature_changed(start):
    till = "public interface ITill { void Sell(); }\npublic class Till : ITill\n{\n    public void Sell() { }\n}\n"
    shop = """public class Shop(ITill till)
    {
        public void Checkout() => till.Sell();
        public void Open() => Checkout();
    }"""
    root, queries = start({"App.csproj": '<Project Sdk="Microsoft.NET.Sdk" />', "Till.cs": till, "Shop.cs": shop})
    write(root, {"Till.cs": till.replace("Sell() { }", "Sell(int count) { }")})
    scene = ask(queries, "changes", depth=3)
    names = {card.id: f"{card.owner}.{card.title}" for card in scene.cards}
    assert {(names[link.source], names[link.target], link.mark) for link in scene.links} == {
        ("ITill.Sell", "Till.Sell", "removed"),
        ("Shop.Checkout", "ITill.Sell", None),
        ("Shop.Open", "Shop.Checkout", None),
    }


def test_an_imported_graph_keeps_a_sites_scripts_in_it(start, tmp_path):
    root, queries = start(
        {
            "src/Site/Site.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web" />',
            "src/Site/Program.cs": 'var app = WebApplication.Create(); app.MapGet("/api/total", () => 1);',
            "src/Site/wwwroot/cart.js": 'export const total = () => fetch("/api/total");',
        }
    )
    queries.repo.index()
    file, place = str(tmp_path / "graph.json"), ["--repo", str(root)]
    assert main(["export", "--format", "node-link", "--output", file, *place]) == 0
    assert main(["import", file, "--branch", "copy", *place]) == 0
    scene = ask(Queries(queries.repo, "copy"), "map", by="system")
    assert [card.title for card in scene.cards] == ["Site"]
    assert "incomplete" in scene.notes[0]
