"""Finds what a restore has left for each project: its assemblies, and the MSBuild files of its packages."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Final, TypeVar

from edgehop import Problem
from edgehop_roslyn.packages import listing
from edgehop_roslyn.packages.assets import Assets, Chosen, Requested, parse_assets
from edgehop_roslyn.packages.listing import Contents, Listing
from edgehop_roslyn.projects import frameworks
from edgehop_roslyn.projects.files import Files
from edgehop_roslyn.projects.project import Project, aliases_in

T = TypeVar("T")

ASSETS_FILE: Final = "project.assets.json"
_ADVICE: Final = "run: dotnet restore"
_MOST_NAMED: Final = 5
_EXACT_VERSION: Final = re.compile(r"\d+(\.\d+)*")
_DESKTOP_PACK: Final = "Microsoft.WindowsDesktop.App.Ref"  # WPF and Windows Forms, which the framework's table lacks


@dataclass
class Restored:
    """One project's share."""

    state: bool | None = None  # whether its packages were found; None if it needs none
    folder: str | None = None  # that of its assets file
    assemblies: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the aliases of each, by its name
    build_files: list[str] = field(default_factory=list)


class Restorer:
    def __init__(self, files: Files, problems: set[Problem]) -> None:
        self._files, self._disk, self._problems = files, files.tree.restored, problems
        self._contents: dict[str, Contents] = {}  # by path
        self._aliases: set[str] = set()

    def listing(self) -> Listing:
        """Of all the projects that were looked at."""
        return listing.merge(self._disk, self._contents, sorted(self._aliases - {"global"}))

    def restored(self, project: Project) -> Restored:
        found = Restored()
        if not self._disk.is_enabled():
            return found
        wanted = {hint.path: hint.aliases for hint in project.hints}
        if project.has_packages_config:
            found.state = any(map(self._disk.digest, wanted))
            if not found.state:
                return found
        elif assets := self._assets(project, found):
            wanted |= self._from_assets(project, assets, found)
        elif project.package_versions:
            found.state = False
        self._read(project, wanted, found)
        return found

    def _assets(self, project: Project, found: Restored) -> Assets | None:
        for folder in self._assets_folders(project):
            path = posixpath.join(folder, ASSETS_FILE)
            if (text := self._disk.text(path)) is None:
                continue
            assets = parse_assets(text)
            if assets is None:
                self._report(project, f"{path} is damaged; {_ADVICE}")
                found.state = False
            elif assets.project_file.lower() in ("", posixpath.basename(project.path).lower()):
                found.folder = folder
                return assets
        return None

    def _assets_folders(self, project: Project) -> Iterator[str]:
        """An artifacts folder can be set where we do not see it: on the command line, or by a packaged SDK."""
        yield project.intermediate_folder
        name = posixpath.splitext(posixpath.basename(project.path))[0]
        folder: str | None = project.folder
        while folder is not None:
            yield posixpath.join(folder, "artifacts/obj", name)
            parent = self._files.tree.join(folder, "..")
            folder = None if parent == folder else parent

    def _from_assets(self, project: Project, assets: Assets, found: Restored) -> dict[str, tuple[str, ...]]:
        """The paths of the assemblies, each with its aliases."""
        chosen = _for_framework(assets.targets, project.target_framework)
        requested = _for_framework(assets.project.frameworks, project.target_framework) or Requested()
        if stale := _staleness(project, chosen, requested):
            self._report(project, f"its {ASSETS_FILE} is stale ({stale}); {_ADVICE}")
        wanted: dict[str, tuple[str, ...]] = {}
        packages = {name: part for name, part in (chosen or {}).items() if part.type == "package"}
        absent = []
        for name, package in packages.items():
            dlls = {path: asset for path, asset in package.compile.items() if path.lower().endswith((".dll", ".exe"))}
            if not (dlls or package.build):
                continue
            folder = next(filter(self._disk.names, assets.folders(name)), None)
            if folder is None:
                absent.append(name)
                continue
            wanted |= {f"{folder}/{path}": aliases_in(asset.aliases) for path, asset in dlls.items()}
            found.build_files += [f"{folder}/{path}" for path in package.build if not path.endswith("_._")]
        if absent:
            self._report(project, f"packages are missing: {_some(absent)}; {_ADVICE}")
        found.state = chosen is not None and not (absent and not wanted)
        return wanted | dict.fromkeys(self._desktop_assemblies(assets, requested), aliases_in(""))

    def _desktop_assemblies(self, assets: Assets, requested: Requested) -> Iterator[str]:
        for pack in requested.download_dependencies:
            version = pack.version.strip("[]").partition(",")[0]
            for folder in assets.folders(f"{pack.name}/{version}") if pack.name == _DESKTOP_PACK else ():
                for inner in self._disk.names(f"{folder}/ref"):
                    names = self._disk.names(f"{folder}/ref/{inner}")
                    yield from (f"{folder}/ref/{inner}{name}" for name in names if name.endswith(".dll"))

    def _read(self, project: Project, wanted: Mapping[str, tuple[str, ...]], found: Restored) -> None:
        faults: dict[str, list[str]] = {}
        for path, aliases in wanted.items():
            contents = self._contents.get(path)
            if contents is None:
                contents = self._contents[path] = listing.contents_of(self._disk, path)
                if contents.fault:  # told once, and not for each project
                    faults.setdefault(contents.fault, []).append(path)
            if not contents.fault:
                found.assemblies[contents.name] = aliases
                self._aliases.update(aliases)
        for fault, paths in faults.items():
            self._report(project, f"it is bound without assemblies that are {fault}: {_some(paths)}")

    def _report(self, project: Project, reason: str) -> None:
        self._problems.add(Problem(project.path, reason))


def _for_framework(by_framework: Mapping[str, T], moniker: str) -> T | None:
    """NuGet spells a framework `net8.0-windows7.0` or `.NETStandard,Version=v2.0`, or as the project does."""
    wanted = frameworks.parse(moniker)
    alike = (name for name in by_framework if wanted.family and frameworks.parse(name) == wanted)
    return by_framework.get(moniker if moniker in by_framework else next(alike, ""))


def _staleness(project: Project, chosen: dict[str, Chosen] | None, requested: Requested) -> str | None:
    if chosen is None:
        return f"it has nothing for {project.target_framework}"
    ranges = {name.lower(): dependency.version for name, dependency in requested.dependencies.items()}
    resolved = {name.partition("/")[0].lower() for name in chosen}
    for name, version in project.package_versions.items():
        if name.lower() not in ranges.keys() | resolved:
            return f"it lacks {name}"
        lowest = ranges.get(name.lower(), "").lstrip("[").partition(",")[0]
        if lowest and _EXACT_VERSION.fullmatch(version) and frameworks.version(lowest) != frameworks.version(version):
            return f"it has {name} {lowest}, not {version}"
    return None


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
