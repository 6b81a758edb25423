"""After any edit, the graph equals a fresh build's; and a file of any shape is read as far as it can be."""

import random
import re
from pathlib import Path

import pytest

from edgehop import Repository
from edgehop.testing import graph_of, read_case
from toy import write

PAGES = sorted(Path(__file__).with_name("cases").glob("*.md"))
CODE = {"A.cs": "partial class A { void OnGo(object sender, System.EventArgs e) { } }"}
OPENING = '<Window x:Class="A" xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml">'


def mangled(text, chance):
    """Some attributes go, two names trade places, and now and then a stretch of text is lost."""
    text = re.sub(r' [\w:.]+="[^"]*"', lambda match: match[0] * (chance.random() < 0.9), text)
    first, second = chance.sample(re.findall(r"[A-Z]\w+", text), 2)
    text = re.sub(rf"\b(?:{first}|{second})\b", lambda match: first if match[0] == second else second, text)
    at = chance.randrange(len(text))
    return text[:at] + text[at + chance.choice([0, 0, 9]) :]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_random_edits_equal_fresh_builds(tmp_path, page):
    originals, chance = read_case(page).files, random.Random(page.stem)
    files = dict(originals)
    write(tmp_path, files)
    repo = Repository.locate(tmp_path)
    repo.index(jobs=1)
    for step in range(1, 7):
        path = chance.choice([path for path in sorted(originals) if not path.endswith(".csproj")])
        if path in files and chance.random() < 0.15:
            (tmp_path / path).unlink()
            del files[path]
        else:
            files[path] = mangled(originals[path], chance) + "\n" * step
            write(tmp_path, {path: files[path]})
        repo.index(jobs=1)
        with repo.view(refresh=False) as view:
            nodes, edges, unbound = graph_of(files)
            assert set(view.graph.all_nodes()) == set(nodes)
            assert set(view.graph.all_edges()) == set(edges)
            assert set(view.graph.unbound()) == set(unbound)
    repo.close()


@pytest.mark.parametrize(
    "markup",
    [
        '<Grid><Label Text="a & b" <Button Click="OnGo" /></Window>',
        '<Grid></Stack></Grid></Window><Button Click="OnGo" />',
        '<Button Click="OnGo" />' + "<Grid>" * 3000,
        '<Button Click="OnGo" Tag="' + "{Binding Source=" * 3000 + '" /',
    ],
    ids=["half a tag", "stray end tags", "deep elements", "deep extensions"],
)
def test_a_broken_file_is_named_and_read(tmp_path, markup):
    write(tmp_path, CODE | {"A.xaml": OPENING + markup})
    repo = Repository.locate(tmp_path)
    repo.index(jobs=1)
    with repo.view(refresh=False) as view:
        assert [problem.path for problem in view.graph.branch.problems] == ["A.xaml"]
        assert any("OnGo" in edge.target for edge in view.graph.all_edges() if edge.type == "CALLS")
    repo.close()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_does_not_matter(encoding):
    text = f'<?xml version="1.0" encoding="utf-16"?>\n{OPENING}\n<Button Click="OnGo" /></Window>\n'
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert graph_of(CODE | {"A.xaml": saved}) == graph_of(CODE | {"A.xaml": text})
