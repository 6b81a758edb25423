"""The packages that a repository's manifests describe, and whether each is a library that others may use."""

import posixpath
import re

from edgehop import Project, SourceTree

# For each language, its manifests' names, and what the text of a library's says and does not say.
_Rule = tuple[str, str, str]
_NEVER = r"(?!)"
_JVM: tuple[_Rule, ...] = (
    (r"pom\.xml", r"<distributionManagement>|central-publishing|nexus-staging", r"<maven\.deploy\.skip>true"),
    (r"build\.gradle(?:\.kts)?", r"maven[-.]publish|mavenPublishing", _NEVER),
)
_RULES: dict[str, tuple[_Rule, ...]] = {
    "python": (
        (r"pyproject\.toml", r"(?m)^\[build-system\]", r"Private ::|package(?:-mode)? *= *false"),
        (r"setup\.py", r"setup\(", r"Private ::"),
    ),
    "go": ((r"go\.mod", r"(?m)^module +\S+\.\S+/", _NEVER),),
    "java": _JVM,
    "kotlin": _JVM,
    "rust": ((r"Cargo\.toml", r"(?m)^\[package\]", r"(?m)^publish *= *false"),),
    "ruby": ((r".*\.gemspec", r"Gem::Specification", _NEVER),),
    "php": ((r"composer\.json", r'"name" *:', r'"type" *: *"project"'),),
    "swift": ((r"Package\.swift", r"\.library\(", _NEVER),),
}


def libraries(language: str, tree: SourceTree) -> list[Project]:
    folders: dict[str, bool] = {}
    for name, says, denies in _RULES.get(language, ()):
        manifest = re.compile(f"(?:^|/){name}$")
        for path in filter(manifest.search, tree.files):
            folder, text = posixpath.dirname(path), tree.read(path) or ""
            is_library = (
                re.search(says, text) and not re.search(denies, text) and not _is_program(language, tree, folder)
            )
            folders[folder] = folders.get(folder) or bool(is_library)
    return [Project(folder or ".", folder, None, is_library) for folder, is_library in sorted(folders.items())]


def _is_program(language: str, tree: SourceTree, folder: str) -> bool:
    """Cargo and Go tell by the layout."""
    prefix = posixpath.join(folder, "")
    if language == "rust":
        return f"{prefix}src/lib.rs" not in tree.files and f"{prefix}src/main.rs" in tree.files
    if language == "go":
        at_root = [path for path in tree.files if path.endswith(".go") and posixpath.dirname(path) == folder]
        has_commands = any(path.startswith(f"{prefix}cmd/") for path in tree.files)
        return f"{prefix}main.go" in at_root or (has_commands and not at_root)
    return False
