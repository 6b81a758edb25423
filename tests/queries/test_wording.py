"""A name among plain words, or in a comment, is no reference."""

import pytest

from edgehop.queries.leads.wording import is_prose, without_comments

REFERENCES = [
    "Sweep",
    "Jobs.Sweep, Shop",
    "Id,Sweep",
    "Id, Sweep, Name",
    "Sweep desc",
    "select Id, Sweep from jobs",
    "return Sweep(now)",
    "{Binding Sweep}",
    "{{ job | Sweep }}",
    "handler: Sweep",
    "  Sweep: true",
    '<Button Content="Do it all now" Click="Sweep" />',
    '"Sweep": "runs every night",',
    "0 3 * * * run Sweep",
    "python manage.py Sweep",
]
PROSE = [
    "Could not Sweep the floor",
    "Sweep failed",
    "Sweep failed: {0}",
    "Starting Sweep for {Name}.",
    "- name: Sweep the old builds",
    '"title": "Sweep it away",',
    "<value>Click to Sweep now</value>",
]


@pytest.mark.parametrize("line", REFERENCES + PROSE)
def test_prose_is_told_from_a_reference(line):
    start = line.index("Sweep")
    assert is_prose(line, start, start + len("Sweep")) == (line in PROSE)


def test_comments_go_and_lines_stay():
    text = "# Sweep\nrun -- Sweep # Sweep\n<!-- Sweep\n-->rm /* Sweep */5\n-- Sweep\nhttp://host/Sweep"
    assert without_comments(text).split("\n") == ["", "run -- Sweep ", "", "rm /* Sweep */5", "", "http://host/Sweep"]
