"""truth.py CHECKOUT OUT: what jedi says that a checkout's Python files declare and call, for `score.py`."""

import ast
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import jedi

Row = dict[str, Any]
Function = ast.FunctionDef | ast.AsyncFunctionDef


OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Mod: "mod", ast.BitOr: "or"}
OPERATORS |= {
    ast.BitAnd: "and",
    ast.Eq: "eq",
    ast.NotEq: "eq",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
SUBSCRIPTS = {ast.Load: "__getitem__", ast.Store: "__setitem__", ast.Del: "__delitem__"}


def special_methods(node: ast.AST) -> list[tuple[ast.expr, tuple[str, ...]]]:
    """The operands on which a piece of syntax calls methods unnamed, and their names."""
    match node:
        case ast.With():
            return [(item.context_expr, ("__enter__", "__exit__")) for item in node.items]
        case ast.AsyncWith():
            return [(item.context_expr, ("__aenter__", "__aexit__")) for item in node.items]
        case ast.For() | ast.comprehension():
            return [(node.iter, ("__iter__",))]
        case ast.Subscript():
            return [(node.value, (SUBSCRIPTS[type(node.ctx)],))]
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            return [(node.comparators[0], ("__contains__",))]
        case ast.BinOp(op=sign) | ast.Compare(ops=[sign]) if type(sign) in OPERATORS:
            return [(node.left, (f"__{OPERATORS[type(sign)]}__",))]
    return []


class File(ast.NodeVisitor):
    """A file's declarations, and each place that may name a function, with the declaration that it counts for."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.lines = path, text.split("\n")
        self.nodes: dict[str, Row] = {}
        self.definitions: dict[int, str] = {}  # by the line of `def` or `class`
        self.sites: list[tuple[str, str, int, int, bool]] = []  # owner, name, line, column, is it called?
        self.implied: list[tuple[str, tuple[str, ...], int, int]] = []  # owner, special methods, line, column
        self.module = self.owner = self.declare("Namespace", "", Path(path).name, 1, len(self.lines))
        self.prefix, self.in_code = "", False
        self.visit(ast.parse(text))

    def declare(self, kind: str, qualified: str, name: str, line: int, end: int | None) -> str:
        key = f"{kind}:py|{self.path}" + (qualified and f"#{qualified}")
        row = {"id": key, "symbolId": key, "kind": kind, "simpleName": name, "sourceDoc": self.path}
        self.nodes.setdefault(key, row | {"line": line, "endLine": end})
        return key

    def within(self, node: ast.AST, owner: str, prefix: str, in_code: bool) -> None:
        outer = self.owner, self.prefix, self.in_code
        self.owner, self.prefix, self.in_code = owner, prefix, in_code
        for decorator in getattr(node, "decorator_list", ()):
            self.site(decorator, called=True)
        self.generic_visit(node)
        self.owner, self.prefix, self.in_code = outer

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        qualified = self.prefix + node.name
        self.definitions[node.lineno] = self.declare("NamedType", qualified, node.name, node.lineno, node.end_lineno)
        self.within(node, self.module, f"{qualified}.", in_code=False)

    def visit_FunctionDef(self, node: Function) -> None:
        if self.in_code:
            self.within(node, self.owner, self.prefix, in_code=True)
            return
        marks = {ast.unparse(decorator).rpartition(".")[2] for decorator in node.decorator_list}
        kind = "Property" if marks & {"property", "cached_property", "setter", "deleter"} else "Method"
        key = self.declare(kind, self.prefix + node.name, node.name, node.lineno, node.end_lineno)
        self.definitions[node.lineno] = key
        self.within(node, key, f"{self.prefix}{node.name}.", in_code=True)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> None:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if self.in_code or not isinstance(target, ast.Name):
            self.generic_visit(node)
            return
        key = self.declare("Field", self.prefix + target.id, target.id, node.lineno, node.end_lineno)
        self.within(node, key, self.prefix, in_code=True)

    def visit_Call(self, node: ast.Call) -> None:
        self.site(node.func, called=True)
        self.generic_visit(node)

    def visit_Name(self, node: ast.Name | ast.Attribute) -> None:
        if isinstance(node.ctx, ast.Load):
            self.site(node, called=False)
        self.generic_visit(node)

    def site(self, node: ast.AST, called: bool) -> None:
        if isinstance(node, ast.Name | ast.Attribute) and node.end_lineno:
            column = len(self.lines[node.end_lineno - 1].encode()[: node.end_col_offset].decode())
            name = node.id if isinstance(node, ast.Name) else node.attr
            self.sites.append((self.owner, name, node.end_lineno, column, called))

    def generic_visit(self, node: ast.AST) -> None:
        for operand, names in special_methods(node):
            if operand.end_lineno:
                column = len(self.lines[operand.end_lineno - 1].encode()[: operand.end_col_offset].decode())
                self.implied.append((self.owner, names, operand.end_lineno, column))
        super().generic_visit(node)

    visit_AsyncFunctionDef = visit_FunctionDef
    visit_AnnAssign = visit_Assign
    visit_Attribute = visit_Name


class Oracle:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.project = jedi.Project(root, sys_path=[str(root), str(root / "src"), *standard_library()])
        self.files: dict[Path, File] = {}
        for path in subprocess.check_output(["git", "ls-files", "-z", "*.py"], cwd=root, text=True).split("\0")[:-1]:
            try:
                self.files[root / path] = File(path, (root / path).read_text(encoding="utf-8"))
            except (SyntaxError, UnicodeDecodeError):
                print(f"not parsed: {path}", file=sys.stderr)
        self.functions = {
            n["simpleName"] for f in self.files.values() for n in f.nodes.values() if n["kind"] == "Method"
        }

    def key(self, name: Any) -> str | None:
        file = self.files.get(name.module_path)
        return file.definitions.get(name.line) if file and name.type in ("function", "class") else None

    def targets(self, script: Any, line: int, column: int, called: bool) -> list[tuple[str | None, str]]:
        """What a name means: a key (None outside the checkout), and how it is reached."""
        names = script.goto(line, column, follow_imports=True)
        if called and not all(name.type in ("function", "class") for name in names):
            names = [name for name in script.infer(line, column) if name.type in ("function", "class", "instance")]
        found = []
        for name in names:
            if name.type == "function":
                found.append((self.key(name), "invoke" if called else "value"))
            elif called:
                found += [(key, "new") for key in self.special(name)] or [(None, "new")]
        return found

    def special(self, name: Any, wanted: str = "") -> list[str | None]:
        """By default, a class's `__init__` or an instance's `__call__`. Jedi's public API does not walk bases."""
        wanted = wanted or ("__init__" if name.type == "class" else "__call__")
        for value in name._name.infer():
            for scope in value.get_filters(is_instance=True) if name.type == "class" else value.get_filters():
                if found := scope.get(wanted):
                    return [self.key(jedi.api.classes.Name(name._inference_state, method)) for method in found]
        return []

    def run(self) -> Row:
        edges, unresolved = [], []
        for path, file in self.files.items():
            script = jedi.Script("\n".join(file.lines), path=path, project=self.project)
            for owner, name, line, column, called in file.sites:
                if not called and name not in self.functions:
                    continue
                try:
                    targets = self.targets(script, line, column, called)
                except Exception:  # jedi gives up on some code by raising
                    targets = []
                if not targets:
                    unresolved.append({"source": owner, "name": name})
                edges += [
                    {"type": "CALLS", "source": owner, "target": key, "via": via}
                    for key, via in targets
                    if key and key.startswith("Method:")
                ]
            for owner, names, line, column in file.implied:
                for name in self.functions.intersection(names):
                    try:
                        objects = [found for found in script.infer(line, column) if found.type == "instance"]
                        keys = [key for found in objects for key in self.special(found, name)]
                    except Exception:
                        keys = []
                    if not keys:
                        unresolved.append({"source": owner, "name": name})
                    edges += [{"type": "CALLS", "source": owner, "target": k, "via": "implicit"} for k in keys if k]
        nodes = [node for file in self.files.values() for node in file.nodes.values()]
        return {"nodes": nodes, "edges": edges, "unresolved": unresolved}


def standard_library() -> list[str]:
    """Like the other oracles, jedi gets none of the checkout's packages."""
    return [folder for folder in sys.path[1:] if folder.startswith(sys.base_prefix) and "site-packages" not in folder]


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(Oracle(Path(sys.argv[1]).resolve()).run()), encoding="utf-8")
