"""Count the requests, forms, links and redirects of any checkout by text search, and say how many have an edge.

The search shares no code with the extractors. It looks at the production files that git lists, and finds:
- requests: a call that is named like one and is given a URL, an option `url`, `path` or `endpoint` that holds one, and
  any call that is given a path under `api/`. URLs on other hosts, and lines that declare a route, are left out;
- requests to a computed URL: `fetch`, or a verb on `http` or `axios`, with no literal. A wrapper's own call is
  among these, and counts as missed although its callers are linked;
- forms, links and redirects: a `<form action>`, ASP.NET's tag helpers, and its calls that name an action or a page.

A site is linked if an edge that is not ambiguous starts within a few lines of it. Each such line counts for one site.
The search cannot tell whether a target is in the source, nor see a URL that comes from a constant: read `--misses`.
"""

import argparse
import json
import random
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from edgehop import Repository

SOURCE = re.compile(r"\.(?:cs|razor|cshtml|[cm]?[jt]sx?|vue|svelte|html|py|go|java|kt|rb|php|erb)$")
NOT_PRODUCTION = re.compile(
    r"(?:^|[/._-])(?:tests?|specs?|e2e|cypress|mocks?|stories|vendor|node_modules|dist|types\.gen|wwwroot/lib|min)[/._-]|Tests?[/.]"
)
COMMENT = re.compile(r"^[ \t]*(?://|#|\*).*|@\*[\s\S]*?\*@|<!--[\s\S]*?-->", re.MULTILINE)
DECLARES_ROUTE = re.compile(
    r"^\s*(?:\[(?:Http|Route)|@\w+Mapping|@\w+\.(?:get|post|put|patch|delete|route))|\.Map[A-Z]\w*\(|Route::|HandleFunc"
    r"|\b(?:app|\w*[rR]outer|server|fastify|r)\.(?i:get|post|put|patch|delete|use|all|group)\("
    r"|\.(?:GET|POST|PUT|PATCH|DELETE)\(\"[^\"]*\", *[\w.]+[,)]"  # with a handler, as in Go
    r"|\b(?:component|element)\s*[:=]|StartsWith|startsWith|includes\(|Contains\(|(?:Created|Accepted|Rewrite|AddRoute)\("
)
QUOTE = r"""[$@f]*["'`]"""
START = r"(?:[\w.()]+\s*\+\s*)?"  # `this.baseUrl + "…"`
PATH = r"""(?!https?://(?!localhost|[\w-]+[:/]))(?:[\w${}.:-]*/[\w${]|\$?\{[^}]*\}[a-z])"""
SENDING = (
    r"(?:\bfetch\w*|\bajax|\baxios|\brequest|RequestMessage|RestRequest"
    r"|[.\[](?i:get|post|put|patch|delete)(?:JSON|(?:From|As)?(?:Json|String|Stream|ByteArray)?Async|For\w+)?)"
)
KINDS = {
    "requests": (
        rf"{SENDING}(?:<[^()]*>)?\(\s*(?:HttpMethod\.\w+,\s*)?{START}(?={QUOTE}{PATH})"
        rf"|\b(?:url|path|endpoint):\s*{START}(?={QUOTE}(?:/[\w$]|api/|\$\{{))"
        rf"|[\w>]\(\s*(?={QUOTE}/?api/)"
    ),
    "requests to a computed URL": (
        r"(?:(?<![\w.])fetch|(?i:http(?:client)?|axios)\.(?i:get|post|put|patch|delete|send)\w*)(?:<[^()]*>)?"
        rf"\((?!\s*{START}{QUOTE})"
    ),
    "forms": r"""<form\b[^>]*?\s(?:asp-(?:action|page|page-handler|route)|action)=["'][^"'#]""",
    "links": r"""<(?!form\b)\w+\b[^<>]*?\sasp-(?:action|page|page-handler|route)=["']""",
    "redirects": r"\b(?:RedirectTo(?:Action|Page|Route)|Url\.(?:Action|Page)|Get(?:Path|Uri)By(?:Action|Page))\(",
}
REACH = (0, 1, -1, 2, -2, 3, -3, -4, -5, -6, 4, 5, 6)  # from a request's URL to its call, in lines


