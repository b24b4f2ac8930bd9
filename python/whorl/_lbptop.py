"""LBP-TOP: local binary patterns on three orthogonal planes of a clip."""

from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from ._calls import (
    MAX_INT,
    CData,
    Device,
    FilePath,
    Size,
    call,
    choice,
    create,
    fetch,
    struct,
    to_device,
    to_path,
    to_threads,
    whole,
)
from ._errors import ArgumentError, prefixing_errors
from ._native import ffi, lib
from ._probe import name_of
from ._video import Clip, grey_frames

Sampling: TypeAlias = Literal["bilinear", "nearest"]
Codes: TypeAlias = Literal["plain", "uniform", "rotation-invariant"]


@dataclass(frozen=True, slots=True, eq=False)
class LbpTop:
    """How often each code occurs on each plane."""

    xy: NDArray[np.uint64]
    xt: NDArray[np.uint64]
    yt: NDArray[np.uint64]

    @property
    def features(self) -> NDArray[np.float64]:
        """The three histograms one after another, each adding up to 1."""
        return np.concatenate([plane / plane.sum() for plane in (self.xy, self.xt, self.yt)])


def _spread(name: str, value: int | tuple[int, ...], count: int, most: int) -> list[int]:
    """One value stands for all."""
    values = list(value) if isinstance(value, tuple | list) else [value] * count
    if len(values) != count:
        raise ArgumentError(f"{name} takes one number or {count}, not {value}")
    return [whole(name, each, 1, most) for each in values]


def _counts(counter: CData, plane: int) -> NDArray[np.uint64]:
    counts = np.empty(lib.whorl_lbptop_bins(counter, plane), np.uint64)
    call(lib.whorl_lbptop_counts, counter, plane, ffi.from_buffer("uint64_t[]", counts))
    return counts


def lbptop(
    clip: Clip,
    *,
    size: Size | None = None,
    points: int | tuple[int, int, int] = 8,
    radius: int | tuple[int, int] = 1,
    time_radius: int = 1,
    margin: int | None = None,
    time_margin: int | None = None,
    sampling: Sampling = "bilinear",
    codes: Codes = "plain",
    table: FilePath | None = None,
    device: Device = "auto",
    threads: int | None = None,
) -> LbpTop:
    """Describes the texture and motion of a clip's luma. A file is streamed, frame by frame.

    Args:
        clip: A video or a folder of frames; a video's bytes; or uint8 frames, grey or RGB.
        size: The width and height of the frames, if the video is raw: a byte to a pixel.
        points: The neighbours of each centre: 4, 8, 16 or 24. Three are for XY, XT and YT.
        radius: 1 to 4 pixels. Two are for X and Y.
        time_radius: 1 to 4 frames.
        margin: The pixels at each edge that are no centres; by default the radius.
        time_margin: The same in frames.
        table: In place of `codes`, a file of your own bins: lines of a code and its bin.
        codes: For P points, these give 2**P, P * (P - 1) + 3 and P + 2 bins.
        device: The CPU, unless this is "opencl". The counts are the same.
    """
    radius_x, radius_y = _spread("radius", radius, 2, lib.WHORL_LBP_MAX_RADIUS)
    options = struct(
        "whorl_lbptop_options",
        points=_spread("points", points, lib.WHORL_LBP_PLANES, lib.WHORL_LBP_MAX_POINTS),
        radius_x=radius_x,
        radius_y=radius_y,
        radius_t=whole("time_radius", time_radius, 1, lib.WHORL_LBP_MAX_RADIUS),
        sampling=choice("sampling", sampling, get_args(Sampling)),
        codes=choice("codes", codes, get_args(Codes)),
        border=None if margin is None else whole("margin", margin, 1, MAX_INT),
        time_border=None if time_margin is None else whole("time_margin", time_margin, 1, MAX_INT),
        device=to_device(device),
        threads=to_threads(threads),
    )
    if table is not None:
        if codes != "plain":
            raise ArgumentError("give codes or a table, not both")
        bins = ffi.gc(fetch(lib.whorl_lbp_table_read, to_path(table)), lib.whorl_lbp_table_free)
        options.codes, options.table = lib.WHORL_LBP_TABLE, bins[0]
    call(lib.whorl_lbptop_check, options)
    with prefixing_errors(name_of(clip)), closing(grey_frames(clip, size)) as frames:
        first = next(frames)
        rows, columns = first.shape
        free = lib.whorl_lbptop_free
        with create(lib.whorl_lbptop_create, free, columns, rows, options) as counter:
            for frame in chain([first], frames):
                call(lib.whorl_lbptop_add, counter, ffi.from_buffer("uint8_t[]", frame), columns)
            return LbpTop(*(_counts(counter, plane) for plane in range(lib.WHORL_LBP_PLANES)))
