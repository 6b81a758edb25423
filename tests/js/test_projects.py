"""What module resolution takes from the files around the sources."""

import pytest

import edgehop_oxc
import edgehop_sqlite
from edgehop import Plugins, Repository
from edgehop.testing import check_case, graph_of
from toy import write

SOURCES = {"web/src/a.ts": 'import { b } from "@/lib/b"; b();', "web/src/lib/b.ts": "export function b() {}"}


@pytest.mark.parametrize("target", ["web", "web/src"])
@pytest.mark.parametrize(
    "configs",
    [
        {"web/tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'},
        {
            "web/tsconfig.json": '{"extends": "../base.json"}',
            "base.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["web/src/*"]}}}',
        },
    ],
)
def test_a_config_above_the_target_counts_and_is_watched(tmp_path, target, configs):
    def calls():
        with repo.view() as view:
            return len(list(view.graph.all_edges(["CALLS"])))

    write(tmp_path, SOURCES | configs)
    with Repository(tmp_path, Plugins({"oxc": edgehop_oxc, "sqlite": edgehop_sqlite})) as repo:
        repo.index(tmp_path / target, jobs=1)
        assert calls() == 1
        write(tmp_path, {"web/tsconfig.json": "{}"})
        assert calls() == 0


@pytest.mark.parametrize(("needs", "imports"), [("react", 0), ("other", 1)])
def test_an_example_named_after_its_dependency_is_not_that_package(needs, imports):
    files = {
        "examples/react/package.json": f'{{"name": "react", "dependencies": {{"{needs}": "1"}}}}',
        "examples/react/src/index.ts": "export function render() {}",
        "app.ts": 'import { render } from "react";',
    }
    assert [edge.type for edge in graph_of(files, ["oxc"])[1]].count("IMPORTS") == imports


@pytest.mark.parametrize(
    ("config", "imports", "problems"),
    [
        ('// one\n{"x": "//\t/*", /* two */ "compilerOptions": {"paths": {"@/*": ["./src/*",],},},} // three', 1, 0),
        ("", 0, 0),
        ("// nothing yet", 0, 0),
        ('{"compilerOptions": {"paths": ', 0, 1),
        ("[" * 5000, 0, 1),
    ],
    ids=["comments and commas", "empty", "only a comment", "half-typed", "endless"],
)
def test_a_config_as_people_write_it(tmp_path, config, imports, problems):
    blocks = [f"```text {path}\n{text}\n```" for path, text in (SOURCES | {"web/tsconfig.json": config}).items()]
    lines = [
        "check IMPORTS",
        *["IMPORTS a.ts -> b.ts", "CALLS a.ts -> #b"] * imports,
        *["problem web/tsconfig.json"] * problems,
    ]
    write(tmp_path, {"page.md": "\n".join([*blocks, "```graph", *lines, "```"])})
    check_case(tmp_path / "page.md", ["oxc"])
