"""`dotnet test` with VSTest or Microsoft.Testing.Platform (MTP), whose frameworks each have filters of their own."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Final, NamedTuple

from edgehop.model import Node
from edgehop.queries.changes.commands.checkout import Checkout, folders_above, grouped, relative
from edgehop.queries.changes.commands.shell import Command, as_path
from edgehop.queries.suites.conventions import attributes_named
from edgehop.spelling import spelling_of

_COMMENT: Final = re.compile(r"<!--.*?-->", re.DOTALL)
_PACKAGE: Final = re.compile(r"""<(?:Global)?PackageReference\b[^>]*?\bInclude\s*=\s*["']([^"']+)""", re.IGNORECASE)
_MSTEST_SDK: Final = re.compile(r"""(?:Sdk|Name)\s*=\s*["']MSTest\.Sdk\b""", re.IGNORECASE)
_MTP_MODE: Final = re.compile(r'^(?!\s*//).*"runner"\s*:\s*"Microsoft\.Testing\.Platform"', re.MULTILINE)


class _Run(NamedTuple):
    """A test, and a class that it runs in."""

    test: Node
    type: Node


class _Settings:
    """A project file with the files that MSBuild imports for it, read as text: conditions are not evaluated."""

    def __init__(self, checkout: Checkout, project: str) -> None:
        def imported(name: str) -> list[str]:
            return [checkout.text(folder, name) for folder in reversed(checkout.folders_with(project, name))]

        texts = [*imported("Directory.Build.props"), *imported("Directory.Packages.props"), checkout.text(project)]
        self.text = _COMMENT.sub("", "\n".join([*texts, *imported("Directory.Build.targets")]))
        self._packages = {name.lower() for name in _PACKAGE.findall(self.text)}

    def value(self, name: str) -> str:
        values = re.findall(rf"<{name}(?:\s[^>]*)?>([^<]*)<", self.text, re.IGNORECASE)
        return values[-1].strip() if values else ""

    def is_on(self, name: str) -> bool:
        return self.value(name).lower() == "true"

    def uses(self, package: str) -> bool:
        return any(name == package or name.startswith(f"{package}.") for name in self._packages)


def commands(checkout: Checkout, tests: Sequence[Node]) -> Iterator[Command]:
    runs = [_Run(test, type_) for test in tests for type_ in checkout.running_classes(test)]
    for project, own in sorted(grouped(runs, lambda run: _project_of(checkout, run.type)).items()):
        folder, program, filters = _command(checkout, project, own)
        yield Command([run.test for run in own], folder, program, filters)


def _project_of(checkout: Checkout, type_: Node) -> str:
    """The nearest above its file, unless another bears its assembly's name, as with a linked file."""
    projects = checkout.dotnet_projects
    named = [path for path in projects if posixpath.basename(path) == f"{type_.assembly}.csproj"]
    for candidates in (named, projects):
        for folder in folders_above(checkout.path(type_)):
            if here := [path for path in candidates if posixpath.dirname(path) == folder]:
                return here[0]
        if len(named) == 1:
            return named[0]
    return ""


def _command(checkout: Checkout, project: str, runs: Sequence[_Run]) -> tuple[str, list[str], list[list[str]]]:
    """Its folder, its program and its filters."""
    if not project:
        return "", ["dotnet", "test"], _vstest_filters(checkout, runs)
    settings = _Settings(checkout, project)
    folder = next(iter(checkout.folders_with(project, "global.json")), "")  # dotnet looks for it from where it is run
    path = as_path(relative(project, folder))
    is_tunit, is_xunit3 = settings.uses("tunit") and not _has_another(settings), settings.uses("xunit.v3")
    filters = _vstest_filters(checkout, runs)
    mtp_filters = filters
    if is_tunit:
        mtp_filters = _tree_filters(runs)
    elif is_xunit3:
        mtp_filters = _xunit_filters(checkout, runs, "--filter-method")
    if _MTP_MODE.search(checkout.text(folder, "global.json")):
        return folder, ["dotnet", "test", "--project", path], mtp_filters
    has_runner = any(map(settings.is_on, ("EnableMSTestRunner", "EnableNUnitRunner")))
    is_mstest_sdk = bool(_MSTEST_SDK.search(settings.text)) and not settings.is_on("UseVSTest")
    if settings.is_on("TestingPlatformDotnetTestSupport") and (is_tunit or is_xunit3 or has_runner or is_mstest_sdk):
        return folder, ["dotnet", "test", path], [["--", *words] for words in mtp_filters]
    lacks_vstest = not settings.uses("microsoft.net.test.sdk") and not settings.uses("mstest")
    if is_xunit3 and not settings.uses("xunit.runner.visualstudio"):
        if not settings.is_on("UseMicrosoftTestingPlatformRunner"):
            mtp_filters = _xunit_filters(checkout, runs, "-method")
    elif not (is_tunit or is_mstest_sdk or (has_runner and lacks_vstest)):
        return folder, ["dotnet", "test", path], filters
    # Such a project is a program. Every SDK can run it, but `dotnet test` would need the setting in global.json.
    program = ["dotnet", "run", "--project", path]
    if frameworks := re.findall(r"\bnet\d[\w.-]*", settings.value("TargetFrameworks")):
        program += ["--framework", max(frameworks, key=lambda name: "." in name)]
    return folder, program, [["--", *words] for words in mtp_filters]


def _has_another(settings: _Settings) -> bool:
    """TUnit's assertions can be used with any framework."""
    return any(map(settings.uses, ("xunit", "nunit", "mstest")))


def _narrow_then_wide(runs: Sequence[_Run], term: Callable[[Node, str], str]) -> list[list[str]]:
    """A term for each test, and then one for each class, whose method is empty."""
    by_method = {term(run.type, run.test.simple_name if run.test.kind == "Method" else "") for run in runs}
    return [sorted(by_method), sorted({term(run.type, "") for run in runs})]


def _vstest_filters(checkout: Checkout, runs: Sequence[_Run]) -> list[list[str]]:
    """MSTest and NUnit take these under MTP too."""
    renamed = {run.test.simple_name for run in runs if _may_be_renamed(run.test)}

    def term(type_: Node, method: str) -> str:
        method = "" if method in renamed else method
        if not _has_arguments(checkout, type_):
            return f"FullyQualifiedName~{type_.simple_name}.{method}"
        # NUnit writes them into the name, as in `Tests<Int32>("a").Adds`.
        if method:
            return f"(FullyQualifiedName~{type_.simple_name}&FullyQualifiedName~.{method})"
        return f"FullyQualifiedName~{type_.simple_name}"

    return [["--filter", "|".join(terms)] for terms in _narrow_then_wide(runs, term)]


def _may_be_renamed(test: Node) -> bool:
    """An NUnit case can replace its method's name with one of its own."""
    named = any("TestName" in case.named for case in attributes_named(test, "TestCase"))
    return named or bool(attributes_named(test, "TestCaseSource"))


def _has_arguments(checkout: Checkout, type_: Node) -> bool:
    classes = checkout.suite.ancestors(type_)
    fixtures = [found for each in classes for found in attributes_named(each, "TestFixture", "TestFixtureSource")]
    return "<" in type_.name or any(fixture.arguments for fixture in fixtures)


def _xunit_filters(checkout: Checkout, runs: Sequence[_Run], option: str) -> list[list[str]]:
    """Filters of one kind are alternatives, but those of two kinds must both hold, so all are of methods."""

    def term(type_: Node, method: str) -> str:
        nesting = checkout.nesting(type_)
        return ".".join([*spelling_of(type_).segments[: -len(nesting)], "+".join(nesting), method or "*"])

    return [[word for name in names for word in (option, name)] for names in _narrow_then_wide(runs, term)]


def _tree_filters(runs: Sequence[_Run]) -> list[list[str]]:
    """TUnit's `/assembly/namespace/class/test` has alternatives only within one part."""

    def any_of(names: set[str]) -> str:
        return "|".join(f"({name})" for name in sorted(names)) if len(names) > 1 else min(names)

    classes = any_of({run.type.simple_name + ("*" if "<" in run.type.name else "") for run in runs})
    methods = any_of({run.test.simple_name if run.test.kind == "Method" else "*" for run in runs})
    return [["--treenode-filter", f"/*/*/{classes}/{tests}"] for tests in (methods, "*")]
