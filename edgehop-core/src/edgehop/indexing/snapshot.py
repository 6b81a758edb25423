"""What the last update saw. A query checks it without the lock, the cache or any extractor's code."""

from contextlib import suppress
from pathlib import Path

import msgspec

from edgehop.files import write_atomically
from edgehop.indexing.recipe import Recipe
from edgehop.sources.ledger import Ledger, Observations, Stamps
from edgehop.sources.source import Source


class Snapshot(msgspec.Struct, array_like=True):
    state: str = ""  # that of the branch which these observations gave
    fingerprint: str = ""
    seen: Observations = msgspec.field(default_factory=Observations)
    stamps: Stamps = {}

    @staticmethod
    def load(path: Path) -> "Snapshot":
        try:
            snapshot = msgspec.msgpack.decode(path.read_bytes(), type=Snapshot)
        except (OSError, ValueError, msgspec.DecodeError):
            return Snapshot()
        return snapshot if snapshot.stamps.keys() == snapshot.seen.files.keys() else Snapshot()

    def save(self, path: Path) -> None:
        with suppress(OSError, UnicodeError):  # without it the next query only takes longer
            write_atomically(path, msgspec.msgpack.encode(self))

    def ledger(self, source: Source) -> Ledger:
        return Ledger(source, self.seen.files, self.stamps, self.seen.restored)

    def holds(self, recipe: Recipe, ledger: Ledger) -> bool:
        """Whether the branch's graph is just what an update would give."""
        same_recipe = self.state == recipe.branch.state and self.fingerprint == recipe.fingerprint()
        return same_recipe and ledger.confirms(self.seen)
