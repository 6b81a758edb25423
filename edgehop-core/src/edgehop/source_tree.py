"""The files that an extractor plans from: a checkout or a git revision alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from edgehop.restored import RestoredFiles


class SourceTree(ABC):
    """Paths are relative to the indexed root, with forward slashes; the root itself is "".

    Files beside or above the root start with "../". They can be reached as far as the repository goes.
    """

    target: str | None  # the solution or project file in the root that was named; None for a folder
    keep_going: bool  # under a file target, report a project that won't load instead of raising `TargetError`
    restored: RestoredFiles = RestoredFiles()  # ignored files, and those of packages

    @property
    def files(self) -> Sequence[str]:
        """Every file under the root that is not ignored, sorted."""
        return self.under("")

    @abstractmethod
    def under(self, folder: str) -> Sequence[str]:
        """Every file below a folder that is not ignored, sorted. Where git ignores case, so does the folder's name."""

    @abstractmethod
    def read(self, path: str) -> str | None:
        """A file's decoded text, with line feeds; None if it is missing, unreadable or too large."""

    @abstractmethod
    def join(self, folder: str, relative: str) -> str | None:
        """The one spelling of a path (backslashes allowed) from a folder; None if it leaves the repository.

        `join(folder, "..")` walks upwards.
        """

    @abstractmethod
    def find(self, path: str) -> str | None:
        """The file that a path means on a case-insensitive disk, as it is really spelt; None if there is none."""
