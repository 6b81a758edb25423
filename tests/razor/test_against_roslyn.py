"""The shop example and the cases, compiled by Roslyn and the Razor generator, give the graph that we give."""

import json
import os
import runpy
import subprocess
from pathlib import Path

import msgspec

from dotnet_sdk import dotnet_root
from edgehop import EDGE_TYPES, KINDS
from edgehop.testing import graph_of, read_case
from tools import require_program
from toy import write

ROOT = Path(__file__).parents[2]
ORACLE = ROOT / "benchmarks/oracle"


def shop():
    folder = ROOT / "examples/shop"
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return {path.as_posix(): (folder / path).read_text("utf-8") for path in paths if not {"bin", "obj"} & {*path.parts}}


def cases():
    pages = (Path(__file__).parent / "cases").glob("*.md")
    return {f"{page.stem}/{path}": text for page in pages for path, text in read_case(page).files.items()}


def test_the_graph_is_the_compilers(tmp_path):
    environment = os.environ | {"DOTNET_ROOT": str(dotnet_root())}
    files, truth = {f"shop/{path}": text for path, text in shop().items()} | cases(), tmp_path / "truth.json"
    write(tmp_path / "code", files)
    command = [require_program("bash"), ORACLE / "truth", "csharp", tmp_path / "code", truth]
    subprocess.run(command, env=environment, check=True)
    nodes, edges, _ = graph_of(files, ["roslyn"])

    judge = runpy.run_path(str(ORACLE / "score.py"))["judge"]
    graph = msgspec.json.decode(msgspec.json.encode({"nodes": nodes, "edges": edges}))
    report, faults = judge(json.loads(truth.read_bytes()), graph, False)
    assert {label: rows for label, rows in faults.items() if rows and not label.startswith("unjudged")} == {}
    assert [report["nodes"][figure] for figure in ("recall", "precision", "sameId")] == [1, 1, 1]
    assert report["RENDERS"]["found"] > 0


def test_the_shop_has_every_node_kind_and_edge_type():
    nodes, edges, _ = graph_of(shop())
    assert {node.kind for node in nodes} == set(KINDS)
    assert {edge.type for edge in edges} >= set(EDGE_TYPES) - {
        "RPC_CALLS",
        "NAVIGATES",
        "PROVIDES",
        "MAPS_TO",
        "MENTIONS",
    }
    assert any(node.is_test for node in nodes)
