"""Run the tests with Python for Windows, under Wine.

    python scripts/wine.py [OPTIONS]     the options go to pytest

It needs Debian's `wine`, `wine64` and `binutils`, and `micromamba` and `uv`. It installs into the user's cache.
There is no git.exe, so the tests that need git are skipped.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import distributions
from distributions import ROOT

PLACE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "edgehop-wine")
PYTHON = PLACE / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
PINS = ROOT / "scripts" / "constraints.txt"
EXTRAS = ("cypher", "neo4j")  # not semantic: NumPy calls a function that Wine 8 lacks, which ends the process
TOOLS = ("pip", "pytest", "hypothesis", "networkx")
# This takes many of a test's files beyond 260 characters, but not its folder: Windows starts no process in such a one.
LONG_FOLDER = "Mixed Case ü " + "Long" * 35
# Packages written in Rust ask this library for random bytes. Wine 8 has the call only under its older name.
RANDOM_BYTES = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Wine 8 cannot tell the final name of a long path, as Windows can. It has no links, so that is the path itself.
LONG_NAMES = """\
import ntpath

def final_name(path, ask=ntpath._getfinalpathname):
    try:
        return ask(path)
    except OSError as error:
        if error.winerror != 234:  # ERROR_MORE_DATA
            raise
        return ntpath.abspath(path)

ntpath._getfinalpathname = final_name
"""


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), cwd=ROOT, check=True)


def wine(*command: object) -> int:
    """Python finds no standard streams there unless they are pipes."""
    env = os.environ | {
        "WINEPREFIX": str(PLACE / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=",  # no offer to download .NET or a browser; no debugger
        "WINEPATH": on_windows(PYTHON / "Library" / "bin"),
        "LC_ALL": "C.UTF-8",  # how Wine spells file names on this disk
        "EDGEHOP_REQUIRE_TOOLS": "",
        "DOTNET_ROOT": "",
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *map(str, command)], cwd=ROOT, env=env, bufsize=0, **pipes) as process:
        while output := process.stdout.read(4096):
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return process.returncode


def install_python() -> None:
    run("micromamba", "create", "-qy", "-p", PYTHON, "-c", "conda-forge", "--platform=win-64", "python=3.11")
    (PLACE / "random.def").write_text(RANDOM_BYTES, encoding="ascii")
    run("ld", "-m", "i386pep", "--shared", "--entry=0", PLACE / "random.def", "-o", PYTHON / "bcryptprimitives.dll")
    wine("winecfg", "-v", "win10")


def install_packages() -> None:
    """The members are editable. pip runs in Wine only to write edgehop.exe."""
    members = [f"--editable={ROOT / member}" for member in distributions.members(EXTRAS)]
    target = "--python-platform=x86_64-pc-windows-msvc", "--python-version=3.11", f"--target={PACKAGES}"
    run("uv", "pip", "install", "--quiet", *target, f"--constraint={PINS}", *members, *TOOLS)
    (PACKAGES / "sitecustomize.py").write_text(LONG_NAMES, encoding="ascii")
    run("uv", "build", "--quiet", "--wheel", "--clear", f"--out-dir={PLACE / 'wheel'}")
    wheel = on_windows(next(PLACE.glob("wheel/*.whl")))
    options = "-qq", "--no-index", "--no-deps", "--force-reinstall"
    if wine(PYTHON / "python.exe", "-m", "pip", "install", *options, wheel):
        sys.exit("edgehop.exe could not be installed")
    for program in PYTHON.glob("Scripts/edgehop*.exe"):
        shutil.copy(program, PYTHON)  # beside python.exe, as in a virtual environment


def set_up() -> None:
    inputs = b"".join(path.read_bytes() for path in (Path(__file__), PINS, *distributions.manifests()))
    wanted, done = hashlib.sha256(os.fsencode(ROOT) + inputs).hexdigest(), PLACE / "installed"
    if not done.exists():
        install_python()
    elif done.read_text("ascii") == wanted:
        return
    install_packages()
    done.write_text(wanted, "ascii")


def main() -> None:
    if missing := [program for program in ("wine", "ld", "micromamba", "uv") if not shutil.which(program)]:
        sys.exit(f"not on PATH: {', '.join(missing)}\n{__doc__}")
    set_up()
    with tempfile.TemporaryDirectory() as scratch:
        base = f"--basetemp={on_windows(Path(scratch, LONG_FOLDER))}"
        sys.exit(wine(PYTHON / "python.exe", "-m", "pytest", base, "-p", "no:cacheprovider", *sys.argv[1:]))


if __name__ == "__main__":
    main()
