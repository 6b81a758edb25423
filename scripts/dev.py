"""Try or test EdgeHop from a checkout, with nothing but Python and git. Sets up `.venv` by itself.

python scripts/dev.py demo [PATH]     index PATH (by default the bundled example) and print a few answers
python scripts/dev.py test [OPTIONS]  run the tests; the options go to pytest
python scripts/dev.py lint            run ruff, mypy, import-linter and ESLint
"""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "scripts" / "constraints.txt"
EXAMPLE = ROOT / "examples" / "shop"
OPTIONAL = ("edgehop-cypher", "edgehop-neo4j", "edgehop-semantic")
TOOLS = ("pytest", "pytest-xdist", "hypothesis", "networkx", "playwright", "ruff", "mypy", "import-linter")
EXAMPLE_QUESTIONS = (
    ("get-path", "Catalog.BuildRenderTree", "ShopDatabase.Insert"),
    ("get-path", "ShareButton.ShareAsync", "ShareButton.OnShared"),
    ("impact", "ShopDatabase.Insert"),
)


def run(program: str, *arguments: object, cwd: Path = ROOT, capture: bool = False) -> str:
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"}
    command = [str(BIN / program), *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.PIPE if capture else None, encoding="utf-8")
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def set_up(*, for_development: bool) -> None:
    """Install the members as editable, unless that was done with the same requirements."""
    members = [path for path in sorted(ROOT.glob("edgehop-*")) if for_development or path.name not in OPTIONAL]
    wanted = [f"--editable={path}" for path in members] + list(TOOLS if for_development else ())
    inputs = [PINS, *(path / "pyproject.toml" for path in members)]
    digest = hashlib.sha256(repr(wanted).encode() + b"".join(path.read_bytes() for path in inputs)).hexdigest()
    done = VENV / f"installed-{digest[:16]}"
    if done.exists():
        return
    print("Setting up .venv ...", file=sys.stderr, flush=True)
    if not any(BIN.glob("pip*")):
        # As `python -m venv` does: a copy of uv's or Xcode's Python cannot find its library.
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", PINS, *wanted)
    # pip compiles no editable package, and neither does a Python that is told to write no bytecode.
    run("python", "-m", "compileall", "-q", *(path / "src" for path in members))
    done.touch()


def demo(path: str = "") -> None:
    target = Path(path).resolve() if path else EXAMPLE
    folder = target if target.is_dir() else target.parent

    def show(*words: str) -> None:
        print(f"\n$ edgehop {shlex.join(words)}", flush=True)
        run("edgehop", *words, cwd=folder if folder.is_dir() else ROOT)

    show("index", str(target))
    show("stats", "--top", "3")
    if target == EXAMPLE:
        for question in EXAMPLE_QUESTIONS:
            show(*question)
        return
    hubs = json.loads(run("edgehop", "stats", "--top", "50", "--json", cwd=folder, capture=True))["godNodes"]
    for method in [hub["symbol"] for hub in hubs if hub["symbol"]["kind"] == "Method"][:1]:
        show("get-callers", method["id"], "--limit", "10")


def lint() -> None:
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("lint-imports")
    lint_javascript()


def lint_javascript() -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        if os.environ.get("EDGEHOP_REQUIRE_TOOLS"):
            sys.exit("ESLint needs Node.js and npm, and EDGEHOP_REQUIRE_TOOLS is set.")
        print("ESLint is skipped: it needs Node.js and npm.", file=sys.stderr)
        return
    modules = ROOT / "node_modules"
    digest = hashlib.sha256((ROOT / "package.json").read_bytes()).hexdigest()
    done = modules / f".installed-{digest[:16]}"
    if not done.exists():
        run(npm, "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
        done.touch()
    run(node, modules / "eslint" / "bin" / "eslint.js", "--max-warnings=0")


def main() -> None:
    task, *rest = sys.argv[1:] or [""]
    if task not in ("demo", "test", "lint") or (task == "demo" and rest[1:]):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is the first thing that an old Python meets)
        sys.exit("EdgeHop needs Python 3.11 or later")
    set_up(for_development=task != "demo")
    if task == "demo":
        demo(*rest)
    elif task == "test":
        run("python", "-m", "pytest", "--numprocesses=auto", "--dist=loadfile", *rest)
    else:
        lint()


if __name__ == "__main__":
    main()
