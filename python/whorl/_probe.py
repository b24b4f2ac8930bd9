"""What the caller has of a print, with what they say of it, opened as the library's probe."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias, get_args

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
    size_fields,
    struct,
    to_path,
    to_position,
    to_text,
)
from ._errors import warn
from ._markup import (
    Channel,
    pose_fields,
    ppi_fields,
    to_drawn,
    to_print_number,
    to_region,
)
from ._native import ffi, lib
from ._options import ProbeOptions, ReadOptions, Unpack, check_keywords
from ._template import Template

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


def read_options(options: ReadOptions) -> dict[str, object]:
    """Fields of whorl_read_options."""
    size, format = options.get("size"), options.get("format")
    return {
        **ppi_fields(options.get("ppi")),
        **size_fields(size),
        "format": to_text("raw" if size and not format else format),
        "encoding": to_text(options.get("encoding")),
    }


class Probe:
    """A print with its ProbeOptions. It goes wherever a print is searched, compared or read.

    An option that is given there too overrules it.
    """

    __slots__ = ("options", "source")

    def __init__(self, source: Source, **options: Unpack[ProbeOptions]) -> None:
        check_keywords(options, ProbeOptions)
        self.source = source
        self.options = options

    def __repr__(self) -> str:
        return f"<whorl.Probe {name_of(self.source) or type(self.source).__name__} {self.options}>"

    def _markup_fields(self) -> dict[str, object]:
        markup = self.options.get("markup")
        if markup is None:
            return {}
        if not isinstance(markup, str | os.PathLike | FileBytes | Template):
            return {"drawn": to_drawn(markup)}
        content = content_of(markup)
        data = ffi.from_buffer("uint8_t[]", content)
        return {
            "markup_file": struct("whorl_bytes", data=data, size=len(content)),
            "markup_name": to_path(name_of(markup) or "markup"),
            "markup_format": to_text(self.options.get("format")),
        }

    def _overrides(self, **others: object) -> CData:
        """A whorl_overrides."""
        given = self.options
        region = to_region(given.get("roi"))
        made = struct(
            "whorl_overrides",
            latent=bool(given.get("latent")),
            light_ridges=bool(given.get("light_ridges")),
            channel=choice("channel", given.get("channel", "auto"), get_args(Channel)),
            adjustments=to_text(given.get("adjust")),
            region=region[0],
            read=read_options(given),
            auto_ppi=given.get("ppi") == "auto",
            position=to_position(given.get("position", 0)),
            print=to_print_number(given.get("print_number")),
            print_option=PRINT_OPTION,
            ignore_markup=bool(given.get("ignore_markup")),
            **pose_fields(given.get("orientation"), given.get("mirrored"), given.get("rotation")),
            **self._markup_fields(),
            **{"threads": 1, **others},
        )
        return holding(made, region)


def as_probe(source: Source | Probe, **options: Unpack[ProbeOptions]) -> Probe:
    if isinstance(source, Probe):
        return Probe(source.source, **(source.options | options))
    return Probe(source, **options)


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
    probe: CData, fast: bool, device: Device, threads: int | None, gpus: Gpus = (), **others: object
) -> None:
    """`others` are further fields of whorl_extract_options."""
    options = struct("whorl_extract_options", **front_end(fast, device, threads, gpus), **others)
    call(lib.whorl_probe_input_extract, probe, options)
    warn_of_notes(probe)
