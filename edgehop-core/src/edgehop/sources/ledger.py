"""Records what an update saw of its source, so that the next query can tell cheaply whether it still holds."""

from collections.abc import Mapping
from hashlib import sha1

from msgspec import Struct

from edgehop.sources.restored import Answer, RestoredLedger
from edgehop.sources.source import Source, UnavailableError, UnreadableError

_TORN = "changed while it was being read"


class Observations(Struct, array_like=True):
    """Digests of files and of listings, the answers to case-blind searches outside the root, and those on packages."""

    files: dict[str, str] = {}
    listings: dict[str, str] = {}
    searches: dict[str, str | None] = {}
    restored: dict[str, Answer] = {}
    ignores_case: bool | None = None  # None: it made no difference


Stamps = dict[str, int | str | None]


class Ledger:
    """A source that remembers its answers, and hashes a file only if its stamp is new."""

    def __init__(
        self,
        source: Source,
        earlier: dict[str, str],
        earlier_stamps: Stamps,
        restored: Mapping[str, Answer] | None = None,
    ) -> None:
        self.source = source
        self.restored = RestoredLedger(source.restored, restored or {}, source.stamp_on_disk)
        self.seen = Observations(restored=self.restored.seen)
        self.stamps: Stamps = {}
        self._earlier, self._earlier_stamps = earlier, earlier_stamps
        self._listings: dict[str, list[str]] = {}

    def digest(self, path: str) -> str:
        """Of the content; for a file that cannot be read, the reason."""
        known = self.seen.files.get(path)
        if known is None:
            stamp = self.source.stamp(path)
            if stamp is None or stamp != self._earlier_stamps.get(path):
                return self.read(path)[1]
            self.stamps[path] = stamp
            known = self.seen.files[path] = self._earlier[path]
        return known

    def read(self, path: str) -> tuple[bytes | None, str]:
        """The content and its digest, or None and the reason."""
        stamp = self.source.stamp(path)  # before reading, so that a write in between shows next time
        data = None
        try:
            data = self.source.read(path)
            # Line ends do not reach the graph, and a Windows checkout differs from its revision by them alone.
            digest = sha1(data.replace(b"\r\n", b"\n"), usedforsecurity=False).hexdigest()[:24]
        except UnavailableError as error:
            digest, stamp = str(error), None
        except UnreadableError as error:
            digest = str(error)
        steady = self.seen.files.get(path, digest) == digest
        self.seen.files[path], self.stamps[path] = (digest, stamp) if steady else (_TORN, None)
        return data, digest

    def under(self, folder: str) -> list[str]:
        if folder not in self._listings:
            files = self._listings[folder] = self.source.under(folder)
            unlisted = sorted(path for path in self.source.unlisted if _is_within(path, folder))
            names = "\0".join(files + unlisted).encode("utf-8", "surrogateescape")
            self.seen.listings[folder] = sha1(names, usedforsecurity=False).hexdigest()
        return self._listings[folder]

    def listing_digest(self, folder: str) -> str:
        self.under(folder)
        return self.seen.listings[folder]

    def search(self, path: str) -> str | None:
        if path not in self.seen.searches:
            found = self.source.find_full(self.source.full(path))
            self.seen.searches[path] = None if found is None else self.source.relative(found)
        return self.seen.searches[path]

    def ignores_case(self) -> bool:
        if self.seen.ignores_case is None:
            self.seen.ignores_case = self.source.ignores_case()
        return self.seen.ignores_case

    def confirms(self, past: Observations) -> bool:
        """Whether the source would give the same answers now."""
        for folder in past.listings.keys() - self._listings.keys():
            self.source.anticipate(folder)  # git lists while we stat
        return (
            all(self.digest(path) == digest for path, digest in past.files.items())
            and not self.restored.changed(past.restored)
            and (past.ignores_case is None or past.ignores_case == self.ignores_case())
            and all(self.listing_digest(folder) == digest for folder, digest in past.listings.items())
            and all(self.search(path) == found for path, found in past.searches.items())
        )

    def changed_files(self, past: Observations) -> list[str]:
        return [path for path, digest in past.files.items() if self.digest(path) != digest]


def _is_within(path: str, folder: str) -> bool:
    return path.startswith(f"{folder}/") if folder else not path.startswith("../")
