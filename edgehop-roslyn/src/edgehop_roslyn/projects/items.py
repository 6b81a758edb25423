"""MSBuild's second pass over a project: its items, once every property is known."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from edgehop_roslyn.projects.conditions import holds
from edgehop_roslyn.projects.evaluation import Evaluation, split
from edgehop_roslyn.projects.files import ProjectError, absolute, has_wildcard
from edgehop_roslyn.projects.functions import check_length

MAX_ITEMS = 100_000

_ITEM_LIST = re.compile(r"@\(\s*([\w-]+?)\s*(?:->\s*(?:'([^']*)'|(\w+)\(\))\s*)?\)")
_METADATA = re.compile(r"%\((?:\w+\.)?(\w+)\)")
_OPERATIONS = frozenset(("Include", "Exclude", "Remove", "Update", "Condition"))


class Item(NamedTuple):
    name: str  # as written, or the absolute path of a wildcard's match
    path: str  # in the source tree, were the name a file's
    metadata: dict[str, str]  # by lower-case name, with `%(...)` left in
    base: str = ""  # the folder in which a wildcard began to match

    def get(self, key: str) -> str:
        return self.fill(self.metadata.get(key, ""))

    def fill(self, template: str) -> str:
        """Replace each `%(Name)` in a text."""
        return _METADATA.sub(lambda match: self._value(match[1].lower()), template) if "%" in template else template

    def _value(self, key: str) -> str:
        folder, name = posixpath.split(self.path)
        below = folder[len(self.base) :].strip("/") if self.base else ""
        known = {
            "identity": self.name,
            "fullpath": absolute(self.path),
            "filename": posixpath.splitext(name)[0],
            "extension": posixpath.splitext(name)[1],
            "recursivedir": below and below + "/",
        }
        return known.get(key) or self.metadata.get(key, "")


class Items:
    """The items of the wanted types, and of those that they are made from. Types are in lower case."""

    def __init__(self, evaluation: Evaluation, wanted: frozenset[str]) -> None:
        self._files, self._properties = evaluation.files, evaluation.properties
        self._folder = evaluation.properties.folder
        self._lists: dict[str, list[Item]] = {}
        self.removed: set[str] = set()  # the paths taken out under no condition: in no build at all

        elements = (element for group in evaluation.item_groups for element in (group.element, *group.element))
        written = " ".join(value for element in elements for value in element.attrib.values() if "@(" in value)
        wanted |= {match[1].lower() for match in _ITEM_LIST.finditer(written)}
        for group, file, is_chosen in evaluation.item_groups:
            children = [child for child in group if child.tag.lower() in wanted]
            self._properties.enter(file)
            if children and self._holds(group):
                for child in filter(self._holds, children):
                    self._apply(child, is_chosen or "Condition" in group.attrib or "Condition" in child.attrib)

    def __getitem__(self, kind: str) -> list[Item]:
        return self._lists.get(kind, [])

    def _holds(self, element: Element) -> bool:
        condition = element.get("Condition")
        return not condition or holds(condition, self._expand, lambda path: self._files.exists(self._folder, path))

    def _expand(self, text: str) -> str:
        return _ITEM_LIST.sub(self._item_list, self._properties.expand(text))

    def _item_list(self, match: re.Match[str]) -> str:
        kind, transform, function = match.groups("")
        items = self[kind.lower()]
        if function.lower() == "count":
            return str(len(items))
        names = [item.fill(transform) if transform else item.name for item in items]
        check_length(sum(map(len, names)) + len(names))
        return ";".join(names)

    def _patterns(self, element: Element, attribute: str) -> list[str]:
        return [unquote(pattern) for pattern in split(self._expand(element.get(attribute, "")))]

    def _apply(self, element: Element, is_conditional: bool) -> None:
        kind = element.tag.lower()
        items = self._lists.setdefault(kind, [])
        if "Include" in element.attrib:
            added = self._included(element)
            if added and (patterns := self._patterns(element, "Exclude")):
                added = self._without(added, patterns, is_conditional)
            items += added
            if len(items) > MAX_ITEMS:
                raise ProjectError(f"it has more than {MAX_ITEMS:,} {element.tag} items")
        elif items and "Remove" in element.attrib:
            self._lists[kind] = self._without(items, self._patterns(element, "Remove"), is_conditional)
        elif items and "Update" in element.attrib:
            metadata = self._metadata(element)
            if kind in ("compile", "content") and "link" not in metadata:
                return  # nothing else of theirs is read, and there are many
            matches = self._files.matcher(self._folder, self._patterns(element, "Update"))
            items[:] = [i._replace(metadata=i.metadata | metadata) if matches(i.path) else i for i in items]

    def _included(self, element: Element) -> list[Item]:
        metadata, found = self._metadata(element), []
        for pattern in self._patterns(element, "Include"):
            if has_wildcard(pattern):
                base = self._files.locate(self._folder, pattern.partition("**")[0]) if "**" in pattern else ""
                paths = self._files.glob(self._folder, pattern)
                found += [Item(absolute(path), path, metadata, base or "") for path in paths]
            else:
                found.append(Item(pattern, self._files.locate(self._folder, pattern) or pattern, metadata))
        return found

    def _without(self, items: list[Item], patterns: list[str], is_conditional: bool) -> list[Item]:
        matches, kept = self._files.matcher(self._folder, patterns), []
        for item in items:
            if not matches(item.path):
                kept.append(item)
            elif not is_conditional:
                self.removed.add(item.path)
        return kept

    def _metadata(self, element: Element) -> dict[str, str]:
        written = {name: value for name, value in element.attrib.items() if name not in _OPERATIONS}
        written |= {child.tag: child.text or "" for child in element if self._holds(child)}
        return {name.lower(): self._properties.expand(value).strip() for name, value in written.items()}
