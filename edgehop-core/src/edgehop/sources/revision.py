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


class RevisionSource(Source):
    """Leaves the working tree alone. A submodule counts where its checkout holds the recorded commit."""

    def __init__(self, top: Path, prefix: str, revision: str) -> None:
        super().__init__(prefix)
        self._top, self._revision = top, revision
        self._readers: dict[Path, subprocess.Popen[bytes]] = {}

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
        if repository not in self._readers:
            self._readers[repository] = git.start(repository, "cat-file", "--batch", stdin=subprocess.PIPE)
        reader = self._readers[repository]
        assert reader.stdin
        assert reader.stdout
        with suppress(OSError):  # git dies on an object that is damaged, or that a partial clone lacks
            reader.stdin.write(f"{blob}\n".encode())
            reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) == 3:
            size = int(header[2])
            if size > MAX_FILE_BYTES:
                head = reader.stdout.read(HEAD_BYTES)
                git.stop(self._readers.pop(repository))
                raise too_large(head)
            if len(data := reader.stdout.read(size + 1)) > size:
                return data[:size]
        git.stop(self._readers.pop(repository))
        raise UnavailableError(NO_CONTENT)

    def stamp(self, path: str) -> str:
        found = self._blobs.get(self.full(path))
        return f"{found[1]} {self.selection.stamp}" if found else ""

    def find_full(self, full: str) -> str | None:
        if full in self._blobs:
            return full
        return min((path for path in self._blobs if path.lower() == full.lower()), default=None)

    def close(self) -> None:
        while self._readers:
            git.stop(self._readers.popitem()[1])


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
