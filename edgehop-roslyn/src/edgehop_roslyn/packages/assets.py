"""`project.assets.json`: what NuGet chose for a project. It has applied `PrivateAssets`, and put `ref` first."""

import posixpath
from collections.abc import Iterator
from typing import Final

import msgspec
from msgspec import Raw, Struct


class _Part(Struct, frozen=True, rename="camel"):
    pass


class CompileAsset(_Part, frozen=True):
    aliases: str = ""


class Chosen(_Part, frozen=True):
    """What one target framework takes of a package or a project. Paths are within the package."""

    type: str = ""
    compile: dict[str, CompileAsset] = {}
    build: dict[str, Raw] = {}


class Library(_Part, frozen=True):
    path: str = ""  # within a package folder


class Dependency(_Part, frozen=True):
    version: str = ""  # a range, such as "[1.2.0, )"


class Download(_Part, frozen=True):
    name: str
    version: str


class Requested(_Part, frozen=True):
    """What the project asked for, for one target framework."""

    target_alias: str = ""
    dependencies: dict[str, Dependency] = {}
    download_dependencies: list[Download] = []


class Restore(_Part, frozen=True):
    project_path: str = ""


class Request(_Part, frozen=True):
    restore: Restore = Restore()
    frameworks: dict[str, Requested] = {}


class Assets(_Part, frozen=True):
    targets: dict[str, dict[str, Chosen]]  # by framework, or by "framework/runtime"; then by "Name/version"
    libraries: dict[str, Library] = {}
    package_folders: dict[str, Raw] = {}
    project: Request = msgspec.field(default_factory=Request)

    @property
    def project_file(self) -> str:
        return posixpath.basename(self.project.restore.project_path.replace("\\", "/"))

    def folders(self, package: str) -> Iterator[str]:
        """Where a package may be, given as "Name/version"."""
        inner = self.libraries.get(package, Library()).path or package.lower()
        return (posixpath.join(folder.replace("\\", "/"), inner) for folder in self.package_folders)


_DECODER: Final = msgspec.json.Decoder(Assets)


def parse_assets(text: str) -> Assets | None:
    try:
        return _DECODER.decode(text)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
