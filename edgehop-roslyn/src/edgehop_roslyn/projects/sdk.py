"""What the .NET SDKs add before and after a project's own text, as far as it bears on compiling.

Any SDK that is not known here counts as `Microsoft.NET.Sdk`.
"""

from edgehop_roslyn.projects.files import parse_xml

PROPS = parse_xml("""
<Project>
  <PropertyGroup>
    <Platform Condition="'$(Platform)' == ''">AnyCPU</Platform>
    <AssemblyName Condition="'$(AssemblyName)' == ''">$(MSBuildProjectName)</AssemblyName>
    <RootNamespace Condition="'$(RootNamespace)' == ''">$(MSBuildProjectName.Replace(' ', '_'))</RootNamespace>
    <DefineConstants>$(DefineConstants);TRACE</DefineConstants>
    <BaseIntermediateOutputPath Condition="'$(BaseIntermediateOutputPath)' == '' and '$(ArtifactsPath)' != ''">
      $(ArtifactsPath)/obj/$([MSBuild]::ValueOrDefault('$(ArtifactsProjectName)', '$(MSBuildProjectName)'))/
    </BaseIntermediateOutputPath>
    <BaseIntermediateOutputPath Condition="'$(BaseIntermediateOutputPath)' == ''">obj/</BaseIntermediateOutputPath>
    <MSBuildProjectExtensionsPath Condition="'$(MSBuildProjectExtensionsPath)' == ''">
      $(BaseIntermediateOutputPath)
    </MSBuildProjectExtensionsPath>
    <OutputType Condition="'$(OutputType)' == ''">Library</OutputType>
    <OutputType Condition="'$(UsingMicrosoftNETSdkWeb)' == 'true' or '$(UsingMicrosoftNETSdkWorker)' == 'true'
                           or '$(UsingMicrosoftNETSdkBlazorWebAssembly)' == 'true'">Exe</OutputType>
    <EnableDefaultCompileItems Condition="'$(UsingMicrosoftNoTargetsSdk)' == 'true'
                               or '$(UsingMicrosoftTraversalSdk)' == 'true'">false</EnableDefaultCompileItems>
  </PropertyGroup>
  <ItemGroup Condition="'$(EnableDefaultItems)' != 'false'">
    <Compile Include="**/*.cs" Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)"
             Condition="'$(EnableDefaultCompileItems)' != 'false'" />
    <EmbeddedResource Include="**/*.resx" Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)"
                      Condition="'$(EnableDefaultEmbeddedResourceItems)' != 'false'" />
    <Protobuf Include="**/*.proto" Condition="'$(EnableDefaultProtobufItems)' == 'true'" />
    <Content Include="**/*.razor;**/*.cshtml" Exclude="$(DefaultItemExcludes);$(DefaultExcludesInProjectFolder)"
             Condition="'$(UsingMicrosoftNETSdkRazor)' == 'true' and '$(EnableDefaultContentItems)' != 'false'" />
  </ItemGroup>
  <ItemGroup Condition="'$(ImplicitUsings)' == 'true' or '$(ImplicitUsings)' == 'enable'">
    <Using Include="System;System.Collections.Generic;System.IO;System.Linq;System.Threading;System.Threading.Tasks" />
    <Using Include="System.Net.Http" Condition="'$(TargetFrameworkIdentifier)' != '.NETFramework'" />
    <Using Include="System.Net.Http.Json;Microsoft.AspNetCore.Builder;Microsoft.AspNetCore.Hosting;
                    Microsoft.AspNetCore.Http;Microsoft.AspNetCore.Routing"
           Condition="'$(UsingMicrosoftNETSdkWeb)' == 'true'" />
    <Using Include="Microsoft.Extensions.Configuration;Microsoft.Extensions.DependencyInjection;
                    Microsoft.Extensions.Logging"
           Condition="'$(UsingMicrosoftNETSdkWeb)' == 'true' or '$(UsingMicrosoftNETSdkWorker)' == 'true'
                      or '$(UsingMicrosoftNETSdkBlazorWebAssembly)' == 'true'" />
    <Using Include="Microsoft.Extensions.Hosting"
           Condition="'$(UsingMicrosoftNETSdkWeb)' == 'true' or '$(UsingMicrosoftNETSdkWorker)' == 'true'" />
    <Using Include="System.Drawing;System.Windows.Forms" Condition="'$(UseWindowsForms)' == 'true'" />
    <Using Remove="System.IO;System.Net.Http" Condition="'$(UseWPF)' == 'true'" />
    <Using Include="Microsoft.Extensions.DependencyInjection;Microsoft.Maui;Microsoft.Maui.Controls;
                    Microsoft.Maui.Controls.Hosting;Microsoft.Maui.Controls.Xaml;Microsoft.Maui.Dispatching;
                    Microsoft.Maui.Graphics;Microsoft.Maui.Hosting" Condition="'$(UseMaui)' == 'true'" />
    <Using Include="Microsoft.Maui.Accessibility;Microsoft.Maui.ApplicationModel;
                    Microsoft.Maui.ApplicationModel.Communication;Microsoft.Maui.ApplicationModel.DataTransfer;
                    Microsoft.Maui.Authentication;Microsoft.Maui.Devices;Microsoft.Maui.Devices.Sensors;
                    Microsoft.Maui.Media;Microsoft.Maui.Networking;Microsoft.Maui.Storage"
           Condition="'$(UseMaui)' == 'true' or '$(UseMauiEssentials)' == 'true'" />
  </ItemGroup>
</Project>
""")

