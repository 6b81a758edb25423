"""A known bus's own call of its handlers does not join every publisher to every handler."""

import pytest

from edgehop import Queries, Repository
from hand_graph import refs

SOURCE = """
interface INews { } class Rain : INews { } class Snow : INews { } class Hail : INews { }
interface IHandle<T> where T : INews { void Handle(T news); }
interface IValidator<T> { void Validate(T value); }
class Bus
{
    IHandle<T> Find<T>() where T : INews => null;
    public void Publish<T>(T news) where T : INews => Find<T>().Handle(news);
    public void Check<T>(IValidator<T> validator, T value) => validator.Validate(value);
}
class Logged<T>(IHandle<T> inner) : IHandle<T> where T : INews { public void Handle(T news) => inner.Handle(news); }
class Roof : IHandle<Rain> { public void Handle(Rain news) { } }
class Plough : IHandle<Snow> { public void Handle(Snow news) { } }
class Helmet : IHandle<Hail> { public void Handle(Hail news) { } }
class Gauge : IValidator<Rain> { public void Validate(Rain value) { } }
class Sky(Bus bus, IHandle<Rain> direct)
{
    void Pour() => bus.Publish(new Rain());
    void Freeze() => bus.Publish(new Snow());
    void Drip() => direct.Handle(null);
    void Day() => Drip();
    void Measure() => bus.Check<Rain>(null, null);
}
"""


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    root = tmp_path_factory.mktemp("bus")
    (root / "App.cs").write_text(SOURCE)
    with Repository(root) as repo:
        repo.index(jobs=1)
        yield Queries(repo)


def callers(queries, symbol):
    return {ref.partition("(")[0] for ref in refs(queries.get_callers(symbol, depth=5).callers)}


def test_a_handler_is_reached_by_its_own_publishers_and_by_the_bus(queries):
    assert {"Sky.Pour", "Sky.Drip", "Sky.Day"} == {each for each in callers(queries, "Roof.Handle") if "Sky" in each}
    assert any("Publish" in each for each in callers(queries, "Roof.Handle"))


def test_a_publisher_does_not_lead_to_other_handlers(queries):
    assert queries.get_path("Sky.Pour", "Roof.Handle").found
    assert queries.get_path("Bus.Publish", "Plough.Handle").found
    assert not queries.get_path("Sky.Pour", "Plough.Handle").found


def test_a_handler_that_nothing_is_sent_to_does_not_look_unused(queries):
    assert not any("Sky" in each for each in callers(queries, "Helmet.Handle"))
    assert not queries.impact("Helmet.Handle").risk.certain


def test_dispatch_through_other_generic_interfaces_stands(queries):
    assert "Sky.Measure" in callers(queries, "Gauge.Validate")
