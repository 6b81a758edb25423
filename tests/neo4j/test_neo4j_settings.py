import pytest

from tools import require_module


@pytest.mark.parametrize(
    ("settings", "user"),
    [({}, "neo4j"), ({"NEO4J_USERNAME": "ann"}, "ann"), ({"NEO4J_USERNAME": "ann", "NEO4J_USER": "bob"}, "bob")],
)
def test_the_user_comes_from_either_variable(monkeypatch, settings, user):
    driver, server = require_module("neo4j").GraphDatabase, require_module("edgehop_neo4j.server")
    given = {}
    monkeypatch.setattr(driver, "driver", lambda uri, **options: given.update(options))
    blank = {"NEO4J_URI": "bolt://localhost", "NEO4J_PASSWORD": "word", "NEO4J_USER": "", "NEO4J_USERNAME": ""}
    for name, value in (blank | settings).items():
        monkeypatch.setenv(name, value)
    server.Server()
    assert given["auth"] == (user, "word")
