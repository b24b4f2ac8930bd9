"""Templates: what is kept of a print for comparing it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from ._calls import CData, FileBytes, call, create, fetch_bytes, struct, to_text
from ._errors import ArgumentError, FormatError
from ._native import ffi, lib
from ._scratch import drawn

MinutiaType: TypeAlias = Literal["unknown", "ending", "bifurcation"]
MINUTIA_TYPES = get_args(MinutiaType)


@dataclass(frozen=True, slots=True)
class Minutia:
    """In the pixels of the print's own image, from its top left."""

    x: float
    y: float
    angle: float
    """Degrees, counter-clockwise on screen."""
    type: MinutiaType = "unknown"
    quality: int = 0
    """1 to 100, or 0 if not given."""


@dataclass(frozen=True, slots=True)
class FoundMark:
    """One of the separate marks in a latent's image."""

    quality: int
    minutia_count: int
    outline: tuple[tuple[float, float], ...] = field(repr=False)
    """Its (x, y) corners, which can be given back as `roi`."""


State: TypeAlias = bytes | tuple[bytes, int, tuple[FoundMark, ...]]  # as it is pickled


class Template:
    """A print's minutiae and ridge maps. It is immutable, hashable and picklable."""

    __slots__ = ("_handle", "_marks", "_quality")
    _handle: CData
    _marks: tuple[FoundMark, ...]
    _quality: int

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
        """0 to 100: how well the print, or its best mark, can be expected to match."""
        return self._quality

    @property
    def marks(self) -> tuple[FoundMark, ...]:
        """Those that `extract` found in a latent without a region, best first."""
        return self._marks

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the image that it was made from."""
        about = self._about()
        return about.height, about.width

    @property
    def ppi(self) -> float:
        """That image's horizontal resolution."""
        return float(self._about().ppi_x)

    def _repr_png_(self) -> bytes:
        return drawn(lib.whorl_draw_overlay, ffi.NULL, self._handle)

    def _about(self) -> CData:
        return lib.whorl_template_describe(self._handle)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Template):
            return NotImplemented
        return self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return hash(self.to_bytes())

    def __getstate__(self) -> State:
        return (self.to_bytes(), self._quality, self._marks) if self._marks else self.to_bytes()

    def __setstate__(self, state: State) -> None:
        if isinstance(state, bytes):
            read = Template.from_bytes(state)
            self._quality, self._marks = read._quality, read._marks
        else:
            content, self._quality, self._marks = state
            read = Template.from_bytes(content)
        self._handle = read._handle

    def __repr__(self) -> str:
        return f"<whorl.Template of {self._about().minutia_count} minutiae, quality {self.quality}>"


def make_template(function: CData, *arguments: object) -> Template:
    """The template that a C function makes."""
    made = Template.__new__(Template)
    made._handle = create(function, lib.whorl_template_free, *arguments)
    made._quality, made._marks = made._about().quality, ()
    return made


def template_of_probe(probe: CData) -> Template:
    """A copy of an extracted whorl_probe_input's, with its quality and marks."""
    made = make_template(lib.whorl_template_import, struct("whorl_print", features=probe.features))
    made._quality, made._marks = probe.quality, marks_of(probe)
    return made


def marks_of(probe: CData) -> tuple[FoundMark, ...]:
    return tuple(
        FoundMark(
            mark.quality,
            mark.minutia_count,
            tuple((corner.x, corner.y) for corner in mark.corners[0 : mark.corner_count]),
        )
        for mark in probe.marks.items[0 : probe.marks.count]
    )


def minutia_of(features: CData, number: int) -> Minutia:
    found = lib.whorl_template_minutia(features, number)
    return Minutia(found.x, found.y, found.angle, MINUTIA_TYPES[found.type], found.quality)
