"""Index code of the shapes that invite quadratic work, at one size and at ten times that size.

    python benchmarks/shapes.py [WORD...] [--scale 1]

Declarations and their uses both grow. Each shape is indexed in a process of its own, on one core. `whole` compares CPU
times as a user meets them, and `net` leaves out what even the smallest repository costs. A shape fails if it costs more
than 12 times as much, or if a use is not bound to just the declaration that it means. Words choose shapes by name.
"""

import argparse
import gc
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from edgehop import Repository

LIMIT = 12
RUNS = 3
PROJECT = '<Project Sdk="Microsoft.NET.Sdk" />'


class Shape(NamedTuple):
    """In the text of a file, `#` stands for a number, and what is between `«` and `»` is repeated for each number.

    A file with `#` in its path is repeated too. Every `Use#` or `use#` has one edge, to a symbol of its own.
    """

    size: int  # the smaller
    files: dict[str, str]
    edge_type: str = "CALLS"

    def write(self, folder: Path, size: int) -> None:
        for path, text in self.files.items():
            pieces = text.replace("»", "«").split("«")
            pieces[1::2] = ["".join(f"{_numbered(piece, n)}\n" for n in range(size)) for piece in pieces[1::2]]
            for number in range(size if "#" in path else 1):
                file = folder / _numbered(path, number)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(_numbered("".join(pieces), number), "utf-8")


def _numbered(text: str, number: int) -> str:
    """`#+` is the next number."""
    return text.replace("#+", str(number + 1)).replace("#", str(number))


def csharp(files: dict[str, str]) -> Shape:
    texts = {f"{name}.cs": f"using System.Collections.Generic;\n{text}" for name, text in files.items()}
    return Shape(80, {"Shop.csproj": PROJECT, **texts})


def java(files: dict[str, str]) -> Shape:
    return Shape(80, {f"shop/{name}.java": f"package shop;\n{text}" for name, text in files.items()})


SHAPES = {
    "C# extension methods, one class": csharp({
        "Models": "«public class Order# { }»",
        "Mapping": "public static class Mapping { «public static int ToDto(this Order# order) => #;» }",
        "Page": "class Page { «int Use#(Order# order) => order.ToDto();» }",
    }),
    "C# extension methods, a file each": csharp({
        "Order#": "public class Order# { } public static class Map# { public static int ToDto(this Order# o) => #; }",
        "Page#": "class Page# { int Use#(Order# order) => order.ToDto(); }",
    }),
    "C# extension methods, generic receivers": csharp({
        "Order#": "class Order# { } static class Map# { internal static int ToDto(this IEnumerable<Order#> o) => #; }",
        "Page#": "class Page# { int Use#(List<Order#> orders) => orders.ToDto(); }",
    }),
    "C# overloads, one caller": csharp({
        "Models": "«public class Order# { }»",
        "Till": "class Till { «int Ring(Order# order) => #;» «int Use#(Order# order) => Ring(order);» }",
    }),
    "C# overloads, a file each": csharp({
        "Till": "public class Till { «public int Ring(int count, Order# order) => #;» }",
        "Page#": "public class Order# { } class Page# { int Use#(Till till) => till.Ring(1, new Order#()); }",
    }),
    "C# overloads, overridden": csharp({
        "IVisitor": "public interface IVisitor { «void Visit(Order# order);» }",
        "Walker": "public class Walker : IVisitor { «public virtual void Visit(Order# order) { }» }",
        "Printer": "public class Printer : Walker { «public override void Visit(Order# order) { }» }",
        "Order#": "public class Order# { void Use#(Printer printer) => printer.Visit(this); }",
    }),
    "C# partial parts": csharp({
        "Till#": "partial class Till { int Ring#() => #; int Use#() => Ring#(); }",
    }),
    "C# class and enum, huge": csharp({
        "Till": "public enum Key { «Key#,» } public class Till { «public int Ring#(Key key = Key.Key#) => #;» }",
        "Page#": "class Page# { int Use#(Till till) => till.Ring#(Key.Key#); }",
    }),
    "Java overloads, one caller": java({
        "Models": "«class Order# { }»",
        "Till": "class Till { «int ring(Order# order) { return #; }» «int use#(Order# o) { return ring(o); }» }",
    }),
    "Java overloads, overridden": java({
        "Visitor": "interface Visitor { «void visit(Order# order);» }",
        "Printer": "class Printer implements Visitor { «public void visit(Order# order) { }» }",
        "Order#": "class Order# { void use#(Printer printer) { printer.visit(this); } }",
    }),
    "Kotlin overloads": Shape(80, {
        "Till.kt": "package shop\n«fun ring(order: Order#): Int = #»",
        "Order#.kt": "package shop\nclass Order#\nfun use#(order: Order#): Int = ring(order)\n",
    }),
    "Kotlin extension functions": Shape(80, {
        "Order#.kt": "package shop\nclass Order#\nfun Order#.toDto(): Int = #\n",
        "Page#.kt": "package shop\nfun use#(order: Order#): Int = order.toDto()\n",
    }),
    "Go interfaces that share String()": Shape(60, {
        "go.mod": "module shop\n",
        "kinds.go": "package shop\n«type Kind# interface { String() string; M#() }»",
        "use#.go": 'package shop\ntype Use# struct{}\nfunc (Use#) String() string { return "" }\nfunc (Use#) M#() {}\n',
    }, "IMPLEMENTS"),
    "Python import *": Shape(50, {
        "shop/__init__.py": "«from .part# import *»",
        "shop/part#.py": "def ring#(): pass\n",
        "page#.py": "from shop import ring#\ndef use#(): ring#()\n",
    }),
    "Python import *, of all": Shape(50, {
        "shop/__init__.py": "«from .part# import *»",
        "shop/part#.py": "def ring#(): pass\n",
        "page#.py": "from shop import *\ndef use#(): print(ring#())\n",
    }),
    "TypeScript overloads on string literals": Shape(60, {
        "bus.ts": '«export class Event# { run() {} }»«export function get(name: "e#"): Event#;»'
        "export function get(name: string): unknown { return name; }",
        "page#.ts": 'import { get } from "./bus";\nconst event = get("e#");\nexport function use#() { event.run(); }',
    }),
    "TypeScript barrel": Shape(60, {
        "lib/index.ts": '«export * from "./part#";»',
        "lib/part#.ts": "export function ring#() {}",
        "page#.ts": 'import { ring# } from "./lib";\nexport function use#() { ring#(); }',
    }),
    "TypeScript export * chain": Shape(60, {
        "lib/part#.ts": 'export * from "./part#+";\nexport function ring#() {}',
        "page#.ts": 'import { ring# } from "./lib/part0";\nexport function use#() { ring#(); }',
    }),
    "TypeScript class and enum, huge": Shape(60, {
        "till.ts": "export enum Key { «Key#,» }\nexport class Till { «ring#(key: Key) {}» }",
        "page#.ts": 'import { Key, Till } from "./till";\nexport function use#(till: Till) { till.ring#(Key.Key#); }',
    }),
}  # fmt: skip


