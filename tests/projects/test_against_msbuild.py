"""One repository of awkward projects, evaluated by MSBuild and by us."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from dotnet_sdk import dotnet_root
from edgehop_roslyn.projects import plan
from projects.memory_tree import MemoryTree, settings_of

SOURCES = """Shared/One.cs Shared/Deep/Two.cs Shared/Deep/Two.Generated.cs Shared/Modern.cs Shared/Legacy.cs
    src/Lib/A.cs src/Lib/Old/B.cs src/Lib/Old/Kept.cs src/Lib/.hidden/C.cs src/Lib/Scratch/D.cs src/Lib/E.net8.cs
    src/Web/Program.cs src/Web/wwwroot/Sample.cs src/Web/Pages/Home.razor src/Web/Pages/Draft.razor src/Web/V.cshtml
    src/Desk/Main.cs src/Desk/Unlisted.cs src/Tool/Run.cs src/Win/W.cs"""
FILES = dict.fromkeys(SOURCES.split(), "") | {
    "Directory.Build.props": r"""<Project>
      <PropertyGroup>
        <Top>$([MSBuild]::NormalizeDirectory('$(MSBuildThisFileDirectory)', 'src', '..'))</Top>
        <ImplicitUsings>enable</ImplicitUsings>
        <RootNamespace>Acme.$(MSBuildProjectName.Replace('Lib', 'Core').ToUpperInvariant())</RootNamespace>
      </PropertyGroup>
      <Import Project="eng\*.props" />
    </Project>""",
    "eng/a.props": """<Project><PropertyGroup><Tier>2</Tier></PropertyGroup></Project>""",
    "eng/b.props": """<Project><PropertyGroup Condition="Exists('$(MSBuildThisFileDirectory)a.props') And $(Tier) >= 2">
      <DefineConstants>$(DefineConstants);TIER_$([MSBuild]::Add($(Tier), 1))</DefineConstants>
    </PropertyGroup></Project>""",
    "src/Directory.Build.props": """<Project>
      <Import Project="$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(MSBuildThisFileDirectory)../'))" />
      <ItemGroup Condition="'$(Later)' == 'yes'"><Using Include="Acme.Later" /></ItemGroup>
    </Project>""",
    "Directory.Build.targets": """<Project>
      <PropertyGroup Condition="'$(TargetFrameworkIdentifier)' == '.NETCoreApp'"><Later>yes</Later></PropertyGroup>
      <ItemGroup><Using Include="@(Area->'Acme.%(Identity)')" /></ItemGroup>
    </Project>""",
    "src/Lib/Lib.csproj": r"""<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>
        <TargetFrameworks>net472;net10.0;netstandard2.0;net8.0</TargetFrameworks>
        <DefaultItemExcludes>$(DefaultItemExcludes);Scratch\**</DefaultItemExcludes>
        <AssemblyName Condition="!$(TargetFramework.StartsWith('net4')) and ('a' != 'b' or false)">Acme</AssemblyName>
      </PropertyGroup>
      <Choose>
        <When Condition="$([MSBuild]::IsTargetFrameworkCompatible('$(TargetFramework)', 'netstandard2.1'))">
          <ItemGroup><Compile Include="$(Top)Shared\Modern.cs" /></ItemGroup>
        </When>
        <Otherwise><ItemGroup><Compile Include="$(Top)Shared\Legacy.cs" /></ItemGroup></Otherwise>
      </Choose>
      <ItemGroup>
        <Area Include="Sales;Stock" />
        <Compile Remove="Old\**;*.net8.cs" />
        <Compile Include="Old/Kept.cs;..\..\Shared\**\T*.cs" Exclude="..\..\**\*.Generated.cs" />
        <Using Remove="System.Linq" />
        <Using Include="System.Math" Static="true" />
        <Using Include="System.Text.StringBuilder"><Alias>Text</Alias></Using>
      </ItemGroup>
    </Project>""",
    "src/Win/Win.csproj": """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
      <TargetFramework>net10.0-windows10.0.19041</TargetFramework><EnableWindowsTargeting>true</EnableWindowsTargeting>
    </PropertyGroup></Project>""",
    "src/Web/Web.csproj": """<Project>
      <Import Project="Sdk.props" Sdk="Microsoft.NET.Sdk.Web" />
      <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
      <ItemGroup><Content Remove="**/Draft.*" /></ItemGroup>
      <Import Project="Sdk.targets" Sdk="Microsoft.NET.Sdk.Web" />
    </Project>""",
    "src/Desk/Desk.csproj": """<Project Sdk="Microsoft.NET.Sdk.Worker">
      <PropertyGroup>
        <TargetFramework>net472</TargetFramework>
        <EnableDefaultCompileItems>false</EnableDefaultCompileItems>
      </PropertyGroup>
      <ItemGroup><Compile Include="Main.cs" /></ItemGroup>
    </Project>""",
    "src/Tool/Tool.csproj": """<Project Sdk="Microsoft.NET.Sdk.Razor">
      <PropertyGroup>
        <TargetFramework>net10.0</TargetFramework>
        <DefineConstants>$(DefineConstants)%3BESCAPED</DefineConstants>
      </PropertyGroup>
      <Import Project="../../eng/tool/near.props" />
      <ItemGroup>
        <Compile Remove="$(BaseIntermediateOutputPath)**;$(IntermediateOutputPath)**;$(OutputPath)**" />
        <Compile Include="../../Shared/One.cs" Condition="'$(Language)' == 'C#' and '$(OutputType)' == 'Library'" />
      </ItemGroup>
    </Project>""",
    "eng/tool/near.props": """<Project>
      <PropertyGroup Condition="Exists('near.props')">
        <DefineConstants>$(DefineConstants);GROUP_BESIDE_IMPORT</DefineConstants>
        <DefineConstants Condition="Exists('Run.cs')">$(DefineConstants);PROPERTY_BESIDE_PROJECT</DefineConstants>
      </PropertyGroup>
      <ItemGroup Condition="Exists('Run.cs')"><Using Include="Acme.Items" /></ItemGroup>
    </Project>""",
}


def by_msbuild(root, project, framework):
    command = [dotnet_root() / "dotnet", "msbuild", project, f"-p:TargetFramework={framework}", "-nodeReuse:false"]
    command += ["-p:Configuration=Debug", "-p:MSBuildEnableWorkloadResolver=false", "-t:AddImplicitDefineConstants"]
    command += ["-getProperty:AssemblyName,RootNamespace,DefineConstants", "-getItem:Compile,Content,Using"]
    environment = os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    environment |= {"DOTNET_NOLOGO": "1"}
    answer = json.loads(subprocess.run(command, cwd=root, env=environment, capture_output=True, check=True).stdout)
    properties, items = answer["Properties"], answer["Items"]
    paths = [Path(item["FullPath"]).relative_to(root).as_posix() for item in items["Compile"] + items["Content"]]
    return {
        "assembly": properties["AssemblyName"],
        "root_namespace": properties["RootNamespace"],
        "defines": set(properties["DefineConstants"].split(";")) - {""},
        "files": {path for path in paths if path.endswith((".cs", ".razor", ".cshtml"))},
        "usings": {(u.get("Alias"), u.get("Static", "").lower() == "true", u["Identity"]) for u in items["Using"]},
    }


def by_us(planned, project):
    entry = settings_of(planned, project)
    units = [unit for unit in planned.units if unit.context == project]
    return {
        "assembly": entry["assembly"],
        "root_namespace": entry["root_namespace"],
        "defines": set(units[0].options["defines"]),
        "files": {unit.path for unit in units},
        "usings": set(map(tuple, entry["usings"])),
    }


@pytest.mark.parametrize(
    ("project", "framework"),
    [
        ("src/Lib/Lib.csproj", "net10.0"),
        ("src/Web/Web.csproj", "net10.0"),
        ("src/Desk/Desk.csproj", "net472"),
        ("src/Tool/Tool.csproj", "net10.0"),
        ("src/Win/Win.csproj", "net10.0-windows10.0.19041"),
    ],
)
def test_a_project_evaluates_as_in_msbuild(tmp_path, project, framework):
    for path, text in FILES.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    assert by_us(plan(MemoryTree(FILES)), project) == by_msbuild(tmp_path.resolve(), project, framework)
