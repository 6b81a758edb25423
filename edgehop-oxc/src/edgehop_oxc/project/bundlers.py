"""What bundlers add to resolution: their aliases, and the names that Nuxt imports unasked."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from posixpath import dirname
from typing import NamedTuple

from edgehop import SourceTree
from edgehop_oxc.project.paths import join

_CONFIG = re.compile(r"(?:^|/)(vite|vitest|vue|svelte|nuxt|webpack|rspack|rsbuild|craco)\.([\w.-]+)\.[cm]?[jt]s$")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")


class Settings(NamedTuple):
    """What one config states, with paths from the root."""

    aliases: dict[str, str]
    sources: str | None = None  # Nuxt's `srcDir`
    library: str | None = None  # SvelteKit's `files.lib`


class Bundler(NamedTuple):
    """Of the files in a folder and below it."""

    paths: dict[str, str]  # patterns, as in a tsconfig
    nuxt_sources: str | None = None


SettingsReader = Callable[[SourceTree, str, str], Settings]


def find_bundlers(
    tree: SourceTree, sources: Sequence[str], dependencies: Mapping[str, Sequence[str]], read: SettingsReader
) -> dict[str, Bundler]:
    """By folder. `dependencies` has those of each package.json, by its folder."""
    stated: dict[str, list[Settings]] = {}
    tools = {folder: set(names) for folder, names in dependencies.items()}
    for path in sources:
        found = _CONFIG.search(path)
        if found and (found[1] == "webpack" or "config" in found[2]):
            home = dirname(path)
            while found[1] == "webpack" and home and home not in dependencies:  # its configs are often in `build/`
                home = dirname(home)
            stated.setdefault(home, []).append(read(tree, path, home))
            tools.setdefault(home, set()).add(f"{found[1]}.config")
    bundlers = {home: _bundler(tree, home, used, stated.get(home, [])) for home, used in tools.items()}
    return {home: bundler for home, bundler in bundlers.items() if bundler.paths}


def _bundler(tree: SourceTree, home: str, tools: set[str], stated: list[Settings]) -> Bundler:
    aliases: dict[str, str] = {}
    nuxt_sources = None
    if tools & {"@vue/cli-service", "vue.config"}:
        aliases["@"] = join(home, "src")
    if "@sveltejs/kit" in tools:
        aliases["$lib"] = next((each.library for each in stated if each.library), join(home, "src/lib"))
    if "nuxt.config" in tools:
        usual = join(home, "app") if _has_app_folder(tree, home) else home
        nuxt_sources = next((each.sources for each in stated if each.sources is not None), usual)
        aliases |= {"~": nuxt_sources, "@": nuxt_sources, "~~": home, "@@": home}
        aliases |= {"#shared": join(home, "shared"), "#server": join(home, "server")}
    for settings in stated:
        aliases |= settings.aliases
    return Bundler(dict(pattern for name, place in aliases.items() for pattern in _patterns(name, place)), nuxt_sources)


def _has_app_folder(tree: SourceTree, home: str) -> bool:
    """Nuxt 3 kept only the router's options in `app/`."""
    return any(path.endswith(".vue") for path in tree.under(join(home, "app")))


def _patterns(name: str, place: str) -> Iterator[tuple[str, str]]:
    if name.endswith("$"):  # webpack's exact match
        yield name[:-1], place
        return
    name, place = name.removesuffix("*").removesuffix("/"), place.removesuffix("*")
    yield name, place
    yield f"{name}/*", join(place, "*")


def nuxt_components(tree: SourceTree, sources: str) -> Iterator[tuple[str, str]]:
    """Each one's name and file. `base/BaseButton.vue` and `base/button.vue` are both BaseButton."""
    folder = join(sources, "components")
    for path in tree.under(folder):
        if path.endswith(".vue"):
            *folders, file = path[len(folder) + 1 :].removeprefix("global/").split("/")
            prefix, stem = _words("/".join(folders)), file.partition(".")[0]
            own = [] if stem.lower() == "index" else _words(stem)
            repeated = next(at for at in range(len(prefix) + 1) if own[: len(prefix) - at] == prefix[at:])
            yield "".join(prefix[:repeated] + own), path


def _words(name: str) -> list[str]:
    return [word[0].upper() + word[1:] for word in _WORD.findall(name)]


def is_auto_imported(home: str, sources: str, importer: str, path: str) -> bool:
    """Whether Nuxt gives a file the exports of another. Its server has imports of its own."""
    if importer.startswith(join(home, "server") + "/"):
        own = path.startswith(join(home, "server/utils") + "/")
    else:
        own = dirname(path) in (join(sources, name) for name in ("composables", "utils", "stores"))
    return own or dirname(path) in (join(home, "shared/utils"), join(home, "shared/types"))
