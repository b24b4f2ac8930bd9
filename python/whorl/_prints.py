"""From what the caller has of a print to its enhanced image or its template."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array
from ._calls import (
    CData,
    Device,
    FileBytes,
    FilePath,
    call,
    from_text,
    front_end,
    means,
    struct,
    whole,
)
from ._errors import FormatError, prefixing_errors
from ._interrupts import Callbacks, callbacks
from ._native import ffi, lib
from ._options import ProbeOptions, Unpack
from ._probe import Probe, Source, as_probe, extract_probe, name_of, open_probe, warn_of_notes
from ._scratch import drawn
from ._template import Template, template_of_probe

StageViewer: TypeAlias = Callable[[str, NDArray[np.uint8]], object]


def pixels_of(image: CData) -> NDArray[np.uint8]:
    pixels = np.empty((lib.whorl_image_height(image), lib.whorl_image_width(image)), np.uint8)
    ffi.memmove(pixels, lib.whorl_image_pixels(image), pixels.size)
    return pixels


def _stage_fields(
    step: int | None, stages: StageViewer | None, hooks: Callbacks
) -> dict[str, object]:
    """Fields of whorl_enhance_options and whorl_extract_options."""
    fields: dict[str, object] = {
        "step": None if step is None else whole("step", step, 1, lib.WHORL_MAX_STEP)
    }
    if stages:
        show = hooks.wrap(
            "void(void *, const char *, const whorl_image *)",
            lambda _, name, picture: stages(from_text(name), pixels_of(picture)),
        )
        fields["stages"] = {"show": show}
    return fields


def extract(
    source: Source | Probe,
    *,
    step: int | None = None,
    stages: StageViewer | None = None,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
    **options: Unpack[ProbeOptions],
) -> Template:
    """Makes the template of a print.

    Args:
        source: An image or minutiae in any format that Whorl reads, as a path or as the file's
            bytes; an array of grey or RGB pixels; a template; or a Probe.
        step: Use the adaptive filter, with so many pixels between its analyses instead of 8.
        stages: Called with the name and a picture of each stage, as far as the work gets.
        fast: Use the adaptive filter, which is quicker than the network but worse on poor prints.
        device: Where to work. "cuda" fails without a usable GPU.
        threads: By default one for each core.

    Raises:
        PoorPrintError: The image is too small, or has too few minutiae.
    """
    given = as_probe(source, **options)
    with (
        open_probe(given.source, given._overrides(**means(device, threads))) as probe,
        callbacks() as hooks,
    ):
        with prefixing_errors(name_of(given.source)):
            call(lib.whorl_print_check_reading, ffi.addressof(probe, "print"))
        extract_probe(probe, fast, device, threads, (), **_stage_fields(step, stages, hooks))
        return template_of_probe(probe)


def overlay(features: Template, image: FilePath | FileBytes | Array | Probe | None = None) -> bytes:
    """A PNG of the minutiae and the ridge area, over the image that they were found in."""
    if image is None:
        return features._repr_png_()
    given = as_probe(image)
    with open_probe(given.source, given._overrides(unsplit=True)) as probe:
        return drawn(lib.whorl_draw_overlay, probe.print.image, features._handle)


def enhance(
    source: FilePath | FileBytes | Array | Probe,
    *,
    step: int | None = None,
    stages: StageViewer | None = None,
    fast: bool = False,
    device: Device = "auto",
    threads: int | None = None,
    **options: Unpack[ProbeOptions],
) -> NDArray[np.uint8]:
    """Returns the whole print as dark ridges on white, at the same size.

    The network enhances a `latent`, unless `fast` or a `step` is given, and the adaptive filter
    any other print. The options are those of `extract`, but markup does not apply.
    """
    given = as_probe(source, **options)
    for name in "roi", "light_ridges", "markup":
        if name in options:
            raise TypeError(f"enhance takes the whole image as it is, and so no {name}")
    result = ffi.new("whorl_image **")
    with callbacks() as hooks:
        how = struct(
            "whorl_enhance_options",
            latent=bool(given.options.get("latent")),
            **_stage_fields(step, stages, hooks),
            **front_end(fast, device, threads),
        )
        with (
            open_probe(given.source, given._overrides(unsplit=True)) as probe,
            prefixing_errors(name_of(given.source)),
        ):
            if not probe.print.image:
                raise FormatError("holds minutiae, not an image")
            call(lib.whorl_enhance, probe.print.image, how, result, ffi.NULL)
            warn_of_notes(probe)
    with ffi.gc(result[0], lib.whorl_image_free) as image:
        return pixels_of(image)