def production_texts(root):
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=root, check=True, capture_output=True, text=True).stdout
    for path in listed.split("\0"):
        if SOURCE.search(path) and not NOT_PRODUCTION.search(path) and (root / path).is_file():
            text = (root / path).read_text("utf-8", "replace")
            yield path, COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def sites_in(text, kind):
    """The line and the text of each."""
    lines = text.split("\n")
    numbers = {text.count("\n", 0, match.start()) + 1 for match in re.finditer(KINDS[kind], text)}
    found = [(number, lines[number - 1].strip()) for number in sorted(numbers)]
    return [
        site for site in found if len(site[1]) < 600 and not (kind == "requests" and DECLARES_ROUTE.search(site[1]))
    ]


def report_sites(texts, edges, show_misses):
    starts = defaultdict(set)
    for edge in edges:
        if edge.trust != "ambiguous":
            starts[edge.source_doc].update(edge.lines)
    for kind in KINDS:
        total, missed = 0, []
        for path, text in texts.items():
            waiting, free = dict(sites_in(text, kind)), set(starts[path])
            total += len(waiting)
            for offset in REACH if kind == "requests" else (0,):
                for line in [line for line in waiting if line + offset in free]:
                    free.remove(line + offset)
                    del waiting[line]
            missed += [f"  {path}:{line}  {code[:160]}" for line, code in waiting.items()]
        if total:
            summary = f"{kind}: {total - len(missed)} of {total} linked ({1 - len(missed) / total:.0%})"
            print(summary, *(missed if show_misses else ()), sep="\n")


def report_endpoints(nodes, documents):
    def shape(verb, template):
        return verb.upper(), re.sub(r"\{[^{}]*\}", "{}", template).lower().rstrip("/")

    endpoints = [each for node in nodes for each in node.endpoints]
    served = {shape(each.verb, each.template) for each in endpoints}
    served |= {shape(each.verb, re.sub(r"/\{[^{}]*\?\}$", "", each.template)) for each in endpoints}  # optional
    for document in documents:
        paths = json.loads(document.read_text("utf-8-sig")).get("paths", {})
        wanted = {shape(verb, path) for path, item in paths.items() for verb in item if verb != "parameters"}
        missed = sorted(each for each in wanted if each not in served and ("*", each[1]) not in served)
        print(f"{document}: {len(wanted) - len(missed)} of {len(wanted)} endpoints", *missed, sep="\n  missed ")


def report_sample(texts, edges, count):
    sites = sorted(
        (edge.source_doc, line, edge.type, edge.target, edge.rule or "")
        for edge in edges
        for line in edge.lines
        if edge.trust != "ambiguous" and edge.source_doc in texts
    )
    for path, line, type_, target, rule in random.Random(0).sample(sites, min(count, len(sites))):
        code = texts[path].split("\n")[line - 1].strip()
        print(f"{path}:{line}  {code[:200]}\n    {type_} {target} ({rule})")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the sites that have no edge")
    parser.add_argument("--under", default="", metavar="FOLDER", help="only the sites there, such as a client's")
    parser.add_argument("--openapi", type=Path, nargs="*", default=[], help="JSON files to hold the endpoints against")
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="print N random edges beside their source")
    args = parser.parse_args()
    with Repository.locate(args.checkout).view(build=True) as view:
        nodes, edges = list(view.graph.all_nodes()), list(view.graph.all_edges(("HTTP_CALLS", "NAVIGATES")))
    texts = {path: text for path, text in production_texts(args.checkout) if path.startswith(args.under)}
    report_sites(texts, edges, args.misses)
    report_endpoints(nodes, args.openapi)
    report_sample(texts, edges, args.sample)


if __name__ == "__main__":
    main()
