"""Hatchling, but an install from a checkout, a git URL or the sdist finds the member distributions beside it.

Installers resolve dependencies from the prepared metadata, so only that points at folders. Wheels keep their pins.
"""

import re
from pathlib import Path
from typing import Any

from hatchling.build import (
    build_editable,
    build_sdist,
    build_wheel,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)
from hatchling.builders.wheel import WheelBuilder

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

_PIN = re.compile(r"^Requires-Dist: (edgehop-[a-z0-9]+)==[^;\s]+", re.MULTILINE)


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: dict[str, Any] | None = None) -> str:
    root = Path.cwd()

    def locate(pin: re.Match[str]) -> str:
        member = root / pin[1]
        # Without the dot, pip takes "edgehop-core" for a name and a version, and would install a cached wheel for ever.
        return f"Requires-Dist: {pin[1]} @ {member.as_uri()}/. " if member.is_dir() else pin[0]

    builder = WheelBuilder(str(root))
    folder = Path(metadata_directory, f"{builder.artifact_project_id}.dist-info")
    folder.mkdir(parents=True, exist_ok=True)
    metadata = builder.config.core_metadata_constructor(builder.metadata)
    (folder / "METADATA").write_text(_PIN.sub(locate, metadata), encoding="utf-8")
    return folder.name


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel
