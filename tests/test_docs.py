"""The documentation's examples run, and it keeps up with the public API."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import edgehop
from edgehop.frameworks.contract import address
from edgehop_cli.main import main
from tools import require_program

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("edgehop-*/README.md"))]
PAGES_ABOUT_THE_SHOP = [
    "README.md",
    *(f"docs/{name}.md" for name in ("queries", "interop", "messages", "injection", "rename")),
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def shop(tmp_path):
    return shutil.copytree(ROOT / "examples/shop", tmp_path / "examples/shop")


def table_rows(page):
    lines = (ROOT / page).read_text("utf-8").splitlines()
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]


def one_line(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", PAGES_ABOUT_THE_SHOP)
def test_a_page_shows_real_answers(page, shop, monkeypatch, capsys):
    """A page may leave out the first and last lines of an answer, and wrap the rest."""
    monkeypatch.chdir(shop)
    assert main(["index"]) == 0
    steps = re.findall(r"^\$ edgehop (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert steps
    for command, shown in steps:
        assert main(shlex.split(command)) == 0
        assert one_line(shown) in one_line(capsys.readouterr().out)


def test_each_recipe_shows_what_it_says(shop, monkeypatch, capsys):
    monkeypatch.chdir(shop)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for step in (("init", "-b", "main"), ("add", "."), (*identity, "commit", "-m", "Open the shop")):
        subprocess.run([require_program("git"), *step], check=True, capture_output=True)
    order = shop / "Shop.Core/Order.cs"
    order.write_text(order.read_text("utf-8").replace("0.9m", "0.8m"), "utf-8")
    assert main(["index"]) == 0
    capsys.readouterr()
    recipes = [row for row in table_rows("docs/recipes.md") if row[0] not in ("Question", "---")]
    assert recipes
    for question, command, shown in recipes:
        program, *words = shlex.split(command.strip("`"))
        assert (program, main(words)) == ("edgehop", 0), question
        assert shown.strip("`") in one_line(capsys.readouterr().out), question


def test_the_table_of_frameworks_has_just_those_that_are_built_in():
    listed = [name for row in table_rows("docs/libraries.md") for name in re.findall(r"`(\w+)`", row[-1])]
    ours = {folder.name for folder in ROOT.glob("edgehop-*/src/*")}
    offered = edgehop.Plugins.load().frameworks.values()
    built_in = [each.name for each in offered if address(each).partition(".")[0] in ours]
    assert sorted(listed) == sorted(built_in)


def test_the_packages_that_have_a_shape_are_listed():
    page = (ROOT / "docs/packages.md").read_text("utf-8").partition("## Without a restore")[2].partition("\n## ")[0]
    spoken = {"CommunityToolkit.Mvvm": "MVVM Toolkit", "EntityFrameworkCore": "EF Core", "Google.Protobuf": "Protobuf"}
    shapes = {file.stem for file in ROOT.glob("scripts/framework_table/shapes/*.cs")} - {"Usings"}
    assert shapes
    assert [name for name in shapes if spoken.get(name, name).lower() not in page.lower()] == []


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
