"""What version 0.1.0 offered and stored, as `compat/fixtures` holds it.

The records there were made by running this file with that version's Python, and are never made again.
"""

import asyncio
import contextlib
import inspect
import io
import json
import os
import re
import shutil
import sqlite3
import tempfile
from pathlib import Path

import msgspec

import edgehop
import edgehop.queries
import edgehop.testing
from edgehop import Plugins, Repository, hookspecs
from edgehop_cli.main import main
from toy import commit, git

FIXTURES = Path(__file__).parent / "compat" / "fixtures"
BRANCHES = ("main", "imported")
VIEWER_QUESTIONS = "workspace map group suggest neighbours chain path routes impact changes compare source"
SQL = [
    "SELECT id, name, simpleName, kind, flavor, language, sourceDoc, line, endLine, assembly, isAbstract, isComponent, "
    "isTest, routes, condition, signature, doc FROM nodes ORDER BY id",
    "SELECT type, source, target, trust, sourceDoc, lines, rule, condition FROM edges ORDER BY 1, 2, 3",
    "SELECT type, source, name, sourceDoc, lines FROM unbound ORDER BY 1, 2, 3",
    "SELECT value FROM nodes, json_each(routes) ORDER BY 1",
    "WITH RECURSIVE up(id) AS (SELECT id FROM nodes WHERE simpleName = 'Label' UNION "
    "SELECT source FROM edges JOIN up ON target = up.id WHERE type = 'CALLS') SELECT id FROM up ORDER BY 1",
]


def recorded(name):
    return json.loads((FIXTURES / name).read_text("utf-8"), object_hook=_to_bytes)


def _from_bytes(value):
    return {"$bytes": value.decode("latin-1")}


def _to_bytes(value):
    return value["$bytes"].encode("latin-1") if "$bytes" in value else value


def checkout(folder):
    root = shutil.copytree(FIXTURES / "app", folder / "app")
    git(root, "init", "-qb", "main")
    commit(root, {})
    return root


def contents(repo, branch):
    """Every row of a stored branch, as JSON."""
    with repo.view(branch, refresh=False) as view:
        graph = view.graph
        rows = [graph.branch, *graph.all_nodes(), *graph.all_edges(), *graph.unbound()]
    return sorted(msgspec.json.encode(row, order="sorted").decode() for row in rows)


def assert_opens_whole(repo, rows):
    """Its branches read and answer as they did, and an update leaves the imported one alone."""
    assert {branch: contents(repo, branch) for branch in BRANCHES} == rows
    assert [hit.id for hit in edgehop.Queries(repo, "imported").get_callers("b").callers] == ["a"]
    for refresh in (False, True):
        queries = edgehop.Queries(repo, refresh=refresh)
        answer = queries.impact("Shelf.Find")
        assert answer.stale is None
        assert "load" in [hit.ref for hit in answer.affected]
        assert [route.route for route in answer.routes] == ["GET /items/{id}"]
        assert {route.route for route in queries.routes().routes} == {"GET /items/{id}", "POST /items"}
    assert contents(repo, "imported") == rows["imported"]


def offered(root):
    """A line for each thing that a program may rely on."""
    return sorted({*_verbs(), *_tools(root), *_routes(root), *_python()})


def _verbs():
    for verb in Plugins.load().commands:
        with contextlib.redirect_stdout(io.StringIO()) as shown:
            main([verb, "--help"])
        yield f"verb {verb}"
        for flags in re.findall(r"^  (-\S.*?)(?:  |$)", shown.getvalue(), re.MULTILINE):
            yield from (f"verb {verb} {flag}" for flag in re.findall(r"(?<![\w-])--?[a-z][\w-]*", flags))


