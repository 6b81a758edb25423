"""From an import's specifier to a file of the repository, as TypeScript's `bundler` resolution goes."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Final, NamedTuple, TypeVar

from edgehop import Index
from edgehop_oxc import keys
from edgehop_oxc.project.bundlers import Bundler, is_auto_imported
from edgehop_oxc.project.configs import NO_OPTIONS, Options
from edgehop_oxc.project.manifests import BUILT, SOURCE, SPECIFIER, USUAL, Entries, Entry, Manifest, unbuilt
from edgehop_oxc.project.paths import join, split_suffix
from edgehop_oxc.project.patterns import best_match, split_package

_PLAIN = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
_SOURCES_OF = {
    "": (*_PLAIN, ".mjs", ".mts", ".vue"),  # bundlers imply the last three
    **dict.fromkeys((".js", ".ts", ".d.ts"), _PLAIN),
    **dict.fromkeys((".jsx", ".tsx"), (".tsx", ".ts", ".d.ts", ".jsx", ".js")),
    **dict.fromkeys((".mjs", ".mts", ".d.mts"), (".mts", ".d.mts", ".mjs")),
    **dict.fromkeys((".cjs", ".cts", ".d.cts"), (".cts", ".d.cts", ".cjs")),
}
_ASSET = re.compile(
    r"[?!]|\.(s?css|sass|less|styl|json5?|ya?ml|toml|xml|csv|txt|mdx?|html?|hbs|ejs|pug|graphql|gql|sql|wasm|node|glsl"
    r"|svg|png|jpe?g|gif|webp|avif|ico|bmp|woff2?|ttf|otf|eot|mp[34]|wav|ogg|webm|pdf)$"
)
_NODE_MODULES = frozenset(
    (
        *("assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto", "dgram"),
        *("diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2", "https", "inspector", "module"),
        *("net", "os", "path", "perf_hooks", "process", "punycode", "querystring", "readline", "repl", "stream"),
        *("string_decoder", "timers", "tls", "tty", "url", "util", "v8", "vm", "wasi", "worker_threads", "zlib"),
    )
)


class Place(NamedTuple):
    """What the plan says of a folder."""

    project: str | None = None  # the nearest config
    config: str | None = None  # the one whose options count
    home: str | None = None  # the folder of the nearest package.json
    bundler: str | None = None  # the folder of the nearest bundler that has aliases


T = TypeVar("T")

# What the plan publishes, by the word that its key starts with.
PLANNED: Final[dict[str, object]] = {
    "bundler": Bundler,
    "component": str,
    "config": Options,
    "dependencies": dict[str, bool],
    "dependency": bool,
    "dotnet": bool,
    "folder": Place,
    "manifest": Manifest,
    "package": str,
    "stem": list[str],
    "uses": list[str],
}
_NOWHERE = Place()
_NO_BUNDLER = Bundler({})
_NONE: list[str] = []


def resolve_module(index: Index, importer: str, specifier: str, *, required: bool = False) -> str | None:
    """The file that an import means; None for an installed package, an asset or a missing file."""
    folder, required = _folder_of(importer), required or importer.endswith(".cts")
    return index.cached(("resolve", folder, specifier, required), _resolve, index, folder, specifier, required)


def described_by(index: Index, typings: str) -> str | None:
    """The JavaScript file beside a `.d.ts`."""
    stem, written = split_suffix(typings)
    present = _planned(index, keys.stem(stem), _NONE)
    return next((stem + suffix for suffix in _SOURCES_OF[written] if "js" in suffix and suffix in present), None)


def is_installed(index: Index, importer: str, specifier: str) -> bool:
    """Whether a specifier that leads to no file is someone else's code, and not an alias that only a bundler knows."""
    name = split_package(specifier)[0]
    if ":" in name or name in _NODE_MODULES:
        return True
    if name.startswith((".", "@/", "~", "#", "$")) or not name or index.get(keys.package(name)):
        return False
    return _place(index, _folder_of(importer)).home is None or bool(index.get(keys.dependency(name)))


