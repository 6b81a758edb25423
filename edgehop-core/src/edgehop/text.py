"""The one place where a source file's bytes become text."""

import codecs

from edgehop.patterns import lazy_pattern

MAX_FILE_BYTES = 16 * 1024 * 1024

# Among all code pages, the few accents of a source file are too little to choose by.
_CANDIDATES = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_MARKED = {"utf-16": ("utf-16-le", "utf-16-be"), "utf-32": ("utf-32-le", "utf-32-be")}
# Control characters but the tab, and the marks that reorder text or break its line.
_UNSAFE = lazy_pattern(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_MARKER = lazy_pattern(r"(<{7}|\|{7}|={7}|>{7})(?: |$)")


def sniff_encoding(data: bytes) -> tuple[bytes, str]:
    """A file's byte-order mark (or nothing), and the encoding of what follows."""
    if data.startswith(codecs.BOM_UTF8):
        return codecs.BOM_UTF8, "utf-8"
    is_utf8 = _is_utf8(data)
    if is_utf8 and 0 not in data[:256]:  # ASCII saved as UTF-16 is valid UTF-8 too, with every other byte zero
        return b"", "utf-8"
    import chardet

    detected = chardet.detect(data, include_encodings=_CANDIDATES, max_bytes=len(data))["encoding"]
    name = codecs.lookup(detected or ("utf-8" if is_utf8 else "cp1252")).name  # None: it has control characters
    for encoding in _MARKED.get(name, ()):
        if data.startswith(mark := "\ufeff".encode(encoding)):
            return mark, encoding
    return b"", name


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode("utf-8"))
    except UnicodeDecodeError:
        return False


def decode(data: bytes) -> str:
    """The text, with every line ending in a line feed."""
    mark, encoding = sniff_encoding(data)
    text = data[len(mark) :].decode(encoding, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def without_conflicts(text: str) -> str:
    """The text with our side of each merge conflict, every line staying where it was."""
    if "<<<<<<< " not in text:
        return text
    lines = text.split("\n")
    opening = divider = None
    for number, line in enumerate(lines):
        if not (marker := _MARKER.match(line)):
            continue
        if marker[1][0] == "<":
            opening, divider = number, None
        elif marker[1][0] != ">":
            divider = number if divider is None else divider
        elif opening is not None and divider is not None:
            lines[opening] = ""
            lines[divider : number + 1] = [""] * (number + 1 - divider)
            opening = None
    return "\n".join(lines)


def legible(path: str) -> str:
    """With a question mark for each byte of the name that is not UTF-8."""
    return path.encode("utf-8", "replace").decode()


def printable(line: str) -> str:
    """The line with its control characters spelled out."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode("ascii"), line)
