"""A rename must change just the places marked `«a»`. `«a|b: »` and `«a|: b»` also spell out a shorthand."""

import re

import pytest

import edgehop_oxc
import edgehop_sqlite
from edgehop import Plugins, Repository
from toy import write

MARK = re.compile(r"«(#?\w+)(?:\|(\w+: )?(: \w+)?)?»")
CASES = {
    "Method:js|a.ts#load": {
        "a.ts": """export function «load»(a: 1): void; export function «load»() {}
            export const all = { «load|load: » }, é = «load»; all.load(); export type T = typeof «load»;""",
        "b.ts": 'export { «load», «load» as get } from "./a"; import * as a from "./a"; a.«load»(); a["«load»"];',
        "c.ts": """import { «load», get, «load» as other } from "./b"; «load»(); get(); other();
            function f(load) { load(); "load"; }
            async function g() { const { «load|: load» } = await import("./a"); load(); }""",
    },
    "NamedType:js|a.tsx#Card": {
        "a.tsx": "export class «Card» {} export default «Card»; class Big extends «Card» {} let c: «Card»[] = [];",
        "b.tsx": 'import «Card» from "./a"; const x = <«Card»>Card</«Card»>, y = new «Card»() as «Card»;',
        "c.js": '/** @param {import("./a").«Card»} card */ export function f(card) {}',
    },
    "Field:js|a.ts#Item.size": {
        "a.ts": """export class Item { constructor(public «size»: number) { «size»; this.«size»; } }
            const size = 1, one: Item = { «size»: 1 }, two: Item = { «size|: size» }, other = { size };
            function f({ «size|: size» }: Item, b: Pick<Item, "«size»">, c: Item["«size»"]) { return size; }""",
    },
    "Method:js|a.ts#App.save": {
        "a.ts": 'export class App { «save»() {} } export type Like = { «save»: App["«save»"]; keep: App["«save»"] };',
        "b.ts": 'import { Like } from "./a"; (app: Like, other: { save(): void }) => [app.«save»(), other.save()];',
    },
    "Field:js|a.ts#Box.#size": {
        "a.ts": """class Box { «#size» = 1; static is(o) { return «#size» in o; } same(o) { return «#size» in o; } }
            class Bag { #size = 1; static is(o) { return #size in o; } }""",
    },
    "Field:js|a.ts#Pair.left": {
        "a.ts": """export type Pair = { «left»: number; inner: { left: number } };
            const one: Pair = { «left»: 1, inner: { left: 2 } }, all: Pair[] = [{ ...one, «left»: one.«left» }];
            function f({ «left|: left» }: Pair): Partial<Pair> { return { «left|: left» }; }
            function g(p: Pair) { return [(p as Pair | { «left»: number }).«left»,
                (0 as any as { left: number }).left]; }""",
    },
    "Method:js|a.js#open": {
        "a.js": "function «open»() {} module.exports = { «open|open: » };",
        "b.js": 'const { open } = require("./a"); open();',
    },
    "Method:js|a.ts#Form.send": {
        "a.ts": """@Component({ templateUrl: "a.html", host: { "(submit)": "«send»()" } }) class Form { «send»() {} }
            const send = "send"; [new Form()[send]];""",
        "a.html": '<a (click)="«send»()" title="send">{{ 1 | send }}</a>',
    },
    "Method:js|a.vue#0#save": {
        "a.vue": '<script setup>function «save»() {}</script><template><a @click="«save»">save</a></template>',
    },
}


@pytest.mark.parametrize("node_id", CASES)
def test_occurrences(tmp_path, node_id):
    expected = set()
    for path, marked in CASES[node_id].items():
        for number, line in enumerate(marked.split("\n"), 1):
            for mark in MARK.finditer(line):
                column = len(MARK.sub(r"\1", line[: mark.start()])) + 1
                expected.add((path, number, column, mark[2] or "", mark[3] or ""))
    write(tmp_path, {path: MARK.sub(r"\1", marked) for path, marked in CASES[node_id].items()})
    repo = Repository(tmp_path, Plugins({"oxc": edgehop_oxc, "sqlite": edgehop_sqlite}))
    repo.index(jobs=1)
    with repo.view() as view:
        found, silent = view.occurrences(node_id.partition("#")[2].removeprefix("0#").rpartition(".")[2])
    repo.close()
    assert not silent
    assert {(path, at.line, at.column, at.prefix, at.suffix) for path, node, at in found if node == node_id} == expected
