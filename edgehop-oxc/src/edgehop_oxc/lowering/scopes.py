"""Brings type parameters into scope."""

from __future__ import annotations

from edgehop_oxc import rows as r
from edgehop_oxc.lowering.state import (
    TYPE,
    Lowering,
)


def declare_parameter(cx: Lowering, spelling: str) -> int:
    row = cx.add(r.TypeParameter(f"{spelling} of {cx.owner}"))
    cx.declare(spelling, TYPE).declarations.append(row)
    cx.generics = (*cx.generics, row)
    return row


def bound(cx: Lowering, parameter: int, constraint: int, default: int) -> None:
    """These may name any of a declaration's type parameters, and so are lowered after all of them."""
    cx.rows[parameter] = r.TypeParameter(_key(cx, parameter), constraint, default)


def _key(cx: Lowering, parameter: int) -> str:
    row = cx.rows[parameter]
    assert isinstance(row, r.TypeParameter)
    return row.key


def declare_this(cx: Lowering, declaration: int) -> int:
    """Within a class or an interface, `this` is a type parameter that each receiver fills in."""
    row = cx.add(r.TypeParameter(r.THIS, cx.add(r.InstanceOf(declaration))))
    cx.declare(r.THIS, TYPE).declarations.append(row)
    cx.generics = (*(each for each in cx.generics if _key(cx, each) != r.THIS), row)
    return row
