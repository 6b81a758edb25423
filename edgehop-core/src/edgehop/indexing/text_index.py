"""Where names stand that no binder reads as names: in string literals, in what failed to parse, and in other files.

Each file has the set of its words, hashed, in the branch's cache. A question scans those sets, and then looks only at
the files that may hold the name. Of a file that no extractor reads, which may hold secrets, nothing but hashes is kept.
"""

import re
import sqlite3
from array import array
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final, NamedTuple
from zlib import crc32

import msgspec

from edgehop.extractor import Project, Summary
from edgehop.indexing.blobs import CacheDamagedError, from_blob, to_blob
from edgehop.indexing.cache import Cache
from edgehop.indexing.file_kinds import is_markup, kind_of, may_name_symbols
from edgehop.model import Branch
from edgehop.patterns import lazy_pattern
from edgehop.sources.exports import OWN_EXPORT
from edgehop.sources.ledger import Ledger
from edgehop.text import decode

_COMPLETE: Final = "text index"  # the note that an update leaves once the index is whole
_SEPARATORS: Final = bytes(byte if byte > 127 or byte == 95 or chr(byte).isalnum() else 32 for byte in range(256))
_FEW_WORDS: Final = 6  # up to here, a search of the bytes beats unpacking them
# Where markup names code: an attribute's value, a template's expression, a component's tag. Scripts are passed over.
_IN_MARKUP: Final = lazy_pattern(
    r"<(?:script|style)\b.*?(?:</(?:script|style)>|\Z)|<!--.*?(?:-->|\Z)"
    r"""|(?<=[\w\])])=("[^"]*"|'[^']*'|\{[^{}]*\})"""
    r"|(\{\{.{0,1000}?\}\}|\{%.{0,1000}?%\}|\{[#:@][^{}]*\}|(?<=>)\{[^{}\n]*\})"
    r"|<([A-Z][\w.]*)",
    re.DOTALL,
)


class Passages(NamedTuple):
    """The parts of a source file in which a name may be a use that no edge shows."""

    literals: list[tuple[int, str]]  # the first line, and the text
    unparsed: list[tuple[int, int]]  # the first and last lines


class UnitText(NamedTuple):
    """What is cached of a unit's text."""

    words: bytes
    passages: bytes


class Holder(NamedTuple):
    """A file that may hold a word."""

    path: str
    extractor: str | None  # None: none reads it
    owner: int = 0
    is_manifest: bool = False  # an extractor reads its projects from it


def words_of(text: str) -> set[bytes]:
    return set(text.lower().encode("utf-8", "replace").translate(_SEPARATORS).split())


def key_word(name: str) -> bytes | None:
    """The word by which a name is looked up."""
    return max(sorted(words_of(name)), key=len, default=None)


def _packed(text: str) -> bytes:
    return array("I", sorted(map(crc32, words_of(text)))).tobytes()


def unit_text(path: str, text: str, summary: Summary | None) -> UnitText | None:
    """With no summary, no part of the file is known to have been read."""
    whole = [(1, text.count("\n") + 1)]
    if summary is None or summary.literals is None or (summary.problem and not summary.unparsed):
        passages = Passages([], whole)
    else:
        literals = [(line, literal) for line, literal in summary.literals if literal]
        literals += _markup_literals(text) if is_markup(path) else ()
        passages = Passages(literals, [(first, last) for first, last in summary.unparsed])
    pieces = [literal for _, literal in passages.literals]
    if passages.unparsed:
        lines = text.split("\n")
        pieces += ["\n".join(lines[max(first - 1, 0) : last]) for first, last in passages.unparsed]
    return UnitText(_packed("\n".join(pieces)), to_blob(tuple(passages))) if pieces else None


def _markup_literals(text: str) -> Iterator[tuple[int, str]]:
    line, counted = 1, 0
    for match in _IN_MARKUP.finditer(text):
        if match.lastindex:
            line += text.count("\n", counted, match.start())
            counted = match.start()
            yield line, match[match.lastindex].strip("\"'")


def update_unread(cache: Cache, ledger: Ledger) -> None:
    """Index the files that are no unit's. Call it last: what the ledger has seen by now, an extractor has read."""
    units = {path for (path,) in cache.db.execute("SELECT path FROM owners")}
    planned_from = set(ledger.seen.files)
    known = {row[0]: row[1:] for row in cache.db.execute("SELECT path, digest, is_planned_from FROM unread")}
    for path in ledger.under(""):
        if path in units or not may_name_symbols(path):
            continue
        earlier = known.pop(path, None)
        if earlier is None or earlier != (ledger.digest(path), path in planned_from):
            data, digest = ledger.read(path)
            text = decode(data) if data else ""
            words = None if not text or "\0" in text else _packed(text)
            cache.db.execute("REPLACE INTO unread VALUES (?, ?, ?, ?)", (path, digest, path in planned_from, words))
    cache.db.executemany("DELETE FROM unread WHERE path = ?", [(path,) for path in known])
    cache.set_note(_COMPLETE, True)


