"""Regular expressions that cost nothing until they are used.

Compiling one takes as long as loading a module, and a command uses few of those that its modules declare.
"""

import re
from typing import Any, AnyStr, cast


class _Deferred:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found


def lazy_pattern(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`, but compiled on first use. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Deferred(pattern, flags))
