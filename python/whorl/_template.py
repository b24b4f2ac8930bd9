"""Templates: what is kept of a print for comparing it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from ._calls import CData, FileBytes, call, create, fetch_bytes, to_text
from ._errors import ArgumentError, FormatError
from ._native import ffi, lib

MinutiaType: TypeAlias = Literal["unknown", "ending", "bifurcation"]
MINUTIA_TYPES = get_args(MinutiaType)


@dataclass(frozen=True, slots=True)
class Minutia:
    """In the pixels of the print's own image, from its top left."""

    x: float
    y: float
    angle: float
    """Degrees, counter-clockwise on screen."""
    type: MinutiaType
    quality: int
    """1 to 100, or 0 if not given."""


class Template:
    """A print's minutiae and ridge maps. It is immutable, hashable and picklable."""

    __slots__ = ("_handle",)
    _handle: CData

    def __init__(self) -> None:
        raise TypeError("a Template comes from whorl.extract or Template.from_bytes")

    @staticmethod
    def from_bytes(data: FileBytes) -> Template:
        """Reads what `to_bytes` gives, or any other file that holds one print's minutiae."""
        content = bytes(memoryview(data))
        read, free = lib.whorl_read_bytes, lib.whorl_input_free
        with create(read, free, content, len(content), ffi.NULL) as file:
            if (count := lib.whorl_input_count(file)) > 1:
                raise ArgumentError(f"the file holds {count} prints; use whorl.extract")
            found = lib.whorl_input_print(file, 0)
            if found.image and not found.minutia_count:
                raise FormatError("the file holds an image, not minutiae; use whorl.extract")
            call(lib.whorl_print_check_reading, found)
            return make_template(lib.whorl_template_import, found)

    def to_bytes(self, format: str = "wht") -> bytes:
        """Whorl's own form, which alone keeps the ridge maps; or "iso", "ansi", "xyt", "json"..."""
        return fetch_bytes(lib.whorl_template_to_bytes, self._handle, to_text(format))

    @property
    def minutiae(self) -> tuple[Minutia, ...]:
        """All of them, made anew on each use."""
        return tuple(minutia_of(self._handle, n) for n in range(self._about().minutia_count))

    @property
    def quality(self) -> int:
        """0 to 100: how well the print can be expected to match."""
        return int(self._about().quality)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the image that it was made from."""
        about = self._about()
        return about.height, about.width

    @property
    def ppi(self) -> float:
        """That image's horizontal resolution."""
        return float(self._about().ppi_x)

    def _about(self) -> CData:
        return lib.whorl_template_describe(self._handle)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Template):
            return NotImplemented
        return self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return hash(self.to_bytes())

    def __getstate__(self) -> bytes:
        return self.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._handle = Template.from_bytes(state)._handle

    def __repr__(self) -> str:
        return f"<whorl.Template of {self._about().minutia_count} minutiae, quality {self.quality}>"


def make_template(function: CData, *arguments: object) -> Template:
    """The template that a C function makes."""
    made = Template.__new__(Template)
    made._handle = create(function, lib.whorl_template_free, *arguments)
    return made


def minutia_of(features: CData, number: int) -> Minutia:
    found = lib.whorl_template_minutia(features, number)
    return Minutia(found.x, found.y, found.angle, MINUTIA_TYPES[found.type], found.quality)
