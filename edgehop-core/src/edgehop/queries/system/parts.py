"""Divides a repository into its parts, and tells the applications among them from libraries and tests."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from edgehop.extractor import Project
from edgehop.model import CALLS_OUTSIDE, Edge, Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import closeness
from edgehop.queries.leads.reach import family_of

_ANY_LANGUAGE: Final = ""
_MANIFESTS: Final = {
    "csharp": re.compile(r".*\.csproj"),
    "javascript": re.compile(r"package\.json|project\.json|deno\.jsonc?"),
    "python": re.compile(r"pyproject\.toml|setup\.py|requirements\.(?:txt|in)|Pipfile|manage\.py"),
    "go": re.compile(r"go\.mod"),
    "java": re.compile(r"pom\.xml|build\.gradle(?:\.kts)?"),
    "rust": re.compile(r"Cargo\.toml"),
    "ruby": re.compile(r"Gemfile"),
    "php": re.compile(r"composer\.json"),
    "swift": re.compile(r"Package\.swift"),
    _ANY_LANGUAGE: re.compile(r"Dockerfile|Containerfile|Procfile"),
}
NOT_CODE: Final = ("sql", "config", "markdown")
_HOLDERS: Final = ("src", "source", "apps", "services", "packages", "libs", "modules", "crates")  # of the real parts
_PLAIN_FOLDERS: Final = ("src", "source")
_AMONG_TESTS: Final = re.compile(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|e2e|cypress|testdata|testing|[\w.-]+[._-](?:tests?|e2e))/", re.IGNORECASE
)
_NAMED_AS_TESTS: Final = re.compile(r"(?:Tests?|Benchmarks?)(?:\.|$)")
_AMONG_LIBRARIES: Final = re.compile(r"(?:^|/)(?:libs?|libraries|packages|pkg|shared|common)(?:/|$)")
_STARTED_BY_SCRIPT: Final = re.compile(r'"(?:start|serve)(?::\w+)?"\s*:|"bin"\s*:')
_OFFERS_MODULES: Final = re.compile(r'"(?:exports|module|types|typings|peerDependencies)"\s*:')
_DOTNET_PROGRAM: Final = re.compile(
    r"<OutputType[^>]*>\s*(?:Win)?Exe|Sdk\.(?:Web|Worker|BlazorWebAssembly)\b|<AzureFunctionsVersion"
    r"|349c5851-65df-11da-9384-00065b846f21",  # the project type of ASP.NET on the .NET Framework
    re.IGNORECASE,
)
_DOTNET_LIBRARY: Final = re.compile(r"<OutputType>\s*Library", re.IGNORECASE)
_DOTNET_WEB: Final = re.compile(r"Sdk\.(?:Web|BlazorWebAssembly)\b|AspNetCore|349c5851", re.IGNORECASE)
_LINKED: Final = "(linked files)"
_NOWHERE: Final = "/"  # no path of a repository lies in it


@dataclass(eq=False)
class Part:
    """A project, a package or a module; or one command of a Go module."""

    name: str
    folder: str
    nodes: list[Node] = field(default_factory=list)  # tests aside
    sees: set["Part"] = field(default_factory=set)  # whose code it could run, itself included
    project: Project | None = None  # of .NET
    is_application: bool = False
    is_test: bool = False
    is_orchestrator: bool = False  # it only starts the others, as an Aspire host does
    may_serve: bool = True  # the pages and controllers of its libraries


class Parts:
    def __init__(self, reading: Reading, edges: Sequence[Edge]) -> None:
        self._reading = reading
        paths, projects = reading.layout()
        self._assemblies = projects.get("roslyn", [])
        self._manifests: dict[str, dict[str, str]] = defaultdict(dict)  # by folder, then by language
        for path in sorted(paths):
            folder, name = posixpath.split(path)
            for language, pattern in _MANIFESTS.items():
                if pattern.fullmatch(name):
                    self._manifests[folder][language] = path
        if not paths:  # an import
            self._assemblies = _presumed_projects(reading.snapshot.all_nodes())
            self._manifests.update({project.folder: {"csharp": ""} for project in self._assemblies})
        self._parts: dict[str, Part] = {}
        self._homes: dict[tuple[str, str], Part] = {}
        self.of: dict[str, Part] = {}  # by a node's id; tests and what is not code have none
        self._divide(reading.snapshot.all_nodes())
        self._connect(edges)
        self._classify(edges)
        self._name_apart()
        self.applications = sorted((each for each in self._parts.values() if each.is_application), key=lambda p: p.name)

    def around(self, path: str) -> Part | None:
        """The part in whose folder a file lies."""
        holding = [part for part in self._parts.values() if part.nodes and _is_under(path, part.folder)]
        return max(holding, key=lambda part: len(part.folder), default=None)

    def _divide(self, nodes: Sequence[Node]) -> None:
        code = [node for node in nodes if node.source_doc and node.language not in NOT_CODE]
        test_files = {node.source_doc for node in code if node.is_test}
        for node in code:  # Go builds a program of each folder that has a `main`
            if node.language == "go" and _starts_a_program(node):
                self._manifests[posixpath.dirname(node.source_doc or "")].setdefault("go", "")
        for node in code:
            path, part = node.source_doc or "", self._part_of(node)
            part.is_test |= node.is_test and node.assembly == part.name
            if not (part.is_test or path in test_files or _AMONG_TESTS.search(path)):
                part.nodes.append(node)
        for part in self._parts.values():
            part.is_test |= bool(_NAMED_AS_TESTS.search(part.name))
            if not part.is_test:
                self.of.update((node.id, part) for node in part.nodes)

    def _part_of(self, node: Node) -> Part:
        if node.shared_by:
            return self._parts.setdefault(_LINKED, Part(_LINKED, _NOWHERE))
        folder, language = posixpath.dirname(node.source_doc or ""), family_of(node)
        assembly = node.assembly if language == "csharp" else None
        place = folder, assembly or language
        if place not in self._homes:
            self._homes[place] = self._assembly(assembly, folder) if assembly else self._home(folder, language)
        return self._homes[place]

    def _assembly(self, name: str, folder: str) -> Part:
        """Of several projects of one name, that nearest to the folder."""
        namesakes = [each for each in self._assemblies if each.name == name]
        project = max(namesakes, key=lambda each: closeness(f"{each.folder}/", f"{folder}/"), default=None)
        if project is None:
            return self._parts.setdefault(name, Part(name, folder))
        return self._parts.setdefault(f"{project.folder}/{name}", Part(name, project.folder, project=project))

    def _home(self, folder: str, language: str) -> Part:
        """The nearest folder with a manifest of the language. Scripts belong to whatever application holds them."""
        for above in _upwards(folder):
            manifests = self._manifests.get(above, {})
            if language in manifests or _ANY_LANGUAGE in manifests or (manifests and language == "javascript"):
                project = next((each for each in self._assemblies if each.folder == above), None)
                return self._assembly(project.name, above) if project else self._in_folder(above)
        steps = folder.split("/")
        return self._in_folder("/".join(steps[: 2 if steps[0].lower() in _HOLDERS else 1]))

    def _in_folder(self, folder: str) -> Part:
        names = [step for step in folder.split("/") if step and step not in _PLAIN_FOLDERS]
        return self._parts.setdefault(f"{folder}/", Part(names[-1] if names else self._reading.repo.name, folder))

    def _connect(self, edges: Sequence[Edge]) -> None:
        """A .NET project says what it sees. Of any other part, its edges tell."""
        direct: dict[Part, set[Part]] = defaultdict(set)
        ignored = self._reading.roles.crossing | self._reading.roles.notes | {"CONTAINS", "METHOD_IMPLEMENTS"}
        for edge in edges:
            user, used = self.of.get(edge.source), self.of.get(edge.target)
            if user and used and user is not used and edge.type not in ignored and edge.trust != "ambiguous":
                direct[user].add(used)
        linked = self._parts.setdefault(_LINKED, Part(_LINKED, _NOWHERE))
        direct[linked] = set()
        for part in list(self._parts.values()):
            if part.project and part.project.references is not None:
                direct[part] = {self._assembly(name, part.folder) for name in part.project.references}
            if part.project:
                direct[part].add(linked)
        for part in self._parts.values():
            waiting = [part]
            while waiting:
                if (other := waiting.pop()) not in part.sees:
                    part.sees.add(other)
                    waiting += direct[other]

    def _classify(self, edges: Sequence[Edge]) -> None:
        crossing, graph = self._reading.roles.crossing, self._reading.graph
        talking = {end for edge in edges if edge.type in crossing for end in (edge.source, edge.target)}
        talking.update(row.source for type_ in (*crossing, "CONNECTS") for row in graph.unbound(type=type_))
        for row in (*graph.unbound(type="CALLS"), *graph.unbound(type=CALLS_OUTSIDE)):
            if row.name.rpartition(".")[2] == "AddProject" and (part := self.of.get(row.source)):
                part.is_orchestrator |= "DistributedApplication" in self._reading.source_text(row.source_doc)
        real = [part for part in self._parts.values() if part.nodes and not (part.is_test or part.is_orchestrator)]
        used = {other for part in real for other in part.sees if other is not part}
        for part in real:
            if part.name != _LINKED:
                talks = any(node.id in talking for node in part.nodes)
                part.is_application = self._is_application(part, is_used=part in used, talks=talks)

    def _is_application(self, part: Part, *, is_used: bool, talks: bool) -> bool:
        manifests = self._manifests.get(part.folder, {})
        starts = any(map(_starts_a_program, part.nodes))
        serves = any(node.routes for node in part.nodes)
        if part.project:
            project = self._reading.source_text(manifests.get("csharp"))
            part.may_serve = serves or not project or bool(_DOTNET_WEB.search(project))
            return starts or bool(_DOTNET_PROGRAM.search(project) and not (is_used and _DOTNET_LIBRARY.search(project)))
        if all(self._reading.origins.of(node.source_doc) for node in part.nodes):
            return False
        package = self._reading.source_text(manifests.get("javascript"))
        is_run = _ANY_LANGUAGE in manifests or bool(_STARTED_BY_SCRIPT.search(package))
        if any(family_of(node) == "go" for node in part.nodes):
            return starts or (serves and not is_used)
        if starts and not (is_used and _AMONG_LIBRARIES.search(part.folder)):
            return True
        if is_run and (serves or talks or (part.folder and _ANY_LANGUAGE in manifests)):
            return True  # the root of a workspace has a script that starts the others, and no more
        if _OFFERS_MODULES.search(package):
            return False
        is_among_libraries = bool(_AMONG_LIBRARIES.search(part.folder))
        if is_used:  # a front end may import a server's types
            return serves and bool(package) and not is_among_libraries
        needs_main = any(family_of(node) == "java" for node in part.nodes)
        return serves or (talks and not (is_among_libraries or needs_main))

    def _name_apart(self) -> None:
        by_name = defaultdict(list)
        for part in self._parts.values():
            if part.is_application:
                by_name[part.name].append(part)
        for namesakes in by_name.values():
            for part in namesakes if len(namesakes) > 1 else ():
                part.name = part.folder or part.name


def _presumed_projects(nodes: Sequence[Node]) -> list[Project]:
    """Each assembly, in the folder that holds all of its files."""
    folders = defaultdict(list)
    for node in nodes:
        if node.project and node.source_doc and node.source_doc.endswith(".cs"):
            folders[node.project].append(posixpath.dirname(node.source_doc).lstrip("/"))
    return [Project(name, posixpath.commonpath(held)) for name, held in sorted(folders.items())]


def _starts_a_program(node: Node) -> bool:
    return node.simple_name != "init" and any("program starts" in reason for reason in node.entry_points)


def _upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


def _is_under(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
