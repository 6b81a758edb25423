import os
from pathlib import Path

import msgspec

from edgehop import Queries, Repository
from edgehop.testing import graph_of
from toy import write

SECRET = "Hunter2-never-kept"


def test_a_value_is_neither_stored_nor_shown(tmp_path):
    write(
        tmp_path,
        {
            "appsettings.json": f'{{ "Relay": "{SECRET}", "Job": "Mailer.Send {SECRET}" }}',
            ".env.example": f"TOKEN={SECRET}\n",
            "A.cs": "class Mailer { void Send() {} }",
        },
    )
    with Repository(tmp_path) as repo:
        repo.index()
        queries = Queries(repo)
        answers = [queries.context(name, source=True) for name in ("Relay", "TOKEN")]
        answers += [queries.impact("Mailer.Send"), queries.rename("Mailer.Send", "Post")]
    assert all(answer.symbol for answer in answers)
    assert [lead.source_doc for lead in answers[-1].leads] == ["appsettings.json"]
    assert SECRET.encode() not in msgspec.json.encode(answers)
    kept = [path for path in Path(os.environ["EDGEHOP_HOME"]).rglob("*") if path.is_file()]
    assert kept
    assert [path for path in kept if b"hunter2" in path.read_bytes().lower()] == []


def test_a_piece_of_a_badly_quoted_value_is_no_key():
    nodes, _, _ = graph_of(
        {
            ".env.example": "PEM=-----BEGIN KEY-----\nMIIB\nHunter2=\n-----END KEY-----\nEMPTY=\nx://a:Hunter2@b/?c=d\n",
            "appsettings.json": '{\n"Mail": {\n"Login": "{"Hunter2":"x"}",\n"Port": 1\n',
        }
    )
    names = {node.name for node in nodes}
    assert {"PEM", "EMPTY", "Mail", "Mail:Login"} <= names
    assert [name for name in names if "Hunter2" in name] == []
