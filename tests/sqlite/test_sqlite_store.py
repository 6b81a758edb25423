import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from edgehop import Branch, ChangeSet, Edge, Node, StoreAddress, StoreError
from edgehop.testing import StoreSuite
from edgehop_sqlite import database, edgehop_stores

open_store = edgehop_stores()["sqlite"]
MAIN = Branch("main")


class TestConformance(StoreSuite):
    query_for_ids = "SELECT id FROM nodes"
    queries_that_write = (
        "DELETE FROM symbol",
        "DELETE FROM nodes",
        "WITH x AS (SELECT 1) UPDATE link SET trust = 'legacy'",
        "SELECT 1; DELETE FROM symbol",
        "DROP TABLE link",
        "CREATE TEMP TABLE t (a)",
        "PRAGMA user_version = 9",
        "ATTACH ':memory:' AS other",
        "COMMIT",
        "VACUUM",
    )
    endless_query = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"

    def open_store(self, address):
        return open_store(address)


def nodes(count):
    return ChangeSet([Node(f"N{i}", f"N{i}", f"N{i}", "Method", doc="x" * 200) for i in range(count)])


def node_count(store):
    with store.read("main") as graph:
        return len(list(graph.all_nodes()))


@pytest.fixture
def store(tmp_path):
    store = open_store(StoreAddress("repo", tmp_path / "data" / "my.repo"))
    store.apply(MAIN, nodes(500))
    return store


def test_the_file_is_named_after_the_stem_and_uses_a_write_ahead_log(store, tmp_path):
    assert Path(store.location) == tmp_path / "data" / "my.repo.db"
    with closing(sqlite3.connect(store.location)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_newer_format_is_refused_and_left_alone(store):
    with closing(sqlite3.connect(store.location)) as connection:
        connection.execute("PRAGMA user_version = 2")
    assert_refused_and_untouched(store, r"my\.repo\.db has format 2")


@pytest.mark.parametrize("is_database", [True, False])
def test_a_foreign_file_is_refused_and_left_alone(tmp_path, monkeypatch, is_database):
    path = tmp_path / "mine.db"
    if is_database:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE invoices (total)")
    else:
        path.write_bytes(b"Dear diary. " * 100)
    monkeypatch.setenv("EDGEHOP_SQLITE_PATH", str(path))
    assert_refused_and_untouched(open_store(StoreAddress("repo", tmp_path / "x")), r"mine\.db is not a store")


def assert_refused_and_untouched(store, message):
    before = Path(store.location).read_bytes()
    for action in (store.branches, lambda: store.apply(MAIN, nodes(1)), store.discard_if_damaged):
        with pytest.raises(StoreError, match=message):
            action()
    assert Path(store.location).read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"\xff" * 100 + data[100:],
        lambda data: data[:60_000] + b"\xff" * 60_000 + data[120_000:],
    ],
    ids=["cut short", "header", "middle"],
)
def test_a_damaged_store_is_reported_then_set_aside_and_rebuilt(store, damage):
    path = Path(store.location)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(StoreError, match=r"damaged.*edgehop index --full"):
        node_count(store)
    assert store.discard_if_damaged()
    assert path.with_name("my.repo.db.damaged-1").exists()
    store.apply(MAIN, nodes(3))
    assert node_count(store) == 3


def test_busy_is_not_damage_and_stops_no_reader(store, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(store.location, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("DELETE FROM symbol")
        with pytest.raises(StoreError, match="is busy"):
            store.apply(MAIN, nodes(1))
        assert not store.discard_if_damaged()
        assert node_count(store) == 500


def test_writers_may_race_to_create_the_file(tmp_path):
    store = open_store(StoreAddress("repo", tmp_path / "raced"))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda name: store.apply(Branch(name), nodes(5)), "abcdef"))
    assert [branch.name for branch in store.branches()] == list("abcdef")


def test_a_full_disk_loses_nothing(store):
    pytest.importorskip("resource", reason="needs a limit on file size")
    script = """
import pathlib, resource, sys
from edgehop import *
from edgehop_sqlite import edgehop_stores
resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))
store = edgehop_stores()["sqlite"](StoreAddress("repo", pathlib.Path(sys.argv[1]).with_suffix("")))
nodes = [Node(str(i), "", "", "Field", doc="x" * 999) for i in range(999)]
try:
    store.apply(Branch("main"), ChangeSet(nodes, deleted_nodes=["N1"]))
except StoreError as error:
    print(error)
"""
    said = subprocess.run([sys.executable, "-c", script, store.location], capture_output=True, text=True, check=True)
    assert "free space" in said.stdout
    assert node_count(store) == 500
    assert not store.discard_if_damaged()


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() == 0, reason="permissions must bind the user")
@pytest.mark.parametrize("name", ["data", "data/my.repo.db"])
def test_a_read_only_store_can_be_read_and_loses_nothing(store, tmp_path, name):
    (tmp_path / name).chmod(0o555)
    try:
        with pytest.raises(StoreError, match="writable"):
            store.apply(MAIN, nodes(501))
        assert node_count(store) == 500
    finally:
        (tmp_path / name).chmod(0o755)
    store.apply(MAIN, nodes(501))
    assert node_count(store) == 501


def test_a_deleted_file_is_noticed(store):
    Path(store.location).unlink()
    assert store.branches() == []


def test_the_example_and_the_views_that_the_schema_describes_work(store):
    store.apply(MAIN, ChangeSet(edges=[Edge("CALLS", "N1", "N2", "extracted", "a.cs", (3, 4))]))
    example = store.schema.rpartition("\n\n")[2]
    assert store.raw("main", example, 9, 9) == (["name", "callers"], [["N2", 1]], False)
    sites = "SELECT source, sourceDoc, value FROM edges, json_each(lines)"
    assert store.raw("main", sites, 9, 9)[1] == [["N1", "a.cs", 3], ["N1", "a.cs", 4]]
    assert store.raw("main", "SELECT * FROM unbound", 9, 9)[0] == ["type", "source", "name", "sourceDoc", "lines"]


def test_a_query_may_walk_json_and_may_not_see_pointers(store):
    assert store.raw("main", "SELECT atom FROM json_tree('[[7]]') WHERE atom", 9, 9)[1] == [[7]]
    with pytest.raises(StoreError, match=r"(?i)fts3_tokenizer"):
        store.raw("main", "SELECT FTS3_Tokenizer('simple')", 9, 9)


@pytest.mark.parametrize(
    "value",
    [
        "zeroblob(9000000)",
        "zeroblob(1900000)",
        "printf('%.*c', 2000000000, 'x')",
        "printf('%.*c', '2000000000', 'x')",
        "format('%2000000000d', 1)",
    ],
)
def test_a_result_that_is_too_large_is_refused(tmp_path, value):
    store = open_store(StoreAddress("repo", tmp_path / "graph"))
    store.apply(MAIN, nodes(40))
    with pytest.raises(StoreError, match="2 MB a value and 32 MB in all"):
        store.raw("main", f"SELECT {value} FROM nodes", 100, 60)
    formatted = store.raw(
        "main", "SELECT printf('%-*s|%05.1f|%d%%9999999', 4, id, 2.5, 7) FROM nodes ORDER BY 1", 1, 60
    )
    assert formatted[1] == [["N0  |002.5|7%9999999"]]
