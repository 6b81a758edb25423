"""`edgehop index`."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import Any

import click

from edgehop import ChangeSet, EdgeHopError, IndexReport, Repository
from edgehop_tools import terminal

_PROBLEMS_SHOWN = 10
_DELETES_SHOWN = 50


@click.command()
@click.argument("target", required=False)
@click.option("--branch", help="Index this branch; one that is not checked out is read from git's objects.")
@click.option("--no-worktree", is_flag=True, help="Stamp the current files as --branch instead.")
@click.option("--full", is_flag=True, help="Ignore the cache, and rebuild a damaged store.")
@click.option("--dry-run", is_flag=True, help="Print the plan, and leave the graph as it is.")
@click.option("--allow-empty", is_flag=True, help="Let an empty result replace a graph.")
@click.option("--keep-going", is_flag=True, help="Index a project that won't load with default settings.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Processes to use.  [default: every core]")
@click.option("--watch", is_flag=True, help="Keep updating until Ctrl+C.")
@click.option("--debounce", type=click.IntRange(0), metavar="MS", help="Quiet time before an update.  [default: 200]")
@click.option("--refresh", is_flag=True, help="Update the checked-out branch as it was last indexed, silently.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
def index(target: str | None, watch: bool, debounce: int | None, refresh: bool, as_json: bool, **options: Any) -> None:
    """Build or update the graph of TARGET: a folder, solution or project. By default, the repository."""
    if debounce is not None and not watch:
        raise click.UsageError("--debounce goes with --watch.")
    if watch and (options["dry_run"] or as_json):
        raise click.UsageError("--watch goes with neither --dry-run nor --json.")
    if refresh and (watch or as_json or any(options.values())):
        raise click.UsageError("--refresh takes no other option.")
    with Repository(target) if target else Repository.locate() as repo:
        if refresh:
            repo.refresh(target)
        elif watch:
            with suppress(KeyboardInterrupt):
                _watch(repo, target, options, 200 if debounce is None else debounce)
        else:
            _index_once(repo, target, options, as_json)


def _index_once(repo: Repository, target: str | None, options: dict[str, Any], as_json: bool) -> IndexReport:
    started = monotonic()
    with terminal.progress() as progress:
        report = repo.index(target, progress=progress, **options)
    _show(repo, report, monotonic() - started, dry_run=options["dry_run"], as_json=as_json)
    return report


def _watch(repo: Repository, target: str | None, options: dict[str, Any], debounce: int) -> None:
    bursts = repo.watch(debounce)
    next(bursts)
    shown: str | None = _index_once(repo, target, options, as_json=False).branch.state
    # A KeyboardInterrupt is lost if it falls in a finaliser, and an update can bear being cut off anywhere.
    signal.signal(signal.SIGINT, lambda *_: os._exit(0))
    sys.stdout.flush()
    terminal.note("Watching for changes; Ctrl+C stops.")
    options = {**options, "full": False}
    for _ in bursts:
        started = monotonic()
        try:
            report = repo.index(target, **options)
        except EdgeHopError as error:
            terminal.note(f"edgehop: {error}", "The last good graph stays. Still watching.")
            shown = None
            continue
        if shown != report.branch.state:
            _show(repo, report, monotonic() - started, dry_run=False, as_json=False)
            sys.stdout.flush()
        shown = report.branch.state


def _show(repo: Repository, report: IndexReport, seconds: float, *, dry_run: bool, as_json: bool) -> None:
    branch, changes = report.branch, report.changes
    terminal.note(*report.notices, *_warnings(report))
    if as_json:
        terminal.say_json(
            {
                "branch": branch.name,
                "target": branch.target,
                "dryRun": dry_run,
                "files": report.files,
                "parsed": report.parsed,
                "bound": report.bound,
                "written": {"nodes": len(changes.nodes), "edges": len(changes.edges)},
                "deleted": {"nodes": len(changes.deleted_nodes), "edges": len(changes.deleted_edges)},
                "problems": branch.problems,
            }
        )
        return
    place = repo.name if branch.target == "." else f"{repo.name}/{branch.target}"
    write, delete = ("Would write", "delete") if dry_run else ("Wrote", "deleted")
    terminal.say(
        f"{'Dry run of' if dry_run else 'Indexed'} {place}, branch {branch.name}, in {seconds:.1f} s: "
        f"{report.files:,} files ({report.parsed:,} parsed, {report.bound:,} bound).",
        f"{write} {len(changes.nodes):,} nodes and {len(changes.edges):,} edges; "
        f"{delete} {len(changes.deleted_nodes):,} nodes and {len(changes.deleted_edges):,} edges.",
        *(_deletes(changes) if dry_run else ()),
    )
    if not report.files:
        terminal.note("Warning: no source file was found; 'edgehop plugins' lists the languages.")


def _warnings(report: IndexReport) -> Iterator[str]:
    problems = report.branch.problems
    for problem in problems[:_PROBLEMS_SHOWN]:
        yield f"Warning: {problem.path}{' was skipped' if problem.skipped else ''}: {problem.reason}"
    if more := problems[_PROBLEMS_SHOWN:]:
        yield f"Warning: and {len(more):,} more, which 'edgehop status' lists."


def _deletes(changes: ChangeSet) -> Iterator[str]:
    edges = [f"{type} {source} -> {target}" for type, source, target in changes.deleted_edges]
    for rows in (changes.deleted_nodes, edges):
        yield from (f"  delete {row}" for row in rows[:_DELETES_SHOWN])
        if more := rows[_DELETES_SHOWN:]:
            yield f"  and {len(more):,} more"
