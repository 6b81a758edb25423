import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgehop import TargetError
from edgehop_roslyn.projects import LOOSE, plan
from edgehop_roslyn.settings import package_names_key
from projects.memory_tree import MemoryTree, settings_of

SLN = """
Microsoft Visual Studio Solution File, Format Version 12.00
Project("{FAE04EC0}") = "App", "APP\\app.CSPROJ", "{1}"
EndProject
Project("{2150E333}") = "Docs", "Docs", "{2}"
EndProject
Project("{F2A71F9B}") = "Sharp", "Sharp\\Sharp.fsproj", "{3}"
EndProject
"""


def project(items="", properties="", sdk="Microsoft.NET.Sdk"):
    return f'<Project Sdk="{sdk}"><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>'


def refers(*paths):
    return "".join(f'<ProjectReference Include="{path}" />' for path in paths)


REPOSITORY = {
    "All.sln": SLN,
    "All.slnx": '<Solution><Folder Name="/a/"><Project Path="App/App.csproj" /></Folder></Solution>',
    "App.slnf": '{"solution": {"path": "All.sln", /* only */ "projects": ["App\\\\App.csproj",]}}',
    "App/App.csproj": project(refers("..\\lib\\Lib.csproj")),
    "App/Program.cs": "",
    "Lib/Lib.csproj": project(refers("../Base/Base.csproj") + '<PackageReference Include="Moq" />'),
    "Lib/Lib.cs": "",
    "Base/Base.csproj": project(),
    "Base/Base.cs": "",
    "Other/Other.csproj": project(),
    "Other/Other.cs": "",
    "tools/script.cs": "",
}


def placed(files, target=None, **options):
    return {(unit.path, unit.context) for unit in plan(MemoryTree(files, target, **options)).units}


def entry(files, path="P.csproj"):
    return settings_of(plan(MemoryTree(files)), path)


def packages(files, path="P.csproj"):
    return list(plan(MemoryTree(files)).entries[package_names_key(path)])


def defines(properties):
    return plan(MemoryTree({"P.csproj": project(properties=properties), "A.cs": ""})).units[0].options["defines"]


@pytest.mark.parametrize("target", ["All.sln", "All.slnx", "App.slnf"])
def test_a_solution_takes_its_projects_and_what_they_refer_to(target):
    assert {path for path, _ in placed(REPOSITORY, target)} == {"App/Program.cs", "Lib/Lib.cs", "Base/Base.cs"}


def test_a_project_reaches_beside_the_root():
    assert placed(REPOSITORY, "App.csproj", root="App") == {
        ("Program.cs", "App.csproj"),
        ("../Lib/Lib.cs", "../Lib/Lib.csproj"),
        ("../Base/Base.cs", "../Base/Base.csproj"),
    }


def test_a_wildcard_from_above_the_root_matches_files_in_it():
    items = '<Compile Include="../**/Code/*.cs" Exclude="../*/Code/No.cs" />'
    files = {"A/A.csproj": project(items, "<EnableDefaultItems>false</EnableDefaultItems>")}
    files |= dict.fromkeys(["A/Code/In.cs", "A/Code/No.cs", "B/Code/Out.cs", "B/Code/No.cs", "B/Else.cs"], "")
    assert {path for path, _ in placed(files, "A.csproj", root="A")} == {"Code/In.cs", "../B/Code/Out.cs"}


def test_a_folder_takes_every_project_and_the_loose_files():
    assert {("Other/Other.cs", "Other/Other.csproj"), ("tools/script.cs", LOOSE)} < placed(REPOSITORY)


@pytest.mark.parametrize("sdk", ["Microsoft.Build.NoTargets/3.7.56", "Microsoft.Build.Traversal"])
def test_a_project_without_targets_compiles_nothing(sdk):
    files = {"Build.csproj": project(sdk=sdk), "A/A.csproj": project(), "A/A.cs": ""}
    assert placed(files) == {("A/A.cs", "A/A.csproj")}


def test_references_and_packages_are_transitive():
    app = entry(REPOSITORY, "App/App.csproj")
    assert app["references"] == ["Lib/Lib.csproj", "Base/Base.csproj"]
    assert packages(REPOSITORY, "App/App.csproj") == ["moq"]


def test_cycles_of_projects_and_imports_end():
    files = {
        "A.csproj": project(refers("B.csproj")),
        "B.csproj": project(refers("A.csproj", "B.csproj")),
        "Directory.Build.props": '<Project><Import Project="again.props" /></Project>',
        "again.props": '<Project><Import Project="Directory.Build.props" /></Project>',
    }
    assert (entry(files, "A.csproj")["references"], entry(files, "B.csproj")["references"]) == (
        ["B.csproj"],
        ["A.csproj"],
    )


