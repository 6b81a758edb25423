"""Reads tsconfig.json and jsconfig.json."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from posixpath import dirname
from typing import Any, NamedTuple

from edgehop_oxc.project.documents import Documents, items, strings, table
from edgehop_oxc.project.paths import join
from edgehop_oxc.project.patterns import best_match, split_package


class Options(NamedTuple):
    """What a config says about resolution, with paths from the root."""

    base: str | None
    paths: dict[str, list[str]]
    root_dirs: list[str]
    module_suffixes: list[str]
    conditions: list[str]  # of `exports`, beside those that always hold

    @property
    def redirects(self) -> bool:
        return bool(self.base is not None or self.paths or self.root_dirs or self.module_suffixes)


NO_OPTIONS = Options(None, {}, [], [], ["node"])


class Configs:
    def __init__(self, documents: Documents, packages: Mapping[str, str]) -> None:
        self._documents, self._tree, self._packages = documents, documents.tree, packages
        self._settings: dict[str, dict[str, tuple[Any, str]]] = {}
        self._placed: dict[tuple[str, str], list[str]] = {}
        self._options: dict[str, Options] = {}
        self._references: dict[str, list[str]] = {}

    def options(self, path: str) -> Options:
        if path not in self._options:
            base = next(iter(self._places(path, "baseUrl")), None)
            written, folder = self._setting(path, "paths")
            origin = folder if base is None else base
            paths = {key: [self._place(path, origin, t) for t in strings(to)] for key, to in table(written).items()}
            is_bundled = str(self._setting(path, "moduleResolution")[0]).lower() == "bundler"
            conditions = strings(self._setting(path, "customConditions")[0]) + ([] if is_bundled else ["node"])
            suffixes = strings(self._setting(path, "moduleSuffixes")[0])
            self._options[path] = Options(base, paths, self._places(path, "rootDirs"), suffixes, conditions)
        return self._options[path]

    def outputs(self, path: str) -> list[tuple[str, str]]:
        """Each folder that the compiler writes to, with one that it may have read the sources from."""
        roots = self._places(path, "rootDir") or [join(dirname(path), "src"), dirname(path)]
        built = self._places(path, "declarationDir") + self._places(path, "outDir")
        return [(output, root) for output in built for root in roots]

    def governing(self, above: Sequence[str], file: str) -> str:
        """Of the configs above a file, the nearest first, and their `references`: the one whose options it gets.

        An editor takes the first that includes the file. Where that one redirects nothing, a bundler or a test runner
        usually repeats the aliases of another, so those are borrowed.
        """
        if len(above) == 1 and not self.references(above[0]):
            return above[0]
        for config in above:
            including = [each for each in (config, *self.references(config)) if self._includes(each, file)]
            if found := next((each for each in including if self.options(each).redirects), None):
                return found
            if including:
                break
        nearest = (above[0], *self.references(above[0]))
        return next((each for each in nearest if self.options(each).redirects), above[0])

    def references(self, path: str) -> list[str]:
        if path not in self._references:
            written = strings([table(item).get("path") for item in items(self._documents.read(path).get("references"))])
            found = (self._locate(dirname(path), f"./{each}") for each in written)
            self._references[path] = list(filter(None, found))
        return self._references[path]

    def _includes(self, path: str, file: str) -> bool:
        if file in self._places(path, "files"):
            return True
        is_listed = any(self._setting(path, name)[0] is not None for name in ("files", "include"))
        included = self._places(path, "include") if is_listed else [dirname(path)]
        return _is_covered(file, included) and not _is_covered(file, self._places(path, "exclude"))

    def _places(self, path: str, name: str) -> list[str]:
        """The paths in a setting, which count from the config that states it."""
        if (path, name) not in self._placed:
            written, folder = self._setting(path, name)
            self._placed[path, name] = [self._place(path, folder, each) for each in strings(written)]
        return self._placed[path, name]

    def _place(self, path: str, folder: str, relative: str) -> str:
        if relative.startswith("${configDir}"):
            folder, relative = dirname(path), relative.replace("${configDir}", ".", 1)
        spelt = self._tree.join(folder, relative)  # from a config above the root, a path can lead back into it
        return join(folder, relative) if spelt is None else spelt

    def _setting(self, path: str, name: str) -> tuple[Any, str]:
        """A setting, and the folder of the config that states it. A null takes back what was inherited."""
        if path not in self._settings:
            settings = self._settings[path] = {}
            for config in self._lineage(path, set()):
                document = self._documents.read(config)
                listed = {key: document[key] for key in ("files", "include", "exclude") if key in document}
                for key, value in (table(document.get("compilerOptions")) | listed).items():
                    settings.setdefault(key, (value, dirname(config)))
        return self._settings[path].get(name, (None, ""))

    def _lineage(self, path: str, seen: set[str]) -> Iterator[str]:
        """A config and those that it extends, the strongest first."""
        if path not in seen:
            seen.add(path)
            yield path
            for name in reversed(strings(self._documents.read(path).get("extends"))):
                if parent := self._locate(dirname(path), name):
                    yield from self._lineage(parent, seen)

    def _locate(self, folder: str, name: str) -> str | None:
        names = [name]
        if not name.startswith("."):
            package, subpath = split_package(name)
            if package not in self._packages:
                return None
            folder = self._packages[package]
            names = [*self._offered(join(folder, "package.json"), subpath), subpath or "."]
        spelt = (self._tree.join(folder, each + tail) for each in names for tail in ("", ".json", "/tsconfig.json"))
        paths = list(filter(None, spelt))
        # One that git ignores may be generated, as `.svelte-kit/tsconfig.json` is.
        generated = (path for path in paths if path.endswith(".json") and self._tree.restored.digest(path))
        return next(filter(None, map(self._tree.find, paths)), None) or next(generated, None)

    def _offered(self, manifest: str, subpath: str) -> list[str]:
        """The configs that a package names in its `exports`, or in its `tsconfig` field."""
        document = self._documents.read(manifest)
        exported = document.get("exports")
        if match := best_match(table(exported), f"./{subpath}" if subpath else "."):
            named = [each.replace("*", match[1]) for each in strings(table(exported)[match[0]])]
        else:
            named = [] if subpath else strings([exported, document.get("tsconfig")])
        return [each for each in named if each.endswith(".json")]


def _is_covered(file: str, globs: list[str]) -> bool:
    return any(_matches(file.split("/"), glob) for glob in globs)


def _matches(parts: list[str], glob: str) -> bool:
    """Whether a glob names a file, or a folder that it is in."""
    reached = {0}
    for piece in filter(None, glob.replace("[", "[[]").split("/")):
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        elif piece != "..":  # a folder above the root holds all of it
            reached = {at + 1 for at in reached if at < len(parts) and fnmatchcase(parts[at], piece)}
        if not reached:
            return False
    return True
