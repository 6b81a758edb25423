"""The query service, which backs every front end."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

from edgehop import queries
from edgehop.errors import EdgeHopError, NotIndexedError
from edgehop.hookspecs import Query
from edgehop.plugins import Plugins
from edgehop.queries.answers import Answer
from edgehop.queries.arguments import Argument, Cursor, Limit, arguments_of, checked
from edgehop.queries.engine.reading import Reading
from edgehop.queries.recall import answer_once, recall
from edgehop.sources.revision import STAGED

if TYPE_CHECKING:
    from edgehop import Repository, View

T = TypeVar("T")
P = ParamSpec("P")
A = TypeVar("A", bound=Answer)

# Their answers depend on nothing else, such as git's history or the store's other branches.
_OF_GRAPH_AND_FILES = frozenset(
    ["find_symbol", "get_callers", "get_relationships", "get_path", "graph_stats", "context", "impact", "query"]
)


class _Deferred:
    """Stands between a method and its job, which is imported only once it is run or its signature is asked for."""

    def __init__(self, method: Callable[..., Answer], load: Callable[[], Callable[..., Answer]]) -> None:
        self._method, self._load = method, load

    def __call__(self, *args: Any, **kwargs: Any) -> Answer:
        return self.__wrapped__(*args, **kwargs)

    @property
    def __wrapped__(self) -> Callable[..., Answer]:
        job = self._load()
        self._method.__doc__ = job.__doc__
        return job


def _query(load: Callable[[], Callable[Concatenate[Reading, P], A]]) -> Callable[Concatenate[Queries, P], A]:
    """A method that checks its arguments, runs the job on the service's branch, and stamps the answer."""

    def method(self: Queries, /, *args: P.args, **kwargs: P.kwargs) -> A:
        job = load()
        names = [argument.name for argument in arguments_of(job)][: len(args)]
        values = checked(job, dict(zip(names, args, strict=True)) | kwargs)
        run: Callable[..., A] = job
        if job.__name__ not in _OF_GRAPH_AND_FILES:
            with self.reading() as reading:
                return reading.stamp(run(reading, **values))
        question = job, *values.items()
        if self._refresh and (known := recall(self.repo, self.branch, question, shared=self._shared)):
            return cast(A, known)
        with self.reading() as reading:
            return answer_once(reading, question, lambda: run(reading, **values), shared=self._shared)

    vars(method)["__wrapped__"] = _Deferred(method, load)
    return method


def _with_named_methods(service: type[T]) -> type[T]:
    for name, method in vars(service).items():
        if inspect.isfunction(method):
            method.__name__, method.__qualname__ = name, f"{service.__name__}.{name}"
    return service


