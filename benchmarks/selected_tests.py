"""Breaks sampled functions one at a time, and holds the tests that `detect-changes` selects against those that fail.

    python benchmarks/selected_tests.py python|go|typescript REPOSITORY --count 20

The repository is edited in place and put back, so give it a clean copy whose tests run: with pytest, `go test` or
Vitest. For each function, the whole suite and then the printed commands are run, with the runner's report turned on.
"""

import argparse
import ast
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from edgehop import Node, Queries, Repository

_PATIENCE = 300  # seconds, for one run of the tests
_NOT_SAMPLED = re.compile(r"(^|/)(tests?|docs|examples?)/|[._]test\.\w+$|\.config\.")
# A panic ends a package's run, and would hide the tests after it.
_EACH_GO_TEST_ALONE = """
for word; do case $word in -test.run=*) pattern=${word#*=};; esac; done
names=$("$1" -test.list "${pattern:-.}") || echo "FAILED $PWD, before any test"
for name in $names; do
  if "$1" -test.run "^$name\\$" >/dev/null 2>&1; then echo PASSED; else echo "FAILED $PWD $name"; fi
done
"""


class Outcome(NamedTuple):
    started: bool  # whether the runner took the command, and ran tests
    failing: set[str]


def _shell(command: str, root: Path) -> subprocess.CompletedProcess[str]:
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # an edit within the second would meet stale bytecode
    return subprocess.run(command, shell=True, cwd=root, env=env, capture_output=True, text=True, timeout=_PATIENCE)


def _with_junit_report(command: str, root: Path, options: str) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        done = _shell(f"{command} {options.format(report)}", root)
        cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    failed = [case for case in cases if case.find("failure") is not None or case.find("error") is not None]
    started = bool(cases) and (done.returncode == 0 or bool(failed))
    return Outcome(started, {f"{case.get('classname')} {case.get('name')}" for case in failed})


def run_pytest(command: str, root: Path) -> Outcome:
    return _with_junit_report(
        command, root, "--tb=no -p no:cacheprovider --continue-on-collection-errors --junitxml={}"
    )


def run_vitest(command: str, root: Path) -> Outcome:
    return _with_junit_report(
        command, root, "--no-isolate --pool=threads --maxWorkers=1 --reporter=junit --outputFile={}"
    )


def run_go(command: str, root: Path) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "each.sh")
        script.write_text(_EACH_GO_TEST_ALONE, "utf-8")
        output = _shell(f"{command} -v -count=1 -vet=off -exec 'sh {script}'", root).stdout
    failing = set(re.findall(r"^FAILED (.*)", output, re.MULTILINE))
    return Outcome(bool(failing) or "PASSED" in output, failing)


def break_python(text: str, function: Node) -> str | None:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.lineno == function.line:
            first, lines = node.body[0], text.split("\n")
            if first.lineno > node.lineno and not getattr(first, "decorator_list", None):
                lines.insert(first.lineno - 1, " " * first.col_offset + 'raise SystemError("broken")')
                return "\n".join(lines)
    return None


def _breaking_with(statement: str) -> Callable[[str, Node], str | None]:
    def break_braced(text: str, function: Node) -> str | None:
        lines = text.split("\n")
        for at in range((function.line or 1) - 1, function.end_line or 0):
            if re.search(r"\)[^(){}]*\{$", lines[at]):
                return "\n".join([*lines[: at + 1], statement, *lines[at + 1 :]])
        return None

    return break_braced


class Language(NamedTuple):
    whole_suite: str
    run: Callable[[str, Path], Outcome]
    broken: Callable[[str, Node], str | None]


LANGUAGES = {
    "python": Language("python -m pytest", run_pytest, break_python),
    "go": Language("go test ./...", run_go, _breaking_with('panic("broken")')),
    "typescript": Language("npx vitest run", run_vitest, _breaking_with('throw new Error("broken");')),
}


def _edits(repo: Repository, name: str, seed: int) -> Iterator[tuple[Node, Path, str]]:
    with repo.view() as view:
        nodes = sorted(view.graph.all_nodes(), key=lambda node: node.id)
    functions = [node for node in nodes if node.kind == "Method" and node.language == name]
    random.Random(seed).shuffle(functions)
    for function in functions:
        if function.source_doc and not _NOT_SAMPLED.search(function.source_doc):
            path = repo.path / function.source_doc
            if text := LANGUAGES[name].broken(path.read_text("utf-8"), function):
                yield function, path, text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--skip", type=int, default=0, help="of the sample's first functions, to split a trial")
    options = parser.parse_args()
    language, repo = LANGUAGES[options.language], Repository(options.repository)
    repo.index(jobs=1)
    unbroken = language.run(language.whole_suite, repo.path)
    if not unbroken.started:
        sys.exit(f"'{language.whole_suite}' runs no tests in {repo.path}")

    sample = _edits(repo, options.language, options.seed)
    tried = printed = started = certain = misleading = failed = selected = 0
    for function, path, text in islice(sample, options.skip, options.skip + options.count):
        original = path.read_bytes()
        try:
            path.write_text(text, "utf-8")
            answer = Queries(repo).detect_changes()
            failing = language.run(language.whole_suite, repo.path).failing - unbroken.failing
            outcomes = [language.run(command, repo.path) for command in (answer.run.commands if answer.run else [])]
        finally:
            path.write_bytes(original)
        missed = failing.difference(*(outcome.failing for outcome in outcomes))
        tried += 1
        printed += len(outcomes)
        started += sum(outcome.started for outcome in outcomes)
        certain += bool(answer.certain)
        misleading += bool(missed and answer.certain)
        failed += len(failing)
        selected += len(failing) - len(missed)
        verdict = "certain" if answer.certain else "not certain"
        print(
            f"{function.name}: {len(failing)} fail, {len(missed)} left out, {verdict}", *sorted(missed)[:2], flush=True
        )
    print(f"{tried} functions broken; {started} of {printed} printed commands ran; {certain} answers were certain")
    print(f"{selected} of {failed} failing tests were selected ({selected / max(failed, 1):.1%})")
    print(f"{misleading} certain answers left out a failing test")
    return int(misleading > 0 or started < printed)


if __name__ == "__main__":
    sys.exit(main())
