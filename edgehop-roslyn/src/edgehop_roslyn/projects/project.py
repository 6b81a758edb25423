"""One project's settings, for a Debug build of its newest target framework."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from edgehop_roslyn.projects import frameworks
from edgehop_roslyn.projects.evaluation import Evaluation, PackageImports, split
from edgehop_roslyn.projects.files import Files, ProjectError, on_disk
from edgehop_roslyn.projects.items import Item, Items
from edgehop_roslyn.projects.resources import ResourceClass, resource_classes
from edgehop_roslyn.settings import GlobalUsing

RAZOR_SUFFIXES = (".razor", ".cshtml")

_RAZOR_ITEMS = ("content", "razorcomponent", "razorgenerate")
_PACKAGE_ITEMS = ("packagereference", "globalpackagereference", "reference")
_ITEM_TYPES = frozenset(
    (
        "compile",
        "projectreference",
        "using",
        "internalsvisibleto",
        "assemblyattribute",
        "packageversion",
        "embeddedresource",
        "protobuf",
        *_RAZOR_ITEMS,
        *_PACKAGE_ITEMS,
    )
)
_PACKAGES_CONFIG_ID = re.compile(r"""<package\s+id\s*=\s*["']([\w.-]+)""")


class Hint(NamedTuple):
    """A `<Reference>` to an assembly's file."""

    name: str
    path: str  # on the disk
    aliases: tuple[str, ...]


@dataclass
class Project:
    path: str
    assembly: str
    root_namespace: str
    target_framework: str
    defines: list[str]
    usings: list[GlobalUsing]
    friends: list[str]
    packages: set[str]
    package_versions: dict[str, str]  # as written, by the name of each `PackageReference`
    has_packages_config: bool
    hints: list[Hint]
    is_sdk_style: bool
    is_test: bool
    is_published: bool
    package_id: str  # if it is not the name of its assembly
    references: list[str]  # project files, which need not exist
    private_references: set[str]  # those of them that it does not hand on to its own users
    aliased_references: set[str]  # those that only an `extern alias` reaches
    takes_transitive_references: bool
    assembly_references: list[str]
    sources: dict[str, str]  # each file's path, to its path within the project if it is linked there
    protos: list[str]
    resources: dict[str, ResourceClass]
    intermediate_folder: str  # on the disk, as is the next
    generated_folder: str | None
    removed: set[str]
    broken_imports: dict[str, str]

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)


def load_project(
    files: Files, path: str, root: Element, fixed: Mapping[str, str], imports: PackageImports | None = None
) -> Project:
    """`fixed` holds the global properties, which the project cannot change."""
    imports = imports or PackageImports()
    try:
        evaluation = Evaluation(files, path, root, fixed, imports)
        monikers = split(evaluation.properties["TargetFrameworks"])
        if monikers and not evaluation.properties["TargetFramework"]:
            evaluation = Evaluation(
                files, path, root, {**fixed, "TargetFramework": frameworks.newest(monikers)}, imports
            )
        items = Items(evaluation, _ITEM_TYPES)
    except RecursionError:
        raise ProjectError("it nests too deeply") from None

    properties = evaluation.properties
    framework = _target_framework(evaluation)
    defines = set(re.findall(r"\w+", unquote(properties["DefineConstants"])))
    if evaluation.is_sdk_style and properties["DisableImplicitFrameworkDefines"].lower() != "true":
        defines.update(frameworks.symbols(framework, monikers, properties["TargetPlatformVersion"]))
    packages = {_simple_name(item.name).lower() for kind in _PACKAGE_ITEMS for item in items[kind]}
    config = None if evaluation.is_sdk_style else files.find(properties.folder, "packages.config")
    if config:
        packages.update(_PACKAGES_CONFIG_ID.findall((files.tree.read(config) or "").lower()))
    folder = properties.folder
    references = {
        files.find(folder, item.name) or item.path: item
        for item in items["projectreference"]
        if item.path.lower().endswith(".csproj") and item.get("referenceoutputassembly").lower() != "false"
    }
    is_test = properties["IsTestProject"].lower() == "true" or "microsoft.net.test.sdk" in packages
    generated = properties["CompilerGeneratedFilesOutputPath"]
    return Project(
        path=path,
        assembly=properties["AssemblyName"] or properties["MSBuildProjectName"],
        root_namespace=properties["RootNamespace"],
        target_framework=framework,
        defines=sorted(defines),
        usings=list(dict.fromkeys(map(_using, items["using"]))),
        friends=_friends(items),
        packages=packages,
        package_versions=_package_versions(items),
        has_packages_config=config is not None,
        hints=_hints(files, folder, items),
        is_sdk_style=evaluation.is_sdk_style,
        is_test=is_test,
        package_id=evaluation.properties["PackageId"],
        is_published=not is_test and _is_published(evaluation),
        references=list(references),
        private_references={path for path, item in references.items() if _is_private(item)},
        aliased_references={
            path for path, item in references.items() if "global" not in aliases_in(item.get("aliases"))
        },
        takes_transitive_references=properties["DisableTransitiveProjectReferences"].lower() != "true",
        protos=[
            proto
            for item in items["protobuf"]
            if (proto := files.listed(item.path))
            and "false" not in (item.get("protocompile").lower(), item.get("compileoutputs").lower())
        ],
        resources=resource_classes(files, items["embeddedresource"], folder, properties["RootNamespace"], packages),
        intermediate_folder=on_disk(
            folder, properties["MSBuildProjectExtensionsPath"] or properties["BaseIntermediateOutputPath"] or "obj"
        ),
        generated_folder=on_disk(folder, generated) if generated else None,
        assembly_references=[_simple_name(item.name) for item in items["reference"]],
        sources=_sources(files, items),
        removed=items.removed,
        broken_imports=evaluation.broken_imports,
    )


