"""An edit rebinds the files that it can affect and few others, and the result equals a fresh build."""

import random
from pathlib import Path

import pytest

from edgehop import Repository
from edgehop.testing import graph_of, read_case
from toy import write

START = {
    "Cart.cs": "namespace Shop; public class Cart : Box { public void Add(long n) { } public Item First => null; }",
    "Box.cs": "namespace Shop; public class Box { }",
    "Item.cs": "namespace Goods; public class Item { public void Use() { } }",
    "User.cs": """using Shop;
        class User { void Run(Cart c) { c.Add(1); c.Seal(); c.First.Use(); c.Open(x => x.Use()); } }""",
    "Unrelated.cs": "class Unrelated { void Run() => Run(); }",
}
EDITS = {
    "a better overload": {"Cart.cs": START["Cart.cs"].replace("{ public", "{ public void Add(int n) { } public", 1)},
    "an inherited member": {"Box.cs": "namespace Shop; public class Box { public void Seal() { } }"},
    "an extension": {"More.cs": "namespace Shop; static class More { public static void Seal(this Box b) { } }"},
    "a using in the declaring file": {"Cart.cs": "using Goods; " + START["Cart.cs"]},
    "a global using": {"Usings.cs": "global using Goods;"},
    "a shadowing type": {"Cart2.cs": "class Cart { public void Add(int n) { } }"},
    "a nested type": {"Box.cs": "namespace Shop; public class Box { public class Item { public void Use() { } } }"},
    "a delegate": {
        "Box.cs": "namespace Shop; public class Box { public void Open(Opener o) { } }",
        "Opener.cs": "public delegate void Opener(Goods.Item item);",
    },
}


@pytest.fixture
def repo(tmp_path):
    write(tmp_path, START)
    opened = Repository.locate(tmp_path)
    opened.index(jobs=1)
    yield opened
    opened.close()


def edges_of(repo):
    with repo.view(refresh=False) as view:
        return set(view.graph.all_edges())


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_declaration_reaches_a_file_that_nobody_edited(repo, edit):
    before = edges_of(repo)
    write(repo.path, edit)
    repo.index(jobs=1)
    after = edges_of(repo)
    assert after == set(graph_of(START | edit)[1])
    assert any(edge.source_doc == "User.cs" for edge in after ^ before)


@pytest.mark.parametrize(
    "change",
    [("(long n) { }", "(long n)\n{\n    Add(n);\n}"), ("{ public", "{ /// <summary>Adds.</summary>\n public")],
    ids=["body", "comment"],
)
def test_an_edit_that_declares_nothing_rebinds_one_file(repo, change):
    write(repo.path, {"Cart.cs": START["Cart.cs"].replace(*change, 1)})
    report = repo.index(jobs=1)
    assert (report.parsed, report.bound) == (1, 1)


@pytest.mark.parametrize("name", ["Empty_", "Put"], ids=["in another shard", "in the shard of Add"])
def test_a_new_member_spares_a_file_that_uses_only_others(repo, name):
    write(repo.path, {"Cart.cs": START["Cart.cs"].replace("{ public", f"{{ public void {name}() {{ }} public", 1)})
    assert repo.index(jobs=1).bound == 1


def test_random_edits_of_the_cases_equal_fresh_builds(tmp_path):
    """All pages in one project, so that their names collide; each step blanks lines or brings them back."""
    pages = sorted((Path(__file__).parent / "cases").glob("*.md"))
    originals = {
        f"{page.stem}-{Path(path).name}": text
        for page in pages
        for path, text in read_case(page).files.items()
        if path.endswith(".cs")
    }
    files, chance = dict(originals), random.Random(7)
    write(tmp_path, files)
    repo = Repository.locate(tmp_path)
    for _ in range(8):
        repo.index(jobs=1)
        assert edges_of(repo) == set(graph_of(files)[1])
        for path in chance.sample(sorted(files), 3):
            kept = [line for line in originals[path].split("\n") if len(line) < 12 or chance.random() < 0.7]
            files[path] = "\n".join(kept) + "\n" * len(files[path])
            write(tmp_path, {path: files[path]})
    repo.close()
