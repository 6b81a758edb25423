"""Finds the installed plugins, and keeps each one's failure to itself."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from edgehop import hookspecs
from edgehop.edge_types import ROLES, EdgeType, declared
from edgehop.entry_points import entry_points
from edgehop.errors import EdgeHopError, PluginError
from edgehop.extractor import Extractor
from edgehop.frameworks.contract import Framework, LazyFramework, Offered, address
from edgehop.frameworks.contract import each as names_in
from edgehop.hookspecs import API_VERSION, Command, Query, QueryEngine, Ranker
from edgehop.store import Store, StoreAddress
from edgehop.surface import Surface

GROUP = "edgehop"


class Loaded(NamedTuple):
    """A plugin that loaded, and what it gives, such as "extractor roslyn"."""

    name: str
    module: str
    provides: tuple[str, ...]


class Plugins:
    """What a set of plugins gives. `failures` maps each plugin that did not load to the reason."""

    def __init__(self, plugins: Mapping[str, object]) -> None:
        """Register these modules or objects, by name, in place of the installed ones."""
        self.extractors: dict[str, Extractor] = {}
        self.frameworks: dict[str, Offered] = {}
        self.stores: dict[str, Callable[[StoreAddress], Store]] = {}
        self.surfaces: dict[str, Surface] = {}
        self.commands: dict[str, Command] = {}
        self.queries: dict[str, Query] = {}
        self.rankers: dict[str, Ranker] = {}
        self.query_engines: dict[str, QueryEngine] = {}
        self.loaded: list[Loaded] = []
        self.failures: dict[str, str] = {}
        # It holds one plugin at a time, so that a fault in any hook is known to be that plugin's.
        manager = _new_manager()
        for name in sorted(plugins):
            try:
                self._register(manager, name, plugins[name])
                manager.unregister(name=name)
            except Exception as error:
                self.failures[name] = describe(error)
                manager = _new_manager()
        self._refuse_shadowed_queries()

    @staticmethod
    @cache
    def load() -> "Plugins":
        """The installed plugins."""
        modules, failures = {}, {}
        for point in entry_points(GROUP):
            try:
                if point.name in modules:
                    raise PluginError(f"{point.value} takes the name of another plugin")
                modules[point.name] = point.load()
            except (Exception, SystemExit) as error:
                failures[point.name] = describe(error)
        plugins = Plugins(modules)
        plugins.failures.update(failures)
        return plugins

    @property
    def edge_types(self) -> tuple[str, ...]:
        """The built-in edge types, then those that plugins declare."""
        return tuple(self.declared_edge_types)

    @property
    def declared_edge_types(self) -> dict[str, EdgeType]:
        """The same, each with its role."""
        declarers: list[Extractor | Surface | Offered] = [*self.extractors.values(), *self.surfaces.values()]
        declarers += self.frameworks.values()
        return declared(type for each in declarers for type in each.edge_types)

    def frameworks_of(self, extractor: Extractor) -> list[Offered]:
        hosted = set(extractor.framework_languages)
        offered = (self.frameworks[name] for name in sorted(self.frameworks)) if hosted else ()
        return [each for each in offered if not hosted.isdisjoint(names_in(each.language))]

    def require_all(self) -> None:
        """Indexing without a plugin would prune its language from the graph."""
        for name, reason in self.failures.items():
            raise PluginError(f"plugin '{name}' failed to load ({reason}); repair or uninstall it")

    def chosen_extractors(self) -> tuple[str, ...]:
        """The names that EDGEHOP_EXTRACTORS lists, or else all."""
        names = listed_extractors()
        for name in sorted(names - self.extractors.keys()):
            raise EdgeHopError(f"EDGEHOP_EXTRACTORS names '{name}'; use any of: {', '.join(sorted(self.extractors))}")
        return tuple(sorted(names or self.extractors))

    def chosen_settings(self) -> dict[str, str]:
        """The surfaces' settings, from the environment."""
        settings = {}
        for surface in self.surfaces.values():
            for name, allowed in surface.settings.items():
                value = settings[name] = os.environ.get(name, "").strip().lower() or allowed[0]
                if value not in allowed:
                    raise EdgeHopError(f"{name} is '{value}'; use one of: {', '.join(allowed)}")
        return settings

    def open_store(self, address: StoreAddress) -> Store:
        """The store that EDGEHOP_BACKEND chooses."""
        name = os.environ.get("EDGEHOP_BACKEND", "").strip().lower() or hookspecs.DEFAULT_BACKEND
        if name in self.stores:
            return self.stores[name](address)
        if name in self.failures:
            raise PluginError(f"plugin '{name}' failed to load ({self.failures[name]}); reinstall it")
        raise EdgeHopError(
            f"EDGEHOP_BACKEND is '{name}', which no installed plugin gives (installed: "
            f'{", ".join(sorted(self.stores)) or "none"}); if it is an extra, run: pip install "edgehop[{name}]"'
        )

    def _refuse_shadowed_queries(self) -> None:
        """Only now are all the verbs known."""
        for name in [name for name in self.queries if name.replace("_", "-") in self.commands]:
            del self.queries[name]
            for plugin in self.loaded:
                if f"query {name}" in plugin.provides:
                    self.failures[plugin.name] = f"its query '{name}' takes the name of a command"

    def _register(self, manager: pluggy.PluginManager, name: str, plugin: object) -> None:
        version = getattr(plugin, "EDGEHOP_API", API_VERSION)
        if version != API_VERSION:
            raise PluginError(f"it was written for plugin API {version}, and this is {API_VERSION}")
        manager.register(plugin, name)
        manager.check_pending()
        hook = manager.hook
        frameworks = _by_name(hook.edgehop_frameworks(), Framework, LazyFramework)
        frameworks = {address(each) if key in self.frameworks else key: each for key, each in frameworks.items()}
        offers: list[tuple[str, dict[str, Any], dict[str, Any]]] = [
            ("extractor", self.extractors, _by_name(hook.edgehop_extractors(), Extractor)),
            ("framework", self.frameworks, frameworks),
            ("surface", self.surfaces, _by_name(hook.edgehop_surfaces(), Surface)),
            ("command", self.commands, _by_name(hook.edgehop_commands(), Command)),
            ("query", self.queries, _by_name(hook.edgehop_queries(), Query)),
            ("store", self.stores, {key: each[key] for each in hook.edgehop_stores() for key in each}),
            ("engine", self.query_engines, {key: each[key] for each in hook.edgehop_query_engines() for key in each}),
            ("ranker", self.rankers, {key: each[key] for each in hook.edgehop_rankers() for key in each}),
        ]
        for role, known, offered in offers:
            for taken in offered.keys() & known.keys():
                raise PluginError(f"another plugin already gives the {role} '{taken}'")
        for _, _, offered in offers:
            for item in offered.values():
                _check_roles(getattr(item, "edge_types", ()))
        for framework in (each for result in hook.edgehop_frameworks() for each in result):
            if not getattr(framework, "language", None):
                raise PluginError(f"the framework '{framework.name}' names no language")
        for query in (each for result in hook.edgehop_queries() for each in result):
            if not re.fullmatch(r"[a-z][a-z0-9_]*", query.name):
                raise PluginError(f"the query '{query.name}' needs a name in snake case")
        for _, known, offered in offers:
            known.update(offered)
        provides = tuple(f"{role} {key}" for role, _, offered in offers for key in offered)
        self.loaded.append(Loaded(name, getattr(plugin, "__name__", type(plugin).__name__), provides))


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """Pluggy is slow to pass over a name, and most of a module's are classes and constants."""
        if type(plugin) is ModuleType and name in vars(plugin) and not inspect.isroutine(vars(plugin)[name]):
            return None
        return super().parse_hookimpl_opts(plugin, name)


def _new_manager() -> pluggy.PluginManager:
    manager = _Manager(GROUP)
    manager.add_hookspecs(hookspecs)
    return manager


def listed_extractors() -> set[str]:
    """The names in EDGEHOP_EXTRACTORS."""
    words = os.environ.get("EDGEHOP_EXTRACTORS", "").replace(",", " ").replace(";", " ").lower().split()
    return {word.removeprefix("edgehop.").removeprefix("edgehop-") for word in words}


def _by_name(results: Iterable[Iterable[Any]], expected: type, *others: type) -> dict[str, Any]:
    items = [item for result in results for item in result]
    for item in items:
        if not isinstance(item, (expected, *others)):
            raise PluginError(f"a hook returned {item!r}, which is no {expected.__name__} object")
    return {item.name: item for item in items}


def _check_roles(edge_types: Iterable[str | EdgeType]) -> None:
    for each in declared(edge_types).values():
        if each.role not in ROLES:
            raise PluginError(f"the edge type {each.name} has the role {each.role!r}; use one of: {', '.join(ROLES)}")


def describe(error: BaseException) -> str:
    """An error as one line."""
    text = " ".join(str(error).split())
    return text if isinstance(error, EdgeHopError) else f"{type(error).__name__}: {text}"
