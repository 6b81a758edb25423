"""Control flow: what conditions and assignments say about a reference, as Narrowed rows.

    if (pet instanceof Cat) pet.purr();

While the branch is lowered, `cx.narrowed` maps the row of `pet` to `Narrowed(pet, "instanceof", True, Cat)`, and each
mention of pet gives that row instead. No type is known yet: the checker works it out if some site needs it.
"""

from msgspec.structs import replace

from edgehop_oxc import rows as r
from edgehop_oxc.lowering.state import Lowering

Known = dict[int, int]

_REFERENCES = (r.Nothing, r.Get, r.Narrowed, r.TypeParameter)  # a symbol's row is Nothing until the end
_TESTS = frozenset((r.Not, r.And, r.Or, r.Comparison, r.Call))
_REMEMBERED = 48  # references at once, which keeps a long function linear


def assume(cx: Lowering, known: Known, condition: int, holds: bool) -> Known:
    """What is known where a condition holds, or fails."""
    row = cx.rows[condition]
    if type(row) not in _TESTS:
        return known
    if isinstance(row, r.Not):
        return assume(cx, known, row.operand, not holds)
    if isinstance(row, (r.And, r.Or)):
        if isinstance(row, r.And) != holds:
            return _common(cx, known, [assume(cx, known, operand, holds) for operand in row.operands])
        for operand in row.operands:
            known = assume(cx, known, operand, holds)
    elif isinstance(row, r.Comparison):
        return _compared(cx, known, row, holds)
    elif isinstance(row, r.Call):
        for position, argument in enumerate(row.arguments[:2]):
            known = _narrow(cx, known, r.Narrowed(argument, "guard", holds, row.callee, position))
        if not row.arguments and isinstance(callee := cx.rows[row.callee], r.Get):
            return _narrow(cx, known, r.Narrowed(callee.owner, "guard", holds, row.callee, -1))
    return known


def _compared(cx: Lowering, known: Known, comparison: r.Comparison, holds: bool) -> Known:
    tested, value = comparison.left, comparison.right
    if comparison.operator == "instanceof":
        return _narrow(cx, known, r.Narrowed(tested, "instanceof", holds, value))
    if comparison.operator == "in":
        return _narrow(cx, known, r.Narrowed(comparison.right, "in", holds, comparison.left))
    if isinstance(cx.rows[tested], r.Literal):
        tested, value = value, tested
    row = cx.rows[cx.origins.get(tested) or tested]
    if isinstance(row, r.Typeof):
        return _narrow(cx, known, r.Narrowed(row.operand, "typeof", holds, value))
    if isinstance(row, r.Get) and isinstance(cx.rows[value], (r.Literal, r.Get, r.Either)):
        return _narrow(cx, known, r.Narrowed(row.owner, "tag", holds, value, tag=row.name))
    return known


def assign(cx: Lowering, target: int, value: int) -> None:
    reference = cx.origins.get(target, target)
    name = cx.names.get(reference)
    if name and name.values is not None:
        name.values.append(value)
        now = cx.add(r.Either((value,)))
    elif name or reference in cx.narrowed:
        now = cx.add(r.Narrowed(reference, "assignment", True, value))
    else:
        return
    cx.origins[now] = reference
    cx.assigned.append(reference)
    cx.narrowed = _with(cx.narrowed, reference, now)


def push(cx: Lowering, array: int, items: list[int]) -> None:
    """An array that is declared empty and with no type holds whatever is pushed on to it."""
    name = cx.names.get(cx.origins.get(array) or array)
    if name and name.values is not None:
        name.values.append(cx.add(r.Array(tuple(items))))
        cx.narrowed = {reference: row for reference, row in cx.narrowed.items() if reference != name.row}


def merge(cx: Lowering, before: Known, mark: int, ends: list[Known]) -> None:
    """Go on after branches, given what is known at each end that control reaches."""
    if len(ends) == 1:
        cx.narrowed = ends[0]
        return
    for reference in dict.fromkeys(cx.assigned[mark:] if ends else ()):
        before = _with(before, reference, _either(cx, reference, [end.get(reference, reference) for end in ends]))
    cx.narrowed = before


def _narrow(cx: Lowering, known: Known, test: r.Narrowed) -> Known:
    reference = cx.origins.get(test.reference, test.reference)
    if not reference or not isinstance(cx.rows[reference], _REFERENCES):
        return known
    now = cx.intern(replace(test, reference=known[reference]) if reference in known else test)
    cx.origins[now] = reference
    return _with(known, reference, now)


def _common(cx: Lowering, known: Known, alternatives: list[Known]) -> Known:
    for reference in alternatives[0]:
        rows = [alternative.get(reference, 0) for alternative in alternatives]
        if 0 not in rows and known.get(reference) not in rows:
            known = _with(known, reference, _either(cx, reference, rows))
    return known


def _either(cx: Lowering, reference: int, rows: list[int]) -> int:
    row = reference if reference in rows else cx.either(rows)
    if row != reference:
        cx.origins[row] = reference
    return row


def _with(known: Known, reference: int, row: int) -> Known:
    known = {**known, reference: row}
    if len(known) > _REMEMBERED:
        del known[next(iter(known))]
    return known
