"""Which symbols hold which words.

Symbols are known by numbers. The saved segment numbers them in the order of their ids, and is never edited. Those that
have changed since are struck out of it, and their present versions make a second, small segment, numbered after it.
"""

import zlib
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct, msgpack

from edgehop.derived import changelog, saved
from edgehop.derived.words import words
from edgehop.model import Node
from edgehop.spelling import TOP_LEVEL_MAIN, owner_name
from edgehop.store import Graph

SUFFIX: Final = ".search"
FIELDS: Final = ("name", "owner", "routes", "doc", "path", "signature")
LONGEST: Final = 255  # words; a longer text counts as that long
_IDS_A_BLOCK: Final = 128
_NUMBERS: Final = "I"


class Traits(NamedTuple):
    """All that filters and priors need to know of a symbol. Many symbols have the same."""

    kind: str
    is_constructor: bool
    language: str | None
    source_doc: str | None
    is_test: bool


class _Field(Struct, array_like=True):
    holders: dict[str, memoryview]  # for each word, a symbol's number once for each time that it holds the word
    lengths: bytes  # each symbol's, in words


class _Segment(Struct, array_like=True):
    state: str
    first_ids: list[str]  # of each block
    id_blocks: list[memoryview]  # compressed, since ids are long and a question shows few
    fields: list[_Field]
    traits: list[Traits]
    # These have a number for each symbol.
    trait_numbers: memoryview
    name_hashes: memoryview
    namesake_hashes: memoryview


def hash_of_words(name: Iterable[str]) -> int:
    return zlib.crc32(" ".join(name).encode("utf-8", "replace"))


