"""Shortens the copy of the whole model that EF Core generates beside each migration.

These copies are most of the lines of some applications, and say the same few things with different strings:

    b.Property<string>("Name").HasColumnType("text");
    b.Property<string>("Email").HasColumnType("text");

The second statement binds as the first does, so it is left out. One whose arguments may name a symbol is
always kept. The strings go too: they name the entities of a past model, and are no sign that today's code is used.
"""

import re
from typing import Final

from edgehop import lazy_pattern

_METHOD: Final = b"override void BuildTargetModel(ModelBuilder "
_STRING: Final = lazy_pattern(rb'"(?:[^"\\\n]++|\\.)*+"')
_OTHER_LITERAL: Final = lazy_pattern(rb"""'|[@$]"|"{3}""")
# A chain of calls that declares nothing. Its last argument may be a lambda with an empty body.
_CHAIN: Final = lazy_pattern(rb"(?<=[;{])\s*+\w++\s*+\.[^;{}=]*+(?:=>\s*+\{\s*+\}\))?;")
# A capitalised name as an argument or a type argument, unless it is one that the generator itself is known to write.
_FOREIGN_NAME: Final = lazy_pattern(
    rb"(?:[<(,:]|\bnew)\s*+(?!(?:Guid|DateTime|DateTimeOffset|DateOnly|TimeOnly|TimeSpan|DeleteBehavior)\b)[A-Z]"
)


def without_repeats(path: str, blanked: bytes) -> bytes:
    """Lines stay, and offsets do not. Any other file is returned as it is."""
    if not path.endswith(".Designer.cs"):
        return blanked
    head, method, written = blanked.partition(_METHOD)
    body = _STRING.sub(b'""', written)
    if not method or _OTHER_LITERAL.search(body):
        return blanked
    seen: set[bytes] = set()

    def first_only(chain: re.Match[bytes]) -> bytes:
        text = chain[0]
        shape = text.translate(None, b" \t\r\n")
        if shape in seen:
            return b"\n" * text.count(b"\n")
        if not _FOREIGN_NAME.search(text):
            seen.add(shape)
        return text

    body = _CHAIN.sub(first_only, body)
    seen.clear()
    return head + method + _CHAIN.sub(first_only, body)  # now the entities whose lambdas were emptied