def test_a_linked_file_is_a_unit_of_each_project():
    linking = project('<Compile Include="..\\SHARED\\v.cs" Link="V.cs" />')
    files = {"A/A.csproj": linking, "B/B.csproj": linking, "Shared/V.cs": ""}
    assert placed(files) == {("Shared/V.cs", "A/A.csproj"), ("Shared/V.cs", "B/B.csproj")}


def test_a_file_of_no_build_is_left_out_and_one_of_another_build_is_loose():
    items = """<Compile Remove="Dead/**" /><Compile Remove="Legacy.cs" Condition="'$(TargetFramework)' != 'net48'" />"""
    files = {"P.csproj": project(items), "Dead/A.cs": "", "Legacy.cs": ""}
    assert placed(files) == {("Legacy.cs", LOOSE)}
    assert entry(files, LOOSE)["references"] == ["P.csproj"]


def test_an_old_style_project():
    old = """<?xml version="1.0" encoding="utf-16"?>
    <Project ToolsVersion="4.0" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
      <PropertyGroup><Platform Condition=" '$(Platform)' == '' ">x86</Platform></PropertyGroup>
      <PropertyGroup Condition=" '$(Configuration)|$(Platform)' == 'Debug|x86' ">
        <DefineConstants>DEBUG;X86</DefineConstants>
      </PropertyGroup>
      <ItemGroup>
        <Compile Include="My%20Code\\A.cs" /><Compile Include="Gone.cs" /><Reference Include="Lib, Version=1.0" />
      </ItemGroup>
      <Import Project="$(MSBuildToolsPath)\\Microsoft.CSharp.targets" />
    </Project>"""
    files = {"P.csproj": old, "My Code/A.cs": "", "Unlisted.cs": "", "packages.config": '<package id="NUnit" />'}
    (unit,) = plan(MemoryTree(files, "P.csproj")).units
    assert (unit.path, unit.options) == ("My Code/A.cs", {"defines": ["DEBUG", "X86"]})
    found = entry(files | {"Lib/Lib.csproj": project()})
    assert (found["references"], packages(files)) == (["Lib/Lib.csproj"], ["lib", "nunit"])


def test_an_unknown_sdk_counts_as_the_plain_one():
    files = {"P.csproj": project(sdk="Acme.Sdk/1.0"), "A.cs": "", "B.razor": ""}
    assert placed(files, "P.csproj") == {("A.cs", "P.csproj"), ("B.razor", "P.csproj")}


def test_friends():
    items = """<InternalsVisibleTo Include="$(AssemblyName).Tests" />
    <AssemblyAttribute Include="System.Runtime.CompilerServices.InternalsVisibleToAttribute">
      <_Parameter1>Other, PublicKey=00</_Parameter1></AssemblyAttribute>"""
    assert entry({"P.csproj": project(items)})["friends"] == ["Other", "P.Tests"]


@pytest.mark.parametrize(
    ("frameworks", "present", "absent"),
    [
        ("net462;netstandard2.0", "NETSTANDARD1_3_OR_GREATER", "NETFRAMEWORK"),
        ("net9.0;net10.0;netcoreapp3.1", "NET10_0", "NET9_0"),
        ("net8.0-windows10.0.19041", "WINDOWS", "NET9_0_OR_GREATER"),
        ("net8.0-android;net8.0-ios", "NET8_0", "ANDROID"),
    ],
)
def test_symbols_are_those_of_the_newest_framework(frameworks, present, absent):
    found = defines(f"<TargetFrameworks>{frameworks}</TargetFrameworks>")
    assert present in found
    assert absent not in found


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("'$(Configuration)' == 'DEBUG'", True),
        ("'on' == 'true' and !false", True),
        ("true or false and false", True),
        ("'1.10.0' &gt; '1.9.0'", True),
        ("$([System.Text.RegularExpressions.Regex]::IsMatch('net48', '^net\\d+$'))", True),
        ("'$(Configuration.Split(`e`)[0])' == 'D'", True),
        ("Exists('a.CS') and !Exists('b.cs') and HasTrailingSlash('$(MSBuildThisFileDirectory)')", True),
        ("$([System.IO.File]::ReadAllText('A.cs')) != ''", False),
        ("'unclosed == (", False),
    ],
)
def test_conditions(condition, expected):
    assert ("MET" in defines(f'<DefineConstants Condition="{condition}">MET</DefineConstants>')) == expected


def test_a_component_gets_its_imports_outermost_first():
    files = {"W/W.csproj": project(sdk="Microsoft.NET.Sdk.Razor"), "W/A/B/C.razor": "", "W/Z/_Imports.razor": "no"}
    files |= {"W/A/_Imports.razor": "inner", "W/_Imports.razor": "outer"}
    options = plan(MemoryTree(files)).units[0].options
    assert options["path"] == "A/B/C.razor"
    assert options["imports"] == [["_Imports.razor", "outer"], ["A/_Imports.razor", "inner"]]


