"""Which units an edit has parsed and bound again. Each update must also equal a fresh build."""

import gc

import pytest

from edgehop import Index, Repository
from edgehop.indexing.steps import Steps
from edgehop.testing import graph_of
from toy import write

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
    <ItemGroup><PackageReference Include="Polly" Version="8" /></ItemGroup><!--…--></Project>"""
CSHARP = {
    "Shop.csproj": PROJECT,
    "Cart.cs": """namespace Shop;
        public class Cart { public void Add(long n) { } public void Clear() { } /*…*/ }""",
    "Api.cs": """using System.Net.Http; namespace Shop;
        class Api { HttpClient http; void Use(HttpClient given) { http = given; }
            public void Get(string path) => http.GetAsync(path); /*…*/ }""",
    "Adder.cs": "using Shop; class Adder { void Run(Cart c) => c.Add(1); }",
    "Clearer.cs": "using Shop; partial class Clearer { void Run(Cart c, Coupon d) { c.Clear(); Missing(); } }",
    "Qualifier.cs": "class Qualifier { Shop.Cart cart; }",
    "Fetcher.cs": 'using Shop; class Fetcher { void Run(Api api) => api.Get("/orders"); }',
}
SCRIPTS = {
    "package.json": '{"dependencies": {"left": "1"}}',
    "tsconfig.json": '{"compilerOptions": {}}',
    "kinds.ts": """export class Cart { add() {} /*class*/ }
        export interface Store { save(): void; /*interface*/ }
        export type Props = { title: string; /*alias*/ };
        export enum Size { Small, /*enum*/ }
        export namespace Tax { export function rate() {} /*namespace*/ }
        export const api = { list() { return this.first(); }, first() { return new Cart(); }, /*object*/ };
        export function ring(n: number): void; /*overload*/ export function ring(n: any) {} /*export*/""",
    "user.ts": """import { Cart, Store, Props, Size, Tax, api } from "./kinds";
        export function use(cart: Cart, store: Store, props: Props) {
            cart.add(); store.save(); Tax.rate(); api.list().add(); return [props.title, Size.Small]; }""",
    "asker.ts": """import { Cart, Store, Props, Size, Tax, api, added } from "./kinds";
        export function ask(cart: Cart, store: Store, props: Props) {
            cart.added(); store.added(); Tax.added(); api.added(); added(); return [props.added, Size.added]; }""",
    "ringer.ts": 'import { ring } from "./kinds"; export function run() { ring(1); }',
}
PYTHON = {
    "shop/__init__.py": "".join(f"from .part{number} import *\n" for number in range(20)),
    **{f"shop/part{number}.py": f"def ring{number}(): pass\n#…" for number in range(20)},
    "user.py": "from shop import *\nring1()",
    "asker.py": "from shop import *\nadded()",
}


@pytest.fixture
def work_after(tmp_path, monkeypatch):
    """Gives the paths that were parsed, and the others that were bound."""

    def update(files, edits):
        write(tmp_path / "shop", files)
        parsed, bound = set(), set()
        with Repository(tmp_path / "shop") as repo:
            repo.index(jobs=1)
            write(repo.path, edits)
            with monkeypatch.context() as patch:
                for step, paths in (("summarize", parsed), ("bind", bound)):
                    patch.setattr(Steps, step, noting(getattr(Steps, step), paths))
                repo.index(jobs=1)
            with repo.view(refresh=False) as view:
                assert set(view.graph.all_edges()) == set(graph_of(files | edits)[1])
        return parsed, bound - parsed

    return update


def noting(step, paths):
    def noted(steps, task):
        paths.add(task.unit.path)
        return step(steps, task)

    return noted


@pytest.mark.parametrize(
    ("path", "added", "rebound"),
    [
        ("Cart.cs", "public void Seal() { }", set()),
        ("Cart.cs", "public void Add(int n) { }", {"Adder.cs"}),
        ("Api.cs", "void Close() { }", set()),
        ("Api.cs", "void Reset() { this.http = new HttpClient(); }", {"Fetcher.cs"}),
    ],
    ids=["a member", "an overload", "a member beside a wrapper", "one that sets what the wrapper reads"],
)
def test_a_csharp_member_rebinds_those_who_asked_for_it(work_after, path, added, rebound):
    assert work_after(CSHARP, {path: CSHARP[path].replace("/*…*/", added)}) == ({path}, rebound)


@pytest.mark.parametrize(("name", "rebound"), [("Voucher", set()), ("Coupon", {"Clearer.cs"})])
def test_a_new_type_in_a_namespace_that_all_import_rebinds_those_who_name_it(work_after, name, rebound):
    assert work_after(CSHARP, {"New.cs": f"namespace Shop; public class {name} {{ }}"}) == ({"New.cs"}, rebound)


def test_a_new_namespace_rebinds_those_who_name_it(work_after):
    files = CSHARP | {"Boxer.cs": "namespace Shop; class Boxer { Extra.Box box; }"}
    assert work_after(files, {"New.cs": "namespace Shop.Extra; class Tin { }"}) == ({"New.cs"}, {"Boxer.cs"})


def test_a_new_file_rebinds_nothing_for_repeating_its_package(work_after):
    files = {"a/A.java": "package a; public class A { }", "b/B.java": "package b; import a.Gone; class B { Gone g; }"}
    assert work_after(files, {"a/New.java": "package a; class New { }"}) == ({"a/New.java"}, set())


@pytest.mark.parametrize(
    ("added", "rebound"),
    [
        ("<!-- a comment -->", set()),
        ("<PropertyGroup><Version>2.0</Version><Nullable>enable</Nullable></PropertyGroup>", set()),
        ('<ItemGroup><PackageReference Include="Humanizer" Version="2" /></ItemGroup>', set()),
        ('<ItemGroup><PackageReference Include="CommunityToolkit.Mvvm" Version="8" /></ItemGroup>', {"Clearer.cs"}),
    ],
    ids=["a comment", "a property", "a package", "a package that writes members"],
)
def test_a_project_file_rebinds_only_for_what_a_binder_read(work_after, added, rebound):
    assert work_after(CSHARP, {"Shop.csproj": PROJECT.replace("<!--…-->", added)}) == (set(), rebound)


@pytest.mark.parametrize(
    ("place", "added", "rebound"),
    [
        ("class", "added() {}", "asker.ts"),
        ("interface", "added(): void;", "asker.ts"),
        ("alias", "added: number;", "asker.ts"),
        ("enum", "added", "asker.ts"),
        ("namespace", "export function added() {}", "asker.ts"),
        ("object", "added() {}", "asker.ts"),
        ("export", "export function added() {}", "asker.ts"),
        ("overload", "export function ring(n: string): void;", "ringer.ts"),
    ],
)
def test_a_typescript_member_rebinds_those_who_asked_for_it(work_after, place, added, rebound):
    edited = SCRIPTS["kinds.ts"].replace(f"/*{place}*/", added)
    assert work_after(SCRIPTS, {"kinds.ts": edited}) == ({"kinds.ts"}, {rebound})


@pytest.mark.parametrize(
    ("edits", "parsed"),
    [
        ({"new.ts": "export class Cart {}"}, {"new.ts"}),
        ({"package.json": '{"version": "2", "dependencies": {"left": "2", "right": "1"}}'}, set()),
        ({"tsconfig.json": '{"compilerOptions": {"strict": true}} // a comment'}, set()),
    ],
    ids=["a file", "a package", "an option"],
)
def test_what_no_script_imports_rebinds_none(work_after, edits, parsed):
    assert work_after(SCRIPTS, edits) == (parsed, set())


def test_a_name_behind_many_wildcards_rebinds_those_who_use_it(work_after):
    edited = PYTHON["shop/part1.py"].replace("#…", "def added(): pass")
    assert work_after(PYTHON, {"shop/part1.py": edited}) == ({"shop/part1.py"}, {"asker.py"})


def test_an_update_leaves_no_index_behind(tmp_path):
    """A server makes one for every edit."""

    def living():
        gc.collect()
        return sum(type(each) is Index for each in gc.get_objects())

    (tmp_path / "Program.cs").write_text('WebApplication.Create().MapGet("/a", (int a) => a);')
    (tmp_path / "a.ts").write_text('export const load = () => fetch("/a").then((reply) => reply.json());')
    (tmp_path / "a.py").write_text('import requests\ndef load(): return requests.get("/a", hooks=lambda a: a)\n')
    before = living()
    with Repository(tmp_path) as repo:
        repo.index(jobs=1)
        assert living() == before


def test_forgetting_the_symbols_between_units_changes_no_row(monkeypatch):
    remembering, bind = graph_of(CSHARP), Steps.bind

    def forgetful(steps, task):
        steps.close()
        return bind(steps, task)

    monkeypatch.setattr(Steps, "bind", forgetful)
    assert graph_of(CSHARP) == remembering
