"""Pictures of templates and of matches, which are drawn only when they are asked for."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from ._calls import CData, from_text, struct
from ._errors import ConflictError, Error
from ._native import ffi, lib
from ._probe import Source, open_probe
from ._scratch import drawn
from ._template import Template, template_of_probe

Pictured: TypeAlias = Callable[[], AbstractContextManager[CData]]  # gives a whorl_pictured_print


@dataclass(frozen=True, slots=True)
class SeenProbe:
    """What opens a probe again, since results are many and a decoded image is large."""

    source: Source
    overrides: CData
    sha256: str
    features: Template

    @staticmethod
    def of(source: Source, overrides: CData, opened: CData) -> "SeenProbe":
        digest = from_text(opened.file.sha256.hex)
        return SeenProbe(source, overrides, digest, template_of_probe(opened))

    @contextmanager
    def reopen(self) -> Iterator[CData]:
        with open_probe(self.source, self.overrides) as opened:
            if from_text(opened.file.sha256.hex) != self.sha256:
                raise ConflictError("the probe has changed since it was searched")
            yield opened

    @contextmanager
    def pictured(self) -> Iterator[CData]:
        """Without the image, if that is gone or has changed."""
        with ExitStack() as stack:
            try:
                image = stack.enter_context(self.reopen()).print.image
            except Error:
                image = ffi.NULL
            yield struct("whorl_pictured_print", image=image, features=self.features._handle)


@dataclass(frozen=True, slots=True)
class Evidence:
    probe: Pictured
    print: Pictured
    match: CData  # a pointer that keeps its list alive

    def draw(self) -> bytes:
        with self.probe() as probe, self.print() as known:
            return drawn(lib.whorl_draw_match, probe[0], known[0], self.match)
