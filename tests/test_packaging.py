"""The distributions declare what they use, and share one version."""

import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from snowballstemmer.english_stemmer import EnglishStemmer

import edgehop
from edgehop.queries.engine.bm25 import words
from tools import require_module

ROOT = Path(__file__).parent.parent
MEMBERS = sorted(path.parent.name for path in ROOT.glob("edgehop-*/pyproject.toml"))
INIT = "edgehop-core/src/edgehop/__init__.py"


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]


def requirements(folder):
    declared = project(folder)
    optional = [each for extra in declared.get("optional-dependencies", {}).values() for each in extra]
    return [Requirement(each) for each in declared["dependencies"] + optional]


def version_script(root, *words):
    return subprocess.run([sys.executable, root / "scripts/version.py", *words], capture_output=True, text=True)


@pytest.fixture
def copy(tmp_path):
    manifests = [f"{member}/pyproject.toml" for member in (".", *MEMBERS)]
    for name in (*manifests, INIT, "scripts/version.py", "scripts/distributions.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


def test_all_distributions_have_the_version_that_the_program_reports():
    assert version_script(ROOT, "check", f"v{edgehop.__version__}").stderr == ""


def test_one_command_sets_the_version_everywhere(copy):
    assert version_script(copy, "set", "12.3.4rc1").returncode == 0
    for member in (".", *MEMBERS):
        assert project(copy / member)["version"] == "12.3.4rc1"
        for before, after in zip(requirements(ROOT / member), requirements(copy / member), strict=True):
            assert after.specifier == ("==12.3.4rc1" if after.name in MEMBERS else before.specifier)
    assert '\n__version__ = "12.3.4rc1"\n' in (copy / INIT).read_text("utf-8")
    assert version_script(copy, "check", "v12.3.4rc1").returncode == 0


@pytest.mark.parametrize("version", ["v1.2.3", "1.2", "1.02.3", "1.2.3-rc1"])
def test_what_is_no_version_changes_nothing(copy, version):
    assert "is no version" in version_script(copy, "set", version).stderr
    assert project(copy)["version"] == edgehop.__version__


@pytest.mark.parametrize("tag", ["v99.0.0", edgehop.__version__])
def test_a_tag_that_differs_is_refused(tag):
    done = version_script(ROOT, "check", tag)
    assert (done.returncode, f"the tag must be v{edgehop.__version__}, not {tag}" in done.stderr) == (1, True)


def test_one_forgotten_pin_is_refused(copy):
    manifest = copy / "edgehop-web/pyproject.toml"
    manifest.write_text(manifest.read_text("utf-8").replace("edgehop-tools==", "edgehop-tools==9"), "utf-8")
    assert "edgehop-web/pyproject.toml" in version_script(copy, "check", f"v{edgehop.__version__}").stderr


def test_every_imported_package_is_declared():
    """One that only comes along with another has no floor of ours, and may stop coming."""
    providers, undeclared = packages_distributions(), set()
    for member in MEMBERS:
        declared = {canonicalize_name(each.name) for each in requirements(ROOT / member)}
        for name in imported_by(member) & providers.keys():
            if not name.startswith("edgehop") and declared.isdisjoint(map(canonicalize_name, providers[name])):
                undeclared.add((member, name))
    assert undeclared == set()


def imported_by(member):
    found = set()
    for path in ROOT.glob(f"{member}/src/**/*.py"):
        found.update(re.findall(r"^ *(?:from|import) (\w+)", path.read_text("utf-8"), re.MULTILINE))
    return found - sys.stdlib_module_names


def test_search_stems_words_alike_with_and_without_the_compiled_stemmer():
    vocabulary = sorted({word for page in ROOT.glob("docs/*.md") for word in words(page.read_text("utf-8"))})
    assert EnglishStemmer().stemWords(vocabulary) == require_module("Stemmer").Stemmer("english").stemWords(vocabulary)