class TextIndex:
    """One question's view of the index."""

    def __init__(self, cache: Cache, branch: Branch) -> None:
        self._cache, self._branch = cache, branch
        self._holders: dict[bytes, list[Holder]] = {}

    def holders(self, words: Collection[bytes]) -> dict[bytes, list[Holder]]:
        """For each of the words, the files that may hold it outside the code that was bound."""
        if unknown := {word for word in words if word not in self._holders}:
            self._holders |= self._look_up(unknown)
        return {word: self._holders[word] for word in words}

    def _look_up(self, words: Collection[bytes]) -> dict[bytes, list[Holder]]:
        found: dict[bytes, list[Holder]] = {word: [] for word in words}
        by_hash: dict[int, list[bytes]] = {}
        for word in words:
            by_hash.setdefault(crc32(word), []).append(word)
        needles = [array("I", [hashed]).tobytes() for hashed in by_hash] if len(by_hash) <= _FEW_WORDS else []
        # `instr` compares the bytes without handing them to Python.
        test = " OR ".join(["instr(keys, ?)"] * len(needles)) or "keys IS NOT NULL"
        units = f"SELECT path, plugin, id, 0, keys FROM words CROSS JOIN owners ON id = owner WHERE {test}"
        others = f"SELECT path, NULL, 0, is_planned_from, keys FROM unread WHERE {test}"
        for path, extractor, owner, is_manifest, keys in self._cache.db.execute(
            f"{units} UNION ALL {others}", needles * 2
        ):
            for hashed in by_hash.keys() & array("I", keys):
                for word in by_hash[hashed]:
                    found[word].append(Holder(path, extractor, owner, bool(is_manifest)))
        return found

    def passages(self, holder: Holder) -> Passages:
        """Those of a source file."""
        return Passages(*from_blob(self._cache.blob("passages", holder.owner)))

    def is_unparsed(self, holder: Holder, word: bytes) -> bool:
        """Whether a word of a file stands in code that was not read, as far as its literals do not account for it."""
        if holder.extractor is None:
            return True
        passages = self.passages(holder)
        return bool(passages.unparsed) and all(word not in words_of(text) for _, text in passages.literals)

    def bound_in_part(self) -> list[Holder]:
        """The files whose binding stopped short. Their words are not known, since that shows only after parsing."""
        return [Holder(each.path, each.plugin, each.id) for each in self._cache.owners("bind_problem IS NOT NULL")]

    def never_opened(self) -> list[Holder]:
        """The source files whose text could not be had."""
        owners = self._cache.owners("skipped AND id NOT IN (SELECT owner FROM words)")
        return [Holder(each.path, each.plugin, each.id) for each in owners if each.parse_problem != OWN_EXPORT]

    def extractors_of(self, path: str) -> set[str]:
        return {name for (name,) in self._cache.db.execute("SELECT plugin FROM owners WHERE path = ?", (path,))}

    def paths(self) -> list[str]:
        """Every file that is read, or that may name a symbol."""
        return [path for (path,) in self._cache.db.execute("SELECT path FROM owners UNION SELECT path FROM unread")]

    def linked_files(self) -> list[str]:
        """Those that one extractor reads in several contexts."""
        rows = self._cache.db.execute(
            "SELECT path FROM owners WHERE path != '' GROUP BY path, plugin HAVING count(*) > 1"
        )
        return [path for (path,) in rows]

    def projects(self) -> dict[str, list[Project]]:
        """Those of each extractor."""
        notes = {name: self._cache.note(f"projects {name}") for name in self._branch.extractors}
        return {name: msgspec.convert(note, list[Project]) for name, note in notes.items() if note}

    def unread_kinds(self) -> Counter[str]:
        """How many files of each kind might name a symbol, and are read by no extractor."""
        rows = self._cache.db.execute("SELECT path FROM unread WHERE keys IS NOT NULL AND NOT is_planned_from")
        return Counter(kind_of(path) for (path,) in rows)


@contextmanager
def opened(stem: Path, branch: Branch) -> Iterator[TextIndex | None]:
    """The index of a branch as it stands at one moment; None if its cache is gone or damaged."""
    path = stem.with_suffix(".db")
    if not path.exists():
        yield None
        return
    cache = Cache(path)
    with closing(cache.db):
        try:
            cache.db.execute("BEGIN")
            is_whole = cache.note(_COMPLETE)
        except (sqlite3.DatabaseError, CacheDamagedError):
            is_whole = False
        yield TextIndex(cache, branch) if is_whole else None
