"""What uncommitted work, or a whole branch, changes: the symbols, what they reach, and the tests to run."""

from typing import Annotated

from edgehop.queries.answers import Assessed, Data, Hit, Reached, Site
from edgehop.queries.arguments import About, Ambiguous, Depth
from edgehop.queries.engine.reading import Reading
from edgehop.queries.impact import Risk
from edgehop.queries.routes import Route


class Changed(Hit, kw_only=True):
    was: str | None = None  # its former name, if its signature changed


class Deleted(Hit, kw_only=True):
    """Placed where it was."""

    former_callers: list[Hit] = []  # and other users, that still exist


class Broken(Hit, kw_only=True):
    """One whose request, interop call or message no longer arrives where it did."""

    edge_type: str
    site: Site
    former_target: Hit


class ToRun(Data):
    """How to run the affected tests."""

    dotnet: str | None = None  # those of the commands that are for .NET, as one
    files: list[str] = []  # of the other languages' tests
    commands: list[str] = []  # one for each test project, to be run at the checkout's top
    without_command: list[str] = []  # the files of the tests whose runner is not known


class Changes(Assessed):
    base: str | None  # the commit compared with; None before the first
    changed: list[Changed]
    added: list[Hit]
    deleted: list[Deleted]
    other_files: list[str] = []  # changed outside any symbol
    risk: Risk | None = None
    affected: list[Reached] = []  # tests aside
    routes: list[Route] = []
    pages: list[Hit] = []
    tests: list[Hit] = []
    run: ToRun | None = None
    totals: dict[str, int] = {}  # of the lists that were cut
    broken: list[Broken] = []
    documents: list[Reached] = []  # that mention a changed or a deleted symbol


def detect_changes(
    reading: Reading,
    staged: Annotated[bool, About("Only what is staged")] = False,
    base: Annotated[str | None, About("Compare with where HEAD left this git ref")] = None,
    depth: Depth = 3,
    limit: Annotated[int, About("Of each list", between=(1, 1000))] = 30,
    ambiguous: Ambiguous = False,
) -> Changes:
    """The symbols changed, added and deleted in the working tree since HEAD, what they may break, and the tests to
    run. Call it after editing."""
    from edgehop.queries.changes.report import report

    return report(reading, staged, base, depth, limit, ambiguous)
