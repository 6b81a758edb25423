"""File-based apps: a `.cs` file whose `#:` directives stand for a project file."""

import posixpath
import re
from typing import Final
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement

from edgehop_roslyn.projects import frameworks
from edgehop_roslyn.projects.files import Files

# Directives come before the first token.
_HEAD: Final = re.compile(r"(?:\s++|//[^\n]*+|/\*.*?\*/|#[^\n]*+)*+", re.DOTALL)
_DIRECTIVE: Final = re.compile(r"^[ \t]*#:(\w+)[ \t]+(.*\S)", re.MULTILINE)
_DEFAULTS: Final = {
    "OutputType": "Exe",
    "TargetFramework": frameworks.DEFAULT,
    "ImplicitUsings": "enable",
    "EnableDefaultItems": "false",
}


def project_of(files: Files, path: str) -> Element | None:
    """The project that the SDK would make of a file; None if it has neither a directive nor a `#!` line."""
    text = files.tree.read(path) or ""
    head = _HEAD.match(text)
    directives = _DIRECTIVE.findall(head[0] if head else "")
    if not (directives or text.startswith("#!")):
        return None
    sdks = [value.partition("@")[0].strip() for name, value in directives if name == "sdk"]
    root = Element("Project", Sdk=";".join(sdks) or "Microsoft.NET.Sdk")
    properties, items = SubElement(root, "PropertyGroup"), SubElement(root, "ItemGroup")
    for name, value in _DEFAULTS.items():
        SubElement(properties, name).text = value
    SubElement(items, "Compile", Include=quote(posixpath.basename(path)))
    for directive, value in directives:
        if directive == "property":
            name, _, value = value.partition("=")
            SubElement(properties, name.strip()).text = value.strip()
        elif directive == "package":
            name, _, version = value.partition("@")
            SubElement(items, "PackageReference", Include=name.strip(), Version=version.strip())
        elif directive == "project":
            SubElement(items, "ProjectReference", Include=_project_file(files, posixpath.dirname(path), value))
        elif directive == "include":
            SubElement(items, "Compile", Include=value)
    return root


def _project_file(files: Files, folder: str, written: str) -> str:
    """A folder stands for the project in it."""
    inside = [] if written.lower().endswith("proj") else files.glob(folder, f"{written}/*.csproj")
    return f"{written}/{posixpath.basename(inside[0])}" if inside else written
