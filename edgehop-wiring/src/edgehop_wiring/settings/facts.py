"""What the two sides say of a setting. A key has colons between its parts: `Mail:Relay`."""

from collections.abc import Sequence

from edgehop import FactRecord

LANGUAGES = ("csharp", "js", "python", "go", "java", "kotlin", "rust", "ruby", "php", "c", "cpp")


class Declared(FactRecord, frozen=True, tag="setting.declared"):
    key: str
    folder: str  # of its file


class Read(FactRecord, frozen=True, tag="setting.read"):
    key: str
    folders: Sequence[str] = ()  # of the applications that run the code, where that is known
    is_mapping: bool = False  # the node is an options class, or a member of one, that is filled from the key
    is_exact: bool = False  # a variable of the environment, whose letter case counts
    is_section: bool = False  # only a way to other keys, so worth no node of its own