@_with_named_methods
class Queries:
    """Answers questions about one branch of a repository, by default the current one. Cheap to make.

    Each question first brings the graph up to date, unless `refresh` is false; with `build`, it makes a missing one.
    `shared` is for a caller that changes no answer: a repeated one then shares its parts, which spares copying them.
    """

    def __init__(
        self,
        repo: Repository,
        branch: str | None = None,
        *,
        refresh: bool = True,
        build: bool = False,
        progress: Callable[[str, int, int], None] | None = None,
        shared: bool = False,
    ) -> None:
        self.repo, self.branch = repo, branch
        self._refresh, self._build, self._progress, self._shared = refresh, build, progress, shared

    find_symbol = _query(lambda: queries.symbols.find_symbol)
    get_callers = _query(lambda: queries.callers.get_callers)
    get_relationships = _query(lambda: queries.relationships.get_relationships)
    get_path = _query(lambda: queries.paths.get_path)
    graph_stats = _query(lambda: queries.stats.graph_stats)
    routes = _query(lambda: queries.routes.routes)
    packages = _query(lambda: queries.packages.packages)
    context = _query(lambda: queries.context.context)
    impact = _query(lambda: queries.impact.impact)
    detect_changes = _query(lambda: queries.changes.detect_changes)
    rename = _query(lambda: queries.renaming.rename)
    query = _query(lambda: queries.search.query)
    overview = _query(lambda: queries.architecture.overview)
    communities = _query(lambda: queries.architecture.communities)
    community = _query(lambda: queries.architecture.community)
    flows = _query(lambda: queries.flows.flows)
    subgraph = _query(lambda: queries.subgraph.subgraph)
    unused = _query(lambda: queries.unused.unused)
    cycles = _query(lambda: queries.cycles.cycles)
    history = _query(lambda: queries.history.history)
    sql = _query(lambda: queries.raw.sql)
    cypher = _query(lambda: queries.raw.cypher)

    def diff(
        self,
        base: queries.differences.Revision,
        head: queries.differences.Revision,
        limit: Limit = 200,
        cursor: Cursor = None,
    ) -> queries.Diff:
        """The symbols, routes and edges that were added, removed or edited between two git revisions."""
        with ExitStack() as stack:
            readings = {}
            for name in dict.fromkeys((base, head)):
                readings[name] = Reading(self.repo, self._enter_revision(stack, name))
            return readings[head].stamp(queries.differences.compare(readings[base], readings[head], limit, cursor))

    def list_repos(self) -> queries.Repositories:
        """The indexed repositories. Every tool takes `repo`: one of these names, or any path inside one."""
        return queries.registry.known(self.repo)

    @contextmanager
    def open(self) -> Iterator[queries.QueryContext]:
        """The graph at one moment, for several questions or one of your own."""
        with self.reading() as reading:
            yield queries.QueryContext(reading, _ask_within)

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        """The same, for core's own use. Not public: `Reading` may change."""
        with self._view(self.branch) as view:
            yield Reading(self.repo, view)

    def ask(self, name: str, arguments: Mapping[str, Any], *, allow_writes: bool = False) -> Answer:
        """Run a query by name, with arguments as JSON or a URL gives them."""
        if query := _added(name, self.repo.plugins):
            from edgehop.queries import added

            values = _permitted(added.function_of(query), arguments, allow_writes)
            with self.open() as opened:
                return opened.stamp(added.run(query, opened, values))
        method = self._method(name)
        return method(self, **_permitted(method, arguments, allow_writes))

    @classmethod
    def describe(cls, name: str, plugins: Plugins | None = None) -> tuple[str, tuple[Argument, ...]]:
        """A query's description and arguments. It may be one that the plugins add, by default the installed ones."""
        if query := _added(name, plugins or Plugins.load()):
            from edgehop.queries import added

            function = added.function_of(query)
            return " ".join((function.__doc__ or query.summary).split()), arguments_of(function)
        method = cls._method(name)
        return " ".join((inspect.unwrap(method).__doc__ or "").split()), arguments_of(method)

    def _view(self, branch: str | None) -> AbstractContextManager[View]:
        return self.repo.view(branch, refresh=self._refresh, build=self._build, progress=self._progress)

    def _enter_revision(self, stack: ExitStack, name: str) -> View:
        if name != STAGED:
            try:
                return stack.enter_context(
                    self.repo.view(name, refresh=self._refresh, build=True, progress=self._progress)
                )
            except NotIndexedError:
                if name == self.repo.current_branch():
                    raise
        return stack.enter_context(self.repo.view_revision(name, progress=self._progress))  # or it says what git lacks

    @classmethod
    def _method(cls, name: str) -> Callable[..., Answer]:
        if name.startswith("_") or name in ("open", "reading", "ask", "describe") or name not in vars(cls):
            raise EdgeHopError(f"There is no query '{name}'.")
        return getattr(cls, name)  # type: ignore[no-any-return]


def _added(name: str, plugins: Plugins) -> Query | None:
    return None if name in vars(Queries) else plugins.queries.get(name)


def _permitted(query: Callable[..., Answer], arguments: Mapping[str, Any], allow_writes: bool) -> dict[str, Any]:
    values = checked(query, arguments)
    for argument in arguments_of(query):
        if argument.about.writes and values.get(argument.name) and not allow_writes:
            raise EdgeHopError(f"'{argument.wire_name}' changes files, which is not allowed here.")
    return values


def _ask_within(context: queries.QueryContext, name: str, arguments: Mapping[str, Any]) -> Answer:
    if query := _added(name, context.repo.plugins):
        from edgehop.queries import added

        return added.run(query, context, _permitted(added.function_of(query), arguments, allow_writes=False))
    method = Queries._method(name)
    job: Callable[..., Answer] = inspect.unwrap(method)
    if job is method:
        raise EdgeHopError(f"The query '{name}' is not about one graph; ask it through Queries.")
    return job(context._reading, **_permitted(job, arguments, allow_writes=False))