def is_bound(repository: Repository, shape: Shape, size: int) -> bool:
    """Whether each use has one certain edge, and no two lead to the same symbol."""
    with repository.view(refresh=False) as view:
        uses = [node.id for node in view.graph.all_nodes() if node.simple_name.lower().startswith("use")]
        edges = [edge for edge in view.graph.edges(uses, "out") if edge.type == shape.edge_type]
    certain = [edge for edge in edges if edge.trust == "extracted"]
    return size == len(edges) == len({edge.source for edge in certain}) == len({edge.target for edge in certain})


def peak_megabytes() -> float:
    import resource  # not on Windows, where the tests still use the shapes

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def seconds_to_build(folder: Path) -> float:
    """CPU time, from nothing."""
    os.environ["EDGEHOP_HOME"] = tempfile.mkdtemp(dir=folder.parent)
    gc.collect()
    gc.freeze()  # so that no build pays for what earlier ones left
    with Repository(folder) as repository:
        started = time.process_time()
        repository.index(jobs=1)
        return time.process_time() - started


def net_seconds(least: Path, small: Path, large: Path) -> tuple[float, float]:
    """Those of the small and the large repository, beyond the least's.

    A machine's speed drifts, and a short run is likelier to be lucky than a long one. So the small one is built ten
    times, half before the large one and half after, and the two sizes meet the same conditions for as long.
    """

    def five_pairs() -> list[tuple[float, float]]:
        return [(seconds_to_build(least), seconds_to_build(small)) for _ in range(5)]

    before, of_large, after = five_pairs(), seconds_to_build(large), five_pairs()
    fixed, of_small = map(statistics.mean, zip(*before, *after, strict=True))
    return of_small - fixed, of_large - fixed


def measure(name: str, scale: int, runs: int) -> dict[str, float]:
    """In a new process. The times are those of the median run."""
    shape = SHAPES[name]
    with tempfile.TemporaryDirectory() as scratch:
        sizes = (1, shape.size * scale, shape.size * scale * 10)
        folders = [Path(scratch, str(size)) for size in sizes]
        clock, peaks, bound = [], [], []
        for size, folder in zip(sizes, folders, strict=True):
            shape.write(folder, size)
            seconds_to_build(folder)
            clock.append(time.process_time())
            peaks.append(peak_megabytes())
            with Repository(folder) as repository:
                bound.append(is_bound(repository, shape, size))
        times = sorted((net_seconds(*folders) for _ in range(runs)), key=lambda pair: pair[1] / pair[0])
    start_up, (small, large) = clock[0], times[runs // 2]
    return {
        "small": start_up + small,
        "large": start_up + large,
        "net": large / small,
        "memory": peaks[2] / peaks[1],
        "bound": all(bound[1:]),
    }


def report(wanted: Callable[[str], bool] = bool, scale: int = 1, runs: int = RUNS) -> bool:
    """Print a line for each shape. Says whether all keep to the limit."""
    print(f"{'':42} {'size':>5} {'CPU':>8} {'tenfold':>8} {'whole':>6} {'net':>6} {'memory':>6}")
    is_met = True
    for name in filter(wanted, SHAPES):
        command = [sys.executable, __file__, "--measure", name, "--scale", str(scale), "--runs", str(runs)]
        found = json.loads(subprocess.check_output(command))
        ratios = (found["large"] / found["small"], found["net"], found["memory"])
        verdict = "TOO DEAR" if max(ratios) > LIMIT else ""
        if not found["bound"]:
            verdict = "WRONG EDGES"
        is_met &= not verdict
        times = f"{found['small']:6.2f} s {found['large']:6.2f} s"
        print(f"{name:42} {SHAPES[name].size * scale:5} {times}", *(f"{r:6.1f}" for r in ratios), verdict, flush=True)
    return is_met


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--scale", type=int, default=1, help="multiplies both sizes")
    parser.add_argument("--runs", type=int, default=RUNS)
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(measure(args.measure, args.scale, args.runs)))
    elif not report(lambda name: all(word.lower() in name.lower() for word in args.words), args.scale, args.runs):
        sys.exit(1)


if __name__ == "__main__":
    main()
