"""The files that a rename reads and writes. Every byte outside an edit stays as it was."""

import hashlib
import os
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from msgspec import json

from edgehop.errors import EdgeHopError
from edgehop.files import long_path
from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.renaming import Edit, Move
from edgehop.spelling import tier_of
from edgehop.text import decode, sniff_encoding
from edgehop.workspace.journal import FileChange

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_ONLY_ATTRIBUTES = re.compile(r"\s*\[.*\]\s*(?://.*)?")


class Sources:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._root = reading.view.root

    def lines(self, path: str) -> list[str]:
        """As they were when first asked for."""
        return self._reading.source_lines(path)

    def before(self, edit: Edit) -> str:
        return self.lines(edit.source_doc)[edit.line - 1][: edit.column - 1].rstrip()

    def attributes_of(self, node: Node) -> str:
        """The line of a C# declaration, and the lines of attributes just above it."""
        if tier_of(node.id) or not (node.source_doc and node.line):
            return ""
        *above, own = self.lines(node.source_doc)[: node.line] or [""]
        return " ".join([own, *takewhile(_ONLY_ATTRIBUTES.fullmatch, reversed(above))])

    def exists(self, path: str) -> bool:
        return self._reading.view.text(path) is not None

    def is_taken(self, move: Move) -> bool:
        """A change of case alone finds the file itself, on most disks."""
        source, target = self._on_disk(move.source), self._on_disk(move.target)
        return os.path.lexists(target) and not (source.exists() and target.exists() and target.samefile(source))

    def fingerprint(self, edits: Sequence[Edit]) -> str:
        texts = [self.lines(path) for path in sorted({edit.source_doc for edit in edits})]
        return hashlib.sha256(json.encode([edits, texts])).hexdigest()[:12]

    def contents_after(self, edits: Sequence[Edit], moves: Sequence[Move]) -> dict[str, bytes | None]:
        """The text of each file that changes, as UTF-8; None for one that goes."""
        contents: dict[str, bytes | None] = {}
        targets = {move.source: move.target for move in moves}
        for path, own in _by_file(edits, moves).items():
            contents[path] = None
            contents[targets.get(path, path)] = "\n".join(_edited(self.lines(path), own)).encode(errors="replace")
        return contents

    def write(self, title: str, edits: Sequence[Edit], moves: Sequence[Move]) -> None:
        """All, or nothing."""
        self._require_files_on_disk()
        targets = {move.source: move.target for move in moves}
        try:
            with self._reading.repo.write_lock():
                by_file = _by_file(edits, moves)
                changes = [self._change(path, targets.get(path, path), own) for path, own in by_file.items()]
                self._reading.view.change_files(title, changes)
        except OSError as error:
            raise EdgeHopError(f"Nothing was renamed: cannot change {error.filename}: {error.strerror}.") from error

    def guessed_encodings(self, edits: Sequence[Edit]) -> dict[str, str]:
        """The files that would get letters outside ASCII, and whose code page is only a guess; with that guess."""
        if not self._reading.view.is_checked_out:
            return {}
        paths = sorted({edit.source_doc for edit in edits if not edit.new.isascii()})
        encodings = {path: sniff_encoding(self._on_disk(path).read_bytes())[1] for path in paths}
        return {path: encoding for path, encoding in encodings.items() if not encoding.startswith("utf")}

    def _on_disk(self, path: str) -> Path:
        return Path(long_path(self._root / path))

    def _require_files_on_disk(self) -> None:
        repo, branch = self._reading.repo, self._reading.graph.branch
        if not self._reading.view.is_checked_out:
            raise EdgeHopError(f"Nothing was renamed: the branch '{branch.name}' is not checked out.")
        if self._reading.view.stale:
            raise EdgeHopError(f"Nothing was renamed: the graph is stale ({self._reading.view.stale}).")
        if pending := repo.pending_files(branch):
            raise _changed(pending[0])

    def _change(self, path: str, target: str, edits: Sequence[Edit]) -> FileChange:
        data = self._on_disk(path).read_bytes()
        if decode(data).split("\n") != self.lines(path):
            raise _changed(path)
        if edits and not os.access(self._on_disk(path), os.W_OK):
            raise EdgeHopError(f"Nothing was renamed: {path} is read-only.")
        mark, encoding = sniff_encoding(data)
        errors = "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        try:
            text = data[len(mark) :].decode(encoding, errors)
            if mark + text.encode(encoding, errors) != data:
                raise UnicodeError
            content = mark + "".join(_edited(_LINE.findall(text), edits)).encode(encoding, errors)
        except UnicodeError as error:
            raise EdgeHopError(f"Nothing was renamed: {path} cannot be written in its encoding, {encoding}.") from error
        return FileChange(str(self._root / path), str(self._root / target), data, content)


def _by_file(edits: Sequence[Edit], moves: Sequence[Move]) -> dict[str, list[Edit]]:
    by_file: dict[str, list[Edit]] = {move.source: [] for move in moves}
    for edit in edits:
        by_file.setdefault(edit.source_doc, []).append(edit)
    return by_file


def _edited(lines: Sequence[str], edits: Sequence[Edit]) -> list[str]:
    edited = list(lines)
    for edit in sorted(edits, reverse=True):
        line, start = edited[edit.line - 1], edit.column - 1
        if not line.startswith(edit.old, start):
            place = f"{edit.source_doc}:{edit.line}:{edit.column}"
            raise EdgeHopError(f"Nothing was renamed: '{edit.old}' is not at {place}.")
        edited[edit.line - 1] = line[:start] + edit.new + line[start + len(edit.old) :]
    return edited


def _changed(path: str) -> EdgeHopError:
    return EdgeHopError(f"Nothing was renamed: {path} has changed since it was read. Try again.")
