"""Which `.resx` files the build makes a class of."""

import posixpath
from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from edgehop_roslyn.generators.names import identifier
from edgehop_roslyn.projects.files import Files, below
from edgehop_roslyn.projects.items import Item

_ASKING_FOR_A_CLASS: Final = ("generator", "stronglytypedlanguage", "stronglytypedclassname", "classname")


class ResourceClass(NamedTuple):
    namespace: str
    class_name: str


def resource_classes(
    files: Files, items: Iterable[Item], folder: str, root_namespace: str, packages: Collection[str]
) -> dict[str, ResourceClass]:
    """By path. Left out are translations, the resources of a form, and those whose class is checked in."""
    has_generator = any("resx" in package for package in packages)
    found = {}
    for item in items:
        stem, suffix = posixpath.splitext(item.path)
        switch = item.get("generatesource").lower()
        is_asked_for = switch == "true" or has_generator or any(map(item.get, _ASKING_FOR_A_CLASS))
        if suffix.lower() != ".resx" or "." in posixpath.basename(stem) or switch == "false" or not is_asked_for:
            continue
        path = files.listed(item.path)
        if path is None or files.listed(f"{stem}.Designer.cs") or files.listed(f"{stem}.cs"):
            continue
        *folders, name = map(identifier, (below(folder, stem) or posixpath.basename(stem)).split("/"))
        namespace = item.get("stronglytypednamespace") or item.get("customtoolnamespace")
        namespace = namespace or ".".join(filter(None, [root_namespace, *folders]))
        if written := item.get("classname"):
            namespace, _, name = written.rpartition(".")
        found[path] = ResourceClass(namespace, item.get("stronglytypedclassname") or name)
    return found
