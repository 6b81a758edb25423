"""`go test` and `cargo test`."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Final

from edgehop.model import Node
from edgehop.queries.changes.commands.checkout import Checkout, grouped, relative
from edgehop.queries.changes.commands.shell import Command

_BUILD_TAG: Final = re.compile(r"^//go:build (\w+)$", re.MULTILINE)
# These are set by the platform and the toolchain, and `ignore` by nobody.
_IMPLIED_TAGS: Final = re.compile(
    r"ignore|cgo|gc|gccgo|race|unix|linux|windows|darwin|android|ios|js|wasm|wasip1|aix|plan9|solaris|illumos"
    r"|dragonfly|\w+bsd|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x"
)


def go_commands(checkout: Checkout, tests: Sequence[Node]) -> Iterator[Command]:
    for module, own in grouped(tests, lambda test: checkout.nearest(test, "go.mod")).items():
        if module is None:
            continue
        paths = {checkout.path(test) for test in own}
        folders = {posixpath.dirname(relative(path, module)) for path in paths}
        packages = sorted(f"./{folder}" if folder else "." for folder in folders)
        tags = {tag for path in paths for tag in _BUILD_TAG.findall(checkout.text(path))}
        tags = {tag for tag in tags if not _IMPLIED_TAGS.fullmatch(tag)}
        filters = [packages, ["./..."]]
        # A suite's method is a subtest of whichever function runs the suite.
        if all(test.kind == "Method" and not checkout.suite.owner(test) for test in own):
            names = "|".join(sorted({test.simple_name for test in own}))
            filters.insert(0, [*packages, "-run", f"^({names})$"])
        yield Command(own, module, ["go", "test", *(["-tags", ",".join(sorted(tags))] if tags else [])], filters)


def cargo_commands(checkout: Checkout, tests: Sequence[Node]) -> Iterator[Command]:
    for crate, own in grouped(tests, lambda test: checkout.nearest(test, "Cargo.toml")).items():
        if crate is not None:
            names = sorted({test.simple_name for test in own})  # each matches a part of a test's path
            filters = [["--", *names]] if all(test.kind == "Method" for test in own) else []
            yield Command(own, crate, ["cargo", "test", "--no-fail-fast"], filters)
