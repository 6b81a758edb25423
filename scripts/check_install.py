"""Install the committed tree by every route, each in a fresh environment outside it, and index the example.

    python scripts/check_install.py [ROUTE ...]

It needs `uv`, downloads packages and takes some minutes, so it is run before a release and not with the tests.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = "Scripts" if os.name == "nt" else "bin"
ROUTES = ("checkout", "git", "uv-tool", "uv-tool-git", "wheels", "sdist", "members")


def run(*command: object, cwd: Path, **env: str) -> str:
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=os.environ | env, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def install(route: str, clone: Path, place: Path) -> Path:
    """The folder of the installed command."""
    url = f"edgehop[neo4j] @ git+file://localhost/{clone.as_posix().lstrip('/')}"
    if route.startswith("uv-tool"):
        what = url if route.endswith("git") else f"{clone}[neo4j]"
        folders = {"UV_TOOL_DIR": str(place / "tools"), "UV_TOOL_BIN_DIR": str(place / "bin")}
        run("uv", "tool", "install", "--python", sys.executable, what, cwd=place, **folders)
        return place / "bin"
    if route in ("wheels", "sdist"):
        run("uv", "build", "--python", sys.executable, "--all-packages", "--out-dir", place / "dist", cwd=clone)
    arguments: list[object] = {
        "checkout": [f"{clone}[neo4j]"],
        "git": [url],
        "wheels": list(place.glob("dist/*.whl")),
        "sdist": [f"{path}[neo4j]" for path in place.glob("dist/edgehop-[0-9]*.tar.gz")],
        "members": [clone / f"edgehop-{name}" for name in ("core", "sqlite", "tools", "cli", "roslyn")],
    }[route]
    run(sys.executable, "-m", "venv", place / "venv", cwd=place)
    run(place / "venv" / BIN / "python", "-m", "pip", "install", *arguments, cwd=place)
    return place / "venv" / BIN


def main() -> None:
    for route in sys.argv[1:] or ROUTES:
        if route not in ROUTES:
            sys.exit(f"no route '{route}'; use any of: {', '.join(ROUTES)}")
        with tempfile.TemporaryDirectory() as scratch:
            place = Path(scratch).resolve()
            run("git", "clone", ROOT, place / "clone", cwd=place)
            shop = Path(shutil.copytree(place / "clone/examples/shop", place / "shop"))
            command, home = install(route, place / "clone", place) / "edgehop", str(place / "home")
            shutil.rmtree(place / "clone")  # what was installed must not lean on it
            outcome = run(command, "index", cwd=shop, EDGEHOP_HOME=home)
            plugins = run(command, "plugins", cwd=shop, EDGEHOP_HOME=home)
            if "CALLS" not in run(command, "stats", cwd=shop, EDGEHOP_HOME=home):
                sys.exit(f"{route}: the graph has no calls")
            if ("neo4j" in plugins) == (route == "members"):
                sys.exit(f"{route}: the wrong plugins were installed:\n{plugins}")
            print(f"{route}: {' '.join(outcome.split())}", flush=True)


if __name__ == "__main__":
    main()
