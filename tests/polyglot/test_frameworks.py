"""A third party's framework gets the calls, declarations and values of each language, and its shapes bind."""

from pathlib import Path

import pytest

import edgehop_polyglot
from edgehop import CallPattern, DeclarationPattern, Fragment, Framework, Items, Record, TypeValue, hookimpl
from edgehop.plugins import Plugins
from edgehop.testing import graph_of


def spell(value):
    options = []
    for option in value.options():
        if isinstance(option, Items):
            options.append(f"[{','.join(map(spell, option.items()))}]")
        elif isinstance(option, Record):
            options.append("{" + ",".join(f"{name}={spell(option.field(name))}" for name in option.names()) + "}")
        elif isinstance(option, TypeValue):
            options.append(f"type {option.type.name}")
        elif functions := option.functions():
            options.append("lambda" if functions[0].is_lambda else f"function {functions[0].declaration.name}")
        else:
            options += option.texts()
    return "|".join(options)


class Probe(Framework):
    """Writes what it is shown as the entry points of the members at hand."""

    calls = (CallPattern("*", ("emit", "Emit")),)
    declarations = (
        DeclarationPattern(base=("acme.Job", "Acme.Job", "acme/jobs.Job")),
        DeclarationPattern(attribute="Cron"),
    )

    def __init__(self, language, shapes):
        self.language, self.shapes = language, shapes

    def on_call(self, call, out: Fragment):
        words = [spell(argument) for argument in call.arguments]
        words += [f"to={spell(named)}"] if (named := call.argument(None, "to")) else []
        words += [f"in {call.enclosing.name}({spell(call.enclosing.argument(0))})"] if call.enclosing else []
        out.entry_point(call.source, "saw " + " ".join(words))
        out.fact("probe", call.source, call.line, words=words)

    def on_declaration(self, declaration, out):
        marks = [f"@{spell(attribute.argument(0))}" for attribute in declaration.attributes("Cron")]
        fields = [f"{m.name}={spell(m.value())}" for m in declaration.members() if m.name.endswith("queue")]
        out.entry_point(declaration.key, " ".join(["saw", declaration.kind, *marks, *fields]))


def index(files, language="", shapes=""):
    class Plugin:
        EDGEHOP_API = 1

        @hookimpl
        def edgehop_frameworks(self):
            return [Probe(language, shapes)]

    nodes, edges, _ = graph_of(files, plugins=Plugins({"polyglot": edgehop_polyglot, "probe": Plugin()}))
    seen = {}
    for node in nodes:
        seen.setdefault(node.simple_name, []).extend(sorted(e[4:] for e in node.entry_points if e.startswith("saw ")))
    names = {node.id: node.simple_name for node in nodes}
    calls = {(names[edge.source], names[edge.target]) for edge in edges if edge.type == "CALLS"}
    return {name: said for name, said in seen.items() if said}, calls


