"""An exception for each status of the C library, and the one warning."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import ClassVar


class Error(Exception):
    """The base of Whorl's errors. `code` is stable, and the same as in the command's JSON."""

    code: ClassVar[str] = "unknown"


class ArgumentError(Error, ValueError):
    """The caller asked for something impossible."""

    code = "bad_argument"


class OutOfMemoryError(Error, MemoryError):
    """The host's memory ran out."""

    code = "out_of_memory"


class FileError(Error, OSError):
    """The system refused to read or write."""

    code = "io"


class NotFoundError(Error, FileNotFoundError, LookupError):
    """There is no such file, person or print."""

    code = "not_found"


class FormatError(Error, ValueError):
    """The file is not of a kind that Whorl reads."""

    code = "unknown_format"


class DamagedError(FormatError):
    """The file is of a known kind, but cut short or inconsistent."""

    code = "damaged"


class VersionError(FormatError):
    """The file was written by a newer Whorl."""

    code = "newer_version"


class LimitError(Error, ValueError):
    """The input is past a documented limit of size."""

    code = "over_limit"


class PoorPrintError(Error, ValueError):
    """The input is readable, but too small or without usable ridges."""

    code = "poor_print"


class ConflictError(Error):
    """The id is taken by something else."""

    code = "conflict"


class DeviceError(Error):
    """The device asked for is absent, full or failed."""

    code = "device"


class WhorlWarning(UserWarning):
    """Something was passed over or is in doubt, and the work went on."""


BY_CODE = {kind.code: kind for kind in Error.__subclasses__() + FormatError.__subclasses__()}


@contextmanager
def prefixing_errors(name: str | None) -> Iterator[None]:
    """Puts the name of a file, if there is one, before the message of an error."""
    try:
        yield
    except Error as error:
        if name and not isinstance(error, DeviceError) and not str(error).startswith(f"{name}: "):
            error.args = (f"{name}: {error}",)
        raise


def warn(name: str | None, message: str) -> None:
    """Warns about a file, at the line that called the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith(("whorl.", "contextlib")):
        frame, level = frame.f_back, level + 1
    warnings.warn(f"{name}: {message}" if name else message, WhorlWarning, stacklevel=level)
