"""The verbs that show and tidy what is stored: status, branches, prune and plugins."""

from collections import Counter
from datetime import datetime

import click

from edgehop import Branch, EdgeHopError, Graph, Plugins, Repository
from edgehop_tools import terminal

_repo = click.option("--repo", help="A repository's name, or a path inside it.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_PENDING_SHOWN = 20
_KINDS_SHOWN = 12


@click.command()
@_repo
@click.option("--branch", help="By default, the checked-out one.")
@_json
def status(repo: str | None, branch: str | None, as_json: bool) -> None:
    """Show what is indexed, the changes that the next query will take in, and what was not fully read."""
    with Repository.locate(repo) as found, found.view(branch, refresh=False) as view:
        record, (nodes, edges) = view.graph.branch, view.graph.counts()
        pending = found.pending_files(record)
        unread, imports = view.unread_files(), _unresolved_imports(view.graph)
        facts = {
            "root": str(view.root),
            "target": record.target,
            "branch": record.name,
            "commit": record.commit,
            "origin": record.origin,
            "indexedAt": _time(record),
            "store": found.store.location,
            "extractors": ", ".join(record.extractors),
            "nodes": sum(nodes.values()),
            "edges": sum(edges.values()),
        }
    known = {name: value for name, value in facts.items() if value is not None}
    if as_json:
        state = {"pending": pending, "problems": record.problems, "restored": record.restored}
        state |= {"unread": unread, "unresolvedImports": imports}
        terminal.say_json(known | {"settings": record.settings} | state)
        return
    known["indexed"] = known.pop("indexedAt")
    labelled = {name.capitalize(): value for name, value in known.items()} | record.settings
    terminal.say(*terminal.table([(f"{label}:", value) for label, value in labelled.items()]))
    terminal.say(f"Pending changes: {len(pending) or 'none'}", *(f"  {path}" for path in pending[:_PENDING_SHOWN]))
    if more := pending[_PENDING_SHOWN:]:
        terminal.say(f"  and {len(more):,} more")
    for title, counts in (("Files that no extractor reads", unread), ("Imports that resolve nowhere", imports)):
        if counts:
            terminal.say(f"{title}: {_tally(counts)}")
    for title, wanted in (("Packages restored:", True), ("Packages not restored:", False)):
        if lines := [f"  {path}" for path, is_restored in record.restored.items() if is_restored == wanted]:
            terminal.say(title, *lines)
    for title, skipped in (("Skipped:", True), ("Read in part:", False)):
        if lines := [f"  {each.path}: {each.reason}" for each in record.problems if each.skipped == skipped]:
            terminal.say(title, *lines)


def _unresolved_imports(graph: Graph) -> dict[str, int]:
    """How many files have each, the commonest first."""
    counts = Counter(row.name for row in graph.unbound(type="IMPORTS"))
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def _tally(counts: dict[str, int]) -> str:
    """Such as "14 (.xaml 12, .proto 2)"."""
    listed = [f"{name} {count:,}" for name, count in counts.items()]
    more = [f"and {len(listed) - _KINDS_SHOWN:,} more"] if len(listed) > _KINDS_SHOWN else []
    return f"{sum(counts.values()):,} ({', '.join(listed[:_KINDS_SHOWN] + more)})"


@click.command()
@_repo
@_json
def branches(repo: str | None, as_json: bool) -> None:
    """List the branches that the store holds, with their sizes."""
    with Repository.locate(repo) as found:
        current = found.current_branch()
        rows = [
            {"name": each.name, "current": each.name == current, "target": each.target, "origin": each.origin}
            | dict(zip(("nodes", "edges"), _size(found, each.name), strict=True))
            | {"indexedAt": _time(each)}
            for each in found.store.branches()
        ]
    if as_json:
        terminal.say_json({"branches": rows})
    elif not rows:
        terminal.say(f"{found.path} is not indexed; run there: edgehop index")
    else:
        layout = ("{mark} {name}", "{nodes} nodes", "{edges} edges", "{target}", "{origin}", "{indexedAt}")
        cells = [[cell.format(mark="*" if row["current"] else " ", **row) for cell in layout] for row in rows]
        terminal.say(*terminal.table(cells))


@click.command()
@_repo
@click.option("--branch", required=True, help="The branch whose graph is to go.")
@click.option("--yes", is_flag=True, help="Really delete it.")
def prune(repo: str | None, branch: str, yes: bool) -> None:
    """Delete one branch's graph. Git is not touched."""
    with Repository.locate(repo) as found:
        stored = [each.name for each in found.store.branches()]
        if branch not in stored:
            terminal.say(f"Branch '{branch}' has no graph (these do: {', '.join(stored) or 'none'}).")
            return
        size = "{:,} nodes and {:,} edges".format(*_size(found, branch))
        if not yes:
            raise EdgeHopError(f"this would delete the {size} of branch '{branch}'; to do so, add --yes")
        found.prune(branch)
    terminal.say(f"Deleted the {size} of branch '{branch}'.")


@click.command()
@_json
def plugins(as_json: bool) -> None:
    """List the plugins that loaded and what each gives, and those that failed and why."""
    found = Plugins.load()
    if as_json:
        failed = [{"name": name, "reason": reason} for name, reason in found.failures.items()]
        terminal.say_json({"loaded": [each._asdict() for each in found.loaded], "failed": failed})
        return
    terminal.say("Loaded:", *terminal.table([(each.name, _grouped(each.provides)) for each in found.loaded], "  "))
    if found.failures:
        terminal.say("Failed:", *terminal.table(list(found.failures.items()), "  "))


def _grouped(provides: tuple[str, ...]) -> str:
    by_role: dict[str, list[str]] = {}
    for role, _, name in (each.partition(" ") for each in provides):
        by_role.setdefault(role, []).append(name)
    return "; ".join(f"{role}{'s' * (len(names) > 1)} {', '.join(names)}" for role, names in by_role.items())


def _size(repo: Repository, branch: str) -> tuple[int, int]:
    with repo.store.read(branch) as graph:
        nodes, edges = graph.counts() if graph else ({}, {})
    return sum(nodes.values()), sum(edges.values())


def _time(branch: Branch) -> str:
    return datetime.fromtimestamp(branch.indexed_at).astimezone().isoformat(timespec="seconds")
