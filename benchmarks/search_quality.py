"""How often `query` has a right symbol in its top five, on the model-labelled questions about dotnet/eShop.

    python benchmarks/search_quality.py PATH_TO_ESHOP

With the `semantic` extra installed, set EDGEHOP_SEMANTIC=off for the figure without it.
"""

import argparse
from pathlib import Path

from edgehop import Queries, Repository
from edgehop.spelling import parse

QUESTIONS = Path(__file__).with_name("eshop_questions.tsv")
TOP = 5


def is_one_of(symbol_id: str, answers: list[str]) -> bool:
    name = "." + ".".join(parse(symbol_id).segments)
    return any(name.endswith(f".{answer}") for answer in answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository")
    parser.add_argument("--questions", type=Path, default=QUESTIONS)
    options = parser.parse_args()
    lines = options.questions.read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    right = 0
    with Repository.locate(options.repository) as repo:
        for question, answers in rows:
            found = Queries(repo, build=True).query(question, limit=50)
            ranks = [rank for rank, hit in enumerate(found.hits, 1) if is_one_of(hit.id, answers.split())]
            if ranks and ranks[0] <= TOP:
                right += 1
            else:
                print(f"rank {ranks[0] if ranks else '>50'}: {question}")
                print(f"    got {', '.join(hit.ref for hit in found.hits[:TOP])}")
    print(
        f"{right} of {len(rows)} ({right / len(rows):.0%}) in the top {TOP}, ranked by {' and '.join(found.ranked_by)}"
    )


if __name__ == "__main__":
    main()
