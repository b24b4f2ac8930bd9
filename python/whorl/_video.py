"""Video clips, in the forms that callers have them."""

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np

from ._arrays import GREY, RGB, Array, to_netpbm
from ._calls import (
    CData,
    FileBytes,
    FilePath,
    Size,
    create,
    fetch,
    from_text,
    size_fields,
    struct,
    to_path,
)
from ._errors import ArgumentError, warn
from ._native import ffi, lib
from ._scratch import scratch_path

Clip: TypeAlias = FilePath | FileBytes | Array


def _check_frames(clip: Array) -> None:
    # No other type is guessed at, since a guess could differ from frame to frame.
    if clip.dtype != np.uint8 or clip.ndim < 3 or clip.shape[3:] not in [(), (GREY,), (RGB,)]:
        raise ArgumentError(
            f"a clip is uint8 of the shape (frames, rows, columns) or (frames, rows, columns, 3), "
            f"not {clip.dtype} of the shape {clip.shape}"
        )
    if clip.size == 0:
        raise ArgumentError(f"the clip is empty: its shape is {clip.shape}")


@contextmanager
def path_of(clip: Clip) -> Iterator[FilePath]:
    """The clip as a video file, or as a folder of frames."""
    if isinstance(clip, str | os.PathLike):
        yield clip
    elif isinstance(clip, FileBytes):
        with scratch_path() as path:
            path.write_bytes(clip)
            yield path
    elif isinstance(clip, np.ndarray):
        _check_frames(clip)
        with scratch_path() as path:
            path.mkdir()
            for number, frame in enumerate(clip):
                (path / f"{number}.pnm").write_bytes(to_netpbm(frame))
            yield path
    else:
        raise TypeError(
            f"a clip is a path, a file's bytes or a NumPy array, not {type(clip).__name__}"
        )


def reading_options(clip: Clip, size: Size | None) -> dict[str, int]:
    """whorl_video_options. Bytes have no files of their own for a playlist to lead to."""
    return {"untrusted": isinstance(clip, FileBytes), **size_fields(size)}


def warn_of(clip: Clip, note: CData) -> None:
    if note:
        warn(os.fsdecode(clip) if isinstance(clip, str | os.PathLike) else None, from_text(note))


def grey_frames(clip: Clip, size: Size | None) -> Generator[Array, None, None]:
    """Each frame's luma, contiguous, and valid until the next."""
    if isinstance(clip, np.ndarray) and clip.ndim == 3:
        _check_frames(clip)
        yield from map(np.ascontiguousarray, clip)
        return
    options = struct("whorl_video_options", **reading_options(clip, size))
    with (
        path_of(clip) as path,
        create(lib.whorl_video_open, lib.whorl_video_close, to_path(path), options) as video,
    ):
        while frame := fetch(lib.whorl_video_read, video)[0]:
            luma = ffi.buffer(frame.luma, frame.height * frame.width)
            yield np.frombuffer(luma, np.uint8).reshape(frame.height, frame.width)
        warn_of(clip, lib.whorl_video_note(video))
