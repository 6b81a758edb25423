"""A small package of our own in two versions, in a local feed."""

import os
import subprocess
import zipfile

import pytest

from dotnet_sdk import dotnet_root
from toy import write

FIRST = {
    "Vendor.csproj": """<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup><TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>
      <ItemGroup>
        <FrameworkReference Include="Microsoft.AspNetCore.App" />
        <None Include="*.props" Pack="true" PackagePath="buildTransitive" />
      </ItemGroup>
    </Project>""",
    "Vendor.props": """<Project><Import Project="$(MSBuildThisFileDirectory)Usings.props" /></Project>""",
    "Usings.props": """<Project><ItemGroup>
      <Using Include="Vendor" Condition="'$(TargetFramework)' == 'net10.0'" />
    </ItemGroup></Project>""",
    "Vendor.cs": """using Microsoft.AspNetCore.Components;
        namespace Vendor;
        public struct Money { }
        public class Box<T> : List<T> where T : class
        {
            public T Open() => null;
            public Lid Top => null;
            public (T Left, int Count) Split() => default;
            public bool TryTake(out T item, params int[] places) => (item = null) == null;
            public class Lid { public T Label; }
        }
        public abstract class Job<T> { protected T Input => default; protected abstract void Run(); }
        public static class Boxes
        {
            public static void Each<T>(this Box<T> box, Action<T> action) where T : class { }
            public static string Pick<T>(this T value, int byDefault = 0) where T : struct => "";
            public static T Pick<T>(this T value) where T : class => value;
        }
        public class Grid<TItem> : ComponentBase
        {
            [Parameter] public IEnumerable<TItem> Items { get; set; }
            [Parameter] public RenderFragment<TItem> Row { get; set; }
        }""",
}
SECOND = """[assembly: System.Reflection.AssemblyVersion("2.0")]
    namespace Vendor
    {
        public class Box<T> { public System.Collections.Generic.List<T> Open() => null; }
        public static class Boxes { public static T Pick<T>(this T value) => value; }
    }"""
NUSPEC = """<package><metadata>
    <id>Vendor</id><version>2.0.0</version><authors>Test</authors><description>Test</description>
    </metadata></package>"""


class Feed:
    def __init__(self, folder):
        self.folder, self.cache = folder / "feed", folder / "cache"
        self.folder.mkdir()
        self.config = folder / "NuGet.Config"
        sources = '<packageSources><clear /><add key="local" value="feed" /></packageSources>'
        self.config.write_text(f"<configuration>{sources}</configuration>", "utf-8")

    def dotnet(self, *arguments):
        settings = {
            "NUGET_PACKAGES": str(self.cache),
            "DOTNET_CLI_HOME": str(self.folder.parent),
            "MSBuildEnableWorkloadResolver": "false",
            **dict.fromkeys(("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "DOTNET_CLI_TELEMETRY_OPTOUT"), "1"),
            **dict.fromkeys(("DOTNET_NOLOGO", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE"), "true"),
        }
        command = [dotnet_root() / "dotnet", *map(str, arguments)]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    def build(self, verb, project, *options):
        offline = (f"-p:RestoreConfigFile={self.config}", "-p:NuGetAudit=false", "--disable-build-servers", "-m:1")
        self.dotnet(verb, project, *offline, *options)


@pytest.fixture(scope="session")
def second(tmp_path_factory):
    """The path of version 2's assembly, which knows .NET by the names of .NET Standard."""
    folder, sdk = tmp_path_factory.mktemp("second"), max(dotnet_root().glob("sdk/10.*"))
    write(folder, {"Vendor.cs": SECOND})
    options = ("-t:library", "-refonly", f"-r:{sdk}/ref/netstandard.dll", f"-out:{folder}/Vendor.dll")
    Feed(folder).dotnet(sdk / "Roslyn/bincore/csc.dll", *options, folder / "Vendor.cs")
    return folder / "Vendor.dll"


@pytest.fixture(scope="session")
def feed(tmp_path_factory, second):
    folder = tmp_path_factory.mktemp("packages")
    made = Feed(folder)
    write(folder / "vendor", FIRST)
    made.build("pack", folder / "vendor/Vendor.csproj", "-o", made.folder, "-p:RunAnalyzers=false")
    with zipfile.ZipFile(made.folder / "Vendor.2.0.0.nupkg", "w") as package:
        package.writestr("Vendor.nuspec", NUSPEC)
        package.write(second, "ref/netstandard2.0/Vendor.dll")
        package.writestr("lib/netstandard2.0/Vendor.dll", "not to be read")
    return made