# In each, `send` wraps `emit`, `run` gives it a constant from another file, and only the shapes lead to `ship`.
LANGUAGES = {
    "python": (
        "# module acme\nclass Job: ...\nclass Box[T]:\n  def open(self) -> T: ...\n"
        "def box[T](kind: type[T]) -> Box[T]: ...",
        {
            "names.py": 'ROOT = "/api"',
            "a.py": """import acme
from names import ROOT
class Cart:
    def ship(self): ...
class Nightly(acme.Job):
    queue = "slow"
    @acme.Cron("0 0")
    def tick(self): ...
def send(path): acme.emit(ROOT + path)
def run():
    send("/x")
    acme.box(Cart).open().ship()
def rich(): acme.group("g", lambda: acme.emit([1, Cart], {"k": run}, to="t"))
""",
        },
        {"Nightly": ["class queue=slow"], "tick": ["method @0 0"]}
        | {"rich": ["[1,type Cart] {k=function run} to=t in group(g)"]},
    ),
    "go": (
        "// module acme/jobs\npackage jobs\ntype Box[T any] struct{}\nfunc (b Box[T]) Open() T\n"
        "func Wrap[T any](x T) Box[T]",
        {
            "names.go": 'package a\nconst root = "/api"',
            "a.go": """package a
import ("fmt"; "acme/jobs")
type Cart struct{}
func (Cart) ship() {}
type Nightly struct { jobs.Job }
func send(path string) { jobs.Emit(fmt.Sprintf("%s%s", root, path)) }
func run() { send("/x"); jobs.Wrap(Cart{}).Open().ship() }
func rich() { jobs.Group("g", func() { jobs.Emit([]int{1}, map[string]any{"k": run}) }) }
""",
        },
        {"Nightly": ["class"], "rich": ["[1] {k=function run} in Group(g)"]},
    ),
    "java": (
        "package acme; public class Job {} public class Box<T> { T open(); static <U> Box<U> of(Class<U> kind); }",
        {
            "Names.java": 'class Names { static final String ROOT = "/api"; }',
            "A.java": """import acme.*;
class Cart { void ship() {} }
class Nightly extends Job { String queue = "slow"; @Cron("0 0") void tick() {} }
class A {
  void send(String path) { Bus.emit(Names.ROOT + path); }
  void run() { send("/x"); Box.of(Cart.class).open().ship(); }
  void rich() { Bus.group("g", () -> Bus.emit(new int[] {1}, Cart.class, this::run)); }
}""",
        },
        {"Nightly": ["class queue=slow"], "tick": ["method @0 0"], "rich": ["[1] type Cart function run in group(g)"]},
    ),
    "kotlin": (
        "package acme\nopen class Job\nclass Box<T> {\n  fun open(): T\n}\nfun <T> box(x: T): Box<T>\n",
        {
            "names.kt": 'const val ROOT = "/api"\n',
            "a.kt": """import acme.Job
import acme.box
class Cart {
  fun ship() {}
}
class Nightly : Job() {
  val queue = "slow"
  @Cron("0 0") fun tick() {}
}
fun send(path: String) = emit("$ROOT$path")
fun run() {
  send("/x")
  box(Cart()).open().ship()
}
fun rich() = group("g") { emit(listOf(1, Cart::class), to = "t") }
""",
        },
        {"Nightly": ["class queue=slow"], "tick": ["method @0 0"], "rich": ["[1,type Cart] to=t in group(g)"]},
    ),
    "rust": (
        "// module acme\npub struct Crate<T>; impl<T> Crate<T> { fn open(&self) -> T; "
        "} pub fn wrap<T>(x: T) -> Crate<T>;",
        {
            "src/names.rs": 'pub const ROOT: &str = "/api";',
            "src/lib.rs": """mod names;
struct Cart; impl Cart { fn ship(&self) {} }
struct Nightly; impl acme::Job for Nightly {}
#[Cron("0 0")] fn tick() {}
fn send(path: &str) { acme::emit(format!("{}{path}", names::ROOT)); }
fn run(cart: Cart) { send("/x"); acme::wrap(cart).open().ship(); }
fn rich() { acme::group("g", || acme::emit([1], run)); }
""",
        },
        {"Nightly": ["class"], "tick": ["method @0 0"], "rich": ["[1] function run in group(g)"]},
    ),
    "c": (
        "",
        {
            "names.h": '#define ROOT "/api"\n',
            "a.c": """#include "names.h"
__attribute__((Cron("0 0"))) void tick(void) {}
void send(const char *path) { emit(path); }
void run(void) { send(ROOT "/x"); }
void rich(void) { struct Options options = {.k = run}; emit(1, options); }
""",
        },
        {"tick": ["method @0 0"], "rich": ["1 {k=function run}"], "send": ["{}"]},
    ),
    "cpp": (
        "namespace acme { class Job {}; template <class T> class Box { T open(); }; "
        "template <class T> Box<T> wrap(T x); }",
        {
            "names.h": 'const char *const kRoot = "/api";\n',
            "a.cc": """#include "names.h"
struct Cart { void ship() {} };
struct Nightly : acme::Job { const char *queue = "slow"; [[Cron("0 0")]] void tick() {} };
void send(std::string path) { acme::emit(kRoot + path); }
void run(Cart cart) { send("/x"); acme::wrap(cart).open().ship(); }
void rich() { acme::group("g", [] { acme::emit(1, run); }); }
""",
        },
        {"Nightly": ["class queue=slow"], "tick": ["method @0 0"], "rich": ["1 function run in group(g)"]},
    ),
    "ruby": (
        "class Model\n  def self.find(id) = new\n  def self.all = [new]\nend\n",
        {
            "names.rb": 'ROOT = "/api"',
            "a.rb": """class Cart < Model
  def ship; end
end
class Nightly < Acme::Job
  emit :queue, to: :slow
end
def send(path) = emit("#{ROOT}#{path}")
def run
  send("/x")
  Cart.find(1).ship
end
def rich
  group "g" do
    emit [1, Cart], { k: :v }, to: "t"
  end
end
""",
        },
        {"Nightly": ["class", "queue to=slow"], "rich": ["[1,type Cart] {k=v} to=t in group(g)"]},
    ),
    "php": (
        "<?php\n/**\n * @param class-string<T> $kind\n * @return T\n */\nfunction make($kind) {}",
        {
            "names.php": '<?php class Names { const ROOT = "/api"; }',
            "a.php": """<?php
class Cart { function ship() {} }
class Nightly extends \\acme\\Job { public $queue = 'slow'; #[Cron('0 0')] function tick() {} }
function send($path) { Bus::emit(Names::ROOT . $path); }
function run() { send('/x'); make(Cart::class)->ship(); }
function rich() { Bus::group('g', function () { emit([1, Cart::class], ['k' => 'v'], to: 't'); }); }
""",
        },
        {"Nightly": ["class $queue=slow"], "tick": ["method @0 0"], "rich": ["[1,type Cart] {k=v} to=t in group(g)"]},
    ),
    "swift": (
        "// module acme\nclass Job {}\nstruct Box<T> { func open() -> T {} }\nfunc box<T>(_ x: T) -> Box<T> {}\n",
        {
            "names.swift": 'let root = "/api"',
            "a.swift": """import acme
class Cart { func ship() {} }
class Nightly: Job { let queue = "slow"
  @Cron("0 0") func tick() {} }
func send(at path: String) { emit("\\(root)\\(path)") }
func run() { send(at: "/x"); box(Cart()).open().ship() }
func rich() { group("g") { emit([1, Cart.self], to: ["k": "v"]) } }
""",
        },
        {
            "Nightly": ["class queue=slow"],
            "tick": ["method @0 0"],
            "rich": ["[1,type Cart] {k=v} to={k=v} in group(g)"],
        },
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_framework_sees_each_language(language):
    shapes, files, expected = LANGUAGES[language]
    seen, calls = index(files, language, shapes)
    assert seen == {"send": ["/api{}"], "run": ["/api/x"], **expected}
    if language != "c":  # it has no methods for a type to lead to
        assert ("run", "ship") in calls - index(files, language)[1]


FIELDS = {
    "python": (
        "a.py",
        "class Api:\n  def __init__(s, base): s.base = base\n  def get(s): emit(s.base + '/x')\n"
        "class Boats(Api):\n  def __init__(s): super().__init__('boats')\n",
    ),
    "java": (
        "A.java",
        'class Api { String base; Api(String b) { base = b; } void get() { emit(base + "/x"); } }\n'
        'class Boats extends Api { Boats() { super("boats"); } }',
    ),
    "kotlin": (
        "a.kt",
        'open class Api(val base: String) {\n  fun get() = emit("$base/x")\n}\nclass Boats() : Api("boats")\n',
    ),
    "php": (
        "a.php",
        "<?php class Api { function __construct(private $base) {} function get() { emit($this->base . '/x'); } }\n"
        "class Boats extends Api { function __construct() { parent::__construct('boats'); } }",
    ),
    "ruby": (
        "a.rb",
        'class Api\n def initialize(base) = @base = base\n def get = emit("#{@base}/x")\nend\n'
        'class Boats < Api\n def initialize = super("boats")\nend\n',
    ),
}


@pytest.mark.parametrize("language", FIELDS)
def test_a_subclass_completes_what_its_constructor_gives(language):
    assert index(dict([FIELDS[language]]), language)[0]["Boats"] == ["boats/x"]


def test_no_built_in_framework_is_long():
    modules = Path(edgehop_polyglot.frameworks.__file__).parent.glob("*.py")
    assert [path.name for path in modules if len(path.read_text("utf-8").splitlines()) > 150] == []


def test_a_wrapper_keeps_the_open_calls_that_its_callers_do_not_complete():
    routes = "\n".join(f'g.GET("/r{number}", h)' for number in range(40))
    code = f'package a\nimport "github.com/gin-gonic/gin"\nfunc add(g *gin.Engine, h func()) {{\n{routes}\n}}\n'
    nodes = graph_of({"a.go": code + "func own() {}\nfunc main() { add(gin.New(), own) }"}, ["go"])[0]
    assert len({endpoint.route for node in nodes for endpoint in node.endpoints}) == 40
