"""From a target to its projects, and from those to units and entries."""

import posixpath
import re
from collections import deque
from xml.etree.ElementTree import Element

import edgehop
from edgehop import Plan, Problem, SourceTree, TargetError
from edgehop_roslyn.projects import file_apps, sdk
from edgehop_roslyn.projects.build_output import generated_sources
from edgehop_roslyn.projects.evaluation import PackageImports
from edgehop_roslyn.projects.files import Files, ProjectError, absolute
from edgehop_roslyn.projects.package_imports import PackageFiles
from edgehop_roslyn.projects.project import RAZOR_SUFFIXES, Project, load_project
from edgehop_roslyn.projects.restore import Restored, Restorer
from edgehop_roslyn.projects.solutions import read_solution
from edgehop_roslyn.projects.units import units
from edgehop_roslyn.settings import (
    GENERATED_KEY,
    PACKAGES_KEY,
    GlobalUsing,
    ProjectSettings,
    package_names_key,
    project_key,
)

LOOSE = "(loose)"
TARGET_SUFFIXES = (".sln", ".slnx", ".slnf", ".csproj")

_APPLICATION_URL = re.compile(r'"applicationUrl"\s*:\s*"([^"]*)"')
_MARKUP_SUFFIXES = (".xaml", ".axaml")
_SOURCE_SUFFIXES = (".cs", *RAZOR_SUFFIXES, *_MARKUP_SUFFIXES)


def plan(tree: SourceTree) -> Plan:
    """Raises `TargetError` if the target won't load, or one of its projects won't and the tree does not keep going."""
    if tree.target and not tree.target.lower().endswith(TARGET_SUFFIXES):
        return Plan()
    loader = _Loader(tree)
    loader.load_target()
    loader.adopt_markup()
    loader.adopt_unclaimed()
    projects = dict(sorted(loader.projects.items()))
    _resolve_assembly_references(projects)
    _resolve_package_references(projects)
    restorer, package_files = Restorer(loader.files, loader.problems), PackageFiles(tree.restored)
    planned = Plan()
    settings: dict[str, ProjectSettings] = {}
    generated: list[str] = []
    for path, project in projects.items():
        restored = Restored(state=False) if path == LOOSE else restorer.restored(project)
        if imports := package_files.with_usings(restored.build_files):
            project.usings = loader.usings(project, imports)
        if restored.state is not None and path != LOOSE:
            planned.restored[path] = restored.state
        reached = _reached(project, projects)
        settings[path] = planned.entries[project_key(path)] = _settings(project, reached, restored)
        packages = sorted({package for other in reached for package in other.packages})
        planned.entries[package_names_key(path)] = dict.fromkeys(packages, True)
        left = (
            generated_sources(tree, project, restored.folder or project.intermediate_folder)
            if _is_project(path)
            else []
        )
        planned.units += units(tree, project, left)
        generated += left
    for path, project in projects.items():
        if path == LOOSE:
            continue
        seen = tuple(projects[reference].assembly for reference in settings[path].references)
        addresses = _addresses(loader.files, project)
        planned.projects.append(
            edgehop.Project(project.assembly, project.folder, seen, project.is_published, addresses)
        )
        for library in settings[path].references if loader.files.exists(project.folder, "wwwroot") else ():
            planned.entries.setdefault(f"hosts:{library}", []).append(project.folder)
    if (listing := restorer.listing()).assemblies:
        planned.entries[PACKAGES_KEY] = listing
    if generated:
        planned.entries[GENERATED_KEY] = sorted(generated)
    planned.problems = sorted(loader.problems)
    return planned


