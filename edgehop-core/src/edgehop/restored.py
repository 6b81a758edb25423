"""What a restore or a build leaves on the disk: ignored files, and packages outside the repository."""

from collections.abc import Callable, Sequence

from edgehop.text import decode

MAX_RESTORED_BYTES = 256 * 2**20


class RestoredFiles:
    """Read-only, and recorded: when an answer changes, the plan or the units that asked are redone.

    A path is relative to the indexed root, or absolute. A graph of a git revision sees the checkout's files too, so
    that two graphs differ by their sources alone. This class itself has no files, as under `EDGEHOP_PACKAGES=off`.
    """

    def is_enabled(self) -> bool:
        """False if packages are to be ignored."""
        return False

    def read(self, path: str) -> bytes | None:
        """None if it is missing, unreadable, no regular file, or larger than 256 MiB."""
        return None

    def text(self, path: str) -> str | None:
        """The decoded text, with line feeds."""
        data = self.read(path)
        return None if data is None else decode(data)

    def digest(self, path: str) -> str | None:
        """Of a file's content. It is read only if it may have changed."""
        return None

    def names(self, folder: str) -> Sequence[str]:
        """What is directly in a folder, sorted. The names of folders end in a slash."""
        return ()

    def real_path(self, path: str) -> str | None:
        """Where a path leads through links, such as pnpm's; relative if that is under the root. None if nowhere."""
        return None

    def derived(self, path: str, kind: str, compute: Callable[[bytes], bytes]) -> bytes | None:
        """`compute` of a file's content, which is run once for all repositories that have that content.

        `kind` is a word that tells an extractor's computations apart. None if the file cannot be read.
        """
        data = self.read(path)
        return None if data is None else compute(data)
