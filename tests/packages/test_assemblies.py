"""Plain references to assemblies, and assemblies that are not what they should be."""

import random
import struct

import pytest

from dotnet_sdk import dotnet_root
from edgehop import Repository
from edgehop_roslyn import framework
from edgehop_roslyn.packages.assembly import Assembly
from packages.reading import read_everything
from toy import write

OLD_STYLE = """<Project><ItemGroup>
    <Reference Include="Vendor, Version=2.0"><HintPath>..\\packages\\Vendor.2.0\\lib\\Vendor.dll</HintPath></Reference>
    <Compile Include="A.cs" />
    </ItemGroup></Project>"""
FILES = {
    "App/App.csproj": OLD_STYLE,
    "App/A.cs": "class A { void Run(Vendor.Box<A> box) => box.Open()[0].Stop(); void Stop() { } }",
}
ASSEMBLY = "packages/Vendor.2.0/lib/Vendor.dll"


def indexed(root, files, assembly):
    write(root, files)
    if assembly is not None:
        (root / ASSEMBLY).parent.mkdir(parents=True)
        (root / ASSEMBLY).write_bytes(assembly)
    with Repository(root) as repo, repo.view(build=True) as view:
        return len(list(view.graph.all_edges(["CALLS"]))), view.graph.branch


def test_a_hint_path_is_read(tmp_path, second):
    calls, branch = indexed(tmp_path, FILES, second.read_bytes())
    assert (calls, branch.problems) == (1, ())


@pytest.mark.parametrize("is_restored", [True, False])
def test_a_project_with_packages_config_is_restored_or_not(tmp_path, second, is_restored):
    files = FILES | {"App/packages.config": '<packages><package id="Vendor" version="2.0" /></packages>'}
    calls, branch = indexed(tmp_path, files, second.read_bytes() if is_restored else None)
    assert (calls, branch.restored, branch.problems) == (is_restored, {"App/App.csproj": is_restored}, ())


def without_metadata(data):
    """As a native library is: its directory of CLI headers is empty."""
    at = struct.unpack_from("<I", data, 0x3C)[0] + 24 + 96 + 14 * 8
    return data[:at] + bytes(8) + data[at + 8 :]


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda data: data[:900], "damaged"),
        (lambda _: b"", "damaged"),
        (without_metadata, "native"),
        (lambda _: None, "missing"),
    ],
)
def test_a_bad_assembly_is_named(tmp_path, second, spoil, told):
    calls, branch = indexed(tmp_path, FILES, spoil(second.read_bytes()))
    (problem,) = branch.problems
    assert (calls, told in problem.reason, ASSEMBLY in problem.reason) == (0, True, True)


def test_no_damage_gets_past_the_reader(second):
    sound, chance = second.read_bytes(), random.Random(1)
    start = sound.index(b"BSJB")
    outcomes = set()
    for _ in range(600):
        data = bytearray(sound)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(start, start + 1200)] = chance.choice([0, 1, 0x15, 0x7F, 0xFF, chance.randrange(256)])
        outcomes.add(read_everything(bytes(data)))
    assert {0, read_everything(sound)} < outcomes


@pytest.mark.parametrize("name", ["System.Linq", "System.Memory", "Microsoft.AspNetCore.Components"])
def test_members_are_read_as_roslyn_read_them_for_the_framework_s_table(name):
    def comparable(members):
        return sorted(repr(member).replace("'notnull',", "").replace("'notnull'", "") for member in members)

    assembly = Assembly(max(dotnet_root().glob(f"packs/*.App.Ref/10.*/ref/*/{name}.dll")).read_bytes())
    rows = list(assembly.top_level())
    assert rows
    for row in rows:
        record = assembly.type(row)
        members = assembly.members(row, record)
        assert set(members.names()) == set(framework.member_names(record.key))
        for member in members.names():
            assert comparable(members.named(member)) == comparable(framework.members(record.key, member))
