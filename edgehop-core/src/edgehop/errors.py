"""The errors that front ends show as one line: the cause, then the way out."""


class EdgeHopError(Exception):
    """A usage, configuration or validation error."""

    exit_code = 1


class TargetError(EdgeHopError):
    """What was to be indexed could not be loaded."""

    exit_code = 2


class PluginError(EdgeHopError):
    """A plugin failed to load, raised, or broke its contract."""


class FrameworkError(Exception):
    """Carries a framework's name, and as its cause what it raised, out through the binder that called it."""


class StoreError(EdgeHopError):
    """The store is unreachable, damaged, busy or of a newer format."""


class NotIndexedError(EdgeHopError):
    """There is no graph to answer from."""
