"""From what the caller has of a print to its enhanced image or its template."""

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array
from ._calls import CData, Device, FileBytes, FilePath, call, front_end, means, struct, whole
from ._errors import FormatError, prefixing_errors
from ._markup import Channel, Region, Resolution
from ._native import ffi, lib
from ._probe import Probe, Source, as_probe, extract_probe, name_of, open_probe, warn_of_notes
from ._scratch import drawn
from ._template import Template, template_of_probe


def pixels_of(image: CData) -> NDArray[np.uint8]:
    pixels = np.empty((lib.whorl_image_height(image), lib.whorl_image_width(image)), np.uint8)
    ffi.memmove(pixels, lib.whorl_image_pixels(image), pixels.size)
    return pixels


def extract(
    source: Source | Probe,
    *,
    latent: bool = False,
    roi: Region | None = None,
    light_ridges: bool = False,
    channel: Channel = "auto",
    adjust: str | None = None,
    ppi: Resolution = None,
    print_number: int | None = None,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
) -> Template:
    """Makes the template of a print.

    Args:
        source: An image or minutiae in any format that Whorl reads, as a path or as the file's
            bytes; an array of grey or RGB pixels; a template; or a Probe.
        latent: The image is a scene mark.
        roi: Only this part of it, in pixels: a box (x, y, width, height), or a polygon's (x, y)
            corners.
        light_ridges: The ridges are lighter than the valleys.
        adjust: Steps that come before all else, such as "crop:0,0,900,700 pattern".
        channel: Of a colour image. "auto" takes a latent in the mix of channels that shows its
            ridges best, and warns if that is not plain grey.
        ppi: The resolution. By default it is what the file says, or else 500, unless the ridges
            show that to be wrong. "auto" goes by them even where they could be a child's.
        print_number: Which print of a file that holds several, from 1.
        fast: Use the adaptive filter, which is quicker than the network but worse on poor prints.
        device: Where to work. "cuda" fails without a usable GPU.
        threads: By default one for each core.

    Raises:
        PoorPrintError: The image is too small, or has too few minutiae.
    """
    given = as_probe(
        source,
        latent=latent,
        roi=roi,
        light_ridges=light_ridges,
        channel=channel,
        adjust=adjust,
        ppi=ppi,
        print_number=print_number,
    )
    with open_probe(given.source, given._overrides(**means(device, threads))) as probe:
        with prefixing_errors(name_of(given.source)):
            call(lib.whorl_print_check_reading, ffi.addressof(probe, "print"))
        extract_probe(probe, fast, device, threads)
        return template_of_probe(probe)


def overlay(features: Template, image: FilePath | FileBytes | Array | Probe | None = None) -> bytes:
    """A PNG of the minutiae and the ridge area, over the image that they were found in."""
    if image is None:
        return features._repr_png_()
    given = as_probe(image)
    with open_probe(given.source, given._overrides()) as probe:
        return drawn(lib.whorl_draw_overlay, probe.print.image, features._handle)


def enhance(
    source: FilePath | FileBytes | Array | Probe,
    *,
    latent: bool = False,
    channel: Channel = "auto",
    adjust: str | None = None,
    step: int | None = None,
    ppi: Resolution = None,
    print_number: int | None = None,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Returns the print as dark ridges on white, at the same size.

    The network enhances a `latent`, unless `fast` or a `step` is given, and the adaptive filter
    any other print. `step` is the number of pixels between that filter's analyses, 8 by default.
    The other options are those of `extract`.
    """
    given = as_probe(
        source, latent=latent, channel=channel, adjust=adjust, ppi=ppi, print_number=print_number
    )
    options = struct(
        "whorl_enhance_options",
        latent=bool(given.latent),
        step=None if step is None else whole("step", step, 1, lib.WHORL_MAX_STEP),
        **front_end(fast, device, threads),
    )
    result = ffi.new("whorl_image **")
    with (
        open_probe(given.source, given._overrides()) as probe,
        prefixing_errors(name_of(given.source)),
    ):
        if not probe.print.image:
            raise FormatError("holds minutiae, not an image")
        call(lib.whorl_enhance, probe.print.image, options, result, ffi.NULL)
        warn_of_notes(probe)
    with ffi.gc(result[0], lib.whorl_image_free) as image:
        return pixels_of(image)
