"""Set the version everywhere, or check that a release's tag names it.

python scripts/version.py set 0.2.0
python scripts/version.py check v0.2.0
"""

import re
import sys
from pathlib import Path

import distributions

# The spellings that packaging leaves as they are, so that the tag, the files' names and `--version` agree.
VERSION = re.compile(r"(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}((a|b|rc)(0|[1-9]\d*))?", re.ASCII)
# A distribution's own version, its pins of the others, and what `edgehop --version` prints.
MENTION = re.compile(r'(?P<lead>^version = "|"edgehop[\w-]*==|^__version__ = ")(?P<version>[^"]+)', re.MULTILINE)


def files(root: Path) -> list[Path]:
    return [*distributions.manifests(root), root / "edgehop-core" / "src" / "edgehop" / "__init__.py"]


def set_version(version: str, root: Path) -> None:
    if not VERSION.fullmatch(version):
        sys.exit(f"'{version}' is no version; write it as 1.2.3, or 1.2.3rc1")
    for path in files(root):
        path.write_bytes(MENTION.sub(rf"\g<lead>{version}", path.read_bytes().decode()).encode())


def check_tag(tag: str, root: Path) -> None:
    for path in files(root):
        for mention in MENTION.finditer(path.read_text("utf-8")):
            if tag != f"v{mention['version']}":
                where = path.relative_to(root).as_posix()
                sys.exit(f"by {where}, the tag must be v{mention['version']}, not {tag}")


def main() -> None:
    match sys.argv[1:]:
        case ["set", version]:
            set_version(version, distributions.ROOT)
        case ["check", tag]:
            check_tag(tag, distributions.ROOT)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
