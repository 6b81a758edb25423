"""A few lines from the graph about a name that an agent is about to search for: quickly, or not at all."""

from collections.abc import Iterator
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING, Final

import edgehop

if TYPE_CHECKING:
    from edgehop.queries import Callers

BUDGET = 1.0  # seconds, with the loading of the queries
_SHOWN: Final = 4
_MOST_NAMESAKES: Final = 12  # a word that names more symbols, such as `name`, is likelier meant as text


def hint(name: str, folder: str | None) -> list[str]:
    """Nothing unless the graph is up to date already. The worker is left behind when its time is up."""
    lines: list[str] = []

    def work() -> None:
        with suppress(Exception):  # whatever is wrong, the search goes ahead, and the next query will say so
            lines.extend(_look_up(name, folder))

    worker = Thread(target=work, daemon=True)
    worker.start()
    worker.join(BUDGET)
    return [edgehop.printable(line) for line in lines.copy()]


def _look_up(name: str, folder: str | None) -> list[str]:
    from edgehop_tools.text.parts import described, section

    with edgehop.Repository.locate(folder) as repo:
        if not repo.is_up_to_date():
            return []
        with edgehop.Queries(repo, refresh=False).open() as graph:
            simple = name.rpartition(".")[2]
            if not any(node.simple_name == simple for node in graph.named(simple)):  # `find` would try other cases
                return []
            answer: Callers = graph.stamp(graph.ask("get_callers", symbol_id=name, limit=_SHOWN))
    if answer.symbol:
        return [f"In the graph: {described(answer.symbol)}", *_users(answer)]
    if not answer.unresolved or answer.unresolved[0].total > _MOST_NAMESAKES:
        return []
    namesakes = answer.unresolved[0]
    return list(
        section(f"In the graph, {name} may mean", map(described, namesakes.candidates[:_SHOWN]), namesakes.total)
    )


def _users(answer: "Callers") -> Iterator[str]:
    """It never says that there are none: that takes the leads and notes, for which there is no room here."""
    from edgehop_tools.text.parts import reached, section

    yield from section("Called or used by", map(reached, answer.callers), answer.total)
    if not answer.callers or not answer.certain or answer.incomplete:
        yield "It may have uses that are not listed here; ask context before you change it."