TARGETS = parse_xml("""
<Project>
  <PropertyGroup Condition="'$(TargetFramework)' != '' and '$(TargetFrameworkIdentifier)' == ''">
    <TargetFrameworkIdentifier>$([MSBuild]::GetTargetFrameworkIdentifier($(TargetFramework)))</TargetFrameworkIdentifier>
    <TargetFrameworkVersion>v$([MSBuild]::GetTargetFrameworkVersion($(TargetFramework)))</TargetFrameworkVersion>
    <TargetPlatformIdentifier>$([MSBuild]::GetTargetPlatformIdentifier($(TargetFramework)))</TargetPlatformIdentifier>
  </PropertyGroup>
  <PropertyGroup>
    <DefineConstants>$(DefineConstants);DEBUG</DefineConstants>
    <Language>C#</Language>
    <!-- Were these empty, a project's Remove="$(OutputPath)**" would take out all of its files. -->
    <BaseOutputPath Condition="'$(BaseOutputPath)' == ''">bin/</BaseOutputPath>
    <OutputPath Condition="'$(OutputPath)' == ''">$(BaseOutputPath)/Debug/</OutputPath>
    <IntermediateOutputPath Condition="'$(IntermediateOutputPath)' == ''">obj/Debug/</IntermediateOutputPath>
    <DefaultExcludesInProjectFolder>
      $(DefaultExcludesInProjectFolder);$(DefaultItemExcludesInProjectFolder);**/.*/**
    </DefaultExcludesInProjectFolder>
  </PropertyGroup>
</Project>
""")

# Stands in for a project file that won't load, and for the one that loose files lack.
DEFAULT_PROJECT = parse_xml("""
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <ImplicitUsings>enable</ImplicitUsings>
    <EnableDefaultItems>false</EnableDefaultItems>
  </PropertyGroup>
</Project>
""")

_FLAGS = {
    "microsoft.net.sdk.web": ("Web", "Razor"),
    "microsoft.net.sdk.razor": ("Razor",),
    "microsoft.net.sdk.blazorwebassembly": ("BlazorWebAssembly", "Razor"),
    "microsoft.net.sdk.worker": ("Worker",),
}
_NOT_COMPILING = {
    "microsoft.build.notargets": "UsingMicrosoftNoTargetsSdk",
    "microsoft.build.traversal": "UsingMicrosoftTraversalSdk",
}


def flags(sdk: str) -> list[str]:
    """The properties by which an SDK, written `Name` or `Name/version`, announces itself."""
    name = sdk.partition("/")[0].strip().lower()
    found = [f"UsingMicrosoftNETSdk{flag}" for flag in ("", *_FLAGS.get(name, ()))]
    return [*found, _NOT_COMPILING[name]] if name in _NOT_COMPILING else found
