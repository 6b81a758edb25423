"""Time EdgeHop and CodeGraph in turn, as whole processes, on scratch copies of git checkouts.

    python benchmarks/speed.py CSHARP_CHECKOUT TYPESCRIPT_CHECKOUT [--efcore CHECKOUT] [--peer CODEGRAPH] [--only PART]

Each figure is the median of three runs, but efcore and the tenfold copy are indexed once. The targets are set for
jellyfin as the C# checkout. It needs psutil, and a machine that is doing nothing else.
"""

import argparse
import asyncio
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from mcp import ClientSession, StdioServerParameters, stdio_client

EDGEHOP = shutil.which("edgehop", path=Path(sys.executable).parent) or "edgehop"
PEER_SETTINGS = {
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}
RUNS = 3
PARTS = ("cold", "edits", "mcp", "scale", "efcore", "shapes")
OUR_JOBS = {
    "cold": ["index"],
    "update": ["index"],
    "callers": ["get-callers"],
    "query": ["query"],
    "context": ["context"],
}
PEER_JOBS = {"cold": ["init", "-y", "."], "update": ["sync"], "callers": ["callers"], "query": ["query"]}
PEER_JOBS["context"] = PEER_JOBS["query"]  # the target for `context` is the peer's search


def measure(command, folder, env, *, memory=False):
    """Seconds, and the peak of the resident megabytes of all the processes together."""
    started = time.perf_counter()
    process = psutil.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    samples, ended = [0], threading.Event()

    def sample():
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                samples.append(sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))

    if memory:
        threading.Thread(target=sample).start()
    errors = process.communicate()[1]
    seconds = time.perf_counter() - started
    ended.set()
    if process.returncode:
        sys.exit(f"{command} failed: {errors.decode(errors='replace')}")
    return seconds, max(samples) / 1e6


