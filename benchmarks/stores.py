"""Indexes a repository into SQLite and into Neo4j, compares all that they answer, and times Neo4j.

    python benchmarks/stores.py REPOSITORY... [--symbols 200]

It uses the server at NEO4J_URI, or else starts the tests' own. Queries are timed without the check for edited files.
"""

import argparse
import os
import random
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import msgspec

from edgehop import Queries, Repository
from edgehop.queries.engine import snapshot

LAUNCHER = Path(__file__).parents[1] / "tests" / "neo4j" / "server" / "launch.py"


@contextmanager
def server(folder):
    if os.environ.get("NEO4J_URI"):
        yield
        return
    local = runpy.run_path(str(LAUNCHER))["LocalServer"](folder, ["-Xms2g", "-Xmx2g"])
    local.start()
    os.environ.update(local.environment)
    try:
        yield
    finally:
        local.kill()


def edgehop(root, *words):
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "edgehop_cli", *words], cwd=root, check=True, capture_output=True)
    return done.stdout, time.perf_counter() - started


def answers(queries, nodes):
    found = [queries.graph_stats()]
    for node in nodes:
        callers = queries.get_callers(node.id, depth=5)
        start = callers.callers[-1].id if callers.callers else nodes[0].id
        found += [callers, queries.find_symbol(node.simple_name), queries.get_path(start, node.id)]
        found.append(queries.get_relationships(node.id, direction="both"))
    for answer in found:
        if cursor := getattr(answer, "cursor", None):
            answer.cursor = cursor.partition("-")[0]  # the rest names the write that made the graph
    return [msgspec.json.encode(answer) for answer in found]


def time_callers(queries, nodes):
    """With the server warm: first with every row read from the store, then with what the process remembers."""
    unseen, again = [], []
    for node in nodes:
        snapshot._memories.clear()
        for times in (unseen, again):
            started = time.perf_counter()
            queries.get_callers(node.id, depth=5)
            times.append((time.perf_counter() - started) * 1000)
    for label, times in (("read from the store", unseen), ("asked again", again)):
        median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"  get_callers at depth 5, {label}: median {median:.0f} ms, p95 {p95:.0f} ms")


def measure(root, backend, scratch, symbols):
    """The export, the answers, and the seconds that a first index took."""
    os.environ.update(EDGEHOP_BACKEND=backend, EDGEHOP_HOME=tempfile.mkdtemp(dir=scratch))
    _, seconds = edgehop(root, "index")
    export, _ = edgehop(root, "export", "--format", "node-link")
    with Repository(root) as repo:
        queries = Queries(repo, refresh=False)
        with queries.reading() as reading:
            nodes = sorted(reading.graph.all_nodes(), key=lambda node: node.id)
            called = sorted({edge.target for edge in reading.graph.all_edges(["CALLS"])})
            callees = list(reading.nodes(random.Random(1).sample(called, min(symbols, len(called)))).values())
        found = answers(queries, random.Random(1).sample(nodes, min(symbols, len(nodes))))
        print(f"{root.name} in {backend}: index {seconds:.1f} s")
        time_callers(queries, callees)
        repo.prune(repo.current_branch())
    return export, found, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--symbols", type=int, default=200)
    options = parser.parse_args()
    os.environ["EDGEHOP_BRANCH"] = "store-benchmark"  # so that no graph of the user's is replaced in their server
    faults = 0
    with tempfile.TemporaryDirectory() as scratch, server(scratch):
        for root in options.repositories:
            export, found, seconds = measure(root.resolve(), "sqlite", scratch, options.symbols)
            its_export, it_found, its_seconds = measure(root.resolve(), "neo4j", scratch, options.symbols)
            differing = sum(ours != its for ours, its in zip(found, it_found, strict=True))
            faults += differing + (export != its_export)
            print(f"{root.name}: Neo4j takes {its_seconds / seconds:.1f} times as long to index;", end=" ")
            print(f"exports {'are the same' if export == its_export else 'DIFFER'};", end=" ")
            print(f"{differing} of {len(found)} answers differ")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
