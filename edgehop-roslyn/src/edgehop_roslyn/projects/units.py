"""A project's files as units, each with the options that its parsing needs."""

import posixpath
from collections.abc import Sequence

from edgehop import SourceTree, Unit
from edgehop_roslyn.generators import protobuf
from edgehop_roslyn.projects.files import below
from edgehop_roslyn.projects.project import RAZOR_SUFFIXES, Project

_IMPORTS_NAMES = {".razor": "_imports.razor", ".cshtml": "_viewimports.cshtml"}


def units(tree: SourceTree, project: Project, generated: Sequence[str]) -> list[Unit]:
    types: dict[str, str] = {}
    for path in project.protos:
        types |= protobuf.declared_types(tree.read(path) or "")
    return [
        *_sources(tree, project),
        *(Unit(path, project.path, {"types": types}) for path in project.protos),
        *(Unit(path, project.path, resource._asdict()) for path, resource in project.resources.items()),
        *(Unit(path, project.path, {"defines": project.defines, "is_generated": True}) for path in generated),
    ]


def _sources(tree: SourceTree, project: Project) -> list[Unit]:
    options = {"defines": project.defines}
    razor = {
        path: link or below(project.folder, path) or posixpath.basename(path)
        for path, link in project.sources.items()
        if path.lower().endswith(RAZOR_SUFFIXES)
    }
    imports = {
        inner.lower(): [inner, tree.read(path) or ""]
        for path, inner in razor.items()
        if posixpath.basename(inner).lower() in _IMPORTS_NAMES.values()
    }

    def razor_options(inner: str) -> dict[str, object]:
        name = _IMPORTS_NAMES[".razor" if inner.lower().endswith(".razor") else ".cshtml"]
        folders = inner.lower().split("/")[:-1]
        chain = ["/".join([*folders[:depth], name]) for depth in range(len(folders) + 1)]
        applying = [imports[path] for path in chain if path in imports and path != inner.lower()]
        return {**options, "root_namespace": project.root_namespace, "path": inner, "imports": applying}

    return [
        Unit(path, project.path, razor_options(razor[path]) if path in razor else options)
        for path in sorted(project.sources)
    ]