def is_missing(index: Index, importer: str, specifier: str) -> bool:
    """Whether a specifier that leads to no file should have: it is no asset, and no package that is known."""
    if _ASSET.search(specifier) or is_installed(index, importer, specifier):
        return False
    typings = "@types/" + split_package(specifier)[0].removeprefix("@").replace("/", "__")
    return not index.get(keys.dependency(typings))


def is_public_entry(index: Index, path: str) -> bool:
    """Whether other repositories can import a file, by its package's name or by a subpath that this exports."""
    home = package_of(index, path)
    manifest = _manifest(index, home)
    if home is None or manifest is None or not manifest.is_public:
        return False
    if path in index.cached(("entries", home), _entries, index, home, manifest):
        return True
    patterns = (target for entries in manifest.exports.values() for _, _, target in entries if "*" in target)
    return any(fnmatchcase(split_suffix(path)[0], split_suffix(pattern)[0]) for pattern in patterns)


def _entries(index: Index, home: str, manifest: Manifest) -> set[str | None]:
    search = _Search(index, home, required=False)
    return {next(filter(None, search.subpath(manifest.exports, subpath, None)), None) for subpath in manifest.exports}


def auto_imports(index: Index, importer: str, name: str) -> list[str] | None:
    """The files from which Nuxt may take a free name or a tag; None outside a Nuxt app."""
    home = _place(index, _folder_of(importer)).bundler
    sources = _bundler(index, home).nuxt_sources
    if home is None or sources is None:
        return None
    if keys.is_selected(name):
        return [entry.value for entry in index.get(keys.nuxt_component(home, name))]
    exporters = (entry.path for entry in index.get(keys.exporters(name)))
    return [path for path in exporters if is_auto_imported(home, sources, importer, path)]


def project_of(index: Index, path: str) -> str | None:
    """The config that governs a file."""
    return _place(index, _folder_of(path)).project


def package_of(index: Index, path: str) -> str | None:
    """The folder of the package that a file is in."""
    return _place(index, _folder_of(path)).home


def projects_used(index: Index, project: str | None) -> list[str]:
    return list(_planned(index, keys.projects_used(project), _NONE)) if project else []


def packages_used(index: Index, home: str) -> set[str]:
    """The folders of the repository's packages that one depends on, however indirectly."""
    used, pending = set[str](), [home]
    while pending:
        if manifest := _manifest(index, pending.pop()):
            pending += set(manifest.links.values()) - used
            used.update(manifest.links.values())
    return used


def _resolve(index: Index, folder: str, specifier: str, required: bool) -> str | None:
    specifier, _, query = specifier.partition("?")
    if query in ("raw", "url", "inline"):  # a bundler gives the file's text or address, not its exports
        return None
    return next(filter(None, _Search(index, folder, required).files(specifier)), None)


