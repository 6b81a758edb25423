"""`export` and `import`."""

from pathlib import Path

import click

from edgehop import EXPORT_FORMATS, EdgeHopError, Plugins, Queries, Repository, export_graph, import_graph
from edgehop_tools import terminal
from edgehop_tools.output import write_output

_FORMAT_OF_SUFFIX = {".graphml": "graphml", ".mmd": "mermaid", ".dot": "dot", ".gv": "dot", ".md": "markdown"}
_PLUGIN_VERB = "export-"  # a plugin adds the format X by adding the verb export-X

_repo = click.option("--repo", metavar="NAME|PATH", help="The repository; by default, the one around this folder.")


@click.command()
@click.option("--format", help=f"{', '.join(EXPORT_FORMATS)} or html. Default: by the output's suffix, else node-link.")
@click.option("--output", "-o", metavar="FILE", help="Where to write; by default, stdout.")
@click.option("--symbol", "--from", help="Only this symbol's neighbourhood, or with --to, the start of a path.")
@click.option("--to", help="Only the path from --symbol to this symbol.")
@click.option("--depth", type=click.IntRange(1, 10), help="Of the neighbourhood. Default: 1.")
@click.option("--limit", type=click.IntRange(1), help="The most symbols. Default: 100 in a diagram, else all.")
@_repo
@click.option("--branch", metavar="NAME", help="The branch; by default, the current one.")
@click.option("--no-refresh", is_flag=True, help="Export the graph as stored, without updating it.")
def export(
    format: str | None,
    output: str | None,
    symbol: str | None,
    to: str | None,
    depth: int | None,
    limit: int | None,
    repo: str | None,
    branch: str | None,
    no_refresh: bool,
) -> int:
    """Write the graph as data, a diagram, an architecture report, or one HTML file of the viewer."""
    format = format.lower() if format else _format_of(output)
    if format not in EXPORT_FORMATS:
        return _export_by_plugin(format)
    with Repository.locate(repo) as repository, terminal.progress() as progress:
        queries = Queries(repository, branch, refresh=not no_refresh, progress=progress)
        made = export_graph(queries, format, symbol=symbol, to=to, depth=depth or 1, limit=limit)
    write_output(made.pieces, output)
    terminal.note(*filter(None, [made.remark, made.stale and f"Stale: {made.stale}"]))
    return 0


@click.command()
@click.argument("file", type=Path)
@click.option("--branch", metavar="NAME", required=True, help="The branch to put the graph in.")
@click.option("--replace", "--force", is_flag=True, help="Replace the branch even if it was indexed.")
@_repo
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON, and nothing else.")
def import_(file: Path, branch: str, replace: bool, repo: str | None, as_json: bool) -> None:
    """Read node-link JSON, EdgeHop's or NetworkX's, into a branch that is never refreshed."""
    with Repository.locate(repo) as repository:
        report = import_graph(repository, file, branch, replace=replace)
    if as_json:
        terminal.say_json(report)
    else:
        ending = ", in place of its former graph" if report.replaced else ""
        terminal.say(f"Imported {report.nodes} nodes and {report.edges} edges into branch '{report.branch}'{ending}.")


def _format_of(output: str | None) -> str:
    suffix = Path(output or "").suffix.lower()
    if suffix and _PLUGIN_VERB + suffix[1:] in Plugins.load().commands:
        return suffix[1:]
    return _FORMAT_OF_SUFFIX.get(suffix, "node-link")


def _export_by_plugin(format: str) -> int:
    """Hand the options that were given to the plugin's verb."""
    commands = Plugins.load().commands
    if _PLUGIN_VERB + format not in commands:
        added = [name.removeprefix(_PLUGIN_VERB) for name in commands if name.startswith(_PLUGIN_VERB)]
        raise EdgeHopError(f"'{format}' is no format; use one of: {', '.join([*EXPORT_FORMATS, *added])}.")
    given = {name: value for name, value in click.get_current_context().params.items() if value and name != "format"}
    words = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in given.items()]
    return commands[_PLUGIN_VERB + format].run(words)
