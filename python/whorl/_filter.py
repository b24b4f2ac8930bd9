"""Weighted sums of convolutions."""

import os
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import Array, check_finite, check_image, has_whole_depth
from ._calls import (
    CData,
    Device,
    FileBytes,
    FilePath,
    call,
    choice,
    create,
    fetch,
    struct,
    to_device,
    to_path,
    to_text,
    to_threads,
)
from ._errors import ArgumentError, NotFoundError
from ._markup import to_print_number
from ._native import ffi, lib
from ._scratch import scratch_path

Kernel: TypeAlias = str | os.PathLike[str] | Array
Border: TypeAlias = Literal["mirror", "reflect", "nearest", "wrap", "zero"]

DEPTHS = ("uint8", "uint16", "float32")  # as in whorl_depth
CHANNELS = tuple(range(1, lib.WHORL_MAX_CHANNELS + 1))


def _to_kernel(kernel: Kernel) -> CData:
    if isinstance(kernel, os.PathLike):
        return fetch(lib.whorl_read_kernel, to_path(kernel))
    if isinstance(kernel, str):
        try:
            return fetch(lib.whorl_kernel_named, to_text(kernel))
        except NotFoundError as unknown:
            raise ArgumentError(str(unknown)) from None
    weights = np.asarray(kernel)
    most = lib.WHORL_KERNEL_MAX_SIDE
    if weights.dtype.kind not in "buif" or weights.ndim != 2 or max(weights.shape) > most:
        raise ArgumentError(
            f"a kernel is a name, or a matrix of real numbers with odd sides up to {most}, "
            f"not {weights.dtype} of the shape {weights.shape}"
        )
    height, width = weights.shape
    values = weights.astype(np.float64).ravel().tolist()
    return struct("whorl_kernel", width=width, height=height, weights=values)


def _fold(terms: tuple[Kernel | tuple[float, Kernel], ...]) -> CData:
    if not terms:
        raise ArgumentError("give at least one kernel")
    total = struct("whorl_kernel")
    for term in terms:
        weight, kernel = term if isinstance(term, tuple) else (1, term)
        call(lib.whorl_kernel_add, total, weight, _to_kernel(kernel))
    return total


def _read(path: FilePath, page: int) -> Array:
    with ffi.gc(fetch(lib.whorl_read_raster, to_path(path), page), lib.whorl_raster_free) as raster:
        dtype = np.dtype(DEPTHS[raster.depth])
        samples: Array = np.ndarray(
            shape=(raster.height, raster.width, raster.channels),
            dtype=dtype,
            buffer=ffi.buffer(raster.samples, raster.height * raster.stride),
            strides=(raster.stride, raster.channels * dtype.itemsize, dtype.itemsize),
        )
        return (samples[..., 0] if raster.channels == 1 else samples).copy()


def _to_array(image: FilePath | FileBytes | Array, page: int) -> Array:
    if isinstance(image, np.ndarray):
        return image
    if isinstance(image, FileBytes):
        with scratch_path() as path:
            path.write_bytes(image)
            return _read(path, page)
    if isinstance(image, str | os.PathLike):
        return _read(image, page)
    raise TypeError(
        f"an image is a path, a file's bytes or a NumPy array, not {type(image).__name__}"
    )


def _to_raster(samples: Array) -> CData:
    rows, columns, channels = samples.shape
    return struct(
        "whorl_raster",
        samples=ffi.from_buffer(samples),
        stride=columns * channels * samples.itemsize,
        width=columns,
        height=rows,
        channels=channels,
        depth=DEPTHS.index(samples.dtype.name),
    )


def filter(
    image: FilePath | FileBytes | Array,
    *terms: Kernel | tuple[float, Kernel],
    border: Border = "mirror",
    dtype: DTypeLike | None = None,
    print_number: int | None = None,
    device: Device = "auto",
    threads: int | None = None,
) -> Array:
    """Convolves an image with each term's kernel and adds up the weighted results, in one pass.

        sharp = whorl.filter(image, (2, "identity"), (-1, "gaussian:1.5"))

    Args:
        image: Up to four channels, each filtered by itself. Types other than uint8 and uint16 are
            taken as float32.
        terms: Each a kernel, or a weight and a kernel. A kernel is a name such as "sobel-x" or
            "box:5", a matrix with odd sides up to 31, or the Path of a file that holds one.
        border: What lies beyond the edge. Of a b c: "mirror" c b, "reflect" b a, "nearest" a a.
        dtype: Of the result: uint8, uint16 or float32, and by default the image's. Whole numbers
            are rounded and clamped, and between 8 and 16 bits white stays white.
        print_number: Which image of a file that holds several, from 1.
    """
    options = struct(
        "whorl_filter_options",
        border=choice("border", border, get_args(Border)),
        device=to_device(device),
        threads=to_threads(threads),
    )
    with create(lib.whorl_filter_create, lib.whorl_filter_free, _fold(terms), options) as ready:
        given = _to_array(image, to_print_number(print_number))
        depth = given.dtype.name if has_whole_depth(given) else "float32"
        wanted = DEPTHS[choice("dtype", depth if dtype is None else np.dtype(dtype).name, DEPTHS)]
        with np.errstate(over="ignore"):
            source = np.require(check_image(given, CHANNELS), depth, ["C", "ALIGNED"])
        check_finite(source)
        target = np.empty(source.shape, wanted)
        call(lib.whorl_filter_apply, ready, _to_raster(source), _to_raster(target))
    return target.reshape(given.shape)
