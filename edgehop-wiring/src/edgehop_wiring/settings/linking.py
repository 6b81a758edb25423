"""Joins each read of a key to the settings that declare it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from edgehop import Fact, Fragment, Node, Surface
from edgehop import facts as shared
from edgehop_wiring.settings.facts import Declared, Read


class SettingsSurface(Surface):
    name = "settings"
    fact_kinds = ("setting.declared", "setting.read")
    completes_facts = True

    def link(self, facts: Sequence[Fact], settings: Mapping[str, str], out: Fragment) -> None:
        declared: dict[str, dict[str, Declared]] = defaultdict(dict)  # by key in lower case, then by node
        for fact in facts:
            if fact.kind == "setting.declared":
                setting = fact.read(Declared)
                declared[setting.key.lower()][fact.node] = setting
        undeclared: dict[str, str] = {}
        for fact in shared.completed([each for each in facts if each.kind == "setting.read"], _destination):
            read = fact.read(Read)
            if "{}" in read.key:
                continue
            key = read.key.replace("__", ":")
            candidates = declared[key.lower()].items()
            nodes, trust = _nearest(fact.path, read, {n: s for n, s in candidates if s.key == key or not read.is_exact})
            if not nodes and not (read.is_mapping or read.is_section):
                identity = read.key if read.is_exact else read.key.lower()
                nodes = [undeclared.setdefault(identity, f"Field:config|#{read.key.replace(':', '.')}")]
                out.node(_of_the_environment(nodes[0], read.key), nodes[0])
            for node in nodes:
                edge_type = "MAPS_TO" if read.is_mapping else "USES"
                out.edge(edge_type, fact.node, node, fact.line, trust, "setting-key", source_doc=fact.path)


def _destination(fact: Fact) -> shared.Destination:
    """So a method that its callers give the root stays the reader, and they are readers only of what they add."""
    return shared.Destination(fact.read(Read).key.lower())


def _nearest(path: str, read: Read, candidates: Mapping[str, Declared]) -> tuple[list[str], str]:
    """Those of the applications that run the code; else those in a folder above it; else any, as a guess."""
    own = [node for node, setting in candidates.items() if setting.folder in read.folders]
    above = {node: len(setting.folder) for node, setting in candidates.items() if _is_under(path, setting.folder)}
    if found := own or [node for node, depth in above.items() if depth == max(above.values())]:
        return found, "inferred"
    is_elsewhere = bool(read.folders) and not read.is_exact  # another application's, which this code never sees
    return list(candidates), "ambiguous" if len(candidates) > 1 or (candidates and is_elsewhere) else "inferred"


def _is_under(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def _of_the_environment(id_: str, key: str) -> Node:
    """A key that code reads and no file declares: it is given where the application is run."""
    return Node(id_, key, key.rpartition(":")[-1], "Field", "setting", "config")
