"""Changes to one branch, inside a transaction that the caller owns."""

import sqlite3
from collections.abc import Iterable
from operator import attrgetter, itemgetter

from edgehop import Branch, ChangeSet, Edge, Node, StoreError, Unbound
from edgehop_sqlite.batches import replace_rows, select_among
from edgehop_sqlite.layout import NO_FILE, NODE_COLUMNS, array_to_json, key_range, node_to_row, to_json


def apply(connection: sqlite3.Connection, branch: Branch, changes: ChangeSet) -> None:
    key = _branch_key(connection, branch.name)
    written = connection.execute("REPLACE INTO branch VALUES (?, ?, ?)", (key, branch.name, to_json(branch)))
    assert written.lastrowid is not None
    writer = _BranchWriter(connection, written.lastrowid)
    if key is not None:
        writer.look_up(_mentioned_ids(changes))
        writer.delete(changes)
    writer.write_nodes(changes.nodes)
    try:
        writer.write_edges(changes.edges)
        writer.write_unbound(changes.unbound)
    except KeyError as missing:
        raise StoreError(f"An edge names {missing}, which is no node. Run `edgehop index --full`.") from None


def copy(connection: sqlite3.Connection, original: str, branch: Branch) -> None:
    """Each row is the original's, with its keys moved into the new branch's range."""
    old = _branch_key(connection, original)
    if old is None:
        raise StoreError(f"There is no graph of the branch '{original}'. Run `edgehop index`.")
    new = connection.execute("INSERT INTO branch VALUES (NULL, ?, ?)", (branch.name, to_json(branch))).lastrowid
    assert new is not None
    first, last = key_range(old)
    (file_shift,) = connection.execute(
        "SELECT coalesce((SELECT max(key) FROM file) + 1 - min(key), 0) FROM file WHERE branch = ?", (old,)
    ).fetchone()
    values = {"old": old, "new": new, "first": first, "last": last, "shift": key_range(new)[0] - first}
    file = f"CASE file WHEN {NO_FILE} THEN {NO_FILE} ELSE file + :file_shift END"
    for statement in (
        "INSERT INTO file SELECT key + :file_shift, :new, path FROM file WHERE branch = :old",
        f"INSERT INTO symbol SELECT key + :shift, :new, lower_name, lower_simple_name, {NODE_COLUMNS} "
        "FROM symbol WHERE key BETWEEN :first AND :last",
        f"INSERT INTO link SELECT source + :shift, type, target + :shift, trust, {file}, lines, rule, condition, "
        "target_lines, extra FROM link WHERE source BETWEEN :first AND :last",
        f"INSERT INTO unbound_link SELECT source + :shift, type, name, {file}, lines "
        "FROM unbound_link WHERE source BETWEEN :first AND :last",
    ):
        connection.execute(statement, values | {"file_shift": file_shift})


def drop(connection: sqlite3.Connection, name: str) -> None:
    key = _branch_key(connection, name)
    if key is None:
        return
    connection.execute("DELETE FROM link WHERE source BETWEEN ? AND ?", key_range(key))
    connection.execute("DELETE FROM unbound_link WHERE source BETWEEN ? AND ?", key_range(key))
    connection.execute("DELETE FROM symbol WHERE key BETWEEN ? AND ?", key_range(key))
    connection.execute("DELETE FROM file WHERE branch = ?", (key,))
    connection.execute("DELETE FROM branch WHERE key = ?", (key,))


