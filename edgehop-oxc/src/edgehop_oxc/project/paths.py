"""What a file's name says about it."""

import posixpath
import re

RAZOR = (".razor", ".cshtml")
PAGES = (".html", ".htm", *RAZOR)
COMPONENTS = (".vue", ".svelte")
_SUFFIX = re.compile(r"(\.d\.[cm]?ts|\.[cm]?[jt]s|\.[jt]sx|\.vue|\.svelte)$")
_NO_TEMPLATE = re.compile(rb"<(?:!doctype|html|script)\b|\{%", re.IGNORECASE)
_BINDING = re.compile(rb"""\{\{|[\])]=["']|\s\*\w|@\w|<\w++-""")
_TEST_NAME = re.compile(r"[._-](test|spec|cy|e2e)\.\w+$")
_TEST_FOLDER = re.compile(r"(^|/)(__tests__|tests?|specs?|e2e)/")


def split_suffix(path: str) -> tuple[str, str]:
    """("a", ".d.ts") for "a.d.ts"; the suffix is empty unless it is that of a module."""
    found = _SUFFIX.search(path)
    return (path[: found.start()], found[0]) if found else (path, "")


def join(folder: str, relative: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))
    return "" if path == "." else path


def is_typings(path: str) -> bool:
    return path.endswith((".d.ts", ".d.mts", ".d.cts"))


def is_in_package(path: str) -> bool:
    """Whether a path, or an id that holds one, is under `node_modules`."""
    return "node_modules/" in path


def may_be_template(path: str, source: bytes) -> bool:
    """Whether it is a piece of HTML, and not a page or a server's template, with something in it to bind."""
    return path.endswith(".html") and not _NO_TEMPLATE.search(source) and bool(_BINDING.search(source))


def is_named_as_test(path: str) -> bool:
    return _TEST_NAME.search(path) is not None


def is_among_tests(path: str) -> bool:
    return _TEST_FOLDER.search(path) is not None
