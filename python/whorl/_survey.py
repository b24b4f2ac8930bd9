"""What this build and this machine offer."""

from dataclasses import dataclass

from ._interrupts import callbacks
from ._native import ffi, lib
from ._records import from_struct


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """Something that Whorl works without, but uses where it can."""

    name: str
    found: bool
    detail: str
    purpose: str
    remedy: str | None


def doctor() -> list[Part]:
    """Looks for the devices and the optional parts. It runs ffmpeg, and wakes the drivers."""
    parts: list[Part] = []
    with callbacks() as hooks:
        visit = hooks.wrap(
            "void(void *, const whorl_part *)",
            lambda _, part: parts.append(from_struct(Part, part)),
        )
        lib.whorl_survey(visit, ffi.NULL)
    return parts
