"""The commands that run the selected tests."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from edgehop import Queries, Repository
from edgehop.queries.changes.commands import to_run
from toy import git, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the lines are those for a POSIX shell")

FACT = "namespace Shop;\npublic class NAME { [Fact] public void Adds() { } }\n"
MTP = '{ "test": { "runner": "Microsoft.Testing.Platform" } }'
JUNIT = "package shop;\nclass NAME { @Test void adds() { } @Test void drops() { } }\n"
SPEC = 'it("adds", () => {});\n'


def csproj(*packages, sdk="Microsoft.NET.Sdk", properties=""):
    references = "".join(f'<PackageReference Include="{name}" />' for name in packages)
    return (
        f'<Project Sdk="{sdk}"><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{references}</ItemGroup></Project>'
    )


def package(*names, test=""):
    return json.dumps({"devDependencies": dict.fromkeys(names, "*"), "scripts": {"test": test}})


# By folder: its files, and the commands for all its tests.
CASES = {
    "vstest": (
        {"A/A.csproj": csproj("xunit"), "A/T.cs": FACT, "B b/B.csproj": csproj("NUnit"), "B b/T.cs": FACT},
        [
            'dotnet test vstest/A/A.csproj --filter "FullyQualifiedName~Vstest.Adds"',
            'dotnet test "vstest/B b/B.csproj" --filter "FullyQualifiedName~Vstest.Adds"',
        ],
    ),
    "nunit": (
        {
            "N.csproj": csproj("NUnit"),
            "T.cs": '[TestFixture("a")] class P { [Test] void Adds() { } }\nclass G<T> { [Test] void Goes() { } }\n'
            'abstract class B { [TestCase(1, TestName = "one")] void Named(int n) { } }\nclass D : B { }\n',
        },
        [
            'dotnet test nunit/N.csproj --filter "(FullyQualifiedName~G&FullyQualifiedName~.Goes)|'
            '(FullyQualifiedName~P&FullyQualifiedName~.Adds)|FullyQualifiedName~D."'
        ],
    ),
    "mtp": (
        {
            "global.json": MTP,
            "M/M.csproj": csproj(sdk="MSTest.Sdk"),
            "M/T.cs": FACT,
            "U/U.csproj": csproj("TUnit"),
            "U/T.cs": "class Cart { [Test] void Adds() { } [Test] void Drops() { } }",
            "X/X.csproj": csproj("xunit.v3.mtp-v2"),
            "X/T.cs": "namespace A.B;\nclass Outer { class Inner { [Fact] void Adds() { } } }",
        },
        [
            '(cd mtp && dotnet test --project M/M.csproj --filter "FullyQualifiedName~Mtp.Adds")',
            '(cd mtp && dotnet test --project U/U.csproj --treenode-filter "/*/*/Cart/(Adds)|(Drops)")',
            "(cd mtp && dotnet test --project X/X.csproj --filter-method A.B.Outer+Inner.Adds)",
        ],
    ),
    "bridge": (
        {
            "Directory.Build.props": csproj(
                properties="<TestingPlatformDotnetTestSupport>true</TestingPlatformDotnetTestSupport>"
            ),
            "X/Bridge.csproj": csproj("xunit.v3", "xunit.runner.visualstudio"),
            "X/T.cs": FACT,
        },
        ["dotnet test bridge/X/Bridge.csproj -- --filter-method Shop.Bridge.Adds"],
    ),
    "program": (
        {
            "U/Tu.csproj": csproj("TUnit", properties="<TargetFrameworks>net48;net9.0</TargetFrameworks>"),
            "U/T.cs": FACT,
            "X/Xu.csproj": csproj("xunit.v3"),
            "X/T.cs": FACT,
        },
        [
            'dotnet run --project program/U/Tu.csproj --framework net9.0 -- --treenode-filter "/*/*/Program/Adds"',
            "dotnet run --project program/X/Xu.csproj -- -method Shop.Program.Adds",
        ],
    ),
    "django": (
        {"manage.py": "", "shop/tests.py": "def test_adds(): ...\n"},
        ["(cd django && python manage.py test shop.tests)"],
    ),
    "go": (
        {
            "go.mod": "module shop\n",
            "a_test.go": "package shop\nfunc TestA(t *testing.T) {}\n",
            "db/b_test.go": "//go:build slow\n\npackage db\nfunc TestB(t *testing.T) {}\n",
        },
        ['(cd go && go test -tags slow . ./db -run "^(TestA|TestB)$")'],
    ),
    "cargo": (
        {"Cargo.toml": '[package]\nname = "shop"\n', "src/lib.rs": "#[test]\nfn adds() {}\n"},
        ["(cd cargo && cargo test --no-fail-fast -- adds)"],
    ),
    "maven": (
        {"pom.xml": "<module>core</module>", "core/pom.xml": "", "core/src/test/java/T.java": JUNIT},
        [
            "(cd maven && mvn test -pl core -am -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false "
            '"-Dtest=Maven#adds+drops")'
        ],
    ),
    "gradle": (
        {"settings.gradle": "", "core/build.gradle": "", "core/src/test/java/T.java": JUNIT},
        ["(cd gradle && gradle -p core test --tests Gradle.adds --tests Gradle.drops)"],
    ),
    "web": (
        {
            "package.json": package("vitest", "@playwright/test"),
            "src/a.test.ts": SPEC,
            "e2e/[id].spec.ts": 'import { test } from "@playwright/test";\n',
        },
        ["(cd web && npx playwright test e2e/.id..spec.ts)", "(cd web && npx vitest run src/a.test.ts)"],
    ),
    "jest": (
        {"package.json": package("jest"), "-a.test.js": SPEC, "b/package.json": package(), "b/b.test.js": SPEC},
        ["(cd jest && npx jest --runTestsByPath ./-a.test.js b/b.test.js)"],
    ),
    "script": (
        {"package.json": package("jest", test="jest --config unit.json"), "a.test.js": SPEC},
        ["(cd script && npm test -- --runTestsByPath a.test.js)"],
    ),
}
ODD = "test_$(touch x) 'a\";.py"
PYTEST = {
    "pyproject.toml": "",
    ODD: "def test_odd(): ...\n",
    "test_again.py": "from test_cart import TestCart\n",
    "test_cart.py": """
