"""The files of a commit, or of git's index, read from git's objects."""

import subprocess
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import json

from edgehop import git
from edgehop.errors import EdgeHopError
from edgehop.sources.exports import HEAD_BYTES
from edgehop.sources.source import Source, UnavailableError, UnreadableError, git_ignores_case, too_large
from edgehop.text import MAX_FILE_BYTES

STAGED = ":staged"  # no git branch can have this name
NO_CONTENT = "git does not have its content; fetch it"
_SUBMODULE, _LINK = "160000", "120000"


def joint_revision(revisions: Mapping[str, str]) -> str:
    """The revision of a folder of checkouts, from that of each, by its path in the folder."""
    return json.encode(revisions, order="sorted").decode()


class ObjectReader:
    """Reads blobs through one git process, which starts when it is first needed."""

    def __init__(self, repository: Path) -> None:
        self._repository = repository
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, name: str) -> bytes:
        """By the blob's id, or as `COMMIT:PATH`."""
        self._process = process = self._process or git.start(
            self._repository, "cat-file", "--batch", stdin=subprocess.PIPE
        )
        assert process.stdin
        assert process.stdout
        with suppress(OSError):  # git dies on an object that is damaged, or that a partial clone lacks
            process.stdin.write(f"{name}\n".encode("utf-8", "surrogateescape"))
            process.stdin.flush()
        header = process.stdout.readline().split()
        if len(header) == 3 and header[1] == b"blob" and header[2].isdigit():
            size = int(header[2])
            if size > MAX_FILE_BYTES:
                head = process.stdout.read(HEAD_BYTES)
                self.close()
                raise too_large(head)
            if len(data := process.stdout.read(size + 1)) > size:
                return data[:size]
        if header[-1:] != [b"missing"]:
            self.close()
        raise UnavailableError(NO_CONTENT)

    def close(self) -> None:
        if self._process:
            git.stop(self._process)
            self._process = None


class RevisionSource(Source):
    """Leaves the working tree alone. A submodule counts where its checkout holds the recorded commit."""

    def __init__(self, top: Path, prefix: str, revision: str) -> None:
        super().__init__(prefix)
        self._top, self._revision = top, revision
        self._readers: dict[Path, ObjectReader] = {}

    @cached_property
    def _blobs(self) -> dict[str, tuple[Path, str]]:
        if not self._revision.startswith("{"):
            return _list_blobs(self._top, self._revision)
        revisions = json.decode(self._revision, type=dict[str, str])
        return {
            f"{folder}/{path}": blob
            for folder, revision in revisions.items()
            for path, blob in _list_blobs(self._top / folder, revision).items()
        }

    def ignores_case(self) -> bool:
        return git_ignores_case(self._top)

    def list_full(self, folder: str) -> list[str]:
        start = f"{folder}/" if folder else ""
        return [path for path in self._blobs if path.startswith(start)]

    def read_full(self, full: str) -> bytes:
        if full not in self._blobs:
            raise UnreadableError("it is not in this revision")
        repository, blob = self._blobs[full]
        return self._readers.setdefault(repository, ObjectReader(repository)).read(blob)

    def stamp(self, path: str) -> str:
        found = self._blobs.get(self.full(path))
        return f"{found[1]} {self.selection.stamp}" if found else ""

    def find_full(self, full: str) -> str | None:
        if full in self._blobs:
            return full
        return min((path for path in self._blobs if path.lower() == full.lower()), default=None)

    def close(self) -> None:
        while self._readers:
            self._readers.popitem()[1].close()


def _list_blobs(repository: Path, revision: str) -> dict[str, tuple[Path, str]]:
    staged = revision == STAGED
    listing = git.run(repository, *(("ls-files", "-zs") if staged else ("ls-tree", "-rz", revision)))
    blobs: dict[str, tuple[Path, str]] = {}
    for row in listing.decode("utf-8", "replace").split("\0")[:-1]:
        header, _, path = row.partition("\t")
        mode, *fields = header.split()
        name = fields[0 if staged else 1]
        if mode == _SUBMODULE:
            try:
                inner = _list_blobs(repository / path, name) if (repository / path / ".git").exists() else {}
            except EdgeHopError:
                continue
            blobs.update({f"{path}/{inside}": blob for inside, blob in inner.items()})
        elif mode != _LINK and (not staged or fields[1] in ("0", "2")):  # of a conflict, our side
            blobs[path] = (repository, name)
    return blobs
