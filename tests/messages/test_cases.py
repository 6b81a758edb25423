import random
from pathlib import Path

import pytest

from edgehop import Repository
from edgehop.testing import check_case, graph_of, read_case
from toy import write

CASES = Path(__file__).with_name("cases")

# By page, the sender's name and the name that it is left with.
NOT_FOLLOWED = {
    "conventions": set(),
    "copied-events": {("Start", "Started")},
    "grpc": {("leave", "Close")},
    "jobs": {("Elsewhere", "dust"), ("remote", "ship")},
    "masstransit": {("Lost", "Weight")},
    "own-bus": set(),
    "queued-messages": {("Save", "DomainEvent")},
    "signalr": {("Whisper", "Unheard"), ("pry", "Secret"), ("guess", "Join")},
    "subscriptions": {("Drizzle", "Flood")},
}


@pytest.mark.parametrize("page", sorted(CASES.glob("*.md")), ids=lambda page: page.stem)
def test_case(page):
    check_case(page)


@pytest.mark.parametrize("page", NOT_FOLLOWED)
def test_what_is_not_followed_is_unbound(page):
    nodes, _, unbound = graph_of(read_case(CASES / f"{page}.md").files)
    names = {node.id: node.simple_name for node in nodes}
    rows = {(names[row.source], row.name) for row in unbound if row.type in ("MESSAGE_CALLS", "RPC_CALLS")}
    assert rows == NOT_FOLLOWED[page]


def test_updates_equal_fresh_builds(tmp_path):
    whole = {}
    for page in ("own-bus", "subscriptions", "queued-messages", "signalr"):
        whole |= read_case(CASES / f"{page}.md").files
    chance, files = random.Random(1), dict(whole)
    write(tmp_path, files)
    with Repository(tmp_path) as repo:
        repo.index(jobs=1)
        for path in sorted(path for path in whole if path.endswith(".cs")):
            lines = whole[path].splitlines(keepends=True)
            files[path] = "".join(line for line in lines if chance.random() < 0.8 or len(line) < 40)
            write(tmp_path, {path: files[path]})
            repo.index(jobs=1)
            with repo.view() as view:
                updated = view.graph.all_nodes(), view.graph.all_edges(), view.graph.unbound()
                assert [set(rows) for rows in updated] == [set(rows) for rows in graph_of(files)]
