"""What the plan publishes for binders."""

from typing import Final, NamedTuple

from msgspec import Struct

from edgehop_roslyn.packages.listing import Listing

PACKAGES_KEY: Final = "packages"  # the `Listing` of the restored assemblies, if there are any
GENERATED_KEY: Final = "generated"  # the paths of the sources that a build left, if there are any


class GlobalUsing(NamedTuple):
    alias: str | None
    is_static: bool
    name: str


class ProjectSettings(Struct, frozen=True):
    """The entry `project:<context>`."""

    assembly: str | None = None
    root_namespace: str = ""
    target_framework: str = ""
    references: tuple[str, ...] = ()  # the contexts that it sees, nearest first and without itself
    usings: tuple[GlobalUsing, ...] = ()  # those that the build generates
    friends: tuple[str, ...] = ()  # the assemblies that the project file lets see its internals
    is_test: bool = False  # the project file says so
    assemblies: dict[str, tuple[str, ...]] | None = None  # the aliases of each restored one; None: it is not restored


def project_key(context: str) -> str:
    return f"project:{context}"


def package_names_key(context: str) -> str:
    """The entry whose items name, in lower case, a project's packages and plain references, and its `references`'."""
    return f"package names:{context}"


def entry_type(key: str) -> type | None:
    """None for a key that is not one of these."""
    if key.partition(":")[0] == "project":
        return ProjectSettings
    return Listing if key == PACKAGES_KEY else None
