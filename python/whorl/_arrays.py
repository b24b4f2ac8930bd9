"""Arrays as image files, so that the library treats their colour and depth as it does a file's."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError, LimitError
from ._native import lib

Array: TypeAlias = NDArray[Any]

WHITE = 255
DEEP_STEP = 257  # 16-bit levels to a grey level
GREY, RGB, RGBA = 1, 3, 4


def check_image(image: Array, channels: tuple[int, ...]) -> Array:
    """The image as rows x columns x channels."""
    if image.dtype.kind not in "buif":
        raise ArgumentError(f"an image holds real numbers, not {image.dtype}")
    if image.ndim != 2 and not (image.ndim == 3 and image.shape[2] in channels):
        raise ArgumentError(
            f"an image has the shape (rows, columns), or (rows, columns, channels) with channels "
            f"in {channels}, not {image.shape}"
        )
    if image.size == 0:
        raise ArgumentError(f"the image is empty: its shape is {image.shape}")
    if max(image.shape) > lib.WHORL_IMAGE_MAX_SIDE:
        raise LimitError(f"{image.shape} is past the limit of {lib.WHORL_IMAGE_MAX_SIDE} a side")
    return np.atleast_3d(np.asarray(image))


def check_finite(image: Array) -> None:
    if image.dtype.kind == "f" and not np.isfinite(image).all():
        raise ArgumentError("the image holds NaN, or a number that is infinite or too large")


def has_whole_depth(image: Array) -> bool:
    """Whether its samples are of 8 or 16 bits, in either byte order."""
    return image.dtype.kind == "u" and image.itemsize <= 2


def _to_whole_depth(image: Array) -> Array:
    """Fractions of a grey level are kept, in 16 bits, since a faint mark may lie within a few."""
    check_finite(image)
    least, most = image.min(), image.max()
    if least < 0 or most > WHITE:
        raise ArgumentError(
            f"an image of {image.dtype} must lie within 0 to {WHITE}, not {least} to {most}"
        )
    scale = WHITE if image.dtype.kind in "bf" and most <= 1 else 1
    greys = image.astype(np.float32) * scale
    whole = np.allclose(greys, np.rint(greys), rtol=0, atol=1 / DEEP_STEP)
    samples: Array = np.rint(greys * (1 if whole else DEEP_STEP))
    return samples.astype(np.uint8 if whole else np.uint16)


def to_netpbm(image: Array) -> bytes:
    """A PGM or PPM file."""
    samples = check_image(image, (GREY, RGB, RGBA))
    if not has_whole_depth(samples):
        samples = _to_whole_depth(samples)
    rows, columns, channels = samples.shape
    white = np.iinfo(samples.dtype).max
    if channels == RGBA and (samples[..., RGB] != white).any():
        raise ArgumentError("the image is partly transparent; lay it over a background first")
    header = f"{'P5' if channels == GREY else 'P6'} {columns} {rows} {white}\n"
    big_endian = samples[..., :RGB].astype(samples.dtype.newbyteorder(">"), copy=False)
    return header.encode() + big_endian.tobytes()
