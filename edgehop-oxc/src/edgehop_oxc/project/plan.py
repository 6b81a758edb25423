"""Lists the files to index, and publishes what module resolution needs to know of the repository."""

from posixpath import basename, dirname

from edgehop import Plan, Project, SourceTree, Unit
from edgehop_oxc import keys
from edgehop_oxc.project.bundlers import SettingsReader, find_bundlers, nuxt_components
from edgehop_oxc.project.configs import Configs
from edgehop_oxc.project.documents import Documents
from edgehop_oxc.project.manifests import dependencies, package_name, read_manifest
from edgehop_oxc.project.paths import split_suffix
from edgehop_oxc.project.resolution import Place

_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")


def plan(tree: SourceTree, suffixes: tuple[str, ...], read_settings: SettingsReader) -> Plan:
    sources = [path for path in tree.files if path.lower().endswith(suffixes)]
    if not sources:
        return Plan()
    entries: dict[str, object] = {}
    suffixes_of: dict[str, list[str]] = {}
    for path in sources:
        stem, suffix = split_suffix(path)
        if suffix:
            suffixes_of.setdefault(keys.stem(stem), []).append(suffix)
    entries |= suffixes_of

    if any(path.endswith((".cs", ".razor", ".cshtml")) for path in tree.files):
        entries[keys.DOTNET] = True

    documents = Documents(tree)
    manifests = {dirname(path): path for path in tree.files if basename(path) == "package.json"}
    packages: dict[str, str] = {}
    for folder, path in sorted(manifests.items(), key=lambda item: len(item[0])):  # the outermost namesake wins
        entries |= dict.fromkeys(map(keys.dependency, dependencies(documents.read(path))), True)
        if name := package_name(documents.read(path)):
            packages.setdefault(name, folder)
    entries |= {keys.package(name): folder for name, folder in packages.items()}

    used = {folder: list(dependencies(documents.read(path))) for folder, path in manifests.items()}
    bundlers = find_bundlers(tree, sources, used, read_settings)
    for folder, bundler in bundlers.items():
        entries[keys.bundler(folder)] = bundler
        for tag, path in nuxt_components(tree, bundler.nuxt_sources) if bundler.nuxt_sources is not None else ():
            entries[keys.nuxt_component(folder, keys.element(tag))] = path
            entries.setdefault(keys.nuxt_component(folder, keys.element(f"Lazy{tag}")), path)
    bundled = {folder: folder for folder in bundlers}

    # tsconfig.json sorts after jsconfig.json, and so wins.
    configs = {dirname(path): path for path in tree.files if basename(path) in _CONFIG_NAMES}
    if "" not in configs and (outer := _config_above(tree)):
        configs[""] = outer
    reader = Configs(documents, packages)
    projects = []
    for folder, path in manifests.items():
        own = [configs[folder], *reader.references(configs[folder])] if folder in configs else []
        outputs = [pair for config in own for pair in reader.outputs(config)]
        manifest = read_manifest(documents.read(path), folder, outputs, packages)
        entries[keys.manifest(folder)] = manifest
        entries[keys.dependencies(folder)] = dict.fromkeys(used[folder], True)
        name = package_name(documents.read(path))
        # What it publishes is told exactly, by entry points.
        projects.append(Project(name if name and packages[name] == folder else path, folder))
    for folder, file in {dirname(path): path for path in sources}.items():  # one file speaks for its folder
        above = _above(folder, configs)
        governing = reader.governing(above, file) if above else None
        home = next(map(dirname, _above(folder, manifests)), None)
        bundled_in = next(iter(_above(folder, bundled)), None)
        entries[keys.folder(folder)] = Place(next(iter(above), None), governing, home, bundled_in)
        if governing:
            entries[keys.config(governing)] = reader.options(governing)
    for config in configs.values():
        aliased = [target for targets in reader.options(config).paths.values() for target in targets]
        places = (*aliased, *reader.references(config))
        entries[keys.projects_used(config)] = sorted({each for at in places for each in _above(at, configs)[:1]})
    return Plan([Unit(path) for path in sources], entries, documents.problems, projects)


def _config_above(tree: SourceTree) -> str | None:
    """The config that governs a root such as `src`."""
    folder: str | None = ""
    while folder := tree.join(folder or "", ".."):
        for name in _CONFIG_NAMES:
            if found := tree.find(f"{folder}/{name}"):
                return found
    return None


def _above(folder: str, files: dict[str, str]) -> list[str]:
    """Those in a folder and in the ones around it, the nearest first."""
    folders = [folder]
    while folder:
        folders.append(folder := folder.rpartition("/")[0])
    return [files[each] for each in folders if each in files]