class _Loader:
    def __init__(self, tree: SourceTree) -> None:
        self.tree, self.files = tree, Files(tree)
        self.projects: dict[str, Project] = {}
        self.problems: set[Problem] = set()
        self._unloadable: set[str] = set()
        self._fixed = {"Configuration": "Debug"}

    def load_target(self) -> None:
        self._load_all(self._listed_projects())

    def usings(self, project: Project, imports: PackageImports) -> list[GlobalUsing]:
        """A project's global usings, with those that its packages add."""
        try:
            return load_project(
                self.files, project.path, self.files.document(project.path), self._fixed, imports
            ).usings
        except ProjectError:
            return project.usings

    def _load_all(self, paths: list[str]) -> None:
        """These projects, and those that they refer to."""
        pending = deque(paths)
        while pending:
            path = pending.popleft()
            if path in self.projects:
                continue
            self.projects[path] = self._load(path)
            pending += self._existing_references(self.projects[path])

    def _existing_references(self, project: Project) -> list[str]:
        for reference in project.references:
            if not self.files.listed(reference) and self.tree.read(reference) is None:  # else it is only ignored
                self.problems.add(Problem(project.path, f"it refers to the project {reference}, which is missing"))
        return list(filter(self.files.listed, project.references))

    def adopt_markup(self) -> None:
        """A XAML file goes with the code behind it, which may be linked into several projects, or removed."""
        for path in self.tree.files:
            for project in self.projects.values() if path.lower().endswith(_MARKUP_SUFFIXES) else ():
                if f"{path}.cs" in project.sources:
                    project.sources[path] = ""
                elif f"{path}.cs" in project.removed:
                    project.removed.add(path)

    def adopt_unclaimed(self) -> None:
        """Place the source files that no project compiles, but for those that one removes from every build."""
        taken = {path for project in self.projects.values() for path in (*project.sources, *project.removed)}
        by_folder = {project.folder: project for project in self.projects.values()}
        outside = [path for folder in by_folder if folder.startswith("..") for path in self.tree.under(folder)]
        foreign = {posixpath.dirname(path) for path in (*self.tree.files, *outside) if _is_project(path)}
        homeless: dict[str, Project | None] = {}
        for path in (*self.tree.files, *outside):
            if path in taken or not path.lower().endswith(_SOURCE_SUFFIXES):
                continue
            folder = posixpath.dirname(path)
            while folder and folder not in by_folder and folder not in foreign:
                folder = posixpath.dirname(folder)
            home = by_folder.get(folder)
            if home and (home.path in self._unloadable or path.lower().endswith((*RAZOR_SUFFIXES, *_MARKUP_SUFFIXES))):
                home.sources[path] = ""
            elif self.tree.target is None and not path.startswith("../"):
                homeless[path] = home
        for path in homeless:
            if path.lower().endswith(".cs") and (root := file_apps.project_of(self.files, path)) is not None:
                taken.update(self._load_app(path, root))
        for path, home in homeless.items():
            if path not in taken:
                loose = self.projects.get(LOOSE) or self._start_loose()
                loose.sources[path] = ""
                if home and home.path not in loose.references:
                    loose.references.append(home.path)

    def _load_app(self, path: str, root: Element) -> list[str]:
        """Returns its source files."""
        try:
            app = self.projects[path] = load_project(self.files, path, root, self._fixed)
        except ProjectError as error:
            self.problems.add(Problem(path, f"{error}; it is indexed with default settings"))
            return []
        self._load_all(self._existing_references(app))
        return list(app.sources)

    def _listed_projects(self) -> list[str]:
        target = self.tree.target
        if target is None:
            return [path for path in self.tree.files if _is_project(path)]
        try:
            if _is_project(target):
                self.files.text(target)
                return [target]
            solution = read_solution(self.files, target)
        except ProjectError as error:
            raise TargetError(f"cannot load {target}: {error}; fix it, or index its folder") from None
        folder, name = posixpath.split(solution.path)
        self._fixed |= {"SolutionDir": absolute(folder) + "/", "SolutionName": posixpath.splitext(name)[0]}
        return solution.projects

    def _load(self, path: str) -> Project:
        try:
            project = load_project(self.files, path, self.files.document(path), self._fixed)
        except ProjectError as error:
            self._fail(path, str(error), "its files are indexed with default settings")
            self._unloadable.add(path)
            return self._default(path)
        for imported, reason in project.broken_imports.items():
            self._fail(imported, reason, "projects are indexed without it")
        return project

    def _fail(self, path: str, reason: str, outcome: str) -> None:
        if self.tree.target and not self.tree.keep_going:
            raise TargetError(f"cannot load {path}: {reason}; fix it, or pass --keep-going")
        self.problems.add(Problem(path, f"{reason}; {outcome}"))

    def _default(self, path: str) -> Project:
        alone = {"ImportDirectoryBuildProps": "false", "ImportDirectoryBuildTargets": "false"}
        return load_project(self.files, path, sdk.DEFAULT_PROJECT, self._fixed | alone)

    def _start_loose(self) -> Project:
        loose = self.projects[LOOSE] = self._default(LOOSE)
        loose.root_namespace = ""
        return loose


def _addresses(files: Files, project: Project) -> tuple[str, ...]:
    """Those of its launch profiles."""
    path = posixpath.join(project.folder, "Properties/launchSettings.json")
    text = files.tree.read(path) if files.listed(path) else None
    return tuple(url for listed in _APPLICATION_URL.findall(text or "") for url in listed.split(";"))


def _is_project(path: str) -> bool:
    return path.lower().endswith(".csproj")


def _resolve_assembly_references(projects: dict[str, Project]) -> None:
    """A `<Reference>` to the assembly that exactly one project builds is a reference to that project."""
    builders: dict[str, list[str]] = {}
    for path, project in projects.items():
        builders.setdefault(project.assembly, []).append(path)
    for project in projects.values():
        project.references += [builders[n][0] for n in project.assembly_references if len(builders.get(n, ())) == 1]
        project.hints = [hint for hint in project.hints if hint.name not in builders]


def _resolve_package_references(projects: dict[str, Project]) -> None:
    """The same for a `<PackageReference>`, as among the checkouts of one folder."""
    builders: dict[str, list[str]] = {}
    for path, project in projects.items():
        builders.setdefault((project.package_id or project.assembly).lower(), []).append(path)
    for path, project in projects.items():
        for found in (builders.get(name.lower(), []) for name in project.package_versions):
            if len(found) == 1 and found[0] not in (path, *project.references):
                project.references.append(found[0])


def _reached(project: Project, projects: dict[str, Project]) -> list[Project]:
    """Itself, and then those that it sees."""
    reached, seen = [project], {project.path}
    for current in reached:
        if current is not project and not project.takes_transitive_references:
            break
        for path in current.references:
            if path not in seen and path in projects and (current is project or path not in current.private_references):
                seen.add(path)
                reached.append(projects[path])
    reached.sort(key=lambda other: other.path in project.aliased_references)  # a namesake of theirs wins
    return reached


def _settings(project: Project, reached: list[Project], restored: Restored) -> ProjectSettings:
    lacks_packages = restored.state is False or (restored.state is None and any(p.package_versions for p in reached))
    return ProjectSettings(
        assembly=project.assembly,
        root_namespace=project.root_namespace,
        target_framework=project.target_framework,
        references=tuple(other.path for other in reached[1:]),
        usings=tuple(project.usings),
        friends=tuple(project.friends),
        is_test=project.is_test,
        assemblies=None if lacks_packages else restored.assemblies,
    )
