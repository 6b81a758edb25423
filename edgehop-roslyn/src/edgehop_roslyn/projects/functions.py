"""The property functions that project files commonly call. None has an effect, or looks at this machine."""

import operator
import posixpath
import re
from collections.abc import Callable

from edgehop_roslyn.projects import frameworks
from edgehop_roslyn.projects.files import ROOT, Files, ProjectError, absolute, is_rooted

MAX_VALUE_LENGTH = 1_000_000

Value = str | int | float | list[str]
Function = Callable[..., Value]


def check_length(length: int) -> None:
    if length > MAX_VALUE_LENGTH:
        raise ProjectError(f"a value grows past {MAX_VALUE_LENGTH:,} characters")


def _combine(*parts: str) -> str:
    combined = ""
    for part in parts:
        combined = part if is_rooted(part) else posixpath.join(combined, part)
    return combined.replace("\\", "/")


def _directory_name(path: str) -> str:
    path = path.replace("\\", "/")
    return f"{path}/.." if path == ROOT or path.endswith("/..") else posixpath.dirname(path)


def _file_name(path: str) -> str:
    return posixpath.basename(path.replace("\\", "/"))


def _with_slash(path: str) -> str:
    return path if not path or path.endswith(("/", "\\")) else path + "/"


def _dotted(numbers: tuple[int, ...], places: str = "2") -> str:
    return ".".join(map(str, numbers + (0,) * min(int(places) - len(numbers), 4)))


def _replace(text: str, old: str, new: str) -> str:
    check_length(text.count(old) * len(new))
    return text.replace(old, new) if old else text


def _replace_pattern(text: str, pattern: str, new: str) -> str:
    check_length(len(text) * len(new))
    return re.sub(pattern, re.sub(r"\$(\d)", r"\\g<\1>", new.replace("\\", "\\\\")), text)


def _comparing(test: Callable[[str, str], Value]) -> Function:
    """A string method that may end with a `StringComparison` argument."""
    return lambda text, other, how="": test(text.lower(), other.lower()) if "IgnoreCase" in how else test(text, other)


def _versions(test: Callable[[tuple[int, ...], tuple[int, ...]], bool]) -> Function:
    return lambda left, right: test(frameworks.version(left), frameworks.version(right))


METHODS: dict[str, Function] = {
    "contains": _comparing(operator.contains),
    "startswith": _comparing(str.startswith),
    "endswith": _comparing(str.endswith),
    "equals": _comparing(operator.eq),
    "indexof": _comparing(str.find),
    "lastindexof": _comparing(str.rfind),
    "length": len,
    "replace": _replace,
    "split": lambda text, separators: re.split(f"[{re.escape(separators)}]", text),
    "substring": lambda text, start, length=None: text[int(start) :][: None if length is None else int(length)],
    "tolower": str.lower,
    "tolowerinvariant": str.lower,
    "toupper": str.upper,
    "toupperinvariant": str.upper,
    "tostring": str,
    "trim": lambda text, *characters: text.strip("".join(characters) or None),
    "trimstart": lambda text, *characters: text.lstrip("".join(characters) or None),
    "trimend": lambda text, *characters: text.rstrip("".join(characters) or None),
}

# By the last part of the class's name, and the member's.
STATICS: dict[str, Function] = {
    "msbuild::add": lambda left, right: int(left) + int(right),
    "msbuild::subtract": lambda left, right: int(left) - int(right),
    "msbuild::ensuretrailingslash": _with_slash,
    "msbuild::escape": str,
    "msbuild::unescape": str,
    "msbuild::valueordefault": lambda value, default: value or default,
    "msbuild::isosplatform": lambda _: False,
    "msbuild::gettargetframeworkidentifier": lambda moniker: frameworks.parse(moniker).family,
    "msbuild::gettargetframeworkversion": lambda moniker, *places: _dotted(frameworks.parse(moniker).version, *places),
    "msbuild::gettargetplatformidentifier": lambda moniker: frameworks.parse(moniker).platform,
    "msbuild::istargetframeworkcompatible": frameworks.is_compatible,
    "msbuild::versionequals": _versions(operator.eq),
    "msbuild::versionnotequals": _versions(operator.ne),
    "msbuild::versiongreaterthan": _versions(operator.gt),
    "msbuild::versiongreaterthanorequals": _versions(operator.ge),
    "msbuild::versionlessthan": _versions(operator.lt),
    "msbuild::versionlessthanorequals": _versions(operator.le),
    "path::combine": _combine,
    "path::directoryseparatorchar": lambda: "/",
    "path::getdirectoryname": _directory_name,
    "path::getextension": lambda path: posixpath.splitext(_file_name(path))[1],
    "path::getfilename": _file_name,
    "path::getfilenamewithoutextension": lambda path: posixpath.splitext(_file_name(path))[0],
    "path::ispathrooted": is_rooted,
    "regex::ismatch": lambda text, pattern: re.search(pattern, text) is not None,
    "regex::replace": _replace_pattern,
    "string::concat": lambda *parts: "".join(parts),
    "string::copy": str,
    "string::new": str,
    "string::equals": _comparing(operator.eq),
    "string::isnullorempty": operator.not_,
    "string::isnullorwhitespace": lambda text: not text.strip(),
}


def file_functions(files: Files, project_folder: str, this_folder: Callable[[], str]) -> dict[str, Function]:
    """The static functions that look at the source tree."""

    def full_path(*parts: str) -> str:
        written = _combine(*parts)
        path = files.locate(project_folder, written)
        return written if path is None else absolute(path) + ("/" if written.endswith("/") else "")

    def file_above(name: str, start: str | None = None) -> str:
        folder = this_folder() if start is None else files.locate(project_folder, start)
        found = None if folder is None else files.above(folder, name)
        return absolute(found) if found else ""

    return {
        "directory::exists": lambda path: files.exists(project_folder, path),
        "directory::getparent": _directory_name,
        "file::exists": lambda path: files.find(project_folder, path) is not None,
        "msbuild::getdirectorynameoffileabove": lambda start, name: posixpath.dirname(file_above(name, start)),
        "msbuild::getpathoffileabove": file_above,
        "msbuild::makerelative": lambda base, path: posixpath.relpath(full_path(path), full_path(base)),
        "msbuild::normalizedirectory": lambda *parts: _with_slash(full_path(*parts)),
        "msbuild::normalizepath": full_path,
        "path::getfullpath": full_path,
    }
