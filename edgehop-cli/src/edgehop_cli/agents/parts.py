"""EdgeHop's share of a client's file, and the command that it names. An empty text stands for no file."""

import shutil
import sys
import sysconfig
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from edgehop_cli.agents import jsonc

NAME: Final = "edgehop"


class Part(NamedTuple):
    """Both functions take the file's text, give the new one, and raise ValueError if it cannot be understood."""

    path: str  # in the repository
    add: Callable[[str], str]
    remove: Callable[[str], str]


def launcher() -> list[str]:
    """The words that start this EdgeHop. A client does not see an activated virtual environment's PATH."""
    own = shutil.which(NAME, path=sysconfig.get_path("scripts"))
    found = shutil.which(NAME)
    if found and (sys.prefix == sys.base_prefix or not Path(found).is_relative_to(sys.prefix)):
        return [NAME]
    return [Path(own).as_posix()] if own else [Path(sys.executable).as_posix(), "-P", "-m", "edgehop_cli"]


def remove_json(path: Sequence[jsonc.Key], text: str) -> str:
    """The text without that value; no file at all, if nothing else is left."""
    left = jsonc.remove(text, path) if text.strip() else text
    return "" if left != text and "".join(left.split()) == "{}" else left
