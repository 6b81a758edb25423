"""Finds the string literals that a message may have come from, though values were formatted into it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Final, NamedTuple

from edgehop.indexing.text_index import words_of
from edgehop.model import Node
from edgehop.patterns import lazy_pattern
from edgehop.queries.engine import names
from edgehop.queries.engine.reading import Reading

# What stands for a value or a character in a format string: {0}, {Name}, ${x}, #{x}, %s, %(name)5d, \n.
_HOLE: Final = lazy_pattern(r"[$#]?\{[^{}]*\}|%(?:\(\w+\)|\d+\$)?[-+#0-9.]*l{0,2}[a-zA-Z]|\\[nrt]")
_WORD: Final = lazy_pattern(r"\w+")
_MAX_FILES: Final = 200  # of those that hold most of the words
_TELLING_WORDS: Final = 3  # so many in the same order are seldom chance
_MOST: Final = 0.7
_FIXED_SHARE: Final = 0.4  # of a message's words, the least that are not values


class Literal(NamedTuple):
    """A literal that is like the message, in the symbol that holds it."""

    node: Node
    source_doc: str
    line: int
    likeness: float  # 1 for the very words
    is_telling: bool  # it is too like the message for that to be chance


def literals_like(reading: Reading, message: str) -> list[Literal]:
    """The best first, and one for each symbol."""
    index, asked = reading.text_index, _WORD.findall(message.lower())
    if index is None or not asked:
        return []
    held = Counter(each for holders in index.holders(words_of(message)).values() for each in holders if each.extractor)
    found = []
    for holder in sorted(held, key=lambda holder: (-held[holder], holder.path))[:_MAX_FILES]:
        if held[holder] < min(2, len(set(asked))):
            break
        for line, text in _pieces(_worth_a_look(index.passages(holder).literals, asked)):
            fixed = _WORD.findall(_HOLE.sub(" ", text).lower())
            shared = max(_shared(asked, fixed), _shared(asked, _WORD.findall(text.lower())))
            if shared and reading.source_lines(holder.path):  # a match alone would give away a secret
                likeness = shared / max(len(asked), len(fixed))
                is_telling = shared >= _TELLING_WORDS or (likeness == 1 and shared > 1)
                around = names.at_line(reading.snapshot.declared_in(holder.path), line)
                around.sort(key=lambda node: (node.kind == "NamedType", node.id))
                found += [Literal(node, holder.path, line, likeness, is_telling) for node in around[:1]]
    found.sort(key=lambda each: (reading.standing(each.node), -each.likeness, each.source_doc, each.line))
    best: dict[str, Literal] = {}
    for each in found:
        best.setdefault(each.node.id, each)
    return list(best.values())


def _worth_a_look(literals: list[tuple[int, str]], asked: list[str]) -> list[tuple[int, str]]:
    """Those of the lines whose literals hold two of the words, or the only one."""
    lowered = [(line, text.lower()) for line, text in literals]
    held = Counter(line for word in set(asked) for line in {line for line, text in lowered if word in text})
    lines = {line for line, count in held.items() if count >= min(2, len(asked))}
    return [literal for literal in literals if literal[0] in lines]


def _pieces(literals: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each literal; and those of one line together, as a message may be joined from them."""
    by_line = defaultdict(list)
    for line, text in literals:
        by_line[line].append(text)
        yield line, text
    yield from ((line, " ".join(texts)) for line, texts in by_line.items() if len(texts) > 1)


def _shared(asked: list[str], fixed: list[str]) -> int:
    """How many words a message and a literal have in the same order; 0 unless the one may come from the other."""
    if len(asked) == 1:
        return int(asked == fixed or ("_" in asked[0] and asked[0] in fixed))
    if len(set(asked).intersection(fixed)) < 2:
        return 0
    from difflib import SequenceMatcher

    runs = [block.size for block in SequenceMatcher(None, asked, fixed, autojunk=False).get_matching_blocks()]
    shared = sum(runs)
    is_quoted = max(runs) == len(asked)
    is_filled_in = shared == len(fixed) and (shared > _TELLING_WORDS or shared >= _FIXED_SHARE * len(asked))
    is_partly_both = max(runs) >= _TELLING_WORDS and shared >= _MOST * sum(not word.isdigit() for word in asked)
    return shared if is_quoted or is_filled_in or is_partly_both else 0
