"""Each page in `cases` is a rule about packages that are not restored, or about what a generator writes."""

from pathlib import Path

import pytest

from edgehop.testing import check_case


@pytest.mark.parametrize("page", sorted(Path(__file__).parent.glob("cases/*.md")), ids=lambda page: page.stem)
def test_case(page):
    check_case(page, ["roslyn"])
