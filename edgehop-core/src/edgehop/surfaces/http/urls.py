"""The URL of a request, as far as an extractor could evaluate it."""

import re
from typing import Final, Literal, NamedTuple
from urllib.parse import unquote

HOLE: Final = "\0"  # stands for an unknown piece in the text of a segment

_HOLES = re.compile(r"(?:\{(?::(\w+))?\})+")
_ORIGIN = re.compile(r"(?:(?:[\w+.-]|\{(?::\w+)?\})++:)?//(?P<host>[^/]*+)")
_QUERY = re.compile(r"[?&}]([\w-]+)=([\w.-]+)(?![^&#])")
_LOCAL_HOST = re.compile(r"[\d.]+|.*\.(?:localhost|local|internal|svc|test)")


class Value(NamedTuple):
    """One segment of a path."""

    text: str  # in lower case
    type: str | None = None  # of the one hole that makes up the segment, where it is known


class Url(NamedTuple):
    shown: str
    segments: tuple[Value, ...]
    # What the path starts from: the server's root, the address of a page or client, or an unknown piece.
    start: Literal["root", "relative", "hole"]
    foreign: bool  # it names a host on the internet, which may well be somebody else's
    host: str = ""  # with its port, in lower case
    query: tuple[tuple[str, str], ...] = ()  # the parameters whose values are known, in lower case


def parse_url(url: str, base: str | None = None) -> Url:
    """Read a URL, which is relative to `base` if that is known."""
    path = _without_query(url)
    if base and not _ORIGIN.match(path) and not path.startswith("{"):
        path = _resolve(_without_query(base), path)
    start: Literal["root", "relative", "hole"] = "root"
    prefix, foreign, host = "", False, ""
    if origin := _ORIGIN.match(path):
        path, foreign = path[origin.end() :], _is_foreign(origin["host"])
        prefix, host = origin[0] if foreign else "", _HOLES.sub("{}", origin["host"]).lower()
        if not path and host.endswith("{}") and not foreign:  # the unknown piece may hold a path too
            start, prefix = "hole", "{}"
    elif hole := _HOLES.match(path):
        path, start, prefix = path[hole.end() :], "hole", "{}"
    elif not path.startswith(("/", "~/")):
        start = "relative"
    pieces = _pieces(path)
    shown = prefix + "".join("/" + _HOLES.sub("{}", piece) for piece in pieces)
    return Url(shown or "/", tuple(map(_value, pieces)), start, foreign, host, tuple(_QUERY.findall(url.lower())))


def _pieces(path: str) -> list[str]:
    pieces: list[str] = []
    for piece in path.split("/"):
        if piece == "..":
            del pieces[-1:]
        elif piece not in ("", ".", "~"):
            pieces.append(piece)
    return pieces


def _without_query(url: str) -> str:
    # An ampersand comes first where the condition that adds the question mark could not be evaluated.
    return re.split("[?#&]", url, maxsplit=1)[0].strip()


def _resolve(base: str, path: str) -> str:
    origin = _ORIGIN.match(base)
    root = origin[0] if origin else ""
    if path.startswith("/"):
        return root + path
    if not path:
        return base
    folder = base[len(root) :].rpartition("/")[0]
    return f"{root + folder or base.rstrip('/')}/{path}"


def _is_foreign(authority: str) -> bool:
    host = _HOLES.sub("", authority).rpartition("@")[2].partition(":")[0].lower()
    return "." in host.strip(".") and not _LOCAL_HOST.fullmatch(host)


def _value(piece: str) -> Value:
    whole = _HOLES.fullmatch(piece)
    if whole:
        return Value(HOLE, whole[1] if piece.count("{") == 1 else None)
    return Value(unquote(_HOLES.sub(HOLE, piece)).lower())
