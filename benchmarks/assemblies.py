"""Compares our reading of every assembly below a folder with Roslyn's, and lists the differences.

python benchmarks/assemblies.py DOTNET_ROOT [FOLDER] [--show N]
"""

import argparse
import hashlib
import json
import runpy
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from edgehop_roslyn import framework
from edgehop_roslyn.packages.assembly import Assembly
from edgehop_roslyn.packages.image import AssemblyError

TABLE = runpy.run_path(str(Path(__file__).parent.parent / "scripts/framework_table/build.py"))
Signatures = dict[str, list[Any]]  # the records of each type, and of each name in a type


def ours(assembly: Assembly) -> Signatures:
    found: Signatures = {}
    rows = list(assembly.top_level())
    for row in rows:
        rows += assembly.nested(row).values()
        record = assembly.type(row)
        members = assembly.members(row, record)
        found[record.key] = [record]
        found |= {f"{record.key} {name}": members.named(name) for name in members.names()}
    return found


def roslyns(types: list[Any]) -> Signatures:
    def convert(record: list[Any], shape: Any) -> Any:
        return msgspec.convert(TABLE["with_flag_bits"](record, shape.__struct_fields__), shape)

    found: Signatures = defaultdict(list)
    for written, members in types:
        record = convert(written, framework.Type)
        found[record.key].append(record)
        for member in members:
            found[f"{record.key} {member[0]}"].append(convert(member, framework.Member))
    return found


def comparable(record: Any) -> Any:
    """We do not read nullable annotations, of which the constraint `notnull` is one. Nested types have no order."""
    replace = msgspec.structs.replace
    parameters = [replace(p, special=tuple(w for w in p.special if w != "notnull")) for p in record.type_parameters]
    record = replace(record, type_parameters=tuple(parameters))
    return replace(record, nested=tuple(sorted(record.nested))) if isinstance(record, framework.Type) else record


def differences(mine: Signatures, theirs: Signatures) -> Iterator[tuple[str, str]]:
    """The kind of each, and an account of it."""
    for name in sorted(mine.keys() | theirs.keys()):
        own, other = (Counter(map(comparable, side.get(name, ()))) for side in (mine, theirs))
        surplus, missing = list(own - other), list(other - own)
        if len(surplus) != len(missing):
            yield "only ours" if len(surplus) > len(missing) else "only Roslyn's", f"{name} {surplus} {missing}"
            continue
        for one, two in zip(surplus, missing, strict=True):
            fields = [field for field in one.__struct_fields__ if getattr(one, field) != getattr(two, field)]
            yield ", ".join(fields), f"{name} {[(getattr(one, field), getattr(two, field)) for field in fields]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dotnet_root", type=Path)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--show", type=int, default=5, help="how many of each kind of difference")
    options = parser.parse_args()
    paths = sorted((options.folder or options.dotnet_root).rglob("*.dll"))
    distinct = {hashlib.sha256(path.read_bytes()).digest(): path for path in paths}
    counts = Counter(files=len(paths), distinct=len(distinct))
    found = defaultdict(list)
    references = [
        *options.dotnet_root.glob("packs/*.App.Ref/*/ref/*"),
        *options.dotnet_root.glob("sdk/*/Roslyn/bincore"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        command = [*TABLE["compile_tool"](options.dotnet_root, Path(folder)), "--each", *references]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=TABLE["ENVIRONMENT"]) as roslyn:
            assert roslyn.stdin
            assert roslyn.stdout
            for path in distinct.values():
                print(path, file=roslyn.stdin, flush=True)
                types = json.loads(roslyn.stdout.readline())
                try:
                    mine = ours(Assembly(path.read_bytes()))
                except AssemblyError as error:
                    counts[str(error)] += 1
                    mine = {}
                counts["signatures"] += sum(map(len, mine.values()))
                for kind, account in differences(mine, roslyns(types or [])):
                    found[kind].append(f"{path.name} {account}")
    print(dict(counts))
    for kind, accounts in found.items():
        files = dict(Counter(account.partition(" ")[0] for account in accounts))
        print(f"{len(accounts)} differ in: {kind} {files}", *accounts[: options.show], sep="\n  ")


if __name__ == "__main__":
    main()