import unittest
class Checks:
    def test_shared(self): ...
class TestCart(Checks): ...
class Old(unittest.TestCase):
    def test_old(self): ...
def test_left_out(): assert False
""",
}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    root = tmp_path_factory.mktemp("commands")
    git(root, "init", "-qb", "main")
    for folder, (files, _) in CASES.items():
        write(root, {f"{folder}/{path}": text.replace("NAME", folder.title()) for path, text in files.items()})
    write(root, {f"pytest/{path}": text for path, text in PYTEST.items()} | {"ruby/cart_spec.rb": "describe 1\n"})
    repo = Repository(root)
    repo.index(jobs=1)
    return repo


def run_for(repo, folder):
    with Queries(repo, refresh=False).reading() as reading:
        nodes = [node for node in reading.snapshot.all_nodes() if (node.source_doc or "").startswith(f"{folder}/")]
        tests = [node for node in nodes if node.is_test and node.simple_name != "test_left_out"]
        return to_run(reading, [node for node in tests if node.kind == "Method"] or tests)


@pytest.mark.parametrize("folder", CASES)
def test_each_project_gets_a_command_that_fits_its_runner(repo, folder):
    run = run_for(repo, folder)
    assert (run.commands, run.without_command) == (CASES[folder][1], [])


def test_the_released_field_runs_every_dotnet_project(repo):
    assert run_for(repo, "vstest").dotnet == " && ".join(CASES["vstest"][1])


def test_a_test_with_no_known_runner_is_named(repo):
    run = run_for(repo, "ruby")
    assert (run.commands, run.without_command) == ([], ["ruby/cart_spec.rb"])


def test_pytest_runs_just_the_selection_and_a_name_stays_text(repo):
    (command,) = run_for(repo, "pytest").commands
    command = command.replace("python -m", f"{shlex.quote(sys.executable)} -m", 1)
    done = subprocess.run(command, shell=True, cwd=repo.path, capture_output=True, text=True, check=False)
    assert "4 passed" in done.stdout
    assert done.returncode == 0
    assert not list(repo.path.rglob("x"))