def aliases_in(written: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", written)) or ("global",)


def _is_private(reference: Item) -> bool:
    return not {"all", "compile"}.isdisjoint(split(reference.get("privateassets").lower()))


def _is_published(evaluation: Evaluation) -> bool:
    """Every library can be packed, so it counts only if it says that it is."""
    properties = evaluation.properties
    packable = properties["IsPackable"].lower()
    is_meant = (
        packable == "true" or properties["GeneratePackageOnBuild"].lower() == "true" or bool(properties["PackageId"])
    )
    return is_meant and packable != "false" and properties["OutputType"].lower() in ("", "library")


def _package_versions(items: Items) -> dict[str, str]:
    central = {item.name.lower(): item.get("version") for item in items["packageversion"]}
    return {
        item.name: item.get("versionoverride") or item.get("version") or central.get(item.name.lower(), "")
        for item in items["packagereference"]
    }


def _hints(files: Files, folder: str, items: Items) -> list[Hint]:
    found = []
    for item in items["reference"]:
        written = unquote(item.get("hintpath")) or item.name
        if written.lower().endswith((".dll", ".exe")):
            path = files.find(folder, written) or on_disk(folder, written)
            found.append(Hint(_simple_name(item.name), path, aliases_in(item.get("aliases"))))
    return found


def _target_framework(evaluation: Evaluation) -> str:
    if moniker := evaluation.properties["TargetFramework"]:
        return moniker
    if evaluation.is_sdk_style:
        return frameworks.DEFAULT
    return "net" + "".join(map(str, frameworks.version(evaluation.properties["TargetFrameworkVersion"] or "4.0")))


def _simple_name(assembly: str) -> str:
    return assembly.partition(",")[0].strip()


def _using(item: Item) -> GlobalUsing:
    return GlobalUsing(
        item.get("alias") or None, item.get("static").lower() == "true", item.name.removeprefix("global::")
    )


def _friends(items: Items) -> list[str]:
    names = [item.name for item in items["internalsvisibleto"]]
    names += [item.get("_parameter1") for item in items["assemblyattribute"] if "InternalsVisibleTo" in item.name]
    return sorted({_simple_name(name) for name in names if name})


def _sources(files: Files, items: Items) -> dict[str, str]:
    razor = [item for kind in _RAZOR_ITEMS for item in items[kind] if item.path.lower().endswith(RAZOR_SUFFIXES)]
    sources = {}
    for item in [item for item in items["compile"] if item.path.lower().endswith(".cs")] + razor:
        path = files.listed(item.path)
        if path:
            sources[path] = _link(item) if item.metadata else ""
    return sources


def _link(item: Item) -> str:
    link = item.get("link")
    if not link and (base := item.get("linkbase")):
        link = base + item.fill("/%(RecursiveDir)%(Filename)%(Extension)")
    return link.replace("\\", "/")
