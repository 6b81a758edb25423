"""A tier is where a symbol runs: its project, or failing that, its top folder."""

from functools import lru_cache

from edgehop import Node
from edgehop.queries import tag_of

_HOLDERS = frozenset(["src", "source", "lib", "libs", "packages", "apps", "services", "crates", "modules"])


def tier_of(node: Node) -> str:
    """A folder's name comes with the tag in its symbols' ids, so that a site's scripts are apart from its C#."""
    if node.assembly:
        return node.assembly
    if node.flavor == "document":
        return "documents"
    if node.flavor == "setting":  # it joins its project, where that is named as its folder is
        return _top_folder(node.source_doc) if node.source_doc else "environment"
    tag = tag_of(node.id)
    return _top_folder(node.source_doc or "") + (f" ({tag})" if tag else "")


@lru_cache(maxsize=4096)
def _top_folder(path: str) -> str:
    """Or the next one, where the first only holds the real parts."""
    folders = path.split("/")[:-1]
    if not folders:
        return "root" if path else "no project"
    return folders[:2][-1] if folders[0].lower() in _HOLDERS else folders[0]
