"""What the caller has of a print, with what they say of it, opened as the library's probe."""

import itertools
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, TypeAlias, get_args

import numpy as np

from ._arrays import Array, to_netpbm
from ._calls import (
    CData,
    Device,
    FileBytes,
    FilePath,
    Gpus,
    call,
    choice,
    fetch,
    fetch_bytes,
    from_text,
    front_end,
    holding,
    struct,
    to_path,
    to_text,
)
from ._errors import warn
from ._markup import (
    Channel,
    Mirrored,
    Region,
    Resolution,
    pose_fields,
    read_options,
    to_drawn,
    to_print_number,
    to_region,
)
from ._native import ffi, lib
from ._template import Minutia, Template

Source: TypeAlias = FilePath | FileBytes | Array | Template

PRINT_OPTION = to_text("print_number")


def name_of(source: object) -> str | None:
    return os.fsdecode(source) if isinstance(source, str | os.PathLike) else None


def content_of(source: Source) -> bytes:
    """Every kind of source becomes a file's bytes, and so takes the way of the command's files."""
    if isinstance(source, str | os.PathLike):
        return fetch_bytes(lib.whorl_load_file, to_path(source))
    if isinstance(source, FileBytes):
        return bytes(source)
    if isinstance(source, np.ndarray):
        return to_netpbm(source)
    if isinstance(source, Template):
        return source.to_bytes()
    raise TypeError(
        f"a print is a path, a file's bytes, a NumPy array or a Template, "
        f"not {type(source).__name__}"
    )


def named_bytes(name: str | None, content: bytes) -> CData:
    path = to_path(name) if name else None
    return struct("whorl_named_bytes", name=path, data=ffi.from_buffer(content), size=len(content))


@dataclass(frozen=True, slots=True, eq=False)
class Probe:
    """A print with what is known of it. It goes wherever a print is searched, compared or read.

    The fields up to `print_number` are the options of `extract` and `Gallery.search`, and an option
    that is given there overrules them.
    """

    source: Source
    _: KW_ONLY
    latent: bool = False
    roi: Region | None = None
    light_ridges: bool = False
    channel: Channel = "auto"
    adjust: str | None = None
    orientation: float | None = None
    mirrored: Mirrored | None = None
    rotation: float | None = None
    ppi: Resolution = None
    print_number: int | None = None
    markup: FilePath | FileBytes | Template | Sequence[Minutia] | None = None
    """The minutiae that an examiner marked on the image, or a file of such markup."""
    ignore_markup: bool = False
    """Work from the image alone, whatever its own file has marked."""
    position: int = 0
    """The finger that it is known to be, if probes are searched together."""
    format: str | None = None
    """One that the content does not give away, such as "xyt-m1"."""
    size: tuple[int, int] | None = None
    """The width and height of raw pixels."""
    encoding: str | None = None
    """Of a transaction's text, if that is not UTF-8."""

    def _markup_fields(self) -> dict[str, object]:
        if self.markup is None:
            return {}
        if not isinstance(self.markup, str | os.PathLike | FileBytes | Template):
            return {"drawn": to_drawn(self.markup)}
        content = content_of(self.markup)
        data = ffi.from_buffer("uint8_t[]", content)
        return {
            "markup_file": struct("whorl_bytes", data=data, size=len(content)),
            "markup_name": to_path(name_of(self.markup) or "markup"),
            "markup_format": to_text(self.format),
        }

    def _overrides(self, **others: object) -> CData:
        """A whorl_overrides."""
        region = to_region(self.roi)
        made = struct(
            "whorl_overrides",
            latent=bool(self.latent),
            light_ridges=bool(self.light_ridges),
            channel=choice("channel", self.channel, get_args(Channel)),
            adjustments=to_text(self.adjust),
            region=region[0],
            read=read_options(self.ppi, self.format, self.size, self.encoding),
            auto_ppi=self.ppi == "auto",
            print=to_print_number(self.print_number),
            print_option=PRINT_OPTION,
            ignore_markup=bool(self.ignore_markup),
            **pose_fields(self.orientation, self.mirrored, self.rotation),
            **self._markup_fields(),
            **{"threads": 1, **others},
        )
        return holding(made, region)


def as_probe(source: Source | Probe, **options: Any) -> Probe:
    """Of the options, those at their defaults leave a Probe's own as they are."""
    if not isinstance(source, Probe):
        return Probe(source, **options)
    given = {
        name: value
        for name, value in options.items()
        if value is not (usual := Probe.__dataclass_fields__[name].default)
        and not (isinstance(value, str) and value == usual)
    }
    return replace(source, **given)


@contextmanager
def open_probe(source: Source, overrides: CData, content: bytes | None = None) -> Iterator[CData]:
    """A whorl_probe_input, valid within the block. `content` is the source's, if it is at hand."""
    file = named_bytes(name_of(source), content_of(source) if content is None else content)
    with ffi.gc(ffi.new("whorl_probe_input *"), lib.whorl_probe_input_free) as probe:
        call(lib.whorl_probe_input_decode, file[0], overrides, probe)
        yield probe


def count_prints(probe: Probe) -> int:
    """How many its file holds."""
    file = named_bytes(name_of(probe.source), content_of(probe.source))
    decoded = fetch(lib.whorl_probe_file_decode, file[0], probe._overrides())
    with ffi.gc(decoded.input, lib.whorl_input_free) as prints:
        return int(lib.whorl_input_count(prints))


def warn_of_notes(probe: CData) -> None:
    note = ffi.new("whorl_probe_note *")
    for number in itertools.count():
        if not lib.whorl_probe_input_note(probe, number, note):
            return
        if not note.routine:
            warn(from_text(note.file) if note.file else None, from_text(note.note.text))


def extract_probe(
    probe: CData, fast: bool, device: Device, threads: int | None, gpus: Gpus = ()
) -> None:
    options = struct("whorl_extract_options", **front_end(fast, device, threads, gpus))
    call(lib.whorl_probe_input_extract, probe, options)
    warn_of_notes(probe)
