"""The case pages, compiled by Roslyn in one run, give the graph that we give; so no page's expectation can be wrong.

Those in `cases/uncompiled` need packages, which the compiler does not get.
"""

import json
import os
import re
import runpy
import subprocess
from pathlib import Path

import msgspec

from dotnet_sdk import dotnet_root
from edgehop.testing import graph_of, read_case
from tools import require_program
from toy import write

ORACLE = Path(__file__).parents[2] / "benchmarks/oracle"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>
</PropertyGroup></Project>"""
# The only names that the compiler leaves unbound: a keyword to us, the methods that it names, and an `internal`
# that the page leaves ungranted on purpose.
UNBOUND = {"nameof", "Handle", "Of", "Flush"}


def all_cases():
    files = {}
    for page in (Path(__file__).parent / "cases").glob("*.md"):
        own = read_case(page).files
        if not any(path.endswith(".csproj") for path in own):
            own[f"{page.stem}.csproj"] = PROJECT
        files |= {f"{page.stem}/{path}": text for path, text in own.items()}
    return files


def test_the_cases_are_the_compilers(tmp_path):
    environment = os.environ | {"DOTNET_ROOT": str(dotnet_root())}
    files, output = all_cases(), tmp_path / "truth.json"
    write(tmp_path / "code", files)
    command = [require_program("bash"), ORACLE / "truth", "csharp", tmp_path / "code", output]
    subprocess.run(command, env=environment, check=True)
    truth = json.loads(output.read_bytes())
    nodes, edges, unbound = graph_of(files, ["roslyn"])

    judge = runpy.run_path(str(ORACLE / "score.py"))["judge"]
    report, faults = judge(truth, msgspec.json.decode(msgspec.json.encode({"nodes": nodes, "edges": edges})), False)
    faults["unjudged CALLS"] = {row for row in faults["unjudged CALLS"] if "Flush" not in row[2]}
    # In `nameof`, the compiler binds a method's name to no one overload.
    faults["unjudged USES"] = {row for row in faults["unjudged USES"] if not re.search(r"\.(Handle|Of)\(", row[2])}
    assert {label: rows for label, rows in faults.items() if rows} == {}
    assert [report["nodes"][figure] for figure in ("recall", "precision", "sameId")] == [1, 1, 1]
    assert {row["name"] for row in truth["unresolved"]} == UNBOUND
    assert ([row for row in unbound if row.type != "CALLS_OUTSIDE"], report["CALLS"]["ambiguous"]) == ([], 0)
