"""Brings a graph up to date before it is read, or says why it may be behind."""

from contextlib import closing, suppress

from msgspec.structs import replace

from edgehop.errors import EdgeHopError
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.report import IndexOptions, Progress
from edgehop.indexing.snapshot import Snapshot
from edgehop.model import Branch
from edgehop.plugins import Plugins
from edgehop.sources import restored
from edgehop.sources.ledger import Ledger
from edgehop.workspace.worktree import Worktree
from edgehop.workspace.writer import Writer

PATIENCE = 3.0  # seconds that a query waits for another writer
_FEW_FILES = 100  # which are hashed sooner than all the others are looked at

# Version 0.1.0 stored only the names. A branch that has all those it came with was indexed with the defaults.
_DEFAULTS_OF_0_1 = frozenset(["c", "go", "java", "kotlin", "oxc", "php", "python", "roslyn", "ruby", "rust", "swift"])


def as_checked_out(worktree: Worktree, plugins: Plugins, branch: Branch, name: str) -> Branch:
    """A branch's way of being made, applied to the files on disk."""
    branch = _with_new_extractors(branch, plugins)
    return replace(branch, name=name, origin="worktree", commit=worktree.head_commit(), extra=None)


def as_committed(plugins: Plugins, branch: Branch, name: str, commit: str) -> Branch:
    """A branch's way of being made, applied to the files of a commit."""
    return replace(_with_new_extractors(branch, plugins), name=name, origin="revision", commit=commit, extra=None)


def _with_new_extractors(branch: Branch, plugins: Plugins) -> Branch:
    """None is dropped: losing a language takes an explicit index."""
    takes_all = branch.all_extractors
    if takes_all is None:
        takes_all = _DEFAULTS_OF_0_1.issubset(branch.extractors)
    if not takes_all:
        return branch
    return replace(branch, extractors=tuple(sorted({*branch.extractors, *plugins.extractors})), all_extractors=True)


def is_proven_fresh(worktree: Worktree, branch: Branch, version: int | None) -> bool:
    """Whether the graph was found fresh when the watched files were at this version. It reads none of them."""
    if version is None or worktree.found_fresh != (version, branch, restored.is_turned_off()):
        return False
    return worktree.cache_stem(branch.name).with_suffix(".seen").exists()  # a lost cache is to be rebuilt


def is_fresh(worktree: Worktree, plugins: Plugins, branch: Branch) -> bool:
    version = worktree.files_version()  # first, so that a change during the check shows next time
    path = worktree.cache_stem(branch.name).with_suffix(".seen")
    source, target_file = worktree.source(branch)
    with closing(source):
        source.anticipate("")  # git lists while all else is checked
        snapshot = Snapshot.load(path)
        ledger = snapshot.ledger(source)
        if not snapshot.holds(Recipe.of(branch, target_file, plugins), ledger):
            return False
    if ledger.stamps != snapshot.stamps or ledger.seen.restored != snapshot.seen.restored:
        # Files were touched, or have settled: spare the next query their hashing.
        replace(snapshot, stamps=ledger.stamps, seen=replace(snapshot.seen, restored=ledger.seen.restored)).save(path)
    if branch.origin == "worktree":
        worktree.found_fresh = version, branch, restored.is_turned_off()
    return True


def settle(worktree: Worktree, plugins: Plugins, branch: Branch) -> None:
    """Stamp the files that were too new for it when an update read them, or the next question must hash them."""
    stamps = Snapshot.load(worktree.cache_stem(branch.name).with_suffix(".seen")).stamps
    if sum(stamp is None for stamp in stamps.values()) > _FEW_FILES:
        with suppress(EdgeHopError):
            is_fresh(worktree, plugins, branch)


def refresh(worktree: Worktree, plugins: Plugins, writer: Writer, stored: Branch, progress: Progress) -> str | None:
    """Update the checked-out branch. Returns why that failed, if it did."""
    try:
        if not is_fresh(worktree, plugins, as_checked_out(worktree, plugins, stored, stored.name)):
            with worktree.lock(PATIENCE):
                # The writer before us may have changed the target, or dropped or imported the branch.
                latest = writer.stored(stored.name)
                if latest and latest.origin != "import" and worktree.own_branch() == latest.name:
                    writer.build(
                        as_checked_out(worktree, plugins, latest, latest.name), IndexOptions(progress=progress)
                    )
    except EdgeHopError as error:
        return str(error)
    return None


def lag_of_stamp(worktree: Worktree, plugins: Plugins, stored: Branch) -> str | None:
    """Why a stamp, which is never refreshed, may be behind the files."""
    try:
        if is_fresh(worktree, plugins, stored):
            return None
    except EdgeHopError as error:
        return str(error)
    advice = f"run: edgehop index --branch {stored.name}"
    return f"it is a stamp of files that have changed since; to stamp them anew, {advice}"


def pending_files(worktree: Worktree, plugins: Plugins, branch: Branch) -> list[str]:
    """The files that were changed, deleted or (judging by their suffix) added since the last update."""
    snapshot = Snapshot.load(worktree.cache_stem(branch.name).with_suffix(".seen"))
    source, _ = worktree.source(branch)
    with closing(source):
        ledger = snapshot.ledger(source)
        packages = ledger.restored.changed_files(snapshot.seen.restored)
        return _differences(snapshot, ledger, _suffixes(plugins, branch)) + sorted(packages)


def _differences(snapshot: Snapshot, ledger: Ledger, suffixes: tuple[str, ...]) -> list[str]:
    changed = ledger.changed_files(snapshot.seen)
    if ledger.listing_digest("") != snapshot.seen.listings.get(""):
        changed += [p for p in ledger.under("") if p.lower().endswith(suffixes) and p not in snapshot.seen.files]
    return sorted(changed)


def _suffixes(plugins: Plugins, branch: Branch) -> tuple[str, ...]:
    extractors = [plugins.extractors[name] for name in branch.extractors if name in plugins.extractors]
    return tuple(suffix for each in extractors for suffix in (*each.suffixes, *each.target_suffixes))
