"""Sources that a build left give types and no nodes. What they use is marked as used, since no edge can show it."""

from edgehop import Fragment, Reference


class GeneratedCode(Fragment):
    """Takes the rows of such a source, and lets none through."""

    __slots__ = ("_out",)

    def __init__(self, path: str, out: Fragment) -> None:
        super().__init__(path)
        self._out = out

    def edge(self, type: str, source: str | Reference, target: str | Reference, *_: object, **__: object) -> None:
        if type in ("CALLS", "USES") and isinstance(target, str):
            self._out.entry_point(target, "is used by code that the build generates")
