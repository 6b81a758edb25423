"""Which of Claude Code's tool calls search the repository, and for what."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Final, NamedTuple

BASH_SEARCHES: Final = ("grep", "rg", "git grep", "find")
_LONGEST_COMMAND: Final = 10_000  # characters that are read; what is longer writes a file
_OPERATORS: Final = "();|&\n"

_TEXT_SEARCHES: Final = ("grep", "rg", "select-string", "sls", "findstr")
_LISTINGS: Final = ("get-childitem", "gci", "dir", "ls")
_READS: Final = ("get-content", "gc", "cat", "type")
_PATTERN_OPTIONS: Final = ("-e", "--regexp", "-pattern")
_OPTIONS_WITH_VALUES: Final = frozenset(
    {"-A", "-B", "-C", "-f", "-g", "-m", "-t", "-T", "--context", "--exclude", "--exclude-dir", "--glob", "--include"}
    | {"--max-count", "--type", "-context", "-encoding", "-exclude", "-include", "-literalpath", "-path"}
)
# A name, as people search for one: `\bAdd\(`, `class Cart`, `Cart\.Add`, `.Add(`.
_NAME: Final = re.compile(
    r"(?:\\[b<])?(?:(?:class|interface|record|struct|enum|new|function|def|func|fn)(?: |\\s[+*]?)|\\?\.)?"
    r"(?P<name>[^\W\d]\w{2,}(?:\\?\.[^\W\d]\w*)*)(?:\\[b>]|(?:\\s\*)?\\?\()?"
)


class Search(NamedTuple):
    pattern: str  # empty for a search by file name

    @property
    def name(self) -> str | None:
        """The identifier that it looks for, if it looks for just one."""
        match = _NAME.fullmatch(self.pattern)
        return match["name"].replace("\\", "") if match else None


def search_in(event: Mapping[str, Any]) -> Search | None:
    """The search that a PreToolUse event announces; of several, the first that looks for text."""
    tool = event["tool_name"]
    if tool == "Glob":
        return Search("")
    if tool == "Grep":
        return Search(event.get("tool_input", {}).get("pattern", ""))
    if tool not in ("Bash", "PowerShell"):
        return None
    is_powershell = tool == "PowerShell"
    pipelines = _pipelines(event["tool_input"]["command"], escape="`" if is_powershell else "\\")
    found = [search for pipeline in pipelines for search in _searches(pipeline, is_powershell)]
    return max(found, key=lambda search: bool(search.pattern), default=None)


def _pipelines(line: str, escape: str) -> list[list[list[str]]]:
    """Each pipeline's commands, as words."""
    lexer = shlex.shlex(line[:_LONGEST_COMMAND], posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters, lexer.escape = " \t\r", True, "", escape
    pipelines: list[list[list[str]]] = [[[]]]
    with suppress(ValueError):  # an open quote, as in a here-document
        for word in lexer:
            if word == ")":  # what follows says whether the pipeline goes on
                continue
            if word.strip(")\n") == "|":
                pipelines[-1].append([])
            elif word and not word.strip(_OPERATORS):
                pipelines.append([[]])
            else:
                pipelines[-1][-1].append(word)
    return pipelines


def _searches(pipeline: Sequence[list[str]], is_powershell: bool) -> Iterator[Search]:
    """After a pipe, a search only filters another command's output; but PowerShell pipes the files themselves."""
    first, *rest = pipeline
    program = _program(first)
    if program == "git" and first[1:2] == ["grep"]:
        yield Search(_pattern("grep", first[2:]))
    elif program in _TEXT_SEARCHES:
        yield Search(_pattern(program, first[1:]))
    elif program == "find":
        yield Search("")
    elif is_powershell and program in (*_LISTINGS, *_READS):
        if program in _LISTINGS and any(word.lower().startswith(("-r", "-fi")) for word in first):  # -Recurse, -Filter
            yield Search("")
        yield from (Search(_pattern(_program(each), each[1:])) for each in rest if _program(each) in _TEXT_SEARCHES)


def _program(command: Sequence[str]) -> str:
    return command[0].lower().removesuffix(".exe") if command else ""


def _pattern(program: str, arguments: Sequence[str]) -> str:
    plain = []
    words = iter(arguments)
    for word in words:
        option = word.lower() if program in ("select-string", "sls") else word
        if option in _PATTERN_OPTIONS:
            return next(words, "")
        if program == "findstr" and word.lower().startswith("/c:"):
            return word[len("/c:") :]
        if option in _OPTIONS_WITH_VALUES:
            next(words, "")
        elif not word.startswith("/" if program == "findstr" else "-"):
            plain.append(word)
    return plain[0] if plain else ""
