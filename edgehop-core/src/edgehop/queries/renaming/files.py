"""The files that a rename reads and writes. Every byte outside an edit stays as it was."""

import hashlib
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path

from msgspec import json

from edgehop.errors import EdgeHopError
from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.renaming import Edit, Move
from edgehop.spelling import tier_of
from edgehop.text import decode, sniff_encoding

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
        source, target = self._root / move.source, self._root / move.target
        return os.path.lexists(target) and not (source.exists() and target.exists() and target.samefile(source))

    def fingerprint(self, edits: Sequence[Edit]) -> str:
        texts = [self.lines(path) for path in sorted({edit.source_doc for edit in edits})]
        return hashlib.sha256(json.encode([edits, texts])).hexdigest()[:12]

    def write(self, edits: Sequence[Edit], moves: Sequence[Move]) -> None:
        """All, or nothing."""
        self._require_files_on_disk()
        by_file = defaultdict(list)
        for edit in edits:
            by_file[edit.source_doc].append(edit)
        try:
            with self._reading.repo.write_lock():
                contents = {(self._root / path).resolve(): self._edited(path, by_file[path]) for path in by_file}
                _replace_all(contents, [(self._root / move.source, self._root / move.target) for move in moves])
        except OSError as error:
            raise EdgeHopError(f"Nothing was renamed: cannot change {error.filename}: {error.strerror}.") from error

    def _require_files_on_disk(self) -> None:
        repo, branch = self._reading.repo, self._reading.graph.branch
        if not self._reading.view.is_checked_out:
            raise EdgeHopError(f"Nothing was renamed: the branch '{branch.name}' is not checked out.")
        if self._reading.view.stale:
            raise EdgeHopError(f"Nothing was renamed: the graph is stale ({self._reading.view.stale}).")
        if pending := repo.pending_files(branch):
            raise _changed(pending[0])

    def _edited(self, path: str, edits: Sequence[Edit]) -> bytes:
        data = (self._root / path).read_bytes()
        if decode(data).split("\n") != self.lines(path):
            raise _changed(path)
        if not os.access(self._root / path, os.W_OK):
            raise EdgeHopError(f"Nothing was renamed: {path} is read-only.")
        mark, encoding = sniff_encoding(data)
        errors = "surrogateescape" if encoding in ("utf-8", "cp1252") else "surrogatepass"
        try:
            lines = _LINE.findall(data[len(mark) :].decode(encoding, errors))
            for edit in sorted(edits, reverse=True):
                line, start = lines[edit.line - 1], edit.column - 1
                if not line.startswith(edit.old, start):
                    raise EdgeHopError(f"Nothing was renamed: '{edit.old}' is not at {path}:{edit.line}:{edit.column}.")
                lines[edit.line - 1] = line[:start] + edit.new + line[start + len(edit.old) :]
            return mark + "".join(lines).encode(encoding, errors)
        except UnicodeError as error:
            raise EdgeHopError(f"Nothing was renamed: {path} cannot be written in its encoding, {encoding}.") from error


def _changed(path: str) -> EdgeHopError:
    return EdgeHopError(f"Nothing was renamed: {path} has changed since it was read. Try again.")


def _replace_all(contents: dict[Path, bytes], moves: Sequence[tuple[Path, Path]]) -> None:
    """Writes every draft and backup before touching a file, so that undoing needs no disk space."""
    with ExitStack() as tidy, ExitStack() as undo:
        for path, content in contents.items():
            for copy in (_beside(path, "old"), _beside(path, "new")):
                tidy.callback(copy.unlink, missing_ok=True)
                shutil.copy2(path, copy)
            _beside(path, "new").write_bytes(content)
        for path in contents:
            os.replace(_beside(path, "new"), path)
            undo.callback(os.replace, _beside(path, "old"), path)
        for source, target in moves:
            os.rename(source, target)
            undo.callback(os.rename, target, source)
        undo.pop_all()


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{role}")
