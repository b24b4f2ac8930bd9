"""Writing prints in other formats."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from ._calls import (
    CData,
    Device,
    fetch,
    fetch_bytes,
    from_text,
    holding,
    struct,
    to_position,
    to_text,
)
from ._errors import ArgumentError, FormatError, LimitError, prefixing_errors, warn
from ._files import notes_of, prints_of, read_file
from ._native import ffi, lib
from ._options import TransactionOptions, Unpack, check_keywords
from ._probe import (
    Probe,
    Source,
    as_probe,
    content_of,
    extract_probe,
    name_of,
    open_probe,
    warn_of_notes,
)


def write_options(options: TransactionOptions) -> CData:
    check_keywords(options, TransactionOptions)
    texts = [to_text(f"{tag}={text}") for tag, text in (options.get("fields") or {}).items()]
    return struct(
        "whorl_write_options",
        agency=to_text(options.get("agency")),
        destination=to_text(options.get("destination")),
        captured=to_text(options.get("captured")),
        fields=holding(ffi.new("char *[]", texts), texts),
        field_count=len(texts),
        keep_others=bool(options.get("keep_others")),
    )


def positions_of(probe: Probe, positions: Iterable[int]) -> list[int]:
    """The fingers that may have left a mark; without any, the probe's own."""
    own = probe.options.get("position")
    fingers = [to_position(each) for each in positions] or ([to_position(own)] if own else [])
    if len(fingers) > lib.WHORL_MAX_POSITIONS:
        raise LimitError(f"a mark takes at most {lib.WHORL_MAX_POSITIONS} positions")
    return fingers


def _bytes_fields(content: bytes) -> dict[str, object]:
    return {"data": ffi.from_buffer("uint8_t[]", content), "size": len(content)}


@dataclass(frozen=True)
class _Conversion:
    path: str | None
    format: CData
    options: CData

    def warn_of_losses(self, prints: list[CData], written: bytes, **original: object) -> bytes:
        done = struct(
            "whorl_conversion",
            prints=ffi.new("whorl_print[]", prints),
            print_count=len(prints),
            format=self.format,
            written=_bytes_fields(written),
            **original,
        )
        note = fetch(lib.whorl_conversion_losses, done)
        if losses := from_text(note.text):
            warn(self.path, losses)
        return written

    def warn_of_the_rest(self, opened: CData) -> None:
        note = ffi.new("whorl_note *")
        for number in itertools.count():
            if not lib.whorl_probe_input_loss(opened, self.format, self.options, number, note):
                return
            warn(self.path, from_text(note.text))

    def write(self, prints: list[CData], features: CData) -> bytes:
        how = features, self.format, self.options
        return fetch_bytes(lib.whorl_prints_to_bytes, prints, len(prints), *how)

    def write_minutiae(self, prints: list[CData]) -> bytes:
        takes_images = lib.whorl_is_transaction_format(self.format)
        kept = [each for each in prints if each.minutiae or takes_images]
        if not kept:
            raise FormatError("holds no minutiae; extract=True finds them")
        if lacking := len(prints) - len(kept):
            warn(
                self.path,
                f"{lacking} of its {len(prints)} prints have no minutiae, and are left out",
            )
        return self.warn_of_losses(kept, self.write(kept, ffi.NULL))

    def write_template(self, opened: CData, fingers: list[int]) -> bytes:
        if fingers:
            several = fingers if len(fingers) > 1 else []
            opened.print.position = 0 if several else fingers[0]
            opened.print.candidates = (several, len(several))
        return self.write([opened.print], opened.features)

    def write_image(self, opened: CData, content: bytes) -> bytes:
        if not opened.print.image:
            raise FormatError("holds minutiae, not an image")
        written = fetch_bytes(lib.whorl_image_to_bytes, opened.print.image, self.format)
        original = {"original": _bytes_fields(content), "original_print": opened.overrides.print}
        return self.warn_of_losses([opened.whole], written, **original)


def convert(
    source: Source | Probe,
    format: str,
    *,
    extract: bool = False,
    positions: Iterable[int] = (),
    fast: bool = False,
    device: Device = "auto",
    **options: Unpack[TransactionOptions],
) -> bytes:
    """A file's image or minutiae in another format, such as "png", "wsq", "iso" or "an2".

    Images become 8-bit grey. A format that holds several prints gets all of a plain source's, and
    the one print of a Probe. From "an2" to "an2" every record and field is kept. A warning names
    whatever is lost.

    Args:
        extract: Write the template, and in "an2" the image and the Probe's markup with it.
        positions: With that, the fingers that may have left the print.
    """
    probe, name = as_probe(source), to_text(format or "")
    is_image = lib.whorl_is_image_format(name)
    if not (is_image and not extract or lib.whorl_is_template_format(name)):
        kinds = "a template" if extract else "an image or a template"
        raise ArgumentError(f"{format!r} is no format of {kinds} that Whorl writes")
    job = _Conversion(name_of(probe.source), name, write_options(options))
    with prefixing_errors(job.path):
        if not (isinstance(source, Probe) or extract) and lib.whorl_format_holds_several(name):
            with read_file(probe) as file:
                for note in notes_of(file):
                    warn(job.path, note)
                return job.write_minutiae([each[0] for each in prints_of(file)])
        content, fingers = content_of(probe.source), positions_of(probe, positions)
        overrides = probe._overrides(any_size=not extract)
        overrides.position = fingers[0] if len(fingers) == 1 else 0
        with open_probe(probe.source, overrides, content) as opened:
            if extract:
                extract_probe(opened, fast, device, None)
            else:
                warn_of_notes(opened)
            if is_image:
                return job.write_image(opened, content)
            job.warn_of_the_rest(opened)
            return (
                job.write_template(opened, fingers)
                if extract
                else job.write_minutiae([opened.whole])
            )
