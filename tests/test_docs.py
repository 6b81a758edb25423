"""The documentation's examples run, and it keeps up with the public API."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import edgehop
from edgehop_cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("edgehop-*/README.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def shop(tmp_path):
    return shutil.copytree(ROOT / "examples/shop", tmp_path / "examples/shop")


def test_the_readme_shows_real_answers(shop, monkeypatch, capsys):
    monkeypatch.chdir(shop)
    steps = re.findall(r"^\$ edgehop (.*)\n((?:[^$].*\n)*)", "".join(blocks("README.md", "console")), re.MULTILINE)
    assert len(steps) >= 3
    for command, shown in steps:
        assert main(shlex.split(command)) == 0
        assert " ".join(shown.split()) in " ".join(capsys.readouterr().out.split())


def test_the_readme_s_commands_work(shop, monkeypatch):
    monkeypatch.chdir(shop)
    commands = re.findall(r"^edgehop (.*)", "".join(blocks("README.md", "sh")), re.MULTILINE)
    assert [main(shlex.split(command, comments=True)) for command in commands] == [0, 0, 0]
    assert "edgehop" in (shop / ".mcp.json").read_text("utf-8")


def test_the_python_example_runs(shop, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks("docs/python.md", "python")[0], {})
    assert "PlaceOrderHandler.Handle" in capsys.readouterr().out


def test_every_public_name_is_documented():
    text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("python.md", "plugins.md", "frameworks.md"))
    members = [name for owner in (edgehop.Repository, edgehop.View) for name in vars(owner) if name[0] != "_"]
    assert [name for name in (*edgehop.__all__, *members) if not re.search(rf"[`@.]{name}\b", text)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        headings = (
            re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor and target.exists() else []
        )
        anchors = ["", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)]
        if not target.exists() or anchor not in anchors:
            broken.append(f"{file}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