def _tools(root):
    from edgehop_cli.mcp import build_server
    from mcp import Client

    async def listed():
        async with Client(build_server(locate=lambda _: Repository(root), allow_writes=True)) as client:
            return (await client.list_tools()).tools, (await client.list_resources()).resources

    tools, resources = asyncio.run(listed())
    yield from (f"resource {resource.uri}" for resource in resources)
    for tool in tools:
        yield f"tool {tool.name}"
        for name, schema in tool.input_schema["properties"].items():
            yield f"tool {tool.name} {name}: {schema.get('type', 'string')}"
            yield from (f"tool {tool.name} {name}={choice}" for choice in schema.get("enum", ()))


def _routes(root):
    from starlette.testclient import TestClient

    from edgehop_web.app import build_app
    from edgehop_web.repositories import Repositories

    client = TestClient(build_app(Repositories(Repository(root))), base_url="http://127.0.0.1")
    for query in client.get("/api").json()["queries"]:
        yield f"route {query['path']}"
        yield from (f"route {query['path']} {each['name']}: {each['type']}" for each in query["arguments"])
    for name in VIEWER_QUESTIONS.split():
        if client.get(f"/api/viewer/{name}").status_code != 404:
            yield f"route /api/viewer/{name}"


def _python():
    yield from (f"hook {name}" for name in vars(hookspecs) if name.startswith("edgehop_"))
    for module in (edgehop, edgehop.queries, edgehop.testing):
        for name in module.__all__:
            value = getattr(module, name)
            yield f"name {module.__name__}.{name}"
            yield from (f"field {name}.{field}" for field in getattr(value, "__struct_encode_fields__", ()))
    for name, method in vars(edgehop.Queries).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            parameters = list(inspect.signature(method).parameters)[1:]
            yield from (f"method Queries.{name} {position}: {each}" for position, each in enumerate(parameters))


def _record(name, value):
    (FIXTURES / name).write_text(json.dumps(value, indent=0, ensure_ascii=False, default=_from_bytes) + "\n", "utf-8")


def _fill(root):
    assert main(["index", str(root)]) == 0
    assert main(["import", str(FIXTURES / "imported.json"), "--branch", "imported", "--repo", str(root)]) == 0


def _record_sqlite(root):
    _fill(root)
    with Repository(root) as repo, contextlib.closing(sqlite3.connect(repo.store.location)) as db:
        pragmas = [
            f"PRAGMA {p} = {db.execute(f'PRAGMA {p}').fetchone()[0]};" for p in ("application_id", "user_version")
        ]
        (FIXTURES / "sqlite.sql").write_text("\n".join([*pragmas, *db.iterdump(), ""]), "utf-8")
        answers = {query: edgehop.Queries(repo).sql(query).rows for query in SQL}
        _record("sqlite.json", {"rows": {branch: contents(repo, branch) for branch in BRANCHES}, "sql": answers})
    assert main(["export", "-o", str(FIXTURES / "exported.json"), "--repo", str(root)]) == 0


def _record_neo4j(root):
    from edgehop_neo4j.server import Server

    os.environ["EDGEHOP_BACKEND"] = "neo4j"
    _fill(root)
    with Repository(root) as repo, contextlib.closing(Server()) as server:
        found = server.run("MATCH (n) RETURN elementId(n), labels(n), n {.*, repo: ''}")
        position = {id_: number for number, (id_, _, _) in enumerate(found)}
        links = server.run("MATCH (a)-[r]->(b) RETURN elementId(a), type(r), r {.*, repo: ''}, elementId(b)")
        dump = {
            "nodes": [[labels, properties] for _, labels, properties in found],
            "relationships": [[position[a], type_, properties, position[b]] for a, type_, properties, b in links],
        }
        _record("neo4j.json", dump | {"rows": {branch: contents(repo, branch) for branch in BRANCHES}})


if __name__ == "__main__":  # with NEO4J_URI naming an empty database
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGEHOP_HOME"] = scratch
        app = checkout(Path(scratch))
        _record_sqlite(app)
        _record("offered.json", offered(app))
        _record_neo4j(app)
