"""The packages that a project's manifest declares, and how each language's files import them."""

import re
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from edgehop.patterns import lazy_pattern


class Ecosystem(NamedTuple):
    """A kind of manifest."""

    declared: Callable[[str], Iterator[str]]  # the names in a manifest's text
    suffixes: tuple[str, ...]  # of the files that may import them
    imports: re.Pattern[str]  # finds what a file imports
    separator: str  # between the parts of an imported name
    imported_as: Callable[[str], str] = str.lower  # a package's name, as a lower-cased import begins


def _nuget(text: str) -> Iterator[str]:
    from xml.etree import ElementTree  # every command imports this module, and few need the parsers

    if "<!ENTITY" in text:
        raise ValueError("it declares XML entities")
    for element in ElementTree.fromstring(text).iter():
        if element.tag.rpartition("}")[2] == "PackageReference":
            yield from filter(None, map(str.strip, element.get("Include", "").split(";")))


def _npm(text: str) -> Iterator[str]:
    import json

    manifest = json.loads(text)
    for table in ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies"):
        yield from (name for name in manifest.get(table, ()) if not name.startswith("@types/"))


def _pyproject(text: str) -> Iterator[str]:
    import tomllib

    manifest = tomllib.loads(text)
    project = manifest.get("project", {})
    groups = [project.get("dependencies", ()), *project.get("optional-dependencies", {}).values()]
    groups.append(manifest.get("tool", {}).get("poetry", {}).get("dependencies", {}).keys() - {"python"})
    return _requirements("\n".join(line for group in groups for line in group))


def _requirements(text: str) -> Iterator[str]:
    return iter(re.findall(r"^([A-Za-z0-9][\w.-]*)(?=\s*(?:[\[<>=!~;@#]|$))", text, re.MULTILINE))


def _go(text: str) -> Iterator[str]:
    return iter(re.findall(r"^(?:require)?[ \t]+(\S+) v\S+(?![^\n]*(?:=>|// indirect))(?:\s|$)", text, re.MULTILINE))


def _python_module(package: str) -> str:
    return re.sub(r"^python[-_]", "", package.lower()).replace("-", "_")


_USING: Final = lazy_pattern(r"^[ \t]*(?:global |@)?using (?:static |\w+ *= *)?([\w.]+)[ \t]*(?:;|\r?$)", re.MULTILINE)
_MODULE: Final = lazy_pattern(r"""\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']""")
_PYTHON_IMPORT: Final = lazy_pattern(r"^[ \t]*(?:from|import) ([\w.]+)", re.MULTILINE)
_GO_IMPORT: Final = lazy_pattern(r'^(?:import)?[ \t]+(?:[\w.]+ )?"([^"\n]+)"[ \t]*(?://.*)?\r?$', re.MULTILINE)
_SCRIPTS: Final = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")

# By the end of the manifest's path.
ECOSYSTEMS: Final = {
    ".csproj": Ecosystem(_nuget, (".cs", ".razor", ".cshtml"), _USING, "."),
    "/package.json": Ecosystem(_npm, _SCRIPTS, _MODULE, "/"),
    "/pyproject.toml": Ecosystem(_pyproject, (".py",), _PYTHON_IMPORT, ".", _python_module),
    "/requirements.txt": Ecosystem(_requirements, (".py",), _PYTHON_IMPORT, ".", _python_module),
    "/go.mod": Ecosystem(_go, (".go",), _GO_IMPORT, "/"),
}


def ecosystem_of(path: str) -> Ecosystem | None:
    """None if the file is no manifest."""
    return next((each for ending, each in ECOSYSTEMS.items() if f"/{path}".endswith(ending)), None)
