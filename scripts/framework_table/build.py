"""Write the table of framework signatures that edgehop-roslyn ships.

It reads the reference assemblies of a .NET 10 SDK (conda-forge has `dotnet-sdk`) and the package shapes in shapes/.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from edgehop_roslyn import framework
from edgehop_roslyn.framework.table import pack

HERE = Path(__file__).parent
ENVIRONMENT = os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
RUNTIME_CONFIG = {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}


def reference_assemblies(dotnet_root: Path, pack_name: str) -> list[Path]:
    return sorted(max((dotnet_root / "packs" / pack_name).glob("10.*")).glob("ref/*/*.dll"))


def compile_tool(dotnet_root: Path, folder: Path) -> list[str]:
    """Compile Signatures.cs against the SDK's own Roslyn. Returns the command that runs it."""
    compiler = max((dotnet_root / "sdk").glob("10.*")) / "Roslyn" / "bincore"
    dotnet, tool = str(dotnet_root / "dotnet"), folder / "Signatures.dll"
    roslyn = [shutil.copy(compiler / f"Microsoft.CodeAnalysis{part}.dll", folder) for part in ("", ".CSharp")]
    references = [f"-r:{path}" for path in (*reference_assemblies(dotnet_root, "Microsoft.NETCore.App.Ref"), *roslyn)]
    options = ["-nologo", "-nullable:enable", "-nowarn:1701,1702", f"-out:{tool}"]
    subprocess.run(
        [dotnet, compiler / "csc.dll", *options, *references, HERE / "Signatures.cs"], check=True, env=ENVIRONMENT
    )
    tool.with_suffix(".runtimeconfig.json").write_text(json.dumps(RUNTIME_CONFIG), encoding="utf-8")
    return [dotnet, str(tool)]


def read_signatures(dotnet_root: Path) -> dict[str, Any]:
    core = reference_assemblies(dotnet_root, "Microsoft.NETCore.App.Ref")
    web = reference_assemblies(dotnet_root, "Microsoft.AspNetCore.App.Ref")
    with tempfile.TemporaryDirectory() as folder:
        output, shapes = Path(folder, "signatures.json"), sorted(HERE.glob("shapes/*.cs"))
        subprocess.run(
            [*compile_tool(dotnet_root, Path(folder)), output, *core, *web, *shapes], check=True, env=ENVIRONMENT
        )
        return json.loads(output.read_bytes())


def with_flag_bits(record: list[Any], fields: tuple[str, ...]) -> list[Any]:
    position = fields.index("flags")
    return [*record[:position], sum(getattr(framework, name) for name in record[position]), *record[position + 1 :]]


def table_values(signatures: dict[str, Any]) -> dict[str, Any]:
    """Arrange the records under the keys that `edgehop_roslyn.framework` asks for."""
    values: dict[str, Any] = {"event handlers": sorted(signatures["eventHandlers"])}
    namespaces, types, extensions = set(), defaultdict(set), defaultdict(set)
    for record, members in signatures["types"]:
        key, namespace, name, arity, *_ = record
        values[f"type {key}"] = with_flag_bits(record, framework.Type.__struct_fields__)
        by_name = values[f"members {key}"] = {}
        for member in members:
            member_name, _, flags, *_ = member
            by_name.setdefault(member_name, []).append(with_flag_bits(member, framework.Member.__struct_fields__))
            if "EXTENSION" in flags:
                extensions[member_name].add((namespace, key))
        if "+" not in key:
            types[name].add((namespace, arity))
        while namespace:
            namespaces.add(namespace)
            namespace = namespace.rpartition(".")[0]
    return values | {
        "namespaces": sorted(namespaces),
        "types": {name: sorted(types[name]) for name in sorted(types)},
        "extensions": {name: sorted(extensions[name]) for name in sorted(extensions)},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dotnet_root", type=Path, help="the folder that holds `dotnet`, sdk/ and packs/")
    signatures = read_signatures(parser.parse_args().dotnet_root)
    table = pack(table_values(signatures))
    # Replaced whole, for an index may be running.
    draft = framework.TABLE_PATH.with_suffix(".tmp")
    draft.write_bytes(table)
    draft.replace(framework.TABLE_PATH)
    print(f"{framework.TABLE_PATH}: {len(signatures['types']):,} types in {len(table):,} bytes")


if __name__ == "__main__":
    main()