class Bench:
    """One checkout, and each tool's commands for it."""

    def __init__(self, folder, peer, runs):
        self.folder, self.home = folder, folder.with_name(f"{folder.name}-home")
        self.env = os.environ | PEER_SETTINGS | {"HOME": str(self.home), "EDGEHOP_HOME": str(self.home / "edgehop")}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # as after a pip install, modules are compiled once
        self.tools = [(EDGEHOP, OUR_JOBS), (peer, PEER_JOBS)] if peer else [(EDGEHOP, OUR_JOBS)]
        self.runs, self.numbers = runs, itertools.count()

    def in_turn(self, job, *arguments, before=lambda: None, memory=False):
        """The median seconds and megabytes of each tool."""
        runs = []
        commands = [[program, *jobs[job], *arguments] for program, jobs in self.tools]
        for _ in range(self.runs):
            before()
            runs.append([measure(command, self.folder, self.env, memory=memory) for command in commands])
        return [tuple(map(statistics.median, zip(*tool, strict=True))) for tool in zip(*runs, strict=True)]

    def seconds(self, job, *arguments, before=lambda: None):
        return [seconds for seconds, _ in self.in_turn(job, *arguments, before=before)]

    def query_costs(self, slack):
        script = Path(__file__).with_name("query_costs.py")
        subprocess.run([sys.executable, script, self.folder, f"--slack={slack}"], env=self.env, check=True)

    def cold(self):
        def forget():
            for folder in (self.home, self.folder / ".codegraph"):
                shutil.rmtree(folder, ignore_errors=True)
            self.home.mkdir()

        return self.in_turn("cold", before=forget, memory=True)

    def choose_class(self):
        """The class of median length among those with ten methods or more, and its most called method."""
        export = subprocess.check_output([EDGEHOP, "export", "--format", "node-link"], cwd=self.folder, env=self.env)
        graph = json.loads(export)
        nodes, methods, calls = {node["id"]: node for node in graph["nodes"]}, {}, {}
        for edge in graph["edges"]:
            source, target = nodes[edge["source"]], nodes[edge["target"]]
            if edge["type"] == "CALLS":
                calls[target["id"]] = calls.get(target["id"], 0) + 1
            elif edge["type"] == "CONTAINS" and source.get("flavor") == "class" and target.get("flavor") == "method":
                methods.setdefault(source["id"], []).append(target)
        classes = [nodes[id] for id, own in methods.items() if len(own) >= 10 and not any(m.get("isTest") for m in own)]
        classes = [node for node in classes if node["language"] == "csharp"]
        chosen = sorted(classes, key=lambda node: (node["endLine"] - node["line"], node["id"]))[len(classes) // 2]
        method = max(methods[chosen["id"]], key=lambda node: calls.get(node["id"], 0))
        self.use_class(chosen["sourceDoc"], chosen["simpleName"])
        return f"{chosen['simpleName']}.{method['simpleName']}"

    def use_class(self, path, name):
        """Give the class a probe, so that the effect of an edit can be asked for."""
        self.path, self.class_name = path, name
        self._insert(rf"class {name}\b[^{{]*\{{", "\nstatic void ProbeTarget() { }\nstatic void ProbeCaller() {\n}\n")

    def edit_body(self):
        """Adds a line with a call, which moves all the class's other members down."""
        self._insert(r"ProbeCaller\(\) \{", "\nProbeTarget();")

    def add_method(self):
        name = f"Added{next(self.numbers)}"
        self._insert(r"ProbeTarget\(\) \{ \}", f"\npublic void {name}() {{ ProbeTarget(); }}")
        return name

    def _insert(self, after, text):
        file = self.folder / self.path
        old = file.read_text("utf-8")
        end = re.search(after, old).end()
        file.write_text(old[:end] + text + old[end:], "utf-8")

    async def over_mcp(self, symbol):
        """Seconds: the 95th percentile of a query, and from each kind of edit to an answer that shows it."""
        server = StdioServerParameters(command=EDGEHOP, args=["mcp"], cwd=self.folder, env=self.env)
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()

            async def callers(of):
                started = time.perf_counter()
                reply = await session.call_tool("get_callers", {"symbolId": of})
                assert not reply.is_error, reply
                return time.perf_counter() - started, reply.content[0].text

            for _ in range(5):
                await callers(symbol)
            warm = statistics.quantiles([(await callers(symbol))[0] for _ in range(200)], n=20)[-1]
            probe = f"{self.class_name}.ProbeTarget"
            bodies, additions = [], []
            for _ in range(RUNS):
                before = (await callers(probe))[1]
                self.edit_body()
                seconds, answer = await callers(probe)
                assert answer != before
                bodies.append(seconds)
                name = self.add_method()
                seconds, answer = await callers(probe)
                assert name in answer
                additions.append(seconds)
        return warm, statistics.median(bodies), statistics.median(additions)


def multiply(checkout, destination, times):
    """Copies whose folders, projects and namespaces each have another name."""
    files = subprocess.check_output(["git", "ls-files", "-z"], cwd=checkout, encoding="utf-8").split("\0")[:-1]
    contents = {name: (checkout / name).read_bytes() for name in files}
    declared = (re.findall(rb"^namespace (\w+)", data, re.MULTILINE) for data in contents.values())
    roots = {root for found in declared for root in found} - {b"System", b"Microsoft"}
    pattern = re.compile(rb"\b(%s)\b" % b"|".join(sorted(roots)))
    for copy in range(times):
        renamed = rb"\1Copy%d" % copy if copy else rb"\1"
        for name, data in contents.items():
            file = destination / f"copy{copy}" / pattern.sub(renamed, name.encode()).decode()
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(pattern.sub(renamed, data) if name.endswith((".cs", "proj", ".props", ".sln")) else data)
    for step in (["init", "-q"], ["-c", "core.safecrlf=false", "add", "-Af"]):
        subprocess.run(["git", *step], cwd=destination, check=True)
    return destination


def show(label, figures, unit="s", most=None):
    """`most` is the ratio that EdgeHop is to stay within."""
    cells = [f"{figure:,.{0 if unit == 'MB' else 3}f} {unit}" for figure in figures]
    if figures[1:]:
        ratio = round(figures[0] / figures[1], 2)
        cells.append(f"{ratio:.2f}")
        if most:
            cells += [f"{most:.2f}", "met" if ratio <= most else "MISSED"]
    print(f"{label:46}", *(f"{cell:>12}" for cell in cells), flush=True)


def cold(bench, most_time=None, most_memory=None):
    """EdgeHop's seconds and megabytes."""
    seconds, megabytes = zip(*bench.cold(), strict=True)
    show(f"cold index, {bench.folder.name}", seconds, most=most_time)
    show(f"peak memory, {bench.folder.name}", megabytes, "MB", most_memory)
    return seconds[0], megabytes[0]


def edits(bench, symbol):
    show("update after a body edit", bench.seconds("update", before=bench.edit_body), most=0.15)
    show("update after adding a method", bench.seconds("update", before=bench.add_method))
    show("CLI callers", bench.seconds("callers", symbol), most=0.39)


def over_mcp(bench, symbol):
    labels = ("MCP query, p95", "MCP body edit to answer", "MCP new method to answer")
    for label, figure in zip(labels, asyncio.run(bench.over_mcp(symbol)), strict=True):
        show(label, [figure])
    bench.query_costs(slack=1)


def tenfold(bench, checkout, seconds, megabytes):
    large = Bench(multiply(checkout, bench.folder.with_name("tenfold"), 10), None, runs=1)
    ((large_seconds, large_megabytes),) = large.cold()
    show("ten times, and once: cold index", [large_seconds, seconds])
    show("ten times, and once: peak memory", [large_megabytes, megabytes], "MB")
    large.use_class(f"copy0/{bench.path}", bench.class_name)
    large.in_turn("update")
    show("ten times: body edit", large.seconds("update", before=large.edit_body))


def efcore(bench):
    """`DbContext` is the class that most of its code depends on."""

    def first_answers(when, before=lambda: None):
        show(f"first query, {when}", bench.seconds("query", "change tracking", before=before), most=1)
        show(f"first context, {when}", bench.seconds("context", "ChangeTracking.ChangeTracker", before=before), most=1)

    def edit_and_update():
        bench.add_method()
        for program, jobs in bench.tools:
            measure([program, *jobs["update"]], bench.folder, bench.env)

    cold(bench, 0.35, 0.4)
    first_answers("after indexing")
    bench.use_class("src/EFCore/DbContext.cs", "DbContext")
    bench.in_turn("update")
    bench.runs = RUNS
    show("update after adding a method to DbContext", bench.seconds("update", before=bench.add_method), most=0.1)
    first_answers("after such an edit", edit_and_update)
    bench.query_costs(slack=2)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("csharp", type=Path)
    parser.add_argument("typescript", type=Path)
    parser.add_argument("--efcore", type=Path, help="a checkout of dotnet/efcore, for the part of that name")
    parser.add_argument("--peer", help="the codegraph command")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    parts = set(args.only)
    print(" " * 46, *(f"{heading:>12}" for heading in ("EdgeHop", "CodeGraph", "ratio", "target")))
    with tempfile.TemporaryDirectory() as scratch:

        def copy_of(checkout, runs=RUNS):
            folder = Path(scratch, checkout.resolve().name)
            shutil.copytree(checkout, folder, symlinks=True)
            # The peer keeps its data in the checkout. To EdgeHop, that would be a change by the user.
            (folder / ".git/info").mkdir(exist_ok=True)
            with open(folder / ".git/info/exclude", "a", encoding="utf-8") as excluded:
                excluded.write("\n.codegraph/\n")
            return Bench(folder, args.peer, runs)

        if "cold" in parts:
            cold(copy_of(args.typescript))
        if parts & {"cold", "edits", "mcp", "scale"}:
            bench = copy_of(args.csharp)
            seconds, megabytes = cold(bench, 0.4, 0.4)
        if parts & {"edits", "mcp", "scale"}:
            symbol = bench.choose_class()
            print(f"edits in {bench.path}; callers of {symbol}")
            bench.in_turn("update")
        if "edits" in parts:
            edits(bench, symbol)
        if "mcp" in parts:
            over_mcp(bench, symbol)
        if "scale" in parts:
            tenfold(bench, args.csharp, seconds, megabytes)
        if "efcore" in parts and args.efcore:
            efcore(copy_of(args.efcore, runs=1))
    if "shapes" in parts:
        # Not from this process, whose peak of memory its children would inherit.
        subprocess.run([sys.executable, Path(__file__).with_name("shapes.py")])


if __name__ == "__main__":
    main()
