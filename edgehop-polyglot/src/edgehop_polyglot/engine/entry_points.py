"""Says which declarations may be used with no edge to show for it, so that no answer calls them unused."""

from __future__ import annotations

import re

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import Engine
from edgehop_polyglot.engine.values import Type


def reason(program: Engine, symbol: Symbol, own: Type | None, overrides_ours: bool) -> str | None:
    """It completes "It …". `own` is the type that the symbol is a member of."""
    language = program.language
    if symbol.kind == ir.MODULE or symbol.flags & ir.IS_TEST:
        return None
    if symbol.flags & ir.IS_IMPLICIT or (language.unnamed_uses and re.fullmatch(language.unnamed_uses, symbol.name)):
        return "may be called by the language or its library without being named"
    if symbol.kind == ir.FUNCTION and symbol.name in language.entry_functions:
        return "is run when the program starts"
    if own is None or symbol.name == ir.CONSTRUCTOR or symbol.flags & ir.IS_PRIVATE:
        return None
    if symbol.flags & ir.IS_STATIC and not language.static_self and not language.extensible:
        return None
    bases = [
        base.name for base in language.outside_bases(program, symbol, own) if base.name not in language.marker_types
    ]
    if symbol.flags & ir.IS_OVERRIDE and not overrides_ours:
        return f"overrides a member of {' or '.join(bases[:3]) or 'a type outside the repository'}"
    return f"may implement a member of {' or '.join(bases[:3])}" if bases else None
