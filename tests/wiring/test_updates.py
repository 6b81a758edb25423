"""After any edit to scripts, settings, documents or the code that they wire, the graph equals a fresh one."""

import random
from pathlib import Path

from edgehop import Repository
from edgehop.testing import graph_of, read_case
from toy import write

PAGES = ("migrations", "ef-core", "dotnet-settings", "documents")


def test_updates_equal_fresh_builds(tmp_path):
    whole = {}
    for page in PAGES:
        files = read_case(Path(__file__).with_name("cases") / f"{page}.md").files
        whole |= {f"{page}/{path}" if page == "ef-core" else path: text for path, text in files.items()}
    chance, files = random.Random(3), dict(whole)
    write(tmp_path, files)
    with Repository(tmp_path) as repo:
        for _ in range(12):
            for path in chance.sample(sorted(whole), 2):
                lines = whole[path].splitlines(keepends=True)
                files[path] = "".join(line for line in lines if chance.random() < 0.8 or path.endswith("proj"))
                write(tmp_path, {path: files[path]})
            repo.index(jobs=1)
            with repo.view() as view:
                updated = view.graph.all_nodes(), view.graph.all_edges(), view.graph.unbound()
                assert [set(rows) for rows in updated] == [set(rows) for rows in graph_of(files)]