class _Search:
    """Yields the outcome of each attempt, in the compiler's order."""

    def __init__(self, index: Index, folder: str, required: bool) -> None:
        _, config, self._home, self._bundler = _place(index, folder)
        self._index, self._folder = index, folder
        self._options = _planned(index, keys.config(config), NO_OPTIONS) if config else NO_OPTIONS
        self._conditions = {"require" if required else "import", *self._options.conditions}

    def files(self, specifier: str) -> Iterator[str | None]:
        if specifier.partition("/")[0] in (".", ".."):
            only_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            yield from map(self._folder_entry if only_folder else self._load, self._merged(specifier))
            return
        base, paths, *_ = self._options
        if match := best_match(paths, specifier):
            for target in paths[match[0]]:
                path = join("", target.replace("*", match[1], 1))
                stem, suffix = split_suffix(path)
                yield self._first(stem, (suffix,)) if split_suffix(target)[1] else None
                yield self._load(path)
        elif base is not None:
            yield self._load(join(base, specifier))
        aliases = _bundler(self._index, self._bundler).paths
        if match := best_match(aliases, specifier):
            yield self._load(join("", aliases[match[0]].replace("*", match[1], 1)))
        own = _manifest(self._index, self._home)
        if specifier.startswith("#"):
            yield from self.subpath(own.imports, specifier, own) if own else ()
        elif specifier.startswith("/"):  # in a browser, from the site's root, which is some folder above
            folder = self._folder
            while folder:
                yield self._load(join(folder, specifier[1:]))
                folder = _folder_of(folder)
            yield self._load(specifier[1:])
        else:
            yield from self._in_package(specifier, own)

    def _merged(self, specifier: str) -> list[str]:
        """A relative path, and the same one in each of the other `rootDirs`."""
        path, roots = join(self._folder, specifier), self._options.root_dirs
        inside = max((root for root in roots if not root or f"{path}/".startswith(f"{root}/")), key=len, default=None)
        if inside is None:
            return [path]
        return [path, *(join(root, path[len(inside) :].lstrip("/")) for root in roots if root != inside)]

    def _in_package(self, specifier: str, own: Manifest | None) -> Iterator[str | None]:
        name, subpath = split_package(specifier)
        home = (self._home if own.name == name else own.links.get(name)) if own else None
        if home is None and name not in _NODE_MODULES:
            home = _planned(self._index, keys.package(name), None)
        if home is None:
            return
        if manifest := _manifest(self._index, home):
            yield from self.subpath(manifest.exports, f"./{subpath}" if subpath else ".", None)
        yield from (self._load(join(home, each)) for each in (*unbuilt(subpath), subpath, f"src/{subpath}"))

    def subpath(self, patterns: Entries, specifier: str, own: Manifest | None) -> Iterator[str | None]:
        if match := best_match(patterns, specifier):
            for rank, _, target in self._in_order(patterns[match[0]]):
                filled = target.replace("*", match[1])
                yield from self._in_package(filled, own) if rank == SPECIFIER else (self._entry(join("", filled)),)

    def _in_order(self, entries: list[Entry]) -> list[Entry]:
        """A condition that does not hold, such as `development`, may still be the only way to the sources."""

        def order(entry: Entry) -> float:
            rank, conditions, path = entry
            if self._conditions.issuperset(conditions):
                return SOURCE if rank == SPECIFIER else rank
            return (SOURCE + USUAL) / 2 if rank == SOURCE and "/src/" in f"/{path}" else BUILT + 1

        ordered = sorted(entries, key=order)
        last = next((at for at, entry in enumerate(ordered) if entry[0] == SPECIFIER), len(ordered))
        return ordered[: last + 1]  # another package is there, whether or not we can see it

    def _load(self, path: str) -> str | None:
        return self._file(path) or self._folder_entry(path)

    def _folder_entry(self, folder: str) -> str | None:
        manifest = _manifest(self._index, folder)
        if manifest is None:
            return self._file(join(folder, "index"))
        return next(filter(None, (self._entry(path) for *_, path in self._in_order(manifest.main))), None)

    def _entry(self, path: str) -> str | None:
        """A build may turn any source into `.mjs` or `.cjs`, so a manifest's suffix says little."""
        stem, suffix = split_suffix(path)
        return self._file(path) or self._file(join(path, "index")) or (self._file(stem) if suffix else None)

    def _file(self, path: str) -> str | None:
        stem, written = split_suffix(path)
        found = self._first(stem, _SOURCES_OF.get(written, (written,)))
        return found or (self._first(path, _SOURCES_OF[""]) if written else None)

    def _first(self, stem: str, suffixes: Iterable[str]) -> str | None:
        stems = [stem + variant for variant in self._options.module_suffixes or ("",)]
        present = [(each, _planned(self._index, keys.stem(each), _NONE)) for each in stems]
        return next((each + suffix for suffix in suffixes for each, has in present if suffix in has), None)


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def _place(index: Index, folder: str) -> Place:
    return _planned(index, keys.folder(folder), _NOWHERE)


def _bundler(index: Index, folder: str | None) -> Bundler:
    return _NO_BUNDLER if folder is None else _planned(index, keys.bundler(folder), _NO_BUNDLER)


def _manifest(index: Index, folder: str | None) -> Manifest | None:
    return None if folder is None else _planned(index, keys.manifest(folder), None)


def _planned(index: Index, key: str, default: T) -> T:
    found = index.get(key)
    value: T = found[0].value if found else default
    return value
