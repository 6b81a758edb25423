import os
from pathlib import Path

import msgspec

from edgehop import Queries, Repository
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
