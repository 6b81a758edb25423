"""Binding through a package that the SDK has packed and restored."""

import shutil

import pytest

from edgehop import Queries, Repository
from edgehop_cli.main import main
from toy import rows, write


def project(items, sdk="Microsoft.NET.Sdk"):
    settings = "<TargetFramework>net10.0</TargetFramework><StaticWebAssetsEnabled>false</StaticWebAssetsEnabled>"
    return f'<Project Sdk="{sdk}"><PropertyGroup>{settings}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>'


ITEM = """namespace Shop;
    public class Item
    {
        public void Opened() { } public void Labelled() { } public void Halved() { } public void Taken() { }
        public void Visited() { } public void Picked() { } public void Listed() { } public void Given() { }
        public void Hidden() { } public void Aliased() { } public string Shown() => "";
    }"""
FILES = {
    "All.slnx": "<Solution>"
    + "".join(f'<Project Path="{name}/{name}.csproj" />' for name in ("Shop", "Client", "Aliased"))
    + "</Solution>",
    "Directory.Build.props": "<Project><PropertyGroup><UseArtifactsOutput>true</UseArtifactsOutput>"
    "</PropertyGroup></Project>",
    "Shop/Shop.csproj": project(
        '<PackageReference Include="Vendor" Version="1.0.0" PrivateAssets="all" />', "Microsoft.NET.Sdk.Razor"
    ),
    "Shop/Item.cs": ITEM,
    "Shop/Till.cs": """namespace Shop;
        public class Till : Job<Item>
        {
            protected override void Run() => Input.Given();
            void Pay(Money? price, Vendor.Box<Item>.Lid lid) { }
            void Use(Box<Item> box)
            {
                box.Open().Opened();
                box.Top.Label.Labelled();
                box.Split().Left.Halved();
                if (box.TryTake(out var item, 1, 2)) item.Taken();
                box.Each(each => each.Visited());
                item.Pick().Picked();
                box[0].Listed();
            }
        }""",
    "Shop/Page.razor": """@using Vendor
        <Grid Items="items"><Row>@context.Shown()</Row></Grid>
        @code { Item[] items = []; }""",
    "Client/Client.csproj": project('<ProjectReference Include="../Shop/Shop.csproj" />'),
    "Client/Client.cs": "using Vendor; class Client { void Use(Shop.Item item) => item.Pick().Hidden(); }",
    "Aliased/Aliased.csproj": project(
        '<ProjectReference Include="../Shop/Shop.csproj" />'
        '<PackageReference Include="Vendor" Version="1.0.0" Aliases="Old" />'
    ),
    "Aliased/Aliased.cs": """extern alias Old;
        class Aliased
        {
            void Use(Old::Vendor.Box<Shop.Item> box) => box.Open().Aliased();
            void Miss(Vendor.Box<Shop.Item> box) => box.Open().Hidden();
        }""",
}
THROUGH_THE_PACKAGE = {"Opened", "Labelled", "Halved", "Taken", "Visited", "Picked", "Listed", "Given", "Shown"}


def called(repo):
    with repo.view() as view:
        edges = [edge for edge in view.graph.all_edges(["CALLS"]) if edge.trust == "extracted"]
        return {node.simple_name for node in view.graph.nodes([edge.target for edge in edges]).values()}


def ids(repo):
    with repo.view() as view:
        return {node.id for node in view.graph.all_nodes()}


def assert_equals_a_fresh_build(repo):
    updated = rows(repo)
    repo.index(full=True, jobs=1)
    assert rows(repo) == updated


@pytest.fixture(scope="module")
def restored(tmp_path_factory, feed):
    root = tmp_path_factory.mktemp("consumer")
    write(root, FILES)
    feed.build("restore", root / "All.slnx")
    return root


@pytest.fixture
def repo(tmp_path, restored):
    with Repository(shutil.copytree(restored, tmp_path / "consumer")) as opened:
        opened.index(jobs=1)
        yield opened


