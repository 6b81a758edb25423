"""Use an installed EdgeHop as a user does, so that every package that it depends on is put to work.

check_install.py runs this. It imports nothing of the installation, and knows only its `edgehop` command.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from distributions import ROOT

PATIENCE = 120  # seconds, for one command
# In each language, `<name>_caller` calls `<name>_callee`.
SOURCES = {
    "c": ("a.c", "void c_callee(void) {}\nvoid c_caller(void) { c_callee(); }"),
    "cpp": ("b.cpp", "void cpp_callee() {}\nvoid cpp_caller() { cpp_callee(); }"),
    "go": ("a.go", "package a\nfunc go_callee() {}\nfunc go_caller() { go_callee() }"),
    "java": ("A.java", "class A { void java_callee() {} void java_caller() { java_callee(); } }"),
    "kotlin": ("b.kt", "fun kotlin_callee() {}\nfun kotlin_caller() { kotlin_callee() }"),
    "php": ("a.php", "<?php function php_callee() {} function php_caller() { php_callee(); }"),
    "python": ("a.py", "def python_callee(): pass\ndef python_caller(): python_callee()"),
    "ruby": ("a.rb", "class R\n  def ruby_callee; end\n  def ruby_caller; ruby_callee(); end\nend"),
    "rust": ("lib.rs", "fn rust_callee() {}\nfn rust_caller() { rust_callee(); }"),
    "swift": ("a.swift", "func swift_callee() {}\nfunc swift_caller() { swift_callee() }"),
    "ts": ("a.ts", 'import { ts_callee } from "@lib/b";\nexport function ts_caller(): void { ts_callee(); }'),
    "sql": (
        "a.sql",
        "CREATE PROCEDURE sql_callee AS SELECT 1;\nGO\nCREATE PROCEDURE sql_caller AS EXEC sql_callee;\nGO",
    ),
}
FILES = {
    **{f"more/{name}": f"{text}\n".encode() for name, text in SOURCES.values()},
    "more/lib/b.ts": b"export function ts_callee() {}",
    "more/tsconfig.json": b'{ /* not plain JSON */ "compilerOptions": {"paths": {"@lib/*": ["./lib/*"],},},}',
    "more/wide.py": "def größe(): pass\n".encode("utf-16"),
    "more/ignored.py": b"def left_out(): pass\n",
    "more/.env.example": b"SMOKE_SETTING=1\n",
    "more/notes.md": b"# Notes\n\nSee `ShopDatabase.Insert`.\n",
    ".edgehopignore": b"ignored.*\n",
    "Shop.Core/Panel.xaml": b'<UserControl xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation" '
    b'xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml" x:Class="Shop.Core.Panel" Loaded="OnLoaded" />',
    "Shop.Core/Panel.xaml.cs": b"namespace Shop.Core; partial class Panel { void OnLoaded(object s, object e) {} }",
}
INITIALIZE = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "smoke", "version": "1"}}
ASK_FOR_CALLERS = {"name": "get_callers", "arguments": {"symbolId": "ShopDatabase.Insert"}}
CALLER = "OrderRepository.AddAsync"


class Product:
    """The command, in a copy of the example with a file of every other kind."""

    def __init__(self, command: Path, place: Path) -> None:
        self.command = command
        self.folder = Path(shutil.copytree(ROOT / "examples" / "shop", place / "shop"))
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("EDGEHOP_", "NEO4J_"))}
        self.env |= {"EDGEHOP_HOME": str(place / "home"), "EDGEHOP_SEMANTIC": "off"}
        for name, content in FILES.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)

    @contextmanager
    def start(self, *words: str, output: int = subprocess.PIPE, **env: str) -> Iterator["subprocess.Popen[str]"]:
        command = [str(self.command), "--verbose", *words]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.env | env, stdin=subprocess.PIPE, stdout=output, encoding="utf-8"
        ) as process:
            watchdog = threading.Timer(PATIENCE, process.kill)
            watchdog.start()
            try:
                yield process
            finally:
                watchdog.cancel()
                process.kill()

    def run(self, *words: str, **env: str) -> str:
        with self.start(*words, **env) as process:
            output = process.communicate()[0]
        if process.returncode:
            sys.exit(f"edgehop {' '.join(words)} failed:\n{output}")
        return output


def expect(wanted: str, answer: str) -> None:
    if wanted not in answer:
        sys.exit(f"expected {wanted!r} in:\n{answer[:3000]}")


def index(product: Product) -> None:
    product.run("index")
    expect("HTTP_CALLS", product.run("get-path", "Catalog.BuildRenderTree", "ShopDatabase.Insert"))
    expect("JS_INVOKES", product.run("get-path", "ShareButton.ShareAsync", "ShareButton.OnShared"))
    graph = json.loads(product.run("export"))
    edges = [f"{edge['source']} {edge['type']} {edge['target']}" for edge in graph["edges"]]
    for language in SOURCES:
        calls = [edge for edge in edges if f"{language}_caller" in edge.partition(" CALLS ")[0] and " CALLS " in edge]
        expect(f"{language}_callee", "\n".join(calls))
    expect("ShopDatabase.Insert", "\n".join(edge for edge in edges if " MENTIONS " in edge))
    expect("OnLoaded", "\n".join(edge for edge in edges if " CONTAINS " not in edge))
    names = "\n".join(node["name"] for node in graph["nodes"])
    expect("größe", names)
    expect("SMOKE_SETTING", names)
    if "left_out" in names:
        sys.exit("an ignored file was indexed")


def query(product: Product) -> None:
    expect("PlaceOrder", product.run("query", "placing orders"))


def terminal(product: Product) -> None:
    if os.name == "nt":  # it has no pseudo-terminals
        return
    ours, theirs = os.openpty()
    shown = b""
    with product.start("get-callers", "ShopDatabase.Insert", output=theirs, TERM="xterm", NO_COLOR=""):
        os.close(theirs)
        with suppress(OSError), open(ours, "rb", buffering=0) as screen:  # Linux ends it with an error
            while chunk := screen.read(4096):
                shown += chunk
    expect(CALLER, shown.decode())
    expect("\x1b[", shown.decode())


def setup(product: Product) -> None:
    product.run("setup", "codex")
    settings = tomllib.loads((product.folder / ".codex" / "config.toml").read_text("utf-8"))
    expect("mcp", " ".join(settings["mcp_servers"]["edgehop"]["args"]))


def watch(product: Product) -> None:
    with product.start("index", "--watch", "--debounce", "20") as process:
        assert process.stdout
        process.stdout.readline()  # the first index is done
        (product.folder / "more" / "late.py").write_bytes(b"def latecomer(): pass\n")
        while "late.py" not in product.run("find-symbol", "latecomer", "--no-refresh"):
            if process.poll() is not None:
                sys.exit("index --watch did not take in a new file")


def mcp(product: Product) -> None:
    with product.start("mcp") as process:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)

        def reply() -> str:
            assert process.stdout
            return next(line for line in process.stdout if "id" in json.loads(line))

        send(id=1, method="initialize", params=INITIALIZE)
        expect("edgehop", reply())
        send(method="notifications/initialized")
        send(id=2, method="tools/list")
        expect("get_callers", reply())
        send(id=3, method="tools/call", params=ASK_FOR_CALLERS)
        expect(CALLER, reply())


def serve(product: Product) -> None:
    with product.start("serve", "--port", "0") as process:
        assert process.stdout
        address = process.stdout.readline().split()[-1]

        def fetch(path: str, body: object = None) -> str:
            headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
            request = Request(address + path, json.dumps(body).encode() if body else None, headers)
            with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
                return response.read().decode()

        expect("<script", fetch(""))
        expect("AddAsync", fetch("api/get_callers?symbolId=ShopDatabase.Insert"))
        expect("edgehop", fetch("mcp", {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": INITIALIZE}))


def cypher(product: Product) -> None:
    question = "MATCH (a:Symbol)-[:CALLS]->(b:Symbol {simpleName: 'Insert'}) RETURN a.id"
    expect(CALLER, product.run("cypher", question))


def semantic(product: Product) -> None:
    """No symbol has these words."""
    expect("BuyAsync", product.run("query", "purchase merchandise", EDGEHOP_SEMANTIC="on"))


def neo4j(product: Product, server: Mapping[str, str]) -> None:
    product.run("index", EDGEHOP_BACKEND="neo4j", **server)
    expect(CALLER, product.run("get-callers", "ShopDatabase.Insert", EDGEHOP_BACKEND="neo4j", **server))


def check(command: Path, place: Path, extras: list[str], neo4j_server: Mapping[str, str]) -> list[str]:
    """Exits at the first fault. Returns what was tried."""
    product = Product(command, place)
    steps = [index, query, terminal, setup, watch, mcp, serve]
    steps += [step for step in (cypher, semantic) if step.__name__ in extras]
    for step in steps:
        step(product)
    tried = [step.__name__ for step in steps]
    if "neo4j" in extras and neo4j_server:
        neo4j(product, neo4j_server)
        tried.append("neo4j")
    return tried


def check_csharp(command: Path, place: Path) -> list[str]:
    """For an installation with no other language."""
    product = Product(command, place)
    product.run("index")
    expect(CALLER, product.run("get-callers", "ShopDatabase.Insert"))
    return ["index", "get-callers"]
