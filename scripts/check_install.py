"""Install EdgeHop with every extra by each route, in a fresh environment, and put it through the smoke test.

It needs `uv` and downloads packages. CI runs `lowest` and `newest`; the others are for a release.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import distributions
import smoke
from distributions import ROOT

sys.path.insert(0, str(ROOT / "tests" / "neo4j" / "server"))
from launch import LocalServer, missing_tools

BIN = "Scripts" if os.name == "nt" else "bin"
ROUTES = {
    "lowest": "the working tree, with every dependency at its floor",
    "newest": "the working tree, with the newest dependencies, and no compiler",
    "checkout": "pip, from a clone of the last commit",
    "upgrade": "pip, from that clone, and again after its source has changed",
    "git": "pip, from its git URL",
    "uv": "uv pip, from the clone",
    "uv-tool": "uv tool, from the clone",
    "uv-tool-git": "uv tool, from the git URL",
    "wheels": "pip, from wheels built of the clone",
    "sdist": "pip, from its source archive",
    "members": "pip, with only the distributions that C# needs",
}


def run(*command: object, cwd: Path, **env: str) -> str:
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=os.environ | env, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def at_floor(requirement: str) -> str:
    pinned, floors = re.subn(r">=([^,;]+)[^;]*", r"==\1", requirement, count=1)
    if not floors:
        sys.exit(f"{requirement} declares no lowest version")
    return pinned


def install_working_tree(route: str, python: str, extras: list[str], place: Path) -> Path:
    """The folder of the installed command."""
    members = distributions.members(extras)
    requirements = distributions.outside_requirements(members)
    run("uv", "venv", "--no-project", "--python", python, place / "venv", cwd=place)
    command = "uv", "pip", "install", "--python", place / "venv", "--no-sources"
    options = []
    if route == "lowest":
        requirements = list(map(at_floor, requirements))
        (place / "build.txt").write_text("\n".join(map(at_floor, distributions.build_requirements())), "utf-8")
        options = ["--build-constraint", place / "build.txt"]
    run(*command, "--only-binary=:all:", *requirements, cwd=place)
    run(*command, *options, *requirements, *(ROOT / member for member in members), cwd=place)
    return place / "venv" / BIN


def install_clone(route: str, python: str, extras: list[str], place: Path) -> Path:
    """The folder of the installed command."""
    clone, wanted = place / "clone", f"[{','.join(extras)}]"
    run("git", "clone", ROOT, clone, cwd=place)
    url = f"edgehop{wanted} @ git+file://localhost/{clone.as_posix().lstrip('/')}"
    if route == "uv":
        run("uv", "venv", "--no-project", "--python", python, place / "venv", cwd=place)
        run("uv", "pip", "install", "--python", place / "venv", "--no-editable", f"{clone}{wanted}", cwd=place)
        return place / "venv" / BIN
    if route.startswith("uv-tool"):
        what = url if route.endswith("git") else f"{clone}{wanted}"
        folders = {"UV_TOOL_DIR": str(place / "tools"), "UV_TOOL_BIN_DIR": str(place / "bin")}
        run("uv", "tool", "install", "--python", python, what, cwd=place, **folders)
        return place / "bin"
    if route in ("wheels", "sdist"):
        run("uv", "build", "--python", python, "--all-packages", "--out-dir", place / "dist", cwd=clone)
    names = [member.replace("-", "_") for member in distributions.members(extras)]
    arguments: list[object] = {
        "checkout": [f"{clone}{wanted}"],
        "upgrade": [f"{clone}{wanted}"],
        "git": [url],
        # Named outright, so that no published namesake can stand in for one.
        "wheels": [path for name in ("edgehop", *names) for path in place.glob(f"dist/{name}-*.whl")],
        "sdist": [f"{path}{wanted}" for path in place.glob("dist/edgehop-*.tar.gz")],
        "members": [clone / f"edgehop-{name}" for name in ("core", "sqlite", "tools", "cli", "roslyn")],
    }[route]
    run(python, "-m", "venv", place / "venv", cwd=place)
    installed = place / "venv" / BIN / "python"
    run(installed, "-m", "pip", "install", "--prefer-binary", *arguments, cwd=place)
    if route == "upgrade":
        (clone / "edgehop-core/src/edgehop/added.py").touch()
        run(installed, "-m", "pip", "install", "--prefer-binary", *arguments, cwd=place)
        run(installed, "-c", "import edgehop.added", cwd=place)
    return place / "venv" / BIN


def check(route: str, python: str, extras: list[str], neo4j_server: Mapping[str, str]) -> list[str]:
    """What was tried."""
    with tempfile.TemporaryDirectory() as scratch:
        place = Path(scratch).resolve()
        if route in ("lowest", "newest"):
            folder = install_working_tree(route, python, extras, place)
        else:
            folder = install_clone(route, python, extras, place)
            shutil.move(place / "clone", place / "gone")  # what was installed must not lean on it
        if route == "members":
            return smoke.check_csharp(folder / "edgehop", place)
        return smoke.check(folder / "edgehop", place, extras, neo4j_server)


@contextmanager
def neo4j_server(is_wanted: bool) -> Iterator[Mapping[str, str]]:
    """The settings of a server of our own; none without Java and Maven."""
    if not is_wanted or missing_tools():
        yield {}
        return
    with tempfile.TemporaryDirectory() as folder:
        server = LocalServer(folder)
        server.start()
        try:
            yield server.environment
        finally:
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="routes:\n" + "\n".join(f"  {name:<13}{meaning}" for name, meaning in ROUTES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("routes", nargs="*", metavar="ROUTE", help="by default, all")
    parser.add_argument("--python", default=sys.executable, help="the interpreter to install for")
    parser.add_argument("--without", action="append", default=[], choices=distributions.extras(), help="omit an extra")
    options = parser.parse_args()
    if unknown := set(options.routes) - set(ROUTES):
        parser.error(f"no route {', '.join(sorted(unknown))}; use any of: {', '.join(ROUTES)}")
    extras = [extra for extra in distributions.extras() if extra not in options.without]
    with neo4j_server("neo4j" in extras) as server:
        for route in options.routes or ROUTES:
            print(f"{route}: {', '.join(check(route, options.python, extras, server))} work", flush=True)


if __name__ == "__main__":
    main()