def _branch_key(connection: sqlite3.Connection, name: str) -> int | None:
    row = connection.execute("SELECT key FROM branch WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def _mentioned_ids(changes: ChangeSet) -> set[str]:
    ids = set(changes.deleted_nodes)
    ids.update(node.id for node in changes.nodes)
    ids.update(edge.source for edge in changes.edges)
    ids.update(edge.target for edge in changes.edges)
    ids.update(row.source for row in changes.unbound)
    ids.update(end for _, *ends in changes.deleted_edges for end in ends)
    ids.update(source for _, source, _ in changes.deleted_unbound)
    return ids


class _BranchWriter:
    def __init__(self, connection: sqlite3.Connection, branch: int) -> None:
        self._connection = connection
        self._branch = branch
        self._keys: dict[str, int] = {}

    def look_up(self, ids: Iterable[str]) -> None:
        query = "SELECT id, key FROM symbol WHERE branch = ? AND id IN ({})"
        self._keys.update(select_among(self._connection, query, [self._branch], ids))

    def delete(self, changes: ChangeSet) -> None:
        keys, run = self._keys, self._connection.executemany
        run(
            "DELETE FROM link WHERE type = ? AND source = ? AND target = ?",
            [(type_, keys.get(source), keys.get(target)) for type_, source, target in changes.deleted_edges],
        )
        run(
            "DELETE FROM unbound_link WHERE type = ? AND source = ? AND name = ?",
            [(type_, keys.get(source), name) for type_, source, name in changes.deleted_unbound],
        )
        gone = sorted((keys.pop(id_),) for id_ in changes.deleted_nodes if id_ in keys)
        run("DELETE FROM link WHERE source = ?", gone)
        run("DELETE FROM link WHERE target = ?", gone)
        run("DELETE FROM unbound_link WHERE source = ?", gone)
        run("DELETE FROM symbol WHERE key = ?", gone)

    def write_nodes(self, nodes: list[Node]) -> None:
        first, last = key_range(self._branch)
        (highest,) = self._connection.execute(
            "SELECT coalesce(max(key), ?) FROM symbol WHERE key BETWEEN ? AND ?", (first, first, last)
        ).fetchone()
        rows = (
            (self._keys.setdefault(n.id, key), self._branch, n.name.lower(), n.simple_name.lower(), *node_to_row(n))
            for key, n in enumerate(sorted(nodes, key=attrgetter("id")), highest + 1)
        )
        replace_rows(self._connection, "symbol", f"key, branch, lower_name, lower_simple_name, {NODE_COLUMNS}", rows)

    def write_edges(self, edges: list[Edge]) -> None:
        keys, files = self._keys, self._file_keys(edges)
        rows = (
            (keys[e.source], e.type, keys[e.target], e.trust, files[e.source_doc], array_to_json(e.lines))
            for e in sorted(edges, key=lambda edge: keys[edge.source])
        )
        replace_rows(self._connection, "link", "source, type, target, trust, file, lines", rows)
        # Few edges have these, and binding None is slow.
        self._connection.executemany(
            "UPDATE link SET rule = ?, condition = ?, target_lines = ?, extra = ? "
            "WHERE source = ? AND type = ? AND target = ?",
            [
                (
                    e.rule,
                    e.condition,
                    to_json(e.target_lines) if e.target_lines else None,
                    None if e.extra is None else to_json(e.extra),
                    keys[e.source],
                    e.type,
                    keys[e.target],
                )
                for e in edges
                if e.rule is not None or e.condition is not None or e.target_lines or e.extra is not None
            ],
        )

    def write_unbound(self, unbound: list[Unbound]) -> None:
        keys, files = self._keys, self._file_keys(unbound)
        rows = [(keys[u.source], u.type, u.name, files[u.source_doc], array_to_json(u.lines)) for u in unbound]
        rows.sort(key=itemgetter(0))
        replace_rows(self._connection, "unbound_link", "source, type, name, file, lines", rows)

    def _file_keys(self, rows: Iterable[Edge | Unbound]) -> dict[str | None, int]:
        paths = sorted({row.source_doc for row in rows if row.source_doc is not None})
        self._connection.executemany(
            "INSERT OR IGNORE INTO file (branch, path) VALUES (?, ?)", [(self._branch, path) for path in paths]
        )
        query = "SELECT path, key FROM file WHERE branch = ? AND path IN ({})"
        return {None: NO_FILE, **dict(select_among(self._connection, query, [self._branch], paths))}