BROKEN = {
    "cut off": "<Project><ItemGroup>",
    "empty": "",
    "another root": "<html />",
    "entities": '<!DOCTYPE p [<!ENTITY a "b">]><Project>&a;</Project>',
    "doubling": project(properties="<A>x</A>" + "<A>$(A)$(A)</A>" * 60),
    "doubling items": project('<Using Include="x" />' + '<Using Include="@(Using)" />' * 60),
    "missing": None,
}


@pytest.mark.parametrize("text", BROKEN.values(), ids=BROKEN)
def test_a_project_that_will_not_load_stops_a_solution_unless_it_keeps_going(text):
    files = {"S.slnx": '<Solution><Project Path="A/A.csproj" /></Solution>', "A/A.cs": ""}
    files |= {} if text is None else {"A/A.csproj": text}
    with pytest.raises(TargetError, match=r"A/A\.csproj.*--keep-going"):
        plan(MemoryTree(files, "S.slnx"))
    planned = plan(MemoryTree(files, "S.slnx", keep_going=True))
    assert [(unit.path, unit.context) for unit in planned.units] == [("A/A.cs", "A/A.csproj")]
    assert [problem.path for problem in planned.problems] == ["A/A.csproj"]


def test_a_folder_reports_what_will_not_load_and_keeps_the_code():
    files = {"A/A.csproj": "<", "A/A.cs": "", "B/B.csproj": project(refers("../A/A.csproj", "Gone.csproj"))}
    planned = plan(MemoryTree(files | {"Directory.Build.props": "<Project"}))
    assert [unit.context for unit in planned.units] == ["A/A.csproj"]
    assert [problem.path for problem in planned.problems] == ["A/A.csproj", "B/B.csproj", "Directory.Build.props"]
    assert settings_of(planned, "B/B.csproj")["references"] == ["A/A.csproj"]


@pytest.mark.parametrize(
    ("target", "text"),
    [("S.sln", "hello"), ("S.slnx", "<Project />"), ("S.slnf", "[]"), ("S.slnf", '{"solution": {"path": "No.sln"}}')],
)
def test_a_solution_that_will_not_load_is_refused_even_when_keeping_going(target, text):
    with pytest.raises(TargetError, match=target):
        plan(MemoryTree({target: text}, target, keep_going=True))


PIECES = "$( @( %( ) ( ' ` [MSBuild]:: [System.IO.Path]:: Combine A .Replace .Split [0] , ; ** * ? / \\ .. == ! or ->"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=14).map("".join))
def test_no_expression_loses_a_file(text):
    items = f'<Compile Include="{text}" Condition="{text}" /><Using Include="{text}" Exclude="{text}" />'
    assert ("A.cs", "P.csproj") in placed({"P.csproj": project(items, f"<A>{text}</A>"), "A.cs": ""})


def sdk_project(properties="", items=""):
    groups = f"<PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup>"
    return f'<Project Sdk="Microsoft.NET.Sdk">{groups}</Project>'


@pytest.mark.parametrize(
    ("marks", "seen"),
    [
        ('PrivateAssets="all"', ["B.csproj"]),
        ('PrivateAssets="Compile;runtime"', ["B.csproj"]),
        ('PrivateAssets="analyzers"', ["B.csproj", "C.csproj"]),
    ],
)
def test_a_private_reference_is_not_handed_on(marks, seen):
    files = {
        "A.csproj": sdk_project(items='<ProjectReference Include="B.csproj" />'),
        "B.csproj": sdk_project(items=f'<ProjectReference Include="C.csproj" {marks} />'),
        "C.csproj": sdk_project(),
    }
    planned = plan(MemoryTree(files))
    assert [settings_of(planned, path)["references"] for path in ("A.csproj", "B.csproj")] == [seen, ["C.csproj"]]


def test_a_maui_app_has_its_usings_and_its_platform_s_versions():
    settings = "<TargetFramework>net9.0-android</TargetFramework><UseMaui>true</UseMaui>"
    settings += "<ImplicitUsings>enable</ImplicitUsings>"
    planned = plan(MemoryTree({"A.csproj": sdk_project(settings), "A.cs": ""}))
    assert [None, False, "Microsoft.Maui.Controls"] in settings_of(planned, "A.csproj")["usings"]
    defines = set(planned.units[0].options["defines"])
    assert {"ANDROID", "ANDROID35_0", "ANDROID21_0_OR_GREATER", "ANDROID35_0_OR_GREATER"} <= defines
    assert "ANDROID36_0_OR_GREATER" not in defines


@pytest.mark.parametrize(
    ("settings", "is_published"),
    [
        ("", False),
        ("<PackageId>A</PackageId>", True),
        ("<PackageId>A</PackageId><IsPackable>false</IsPackable>", False),
        ("<IsPackable>true</IsPackable><OutputType>Exe</OutputType>", False),
    ],
)
def test_a_library_is_published_if_it_says_so(settings, is_published):
    assert plan(MemoryTree({"A.csproj": sdk_project(settings)})).projects[0].is_published == is_published
