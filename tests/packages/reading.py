"""Reads all of an assembly as a binder would. The fuzzer uses it too."""

from edgehop import RestoredFiles
from edgehop_roslyn.packages import listing
from edgehop_roslyn.symbols.libraries import Catalog


class OneFile(RestoredFiles):
    def __init__(self, data):
        self._data = data

    def read(self, path):
        return self._data


def read_everything(data):
    """How many members were found."""
    files = OneFile(data)
    contents = listing.contents_of(files, "a.dll")
    catalog = Catalog(listing.merge(files, {"a.dll": contents}, ()))
    catalog.files = files
    types = [catalog.declared(contents.name, each.namespace, each.name, each.arity) for each in contents.types]
    count = 0
    for definition in types:
        definition.ancestry()
        members = [member for name in definition.member_names() for member in definition.members(name)]
        for parameter in (each for owner in (definition, *members) for each in owner.type_parameters):
            parameter.ancestry()
        count += len(members)
        if definition.kind != "unknown" and len(types) < 1000:
            types += filter(None, (definition.nested(*nested) for nested in definition.record.nested))
    return count
