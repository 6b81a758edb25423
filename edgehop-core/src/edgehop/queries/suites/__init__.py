"""Tests as their frameworks run them: with set-up methods, constructors, fixtures and data sources that none calls."""

from edgehop.queries.suites.selection import tests_among, tests_loading

__all__ = ["tests_among", "tests_loading"]
