"""Say where EdgeHop installs without a compiler, by resolving its dependencies with wheels only.

    python scripts/check_wheels.py [EXTRA ...]

It prints a table for docs/install.md: of the base install, or of what the extras add. It needs `uv`.
macOS is taken to be version 15, unless MACOSX_DEPLOYMENT_TARGET names another.
"""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import distributions

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
PLATFORMS = {
    "Windows x64": "x86_64-pc-windows-msvc",
    "Windows Arm": "aarch64-pc-windows-msvc",
    "macOS Intel": "x86_64-apple-darwin",
    "macOS Arm": "aarch64-apple-darwin",
    "Linux x64": "x86_64-manylinux_2_28",
    "Linux Arm": "aarch64-manylinux_2_28",
}


def resolve(requirements: list[str], *options: str) -> list[dict[str, Any]] | None:
    """The chosen packages, each with the wheels that suit the target. None if there is no solution."""
    command = ["uv", "pip", "compile", "-", "--no-config", "--quiet", "--format=pylock.toml", *options]
    done = subprocess.run(command, input="\n".join(requirements), capture_output=True, encoding="utf-8")
    if done.returncode == 0:
        return tomllib.loads(done.stdout)["packages"]
    if "No solution found" not in done.stderr:
        sys.exit(done.stderr)
    return None


def verdict(requirements: list[str], platform: str, python: str) -> str:
    """pip takes a package's newest release even if it must compile it, unless it is told to prefer wheels."""
    target = f"--python-platform={platform}", f"--python-version={python}"
    newest = resolve(requirements, *target)
    if newest is None:
        return "not installable"
    unbuilt = [package["name"] for package in newest if not package.get("wheels")]
    if not unbuilt:
        return "wheels"
    # Each is tried alone first, since the resolver would go through every release of all that depend on it.
    lacking = []
    for name in unbuilt:
        declared = [each for each in requirements if distributions.name_of(each) == name]
        if resolve(declared or [name], *target, "--only-binary=:all:", "--no-deps") is None:
            lacking.append(name)
    if lacking:
        return f"compiles {', '.join(lacking)}"
    if resolve(requirements, *target, "--only-binary=:all:") is None:
        return f"compiles {', '.join(unbuilt)}"
    return f"older wheel of {', '.join(unbuilt)}"


def main() -> None:
    extras = sys.argv[1:]
    if not distributions.extras().keys() >= set(extras):
        sys.exit(__doc__)
    members = distributions.members(extras)
    if extras:
        members = [member for member in members if member not in distributions.members()]
    requirements = distributions.outside_requirements(members)
    os.environ.setdefault("MACOSX_DEPLOYMENT_TARGET", "15.0")
    print("| System | Python | Result |\n| --- | --- | --- |")
    for system, platform in PLATFORMS.items():
        with ThreadPoolExecutor(len(PYTHONS)) as threads:
            verdicts = threads.map(partial(verdict, requirements, platform), PYTHONS)
        pythons_by_verdict: dict[str, list[str]] = {}
        for python, result in zip(PYTHONS, verdicts, strict=True):
            pythons_by_verdict.setdefault(result, []).append(python)
        for result, pythons in pythons_by_verdict.items():
            print(f"| {system} | {', '.join(pythons)} | {result} |", flush=True)


if __name__ == "__main__":
    main()
