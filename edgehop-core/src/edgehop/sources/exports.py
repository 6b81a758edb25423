"""Knows our own exports by how they begin, under any name.

An export names every symbol. Indexed, it would add symbols of its own and be a lead for all the others.
"""

import re
from typing import Final

from edgehop.patterns import lazy_pattern

OWN_EXPORT: Final = "it is an export of the graph"
HEAD_BYTES: Final = 8000

_BEGINNINGS: Final = (
    rb"<!doctype html>\n.*Content-Security-Policy[^\n]*\n<title>EdgeHop</title>",
    rb'\{"version":\d+,\n.*"nodes":\[\n\{"id":[^\n]*"simpleName":',
    rb'<\?xml [^\n]*\n<graphml [^\n]*\n<key id="d0" .*attr\.name="simpleName"',
    rb"digraph edgehop \{\n",
    rb'flowchart LR\n(?:  subgraph p\d+\["[^\n]*\n)?    n\d+\["',
    rb"# Architecture of `[^\n]*\n\nBranch `[^\n]* has [\d,]+ symbols and [\d,]+ edges\.",
)
_EXPORT: Final = lazy_pattern(rb"[\xef\xbb\xbf\xfe\xff]*(?:%b)" % b"|".join(_BEGINNINGS), re.DOTALL)


def is_export(data: bytes) -> bool:
    """Also after a shell has made it UTF-16, or a checkout has changed its line ends."""
    return _EXPORT.match(data[:HEAD_BYTES].translate(None, b"\0\r")) is not None
