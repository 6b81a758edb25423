"""Kills `rename --apply` at random moments of its write. The next command must leave all files renamed, or none.

    python benchmarks/rename_kills.py [--count 200] [--seed 1]

One process plans the rename of a Java class and its file. At the write it forks, again and again: each child goes on
with the write until a signal ends it. A query on a newly opened repository is the next command. POSIX only.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

from edgehop import Queries, Repository
from edgehop.workspace.journal import Journal

OLD = {"Cart.java": "public class Cart {}\n"} | {f"Use{n}.java": f"class Use{n} {{ Cart held; }}\n" for n in range(5)}
NEW = {path.replace("Cart", "Bag"): text.replace("Cart", "Bag") for path, text in OLD.items()}


def state(root):
    texts = {path.name: path.read_text() for path in root.iterdir()}
    if texts == OLD:
        return "none"
    return "all" if texts == NEW else "mixed"


def restore(root):
    for path in root.iterdir():
        path.unlink()
    for name, text in OLD.items():
        (root / name).write_text(text)


def planned_write(root):
    """The call by which `--apply` writes."""
    with Repository(root) as repo, mock.patch.object(Journal, "apply", autospec=True) as apply:
        repo.index()
        Queries(repo).rename("Cart.java#Cart", "Bag", apply=True)
    return lambda: Journal.apply(*apply.call_args.args)


def is_killed(write, delay):
    """The child's own timer ends it, as a parent could not be sure to run in time."""
    child = os.fork()
    if child == 0:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)  # fatal at once, as SIGKILL is: no Python runs
        signal.setitimer(signal.ITIMER_REAL, delay)
        try:
            write()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, outcomes = random.Random(options.seed), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGEHOP_HOME"] = str(Path(scratch, "home"))
        (root := Path(scratch, "code")).mkdir()
        restore(root)
        write = planned_write(root)
        start = time.perf_counter()
        write()
        longest = time.perf_counter() - start
        while outcomes.total() < options.count:
            restore(root)
            delay = rng.uniform(1e-6, longest)
            if not is_killed(write, delay):
                longest = (longest + delay) / 2
                continue
            longest *= 1.05  # so that the end of the write stays within reach
            left = state(root)
            with Repository(root) as repo:
                Queries(repo).find_symbol("Use0")
            outcomes[left, state(root)] += 1
    for (left, settled), count in sorted(outcomes.items()):
        print(f"{count} kills left {left} renamed, and the next command {settled}")
    return any(settled == "mixed" for _, settled in outcomes)


if __name__ == "__main__":
    sys.exit(main())
