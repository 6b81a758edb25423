"""The spellings by which ASP.NET's links and markup name a symbol: `"Update"` for OnPostUpdateAsync, `<vc:top-bar>`."""

import re
from collections.abc import Iterator
from typing import Final

from edgehop.model import Edge, Node
from edgehop.queries.renaming import Edit
from edgehop.queries.renaming.files import Sources

BY_NAME: Final = frozenset(["HTTP_CALLS", "NAVIGATES", "RENDERS", "USES"])

_AFFIXES: Final = re.compile(
    r"(?P<verb>On(?:Get|Post|Put|Patch|Delete|Head|Options)(?=[A-Z]|$))?(?P<name>\w*?)(?:Async|ViewComponent|TagHelper)?"
)
_WORD_START: Final = re.compile(r"(?<=[a-zA-Z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])")
_SITE_LINES: Final = 6  # that a tag or a call may take


def edits_at(sources: Sources, node: Node, new_name: str, edge: Edge) -> Iterator[Edit]:
    """Nothing if the new name breaks the convention, as one with another verb does."""
    old, new = _AFFIXES.fullmatch(node.simple_name), _AFFIXES.fullmatch(new_name)
    if not (old and new and old["name"] and new["name"] and old["verb"] == new["verb"]):
        return
    if not (edge.source_doc and (edge.rule or "").partition(" ")[0] == "name"):
        return
    path, lines = edge.source_doc, sources.lines(edge.source_doc)
    dashed, new_dashed = (_WORD_START.sub("-", each["name"]).lower() for each in (old, new))
    if node.kind == "NamedType":  # its tags, with those that end them
        tag = re.compile(rf"</?(?:vc:)?({dashed})(?![\w-])")
        for number, line in enumerate(lines, 1):
            yield from (
                Edit(path, number, each.start(1) + 1, dashed, new_dashed, "interop") for each in tag.finditer(line)
            )
    if node.kind == "Property":
        written, replacement = re.compile(rf"(?<![\w-])({dashed})(?=\s*=)", re.IGNORECASE), new_dashed
    else:
        written, replacement = _quoted(old["name"]), new["name"]
    for first in filter(None, edge.lines):
        for number, line in enumerate(lines[first - 1 : first - 1 + _SITE_LINES], first):
            if found := written.search(line):
                yield Edit(path, number, found.start(1) + 1, found[1], replacement, "interop")
            if found or line.rstrip().endswith((";", ">")):
                break


def _quoted(name: str) -> re.Pattern[str]:
    """As the value of a linking attribute, or as an argument."""
    return re.compile(rf"""(?:asp-action=|asp-page-handler=|[(,:] *|^\s*|= )["']({name})["']""", re.IGNORECASE)
