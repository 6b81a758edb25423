"""Which assembly has which name. The plan publishes this, so that a binder opens only the assemblies that it needs."""

from collections.abc import Mapping, Sequence
from hashlib import sha1
from typing import TYPE_CHECKING, Final

from msgspec import Struct, msgpack

from edgehop import RestoredFiles
from edgehop_roslyn import framework
from edgehop_roslyn.packages.image import DAMAGE, AssemblyError

if TYPE_CHECKING:
    from edgehop_roslyn.packages.assembly import Assembly


class Declared(Struct, frozen=True, gc=False, array_like=True):
    """A type that is not nested."""

    namespace: str
    name: str
    arity: int
    row: int
    extensions: tuple[str, ...]  # the names of its extension methods


class Contents(Struct, frozen=True, array_like=True):
    """Of one assembly. It is cached by the file's content."""

    name: str = ""
    version: tuple[int, ...] = ()
    types: tuple[Declared, ...] = ()
    fault: str = ""  # why it cannot be read


class Listed(Struct, frozen=True, gc=False, array_like=True):
    namespace: str
    arity: int
    assembly: int  # a position in `Listing.assemblies`
    row: int


class ListedExtension(Struct, frozen=True, gc=False, array_like=True):
    """The class that declares an extension method."""

    namespace: str
    name: str
    assembly: int


class ListedAssembly(Struct, frozen=True, gc=False, array_like=True):
    name: str
    path: str


class Listing(Struct, frozen=True):
    """The assemblies of all projects together. Of those with one name, the newest comes first."""

    digest: str = ""  # of all their contents
    assemblies: tuple[ListedAssembly, ...] = ()
    aliases: tuple[str, ...] = ()
    types: dict[str, list[Listed]] = {}  # by simple name
    extensions: dict[str, list[ListedExtension]] = {}  # by the method's name
    namespaces: dict[str, list[int]] = {}  # the assemblies with types directly in each


_CONTENTS: Final = msgpack.Decoder(Contents)


def contents_of(files: RestoredFiles, path: str) -> Contents:
    encoded = files.derived(path, "assembly", lambda data: msgpack.encode(read_contents(data)))
    return Contents(fault="missing, unreadable or over 256 MiB") if encoded is None else _CONTENTS.decode(encoded)


def read_contents(data: bytes) -> Contents:
    from edgehop_roslyn.packages.assembly import Assembly

    try:
        assembly = Assembly(data)
        return Contents(
            assembly.name, assembly.version, tuple([_declared(assembly, row) for row in assembly.top_level()])
        )
    except AssemblyError as error:
        return Contents(fault=str(error))
    except DAMAGE:
        return Contents(fault="damaged")


def _declared(assembly: "Assembly", row: int) -> Declared:
    extensions = []
    if assembly.has_extensions(row):
        extensions = assembly.members(row, assembly.type(row)).extension_names()
    return Declared(assembly.key(row).rpartition(".")[0], *assembly.name_and_arity(row), row, tuple(extensions))


def merge(files: RestoredFiles, by_path: Mapping[str, Contents], aliases: Sequence[str]) -> Listing:
    def age(path: str) -> tuple[str, list[int], int, str]:
        """One version's builds for several frameworks differ in how much they hold."""
        contents = by_path[path]
        return contents.name, [-number for number in contents.version], -len(contents.types), path

    paths = sorted((path for path, contents in by_path.items() if not contents.fault), key=age)
    digest = sha1(ascii([aliases, *((path, files.digest(path)) for path in paths)]).encode(), usedforsecurity=False)
    listing = Listing(digest.hexdigest(), tuple([ListedAssembly(by_path[p].name, p) for p in paths]), tuple(aliases))
    for number, path in enumerate(paths):
        for declared in by_path[path].types:
            namespace = declared.namespace
            listing.types.setdefault(declared.name, []).append(Listed(namespace, declared.arity, number, declared.row))
            for name in declared.extensions:
                if not _is_the_frameworks(name, namespace, declared.name):
                    listing.extensions.setdefault(name, []).append(ListedExtension(namespace, declared.name, number))
        for namespace in dict.fromkeys([declared.namespace for declared in by_path[path].types]):
            listing.namespaces.setdefault(namespace, []).append(number)
    return listing


def _is_the_frameworks(method: str, namespace: str, owner: str) -> bool:
    """Much of the framework is also a package. Its class's name alone does not tell: many libraries share one."""
    key = f"{namespace}.{owner}"
    if (namespace, key) not in framework.extensions(method):
        return False
    record = framework.find_type(key)
    return record is not None and record.package is None
