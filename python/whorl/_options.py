"""The keywords that several calls share. Each may be left out."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from ._calls import Device, FileBytes, FilePath
from ._markup import Channel, Mirrored, Region, Resolution
from ._template import Minutia, Template

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:
    from typing_extensions import Unpack as Unpack

IfTaken: TypeAlias = Literal["refuse", "replace", "add"]


class ReadOptions(TypedDict, total=False):
    """How a file is read.

    Attributes:
        ppi: The resolution, or a pair across and down. By default it is what the file says, or else
            500, unless the ridges show that to be wrong. "auto" goes by them even where they could
            be a child's.
        format: One that the content does not give away, such as "xyt-m1".
        size: The width and height of raw pixels.
        encoding: Of a table or a transaction's text, if that is not UTF-8.
    """

    ppi: Resolution
    format: str | None
    size: tuple[int, int] | None
    encoding: str | None


class ProbeOptions(ReadOptions, total=False):
    """ReadOptions, and what is known of a print. They overrule any markup in its file.

    Attributes:
        print_number: Which print of a file that holds several, from 1.
        latent: The image is a scene mark.
        roi: Only this part of it, in pixels: a box (x, y, width, height), or a polygon's (x, y)
            corners.
        light_ridges: The ridges are lighter than the valleys.
        adjust: Steps that come before all else, such as "crop:0,0,900,700 pattern".
        channel: Of a colour image. By default a latent is taken in the mix of channels that shows
            its ridges best, with a warning if that is not plain grey.
        orientation: The fingertip points so many degrees left of up. Unless `rotation` is given,
            30 degrees either way of that are searched.
        mirrored: Whether the lift is reversed, or "maybe" to try it both ways.
        rotation: Allow only so many degrees either way, instead of any turn.
        markup: The minutiae that an examiner marked on the image, or a file of such markup.
        ignore_markup: Work from the image alone, whatever its own file has marked.
        position: The ANSI/NIST-ITL finger position that it is known to show.
    """

    print_number: int | None
    latent: bool
    roi: Region | None
    light_ridges: bool
    adjust: str | None
    channel: Channel
    orientation: float | None
    mirrored: Mirrored | None
    rotation: float | None
    markup: FilePath | FileBytes | Template | Sequence[Minutia] | None
    ignore_markup: bool
    position: int


class FilterOptions(TypedDict, total=False):
    """Which prints are searched, and how many are listed.

    Attributes:
        top: The most candidates to return; 20 by default.
        positions: Search only the prints that show this skin, or whose position is unknown.
        collection: Search only this collection.
        exhaustive: Score every print, not just a short list.
    """

    top: int
    positions: Iterable[int] | None
    collection: str | None
    exhaustive: bool


class SearchOptions(ProbeOptions, FilterOptions, total=False):
    """ProbeOptions and FilterOptions, with `fast` and `device` as for `extract`.

    Attributes:
        fpir: The accepted chance of a false hit in a search, 0.01 by default. It decides `is_hit`.
    """

    fpir: float
    fast: bool
    device: Device


class RecordOptions(ReadOptions, total=False):
    """ReadOptions, and how a file is enrolled, with `fast` and `device` as for `extract`.

    Attributes:
        id: The person. For a path it is by default the file's name without its extension.
        id_from: Without an `id`: "name", "path" for the path below the folder given, or a
            transaction's Type-2 field, such as "2.015".
        collection: By default the person's own, or "known" for a new one.
        position: The ANSI/NIST-ITL finger position, instead of what the file says.
        impression: Its impression type, likewise.
        metadata: Keys to set for the person.
        full_name: Their name, kept as the key "name".
        born: Their date of birth, as "1975-06-20", kept as "born".
        update_metadata: Change the values that the person has, instead of raising ConflictError.
            So does `if_taken="replace"`.
        if_taken: If the id has other records: "refuse" by default, "replace" them, or "add".
        keep_images: Keep the file in the gallery, as by default, and not just its checksum.
    """

    id: str | None
    id_from: str
    collection: str | None
    position: int | None
    impression: int | None
    metadata: Mapping[str, str] | None
    full_name: str | None
    born: str | None
    update_metadata: bool
    if_taken: IfTaken
    keep_images: bool
    fast: bool
    device: Device


class TransactionOptions(TypedDict, total=False):
    """What is written into an ANSI/NIST-ITL transaction. The rest stays as it is.

    Attributes:
        agency: The sender.
        destination: The receiving agency.
        captured: The date of capture, as "2031-05-17".
        fields: Any other Type-1 or Type-2 fields, by tag, as {"2.010": "2031-114"}.
        keep_others: Keep the prints that `print_number` leaves.
    """

    agency: str | None
    destination: str | None
    captured: str | None
    fields: Mapping[str, str] | None
    keep_others: bool


def check_keywords(options: Mapping[str, object], kind: type) -> None:
    """Python itself checks no keyword that goes into `**options`."""
    for name in options:
        if name not in kind.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}; see whorl.{kind.__name__}")


def only(options: Mapping[str, object], kind: type) -> Any:
    """Those that are of this kind."""
    return {name: value for name, value in options.items() if name in kind.__annotations__}
