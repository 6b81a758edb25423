"""lowered_forms.py FOLDER: what three representations of lowered Python cost to store and to load."""

import gc
import marshal
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple

from edgehop import Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.extractor import LanguageExtractor


def as_tuples(value: Any) -> Any:
    if isinstance(value, msgspec.Struct):
        return (value.__struct_config__.tag, *map(as_tuples, astuple(value)))
    return type(value)(map(as_tuples, value)) if isinstance(value, list | tuple) else value


def as_dicts(value: Any) -> Any:
    if isinstance(value, msgspec.Struct):
        fields = zip(value.__struct_fields__, map(as_dicts, astuple(value)), strict=True)
        return {"tag": value.__struct_config__.tag, **dict(fields)}
    return type(value)(map(as_dicts, value)) if isinstance(value, list | tuple) else value


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(7):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times) * 1000


def each(function: Callable[[Any], object], values: list[Any]) -> list[Any]:
    return [function(value) for value in values]


def main(folder: Path) -> None:
    gc.disable()  # as while indexing
    extractor = LanguageExtractor("python", ".py")
    files = [(Unit(str(path)), path.read_text("utf-8")) for path in sorted(folder.rglob("*.py"))]
    start = time.process_time()
    bodies = [extractor.summarize(unit, text).body for unit, text in files]
    print(f"lowering {len(files)} files: {(time.process_time() - start) * 1000:.0f} ms of CPU")
    forms: dict[str, tuple[list[Any], Callable[[Any], bytes], Callable[[Any], object]]] = {
        "records": (bodies, msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(ir.Body).decode),
        "tuples": (each(as_tuples, bodies), marshal.dumps, marshal.loads),
        "dicts": (each(as_dicts, bodies), marshal.dumps, marshal.loads),
    }
    for name, (values, encode, decode) in forms.items():
        stored = each(encode, values)
        store, load = milliseconds(partial(each, encode, values)), milliseconds(partial(each, decode, stored))
        print(f"{name:8} store {store:6.1f} ms   load {load:6.1f} ms   {sum(map(len, stored)) // 1024} KiB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
