"""What the pyproject.toml files declare."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def manifests(root: Path = ROOT) -> list[Path]:
    """That of `edgehop`, then those of its members."""
    return [root / "pyproject.toml", *sorted(root.glob("edgehop-*/pyproject.toml"))]


def project(manifest: Path) -> dict[str, Any]:
    return tomllib.loads(manifest.read_text("utf-8"))["project"]


def name_of(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement, maxsplit=1)[0].lower()


def extras() -> dict[str, list[str]]:
    return project(ROOT / "pyproject.toml")["optional-dependencies"]


def members(with_extras: Iterable[str] = ()) -> list[str]:
    """The distributions that installing `edgehop` brings."""
    pins = project(ROOT / "pyproject.toml")["dependencies"] + [pin for extra in with_extras for pin in extras()[extra]]
    return list(map(name_of, pins))


def outside_requirements(names: list[str]) -> list[str]:
    """What these members ask of other people's packages."""
    declared = [each for name in names for each in project(ROOT / name / "pyproject.toml")["dependencies"]]
    return sorted({each for each in declared if not each.startswith("edgehop")}, key=str.lower)


def build_requirements() -> list[str]:
    systems = [tomllib.loads(manifest.read_text("utf-8"))["build-system"] for manifest in manifests()]
    return sorted({each for system in systems for each in system["requires"]})
