"""Tests as their frameworks run them: with set-up methods, constructors, fixtures and data sources that none calls."""

from edgehop.queries.suites.selection import is_test_support, tests_among, tests_loading

__all__ = ["is_test_support", "tests_among", "tests_loading"]
