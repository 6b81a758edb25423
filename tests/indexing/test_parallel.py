"""The real binders give one graph, however the files are shared among processes."""

import shutil
from pathlib import Path

from edgehop import Repository
from edgehop.indexing import workers
from edgehop.testing import read_case
from toy import rows, write

TESTS = Path(__file__).parents[1]


def test_parallel_equals_serial_in_every_language(tmp_path, monkeypatch):
    root = shutil.copytree(TESTS.parent / "examples/shop", tmp_path / "all")
    for page in [*TESTS.glob("polyglot/cases/*.md"), *sorted(TESTS.glob("js/cases/*/*.md"))[:10]]:
        write(root / page.stem, read_case(page).files)
    steps, relay = set(), workers._relay
    monkeypatch.setattr(workers, "_TASKS_A_WORKER", 1)
    monkeypatch.setattr(workers, "_relay", lambda worker, step, *rest: (steps.add(step), relay(worker, step, *rest)))
    with Repository(root) as repo:
        repo.index(jobs=1)
        serial = rows(repo, refresh=False)
        assert steps == set()
        repo.index(jobs=2, full=True)
        assert len(steps) >= 2, "both summarising and binding must have gone to the workers"
        assert rows(repo, refresh=False) == serial
        with repo.view(refresh=False) as view:
            callers = view.graph.nodes({edge.source for edge in view.graph.all_edges(["CALLS"])})
        assert len({node.language for node in callers.values()}) >= 12


def test_a_worker_that_is_full_is_replaced(tmp_path, monkeypatch):
    root = shutil.copytree(TESTS.parent / "examples/shop", tmp_path / "shop")
    started, start = [], workers._Worker._start
    monkeypatch.setattr(workers._Worker, "_start", lambda worker: started.append(start(worker)) or started[-1])
    for name, value in {"_TASKS_A_WORKER": 1, "_MOST_OBJECTS": 0, "_LEAST_UNITS": 6}.items():
        monkeypatch.setattr(workers, name, value)
    with Repository(root) as repo:
        repo.index(jobs=1)
        serial = rows(repo, refresh=False)
        repo.index(jobs=2, full=True)
        assert rows(repo, refresh=False) == serial
    assert len(started) > 2
    assert all(process.poll() is not None for process in started)
