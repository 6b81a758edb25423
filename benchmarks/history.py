"""Measure the History view on a repository's last commits: preparation, steps and disk.

    python benchmarks/history.py GIT_DIR [--commits 50] [--symbol NAME]

The repository is cloned into a temporary folder, with a data folder of its own. Preparation is timed twice over: the
commits' graphs, and then each view's frames, from opening the page until the slider shows. A step runs from the key
press until that commit is painted. It needs playwright, and chromium on PATH.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from first_view import QUIET
from playwright.sync_api import sync_playwright

from edgehop import Queries, Repository

STEP_BACK = """() => new Promise((resolve) => {
  const caption = () => document.querySelector("#timeline .caption").textContent;
  const [before, started] = [caption(), performance.now()];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: ",", bubbles: true }));
  const check = () => caption() !== before && document.querySelector("main[aria-busy=false]")
    ? requestAnimationFrame(() => resolve((performance.now() - started) / 1000)) : requestAnimationFrame(check);
  check();
})"""


@contextmanager
def timed(title):
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    print(f"{title}: {time.perf_counter() - wall:.1f} s ({sum(os.times()[:4]) - cpu:.1f} s of CPU)", flush=True)


def megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 2**20


def play(browser, address, commits, **subject):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    started = time.perf_counter()
    page.goto(f"{address}#{urlencode({'view': 'history', 'count': commits, **subject})}")
    page.wait_for_selector("#timeline .player:visible", timeout=0)
    opening = time.perf_counter() - started
    steps = [page.evaluate(STEP_BACK) for _ in range(commits - 1)]
    print(
        f"{urlencode(subject)}: frames {opening:.1f} s; "
        f"a step {statistics.median(steps):.3f} s at the median, {max(steps):.3f} s at worst, of {len(steps)}",
        flush=True,
    )
    page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("git_dir")
    parser.add_argument("--commits", type=int, default=50)
    parser.add_argument("--symbol", help="also play its neighbourhood, and time `edgehop history` on it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        checkout, home = Path(folder, "checkout"), Path(folder, "home")
        os.environ["EDGEHOP_HOME"] = str(home)
        subprocess.run(["git", "clone", "-q", "--", arguments.git_dir, checkout], check=True)
        with Repository(checkout) as repo:
            with timed("index"):
                repo.index(jobs=1)
            indexed = megabytes(home)
            timeline = repo.timeline(count=arguments.commits)
            with timed(f"graphs of {len(timeline.commits)} commits"):
                timeline.prepare(jobs=1)
            print(f"disk: {megabytes(home) - indexed:.1f} MB, beside {indexed:.1f} MB for the index")
            if arguments.symbol:
                with timed(f"history {arguments.symbol}"):
                    Queries(repo).history(arguments.symbol)
        subjects = [{"by": "system"}, {"by": "projects"}, *([{"id": arguments.symbol}] if arguments.symbol else [])]
        command = [sys.executable, "-m", "edgehop_cli", "serve", "--port", "0"]
        with subprocess.Popen(command, cwd=checkout, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                address = re.search(r"http://\S+", server.stdout.readline())[0]
                with sync_playwright() as playwright:
                    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
                    for subject in subjects:
                        play(browser, address, len(timeline.commits), **subject)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
