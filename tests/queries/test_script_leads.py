"""In JavaScript, a function that only a package calls is not unused for certain."""

import pytest

from edgehop import Queries, Repository

FILES = {
    "main.ts": """import { Slider, boot } from "kit";
import { STARTER as first, quiet } from "./parts";
declare global { interface Navigator { saveBlob: (blob: Blob) => void } }
Slider.prototype.onSwipe = () => {};
function main() {
  const local = { onReady() {} };
  const idle: Task = () => {};
  boot([first, local]);
  quiet.wanted();
  return { onClose() {} };
}
main();
""",
    "parts.ts": """export const STARTER = { useFactory: () => 1, nested: { onDeep() {} } };
export const quiet = { wanted() {}, unwanted() {} };
export interface Spare { size: number }
""",
    ".stories/preview.ts": "export const layout = { onFrame() {} };",
    "card.ts": """import { Component } from "@angular/core";
@Component({ selector: "app-tile", templateUrl: "./face.html" })
export class Card { title = ""; }
""",
    "face.html": "<h1>{{ title }}</h1>",
}


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    for path, text in FILES.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    with Repository(folder) as repo:
        repo.index(jobs=1)
        yield Queries(repo, refresh=False)


@pytest.mark.parametrize(
    ("symbol", "reason"),
    [
        ("useFactory", "STARTER is handed on whole"),
        ("onDeep", "STARTER is handed on whole"),
        ("onSwipe", "a property of an object"),
        ("onReady", "a property of an object"),
        ("onClose", "a property of an object"),
        ("Navigator", "may add to a type"),
        ("saveBlob", "may add to a type"),
        ("layout", "may load by its place"),
        ("onFrame", "may load by its place"),
    ],
)
def test_what_a_package_may_reach_has_a_lead(queries, symbol, reason):
    assert reason in " ".join(lead.reason for lead in queries.get_callers(symbol).leads)


@pytest.mark.parametrize("symbol", ["unwanted", "idle", "Spare"])
def test_what_stays_in_the_source_is_certain(queries, symbol):
    assert queries.get_callers(symbol).certain


def test_a_template_is_loaded_by_its_component(queries):
    answer = queries.impact("face.html")
    assert [hit.name for hit in answer.affected] == ["Card"]
    assert [lead for lead in answer.leads if lead.kind == "circumstantial"] == []


def test_a_templates_caller_is_its_component(queries):
    assert [each.name for each in queries.get_callers("face.html").callers] == ["Card"]
