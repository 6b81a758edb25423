"""What the tracer needs of the views, which in turn trace."""

from typing import Protocol

from edgehop import BoundDeclaration, BoundType
from edgehop_roslyn.symbols.types import Member, Type


class Viewer(Protocol):
    def type(self, shown: Type | None) -> BoundType | None: ...
    def member(self, shown: Member) -> BoundDeclaration: ...
