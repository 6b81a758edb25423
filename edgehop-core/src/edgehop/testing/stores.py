"""The one conformance suite for stores. It is written for pytest, and does not import it."""

import random
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from edgehop.errors import StoreError
from edgehop.model import Branch, Edge, Node, Problem, Unbound
from edgehop.store import ChangeSet, Store, StoreAddress
from edgehop.testing.store_model import StoreModel

MAIN = Branch("main")
_ODD_TEXTS = ["a'b", 'a"b', "a%b", "a_b", "a\\b", "a`b", "a{b}", "$repo", "a;--", "a\nb", "Ünï", "名前", "😀", "\uffee"]


class StoreSuite:
    """Subclass it under a name that pytest collects, and give `open_store` and the three queries."""

    query_for_ids: str  # a raw query whose one column, `id`, lists the branch's nodes
    queries_that_write: tuple[str, ...]  # raw queries that must be refused
    endless_query: str  # a raw query that runs for minutes

    def open_store(self, address: StoreAddress) -> Store:
        raise NotImplementedError

    def setup_method(self) -> None:
        self._folder = Path(tempfile.mkdtemp())
        self._opened: list[Store] = []
        self.address = self.new_address()
        self.store = self.opened(self.address)

    def teardown_method(self) -> None:
        for store in self._opened:
            for branch in store.branches():
                store.drop(branch.name)
            store.close()
        shutil.rmtree(self._folder)

    def new_address(self) -> StoreAddress:
        name = f"suite.{uuid.uuid4().hex}"
        return StoreAddress(name, self._folder / "a b#ü" / name)

    def opened(self, address: StoreAddress) -> Store:
        self._opened.append(self.open_store(address))
        return self._opened[-1]

    def assert_holds(self, model: StoreModel, branch: str = "main", store: Store | None = None) -> None:
        with (store or self.store).read(branch) as graph:
            model.assert_matches(graph)

    def test_reading_creates_nothing(self) -> None:
        assert self.store.branches() == []
        with self.store.read("main") as graph:
            assert graph is None
        self.store.drop("main")
        assert not self.store.discard_if_damaged()
        assert list(self._folder.iterdir()) == []

    def test_every_field_survives_reopening(self) -> None:
        extra = {"weight": 0.5, "tags": ["x", None], "nested": {"a": 1}}
        full = Node("A", "int A()", "A", "Method", "method", "csharp", "a.cs", 1, 2, "Lib", True, True, True)
        full = replace(full, routes=("GET /b", "GET /a"), condition="X", signature="s", doc="", extra=extra)
        changes = ChangeSet(
            [full, _node("B"), replace(_node("C"), extra={})],
            [
                Edge("CALLS", "A", "B", "inferred", "a.cs", (1, 70_000), "rule", "X", ((1, 2), (5, 9)), extra),
                Edge("A PLUGIN'S-OWN", "B", "A", "legacy"),
            ],
            [Unbound("CALLS", "A", "Save", "a.cs", (3, 4)), Unbound("RENDERS", "A", "Save")],
        )
        branch = Branch("feature/ü", "stamp", "a.sln", "abc", ("x",), {"K": "v"}, True, "s", 1.5, (Problem("a", "b"),))
        self.store.apply(branch, changes)
        again = self.opened(self.address)
        assert again.branches() == [branch]
        with again.read(branch.name) as graph:
            assert graph and graph.branch == branch
            StoreModel(changes).assert_matches(graph)

    def test_a_branch_may_be_empty_and_its_record_may_change_alone(self) -> None:
        self.store.apply(MAIN, ChangeSet())
        self.store.apply(replace(MAIN, state="2"), ChangeSet())
        assert [branch.state for branch in self.store.branches()] == ["2"]
        self.assert_holds(StoreModel())

    def test_text_stays_text(self) -> None:
        changes = ChangeSet(
            [Node(text, text, text, "Method", source_doc=text) for text in _ODD_TEXTS],
            [Edge("CALLS", text, "a'b", "extracted", text) for text in _ODD_TEXTS],
            [Unbound("CALLS", text, text) for text in _ODD_TEXTS],
        )
        self.store.apply(Branch("a'`$b"), changes)
        self.assert_holds(StoreModel(changes), "a'`$b")
        with self.store.read("a'`$b") as graph:
            assert graph
            for text in _ODD_TEXTS:
                assert [node.id for node in graph.search(text.upper(), None, 9)[0]] == [text]
                assert [node.id for node in graph.named(text.upper())] == [text]

    def test_search_puts_exact_simple_names_first_then_sorts_ordinally(self) -> None:
        names = [("1", "b.Save()", "Save"), ("2", "Autosave", "Autosave"), ("3", "Z.save", "save"), ("4", "x", "save")]
        names += [("6", "asaver", "asaver"), ("5", "asaver", "asaver")]
        self.store.apply(MAIN, ChangeSet([Node(*row, "Field" if row[0] == "2" else "Method") for row in names]))
        with self.store.read("main") as graph:
            assert graph
            pages = [
                graph.search("SAVE", None, 9),
                graph.search("save", "Method", 2, 1),
                graph.search("save", None, 9, 9),
            ]
        assert [([n.id for n in page], total) for page, total in pages] == [
            (["3", "1", "2", "5", "6"], 5),
            (["1", "5"], 4),
            ([], 5),
        ]

    def test_deletes_come_first_and_take_all_that_touches_a_node(self) -> None:
        edges = [_edge("A", "B"), _edge("B", "C"), _edge("A", "C")]
        self.store.apply(MAIN, ChangeSet([*map(_node, "ABC")], edges, [Unbound("CALLS", "B", "f")]))
        self.store.apply(MAIN, ChangeSet([_node("B")], deleted_nodes=["B", "never there"]))
        self.assert_holds(StoreModel(ChangeSet([*map(_node, "ABC")], [_edge("A", "C")])))

    def test_random_changes_leave_what_they_should(self) -> None:
        chance, model = random.Random(1), StoreModel()
        for _ in range(15):
            self.store.apply(MAIN, model.change_at_random(chance))
            self.assert_holds(model)

    def test_thousands_of_rows_and_ids_at_once(self) -> None:
        ids = [f"N{number}" for number in range(5100)]
        changes = ChangeSet([*map(_node, ids)], [_edge(id_, "N0") for id_ in ids])
        self.store.apply(MAIN, changes)
        self.assert_holds(StoreModel(changes))

    def test_branches_and_repositories_never_touch_each_other(self) -> None:
        chance, other = random.Random(2), self.opened(self.new_address())
        first = StoreModel().change_at_random(chance)
        for store, name in ((self.store, "main"), (self.store, "Main"), (other, "main")):
            store.apply(Branch(name), first)
        model = StoreModel(first)
        self.store.apply(MAIN, StoreModel(first).change_at_random(chance))
        assert [branch.name for branch in self.store.branches()] == ["Main", "main"]
        self.store.drop("main")
        assert [branch.name for branch in self.store.branches()] == ["Main"]
        self.assert_holds(model, "Main")
        self.assert_holds(model, store=other)
        self.store.apply(MAIN, ChangeSet())
        self.assert_holds(StoreModel())

    def test_a_copy_takes_changes_and_leaves_its_original_alone(self) -> None:
        chance, model = random.Random(3), StoreModel()
        history = [model.change_at_random(chance) for _ in range(4)]
        for changes in history[:2]:
            self.store.apply(MAIN, changes)
        self.store.apply_to_copy("main", Branch("copy"), history[2])
        self.assert_holds(StoreModel(*history[:2]))
        self.store.drop("main")
        self.assert_holds(StoreModel(*history[:3]), "copy")
        self.store.apply(Branch("copy"), history[3])
        self.assert_holds(model, "copy")
        _refused(self.store.apply_to_copy, "main", Branch("another"), ChangeSet())

    def test_a_failed_change_leaves_nothing(self) -> None:
        dangling = ChangeSet([_node("New")], [_edge("New", "nowhere")], deleted_nodes=["A"])
        _refused(self.store.apply, MAIN, dangling)
        assert self.store.branches() == []
        first = ChangeSet([_node("A"), _node("B")], [_edge("A", "B")])
        self.store.apply(MAIN, first)
        _refused(self.store.apply, replace(MAIN, state="2"), dangling)
        assert self.store.branches() == [MAIN]
        self.assert_holds(StoreModel(first))
        self.store.apply(MAIN, ChangeSet([_node("New")]))
        self.assert_holds(StoreModel(first, ChangeSet([_node("New")])))

    def test_an_open_graph_shows_no_later_change(self) -> None:
        chance, writer = random.Random(3), self.opened(self.address)
        first = StoreModel().change_at_random(chance)
        self.store.apply(MAIN, first)
        old, new = StoreModel(first), StoreModel(first)
        with self.store.read("main") as graph:
            for _ in range(4):
                writer.apply(MAIN, new.change_at_random(chance))
                old.assert_matches(graph)
        self.assert_holds(new)

    def test_an_open_graph_outlives_a_drop_or_says_so(self) -> None:
        self.store.apply(MAIN, ChangeSet([_node("A")]))
        with self.store.read("main") as graph:
            assert graph
            self.store.drop("main")
            self.store.apply(MAIN, ChangeSet([_node("B")]))
            try:
                assert list(graph.all_nodes()) == [_node("A")]
            except StoreError as error:
                assert "main" in str(error)

    def test_readers_beside_a_writer_see_whole_graphs(self) -> None:
        def ids(generation: int) -> list[str]:
            return sorted(f"{generation}.{number}" for number in range(60))

        def write(generation: int) -> None:
            new = ids(generation)
            changes = ChangeSet([*map(_node, new)], [_edge(id_, new[0]) for id_ in new], [], ids(generation - 1))
            self.store.apply(replace(MAIN, state=str(generation)), changes)

        def read() -> None:
            while True:
                with self.store.read("main") as graph:
                    assert graph
                    expected = ids(int(graph.branch.state))
                    assert sorted(node.id for node in graph.all_nodes()) == expected
                    assert sorted(edge.source for edge in graph.edges(expected[:1], "in")) == expected
                if written.is_set():
                    return

        written = threading.Event()
        write(0)
        with ThreadPoolExecutor(2) as pool:
            readers = [pool.submit(read) for _ in range(2)]
            try:
                for generation in range(1, 12):
                    write(generation)
            finally:
                written.set()
        for reader in readers:
            reader.result()

    def test_a_raw_query_sees_its_branch_and_is_cut_at_the_limit(self) -> None:
        self.store.apply(MAIN, ChangeSet([*map(_node, "ABC")]))
        self.store.apply(Branch("other"), ChangeSet([_node("D")]))
        columns, rows, cut = self.store.raw("main", self.query_for_ids, 3, 30)
        assert (columns, sorted(rows), cut) == (["id"], [["A"], ["B"], ["C"]], False)
        _, rows, cut = self.store.raw("main", self.query_for_ids, 2, 30)
        assert (len(rows), cut) == (2, True)

    def test_a_raw_query_cannot_write_or_run_on(self) -> None:
        changes = ChangeSet([_node("A"), _node("B")], [_edge("A", "B")])
        self.store.apply(MAIN, changes)
        for query in (*self.queries_that_write, "no such query", ""):
            _refused(self.store.raw, "main", query, 10, 30)
        started = time.monotonic()
        _refused(self.store.raw, "main", self.endless_query, 10, 0.2)
        assert time.monotonic() - started < 30
        self.assert_holds(StoreModel(changes))


def _node(id_: str) -> Node:
    return Node(id_, id_, id_, "Method")


def _edge(source: str, target: str) -> Edge:
    return Edge("CALLS", source, target, "extracted")


def _refused(action: Callable[..., object], *args: object) -> None:
    try:
        action(*args)
    except StoreError as error:
        assert "\n" not in str(error)
    else:
        raise AssertionError(f"The store took {args}")