class SearchIndex:
    def __init__(self, base: _Segment, touched: Collection[str], present: Iterable[Node]) -> None:
        """`present` are those of the touched symbols that exist."""
        self._base = base
        self._block = lru_cache(maxsize=256)(self._read_block)
        self._base_count = len(base.fields[0].lengths)
        self.struck_out = {number for id_ in touched if (number := self._base_number(id_)) is not None}
        nodes = sorted(present, key=attrgetter("id"))
        self._added_ids = [node.id for node in nodes]
        added = _segment("", nodes, self._base_count, len(base.traits))
        self._segments = base, added
        self.count = self._base_count - len(self.struck_out) + len(nodes)
        self.lengths = [
            bytearray(old.lengths + new.lengths) for old, new in zip(base.fields, added.fields, strict=True)
        ]
        for number in self.struck_out:
            for lengths in self.lengths:
                lengths[number] = 0
        self.traits = base.traits + added.traits
        self.trait_numbers = _joined(base.trait_numbers, added.trait_numbers)
        self.name_hashes = _joined(base.name_hashes, added.name_hashes)  # of the words of each symbol's name
        self.namesake_hashes = _joined(base.namesake_hashes, added.namesake_hashes)  # of its kind and name
        # Each added symbol sorts between two of the base.
        self._places = {
            self._base_count + index: self._base_place(id_) - 1 + (index + 1) / (len(nodes) + 1)
            for index, id_ in enumerate(self._added_ids)
        }

    def vocabulary(self) -> list[str]:
        """Sorted. It may have words that no symbol holds any more."""
        return sorted(set().union(*(field.holders for each in self._segments for field in each.fields)))

    def holders(self, field: int, word: str) -> Sequence[int]:
        """With those that are struck out."""
        return _joined(*(each.fields[field].holders.get(word, b"") for each in self._segments))

    def traits_in_use(self) -> list[Traits]:
        counts = Counter(self.trait_numbers)
        counts.subtract(self.trait_numbers[number] for number in self.struck_out)
        return [self.traits[number] for number, count in counts.items() if count]

    def traits_of(self, number: int) -> Traits:
        return self.traits[self.trait_numbers[number]]

    def id_of(self, number: int) -> str:
        if number >= self._base_count:
            return self._added_ids[number - self._base_count]
        return self._block(number // _IDS_A_BLOCK)[number % _IDS_A_BLOCK]

    def number_of(self, id_: str) -> int | None:
        index = bisect_left(self._added_ids, id_)
        if self._added_ids[index : index + 1] == [id_]:
            return self._base_count + index
        number = self._base_number(id_)
        return None if number in self.struck_out else number

    def by_id(self, numbers: Iterable[int]) -> list[int]:
        """The numbers in the order of their symbols' ids."""
        ordered = sorted(numbers)
        first_added = bisect_left(ordered, self._base_count)
        added, ordered[first_added:] = ordered[first_added:], []
        for number in sorted(added, key=self._places.__getitem__):
            place = bisect_left(ordered, self._places[number], key=lambda each: self._places.get(each, each))
            ordered.insert(place, number)
        return ordered

    def _base_place(self, id_: str) -> int:
        """How many ids of the base come before this one."""
        block = bisect_right(self._base.first_ids, id_) - 1
        return 0 if block < 0 else block * _IDS_A_BLOCK + bisect_left(self._block(block), id_)

    def _base_number(self, id_: str) -> int | None:
        place = self._base_place(id_)
        return place if place < self._base_count and self.id_of(place) == id_ else None

    def _read_block(self, block: int) -> list[str]:
        return msgpack.decode(zlib.decompress(self._base.id_blocks[block]), type=list[str])


def of_graph(stem: Path, graph: Graph) -> SearchIndex:
    base = saved.load(stem.with_suffix(SUFFIX), _Segment)
    if base and (touched := changelog.between(stem, base.state, graph.branch.state)):
        return SearchIndex(base, touched.symbols, graph.nodes(touched.symbols).values())
    return SearchIndex(build(stem, graph.branch.state, graph.all_nodes()), (), ())


def build(stem: Path, state: str, nodes: Iterable[Node]) -> _Segment:
    """Index all of a graph's nodes, and save that."""
    segment = _segment(state, sorted(nodes, key=attrgetter("id")), 0, 0)
    saved.save(stem.with_suffix(SUFFIX), segment)
    return segment


def _segment(state: str, nodes: Sequence[Node], first_number: int, first_trait: int) -> _Segment:
    ids = [node.id for node in nodes]
    blocks = [ids[start : start + _IDS_A_BLOCK] for start in range(0, len(ids), _IDS_A_BLOCK)]
    traits: dict[tuple[str, bool, str | None, str | None, bool], int] = {}
    trait_numbers = [
        traits.setdefault((n.kind, n.flavor == "constructor", n.language, n.source_doc, n.is_test), len(traits))
        + first_trait
        for n in nodes
    ]
    split = _Splitter()
    names = [node.simple_name for node in nodes]
    name_hashes = {name: hash_of_words(split(name)) for name in set(names)}
    return _Segment(
        state,
        [block[0] for block in blocks],
        [memoryview(zlib.compress(msgpack.encode(block), 1)) for block in blocks],
        [_field(_texts(field, nodes), first_number, split) for field in FIELDS],
        list(map(Traits._make, traits)),
        _packed(trait_numbers),
        _packed(map(name_hashes.__getitem__, names)),
        _packed([hash_of_words((node.kind, node.simple_name.lower())) for node in nodes]),
    )


def _texts(field: str, nodes: Sequence[Node]) -> list[str | None]:
    match field:
        case "name":
            return ["Main" if node.simple_name == TOP_LEVEL_MAIN else node.simple_name for node in nodes]
        case "owner":
            return [None if node.kind in ("NamedType", "Namespace") else owner_name(node) for node in nodes]
        case "routes":
            return [" ".join(node.routes) for node in nodes]
        case "path":
            stems = {path: (path or "").rpartition(".")[0] for path in {node.source_doc for node in nodes}}
            return [stems[node.source_doc] for node in nodes]
    return list(map(attrgetter(field), nodes))


class _Splitter(dict[str, tuple[str, ...]]):
    """Gives the `words` of many texts, which are made of the same few pieces."""

    def __missing__(self, piece: str) -> tuple[str, ...]:
        found = self[piece] = words.__wrapped__(piece)
        return found

    def __call__(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self.__getitem__, text.replace("(", " ").split())))


def _field(texts: Sequence[str | None], first_number: int, split: _Splitter) -> _Field:
    bearers: dict[str, list[int]] = defaultdict(list)
    for number, text in enumerate(texts, first_number):
        if text:
            bearers[text].append(number)
    holders: dict[str, list[int]] = defaultdict(list)
    lengths: dict[str | None, int] = defaultdict(int)
    for text, numbers in bearers.items():
        found = split(text)
        lengths[text] = min(len(found), LONGEST)
        for word in found:
            holders[word] += numbers
    return _Field({word: _packed(numbers) for word, numbers in holders.items()}, bytes(map(lengths.__getitem__, texts)))


def _packed(numbers: Iterable[int]) -> memoryview:
    return memoryview(array(_NUMBERS, numbers).tobytes())


def _joined(*parts: memoryview | bytes) -> "array[int]":
    numbers = array(_NUMBERS)
    for part in parts:
        numbers.frombytes(part)
    return numbers
