"""The size and the latency of MCP replies, through a real client, beside the latency that each tool is to stay within.

    python benchmarks/query_costs.py PATH [PATH ...] [--slack 2]

Times are round trips in milliseconds, the freshness check included. The repository is to be indexed already.

"first" is the slowest first call about one of the busiest symbols, and "warm" covers the calls that repeat one, which a
server that watches answers from memory. "new" covers calls that repeat nothing, made afterwards about methods chosen by
chance. Sizes are in characters, over both formats.
"""

import argparse
import json
import os
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import anyio
import msgspec
from mcp import Client, StdioServerParameters

from edgehop import Queries, Repository

REPEATS = 3
LIMIT_MS = 10
WIDER_LIMITS_MS = {"impact": 40, "get_path": 40, "query": 40}


@dataclass
class Row:
    first: list[float] = field(default_factory=list)
    warm: list[float] = field(default_factory=list)
    new: list[float] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)


def questions(symbol: dict[str, Any], other: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "find_symbol", {"query": symbol["name"][:12], "limit": 99}
    yield "get_callers", {"symbolId": symbol["id"]}
    yield "get_relationships", {"symbolId": symbol["id"], "direction": "both"}
    yield "get_path", {"fromId": symbol["id"], "toId": other["id"]}
    yield "context", {"symbol": symbol["id"], "source": True}
    yield "impact", {"symbol": symbol["id"], "depth": 3}
    yield "query", {"query": symbol["ref"]}


async def ask(client: Client, tool: str, arguments: dict[str, Any]) -> tuple[str, float]:
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    elapsed = 1000 * (time.perf_counter() - started)
    text = "".join(getattr(part, "text", "") for part in result.content)
    if result.is_error:
        sys.exit(f"{tool} {arguments}: {text}")
    return text, elapsed


def some_methods(path: str, count: int) -> list[dict[str, Any]]:
    with Repository(path) as repo, Queries(repo).open() as context:
        methods = [node for node in context.all_nodes() if node.kind == "Method" and not node.is_test]
        chosen = random.Random(0).sample(methods, min(count, len(methods)))
        return [msgspec.to_builtins(hit) for hit in context.hits(chosen)]


def questions_about(symbols: list[dict[str, Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    for symbol, other in zip(symbols, [*symbols[1:], symbols[0]], strict=True):
        yield from questions(symbol, other)


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


async def measure(path: str, count: int, slack: float) -> None:
    methods = some_methods(path, count)
    rows: dict[str, Row] = defaultdict(Row)
    arguments = ["-m", "edgehop_cli", "mcp", "--repo", path]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        listed = (await client.list_tools()).model_dump_json(by_alias=True, exclude_none=True)
        stats, _ = await ask(client, "graph_stats", {"topN": count})
        hubs = [hub["symbol"] for hub in json.loads(stats)["godNodes"]]
        for tool, asked in questions_about(hubs):
            row = rows[tool]
            row.first.append((await ask(client, tool, asked))[1])
            row.warm += [(await ask(client, tool, asked))[1] for _ in range(REPEATS)]
            row.sizes += [len((await ask(client, tool, asked | {"format": each}))[0]) for each in ("text", "json")]
        for tool, asked in questions_about(methods):
            rows[tool].new.append((await ask(client, tool, asked))[1])
    print(f"{path}: the {len(hubs)} busiest symbols; the tool list is {len(listed)} characters")
    headings = ("first", "warm p50", "warm p95", "limit", "met", "new p50", "new p95", "largest")
    print(" " * 18 + "".join(f"{heading:>10}" for heading in headings))
    for tool, row in rows.items():
        limit = slack * WIDER_LIMITS_MS.get(tool, LIMIT_MS)
        is_met = "yes" if p95(row.warm) <= limit else "NO"
        print(
            f"{tool:18}{max(row.first):10.0f}{statistics.median(row.warm):10.1f}{p95(row.warm):10.1f}{limit:10.0f}"
            f"{is_met:>10}{statistics.median(row.new):10.1f}{p95(row.new):10.1f}{max(row.sizes):10}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--symbols", type=int, default=20)
    parser.add_argument("--slack", type=float, default=1, help="multiplies the limits; 2 for efcore")
    options = parser.parse_args()
    for path in options.paths:
        anyio.run(measure, path, options.symbols, options.slack)


if __name__ == "__main__":
    main()
