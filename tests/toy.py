"""A tiny language for testing the pipeline apart from any real extractor.

`fn a: b c` declares `a`, which calls `b` and `c`; `serve /x a` and `get /x a` are the sides of a boundary.
"""

import subprocess

from edgehop import Extractor, Node, Plugins, Summary, Surface, hookimpl
from tools import require_program


class Toy(Extractor):
    name = "toy"
    suffixes = (".toy",)

    def summarize(self, unit, text):
        lines = [line.replace(":", " ").split() for line in text.split("\n")]
        return Summary({words[1]: True for words in lines if words[:1] == ["fn"]}, lines)

    def bind(self, unit, body, index, out):
        for line, (verb, *words) in ((number, words) for number, words in enumerate(body, 1) if words):
            if verb == "raise":
                raise ValueError("asked to")
            if verb != "fn":
                out.fact(verb, f"{unit.path}:{words[1]}", line, route=words[0])
                continue
            name, key, folder = words[0], f"{unit.path}:{words[0]}", unit.path.rpartition("/")[0]
            out.node(Node("Namespace:all", "all", "all", "Namespace"))
            out.node(
                Node(f"Method:{name}", name, name, "Method", source_doc=unit.path, line=line, assembly=folder), key
            )
            out.edge("CONTAINS", "Namespace:all", key)
            for callee in words[1:]:
                found = index.cached(callee, index.get, callee)
                for entry in found:
                    out.edge("CALLS", key, f"{entry.path}:{callee}", line, "ambiguous" if found[1:] else "extracted")
                if not found:
                    out.unbound(key, callee, line)


class Routes(Surface):
    name = "toy-routes"
    fact_kinds = ("serve", "get")

    def link(self, facts, settings, out):
        for server in (fact for fact in facts if fact.kind == "serve"):
            out.route(server.node, server.details["route"])
            for client in (fact for fact in facts if fact.kind == "get" and fact.details == server.details):
                out.edge("HTTP_CALLS", client.node, server.node, client.line, "inferred", source_doc=client.path)


class ToyPlugin:
    @hookimpl
    def edgehop_extractors(self):
        return [Toy()]

    @hookimpl
    def edgehop_surfaces(self):
        return [Routes()]


def toy_plugins():
    import edgehop_sqlite

    return Plugins({"toy": ToyPlugin(), "sqlite": edgehop_sqlite})


def write(root, files):
    """None deletes a file."""
    for name, content in files.items():
        path = root / name
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)


def git(root, *args):
    command = [require_program("git"), "-C", root, *args]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout.strip()


def commit(root, files):
    write(root, files)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Change", "--allow-empty")
    return git(root, "rev-parse", "HEAD")


def rows(repo, branch=None, *, refresh=True):
    """All of a branch, in a form that can be compared."""
    with repo.view(branch, refresh=refresh) as view:
        assert view.stale is None
        graph = view.graph
        return sorted(map(repr, [*graph.all_nodes(), *graph.all_edges(), *graph.unbound(), *graph.branch.problems]))


def names(repo, branch=None):
    with repo.view(branch) as view:
        return sorted(node.name for node in view.graph.all_nodes() if node.kind == "Method")
