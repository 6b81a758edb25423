from contextlib import closing

from edgehop import Repository
from edgehop.workspace.worktree import Worktree
from edgehop_neo4j.server import Server
from released import assert_opens_whole, checkout, recorded


def test_a_database_that_version_0_1_0_wrote_opens_whole(own_server, tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEHOP_BACKEND", "neo4j")
    root, dump = checkout(tmp_path).resolve(), recorded("neo4j.json")
    scope = {"repo": Worktree(root).address.repo}
    with closing(Server()) as server, server.session() as session:
        ids = [
            session.run(f"CREATE (n:{':'.join(labels)} $all) RETURN elementId(n)", all=properties | scope).value()[0]
            for labels, properties in dump["nodes"]
        ]
        for source, type_, properties, target in dump["relationships"]:
            link = f"MATCH (a), (b) WHERE elementId(a) = $a AND elementId(b) = $b CREATE (a)-[:{type_} $all]->(b)"
            session.run(link, a=ids[source], b=ids[target], all=properties | scope).consume()
    with Repository(root) as repo:
        assert_opens_whole(repo, dump["rows"])