def problems(repo):
    with repo.view() as view:
        return [f"{problem.path}: {problem.reason}" for problem in view.graph.branch.problems]


def test_calls_are_bound_through_a_package_wherever_it_is_not_hidden(repo):
    assert called(repo) == THROUGH_THE_PACKAGE | {"Aliased"}
    assert problems(repo) == []


def test_an_override_of_a_package_s_member_is_an_entry_point(repo):
    with repo.view() as view:
        (run,) = view.graph.named("Run")
    assert "Job" in run.entry_points[0]


def test_callers_of_a_package_can_be_asked_for(repo):
    (caller,) = Queries(repo).get_callers("Boxes.Each").callers
    assert (caller.ref, caller.via, caller.site.lines) == ("Till.Use", "Vendor.Boxes.Each", (12,))


def test_a_restore_changes_edges_and_no_id(repo, capsys):
    with_packages = ids(repo)
    (repo.path / "artifacts").rename(repo.path / "obj")
    assert called(repo) == set()
    assert ids(repo) == with_packages
    main(["status", "--repo", str(repo.path)])
    assert "Packages not restored:\n  Aliased/Aliased.csproj\n  Shop/Shop.csproj" in capsys.readouterr().out
    (repo.path / "obj").rename(repo.path / "artifacts")
    assert called(repo) >= THROUGH_THE_PACKAGE
    assert_equals_a_fresh_build(repo)
    main(["status", "--repo", str(repo.path)])
    assert "Packages restored:\n  Aliased/Aliased.csproj\n" in capsys.readouterr().out


def test_an_upgrade_is_stale_until_it_is_restored_and_then_shows(repo, feed):
    upgraded = FILES["Shop/Shop.csproj"].replace("1.0.0", "2.0.0")
    till = "using Vendor; class Till { void Use(Box<Shop.Item> box) => box.Open()[0].Opened(); }"
    write(repo.path, {"Shop/Shop.csproj": upgraded, "Shop/Till.cs": till})
    assert "Opened" not in called(repo)
    assert "stale (it has Vendor 1.0.0, not 2.0.0)" in problems(repo)[0]
    feed.build("restore", repo.path / "Shop/Shop.csproj")
    assert "Opened" in called(repo)
    assert problems(repo) == []
    assert_equals_a_fresh_build(repo)


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (lambda text: text[:100], "project.assets.json is damaged"),
        (lambda text: text.replace('"vendor/1.0.0"', '"vendor/9"'), "packages are missing: Vendor/1.0.0"),
        (lambda text: text.replace("net10.0/Vendor.dll", "net10.0/Gone.dll"), "assemblies that are missing"),
        (lambda text: text.replace('"net10.0"', '"net8.0"'), "stale (it has nothing for net10.0)"),
    ],
)
def test_what_is_wrong_with_a_restore_is_named_and_the_rest_goes_on(repo, edit, told):
    assets = repo.path / "artifacts/obj/Shop/project.assets.json"
    assets.write_text(edit(assets.read_text("utf-8")), "utf-8")
    (problem,) = problems(repo)
    assert problem.startswith("Shop/Shop.csproj")
    assert told in problem
    assert "Aliased" in called(repo)


def test_an_assets_file_in_a_moved_folder_is_found_however_it_is_encoded(repo):
    assets = repo.path / "artifacts/obj/Shop/project.assets.json"
    moved = "<BaseIntermediateOutputPath>..\\.build\\$(MSBuildProjectName)\\</BaseIntermediateOutputPath>"
    write(repo.path, {"Directory.Build.props": f"<Project><PropertyGroup>{moved}</PropertyGroup></Project>"})
    (repo.path / ".build/Shop").mkdir(parents=True)
    (repo.path / ".build/Shop/project.assets.json").write_text(assets.read_text("utf-8"), "utf-16")
    assets.unlink()
    assert called(repo) >= THROUGH_THE_PACKAGE
