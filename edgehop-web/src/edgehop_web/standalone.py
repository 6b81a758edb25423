"""`edgehop export --format html`: the viewer and a graph in one file, which needs no server and holds no source."""

import re
from base64 import b64encode
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click
import msgspec
from msgspec.structs import astuple

from edgehop import Queries, Repository, printable
from edgehop.queries import QueryContext
from edgehop_tools import terminal
from edgehop_tools.output import write_output
from edgehop_web import scenes
from edgehop_web.scenes.maps import GROUPINGS, groups
from edgehop_web.scenes.shapes import access_of, cards_of
from edgehop_web.scenes.sites import stored_sites
from edgehop_web.scenes.symbols import details_of
from edgehop_web.workspace import Workspace

VIEWER = Path(__file__).with_name("viewer")

_POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:"
_RELATIVE_IMPORT = re.compile(r'^(import .* from ")\.\.?/(?:\w+/)?([\w-]+\.js";)$', re.MULTILINE)


@click.command()
@click.option("--output", "-o", metavar="FILE", help="Where to write; by default, stdout.")
@click.option("--symbol", "--from", help="Open on this symbol, or with --to, on a path from it.")
@click.option("--to", help="Open on the path from --symbol to this symbol.")
@click.option("--repo", metavar="NAME|PATH", help="The repository; by default, the one around this folder.")
@click.option("--branch", metavar="NAME", help="The branch; by default, the current one.")
@click.option("--no-refresh", is_flag=True, help="Export the graph as stored, without updating it.")
def export_html(
    output: str | None, symbol: str | None, to: str | None, repo: str | None, branch: str | None, no_refresh: bool
) -> None:
    """Write the viewer and the whole graph as one HTML file. It holds names, signatures and docs, and no source."""
    with Repository.locate(repo) as repository, terminal.progress() as progress:
        queries = Queries(repository, branch, refresh=not no_refresh, progress=progress)
        with queries.open() as context:
            ends = {name: printable(context.require(text).id) for name, text in (("id", symbol), ("to", to)) if text}
            start = urlencode({"view": "path" if to else "symbol" if symbol else "map"} | ends)
            snapshot = _snapshot(context) | {"start": start}
    write_output([_page(snapshot)], output)


def _snapshot(context: QueryContext) -> dict[str, Any]:
    """What `snapshot.js` answers from. Links name their ends by position, and their file if it is not the source's."""
    name, branch = context.repo.name, context.graph.branch.name
    nodes = context.all_nodes()
    position = {node.id: number for number, node in enumerate(nodes)}
    edges = sorted(context.graph.all_edges(), key=lambda edge: (edge.source, edge.target, edge.type))
    cards = cards_of(context, position)
    dispatched = context.dispatched(position)
    links = [
        [
            position[e.source],
            position[e.target],
            e.type,
            e.trust,
            e.lines,
            e.target_lines,
            [position[id_] for id_ in dispatched.get((e.type, e.source, e.target), ())],
            None if e.source_doc == cards[position[e.source]].source_doc else e.source_doc,
            [each.route for each in e.requests],
            access_of(e),
        ]
        for e in edges
    ]
    questions: list[tuple[str, dict[str, str]]] = [("routes", {}), ("map", {})]
    for grouping in GROUPINGS:
        questions += [("map", {"by": grouping}), *(("group", {"group": id_}) for id_ in groups(context, grouping))]
    workspace = Workspace(name, [{"key": name, "name": name}], branch, branch, [branch], stale=context.view.stale)
    workspace.edge_types = list(context.edge_types.values())
    return {
        "workspace": workspace,
        "scenes": {" ".join([each, *given.values()]): scenes.ask(context, each, given) for each, given in questions},
        "cards": cards,
        "details": details_of(context, nodes),
        "spellings": [astuple(context.spelling(node))[:4] for node in nodes],
        "served": [[position[node.id], route] for node in nodes for route in context.own_routes(node)],
        "links": links,
        "sites": stored_sites(context, position),
        "runningTypes": sorted(context.running_types),
        "implementations": [
            [position[contract], position[body]]
            for contract, bodies in context.implementations(position).items()
            for body in bodies
        ],
    }


def _page(snapshot: dict[str, Any]) -> str:
    """index.html with all that it loads put inside it. The modules stay modules, named by an import map."""
    modules = {
        file.name: _data_url("text/javascript", _RELATIVE_IMPORT.sub(r"\1\2", _read(file)))
        for file in sorted(VIEWER.glob("*/*.js"))
    }
    licences = "\n".join(f"{file.stem}:\n{_read(file)}" for file in sorted(VIEWER.glob("vendor/*.LICENSE")))
    scripts = (
        f'<script type="text/plain" id="licences">\n{licences}</script>\n'
        f'<script type="importmap">{_json({"imports": modules})}</script>\n'
        f'<script type="application/json" id="snapshot">{_json(_spelled_out(msgspec.to_builtins(snapshot)))}</script>\n'
        '<script type="module">import "main.js";</script>'
    )
    page = _read(VIEWER / "index.html")
    page = page.replace("<title>", f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n<title>')
    page = page.replace("icon.svg", _data_url("image/svg+xml", _read(VIEWER / "icon.svg")))
    page = re.sub(
        r'<link rel="stylesheet" href="(.+?)">', lambda link: f"<style>\n{_read(VIEWER / link[1])}</style>", page
    )
    return page.replace('<script type="module" src="js/main.js"></script>', scripts)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{b64encode(text.encode('utf-8')).decode('ascii')}"


def _spelled_out(value: Any) -> Any:
    """With the control characters of every string in it spelled out, line breaks aside."""
    match value:
        case str() if not value.isprintable():
            return "\n".join(map(printable, value.split("\n")))
        case list() | tuple():
            return list(map(_spelled_out, value))
        case dict():
            return {_spelled_out(key): _spelled_out(item) for key, item in value.items()}
    return value


def _json(value: object) -> str:
    """With no "<" in it, JSON cannot end its script element."""
    return msgspec.json.encode(value).decode("utf-8").replace("<", "\\u003c")
