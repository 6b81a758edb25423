"""The keys of the index: all that one file can learn of the others."""

# Published by the plan.

DOTNET = "dotnet"  # present if the repository has C# that might call its scripts
PACKAGES = "packages.d.ts"  # the label of the shapes of well-known packages


def is_of_package(key: str) -> bool:
    """Of the entries that belong to no file, whether this is a package's and not the language's."""
    return key.startswith(ambient_module("")) or PACKAGES in key


def stem(path_without_suffix: str) -> str:
    """The suffixes with which such a file exists."""
    return f"stem:{path_without_suffix}"


def folder(path: str) -> str:
    """A folder's `Place`."""
    return f"folder:{path}"


def config(path: str) -> str:
    """A config's `Options`."""
    return f"config:{path}"


def projects_used(config_path: str) -> str:
    """The other configs whose files this one reaches, by `references` or `paths`."""
    return f"uses:{config_path}"


def bundler(folder: str) -> str:
    """The `Bundler` that is configured in a folder."""
    return f"bundler:{folder}"


def nuxt_component(bundler_folder: str, element: str) -> str:
    """The file of the component that Nuxt gives for a tag."""
    return f"component:{bundler_folder}#{element}"


def manifest(package_folder: str) -> str:
    """The `Manifest` of the package.json in a folder."""
    return f"manifest:{package_folder}"


def package(name: str) -> str:
    """The folder of one of the repository's own packages."""
    return f"package:{name}"


def dependencies(package_folder: str) -> str:
    """Its items name the packages that the package.json in a folder asks for."""
    return f"dependencies:{package_folder}"


def dependency(name: str) -> str:
    """Present if some package.json asks for the package."""
    return f"dependency:{name}"


# Published by files. Each value is a `rows.Entry`.

OF_FILES = (
    *("module", "ambient", "augment", "global", "declares-globals", "template"),
    *("exporter", "symbol", "exports", "static", "members", "provided"),
)
PROVIDED = "provided"  # a Cast for each store and each context's provider: its object, and the type that users see


def module(path: str) -> str:
    return f"module:{path}"


def ambient_module(specifier: str) -> str:
    return f"ambient:{specifier}"


def augmentations(name: str) -> str:
    """An Augmentation for each `declare module` that adds to an export of this name."""
    return f"augment:{name}"


def global_name(name: str) -> str:
    return f"global:{name}"


def declares_globals(path: str) -> str:
    """No value: present if the file has a `declare global`."""
    return f"declares-globals:{path}"


def element(tag: str) -> str:
    """The global name of the component that has this selector."""
    return f"<{tag}>"


def pipe(name: str) -> str:
    """The global name of the `transform` of the pipe that templates know by this name."""
    return f"<|{name}>"


def is_selected(global_name: str) -> bool:
    """Whether it is an element's or a pipe's."""
    return global_name.startswith("<")


def template_owner(path: str) -> str:
    """An instance of each component that names the file as its template."""
    return f"template:{path}"


def exporters(name: str) -> str:
    """No value: the entries' paths are the modules that export the name themselves."""
    return f"exporter:{name}"


def symbol(path: str, name: str) -> str:
    """A name in a file's outermost scope."""
    return f"symbol:{path}#{name}"


def exports(path: str) -> str:
    return f"exports:{path}"


def class_members(identity: str, *, static: bool) -> str:
    return f"{'static' if static else 'members'}:{identity}"


def members_of(path: str, name: str, number: int) -> str:
    """Those of one of the interfaces, type literals, enums, namespaces or objects that a name stands for."""
    return f"members:{path}#{name} {number}"


def member(members_key: str, name: str) -> str:
    """One member of a table whose own key lists the names."""
    return f"{members_key}/{name}"
