from pathlib import Path

import pytest

from edgehop.testing import check_case


@pytest.mark.parametrize("page", sorted(Path(__file__).with_name("cases").glob("*.md")), ids=lambda page: page.stem)
def test_case(page):
    check_case(page)
