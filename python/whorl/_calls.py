"""Calling the C library: statuses, ownership, strings and options.

cffi releases the GIL around every call. A handle is freed with its last reference, so one that a
call is using outlives whatever another thread closes.
"""

import functools
import operator
import os
from collections.abc import Callable, Sequence
from datetime import date, datetime, timezone
from typing import Any, Literal, TypeAlias, get_args

from ._errors import BY_CODE, ArgumentError, Error
from ._native import ffi, lib

CData: TypeAlias = Any
FilePath: TypeAlias = str | os.PathLike[str]
FileBytes: TypeAlias = bytes | bytearray | memoryview
Size: TypeAlias = tuple[int, int]
Time: TypeAlias = str | date
Device: TypeAlias = Literal["auto", "cpu", "cuda", "opencl"]
Gpus: TypeAlias = tuple[int, ...]  # empty for all

MAX_THREADS = 1024
MAX_GPU_NUMBER = 255
MAX_INT = 2**31 - 1
MAX_NUMBER = 2**63 - 1

# A forked child, as multiprocessing makes, would wait for ever on its parent's OpenMP threads.
os.register_at_fork(before=lib.dismiss_threads)


def version() -> str:
    return from_text(lib.whorl_version())


def exception_for(error: CData) -> Error:
    kind = BY_CODE.get(from_text(lib.whorl_status_code(error.status)), Error)
    return kind(from_text(error.message))


def call(function: CData, *arguments: object) -> None:
    """Calls a function whose last parameter is a whorl_error, and raises that."""
    error = ffi.new("whorl_error *")
    if function(*arguments, error) != lib.WHORL_OK:
        raise exception_for(error)


def fetch(function: CData, *arguments: object) -> CData:
    """The same for a function that fills in the parameter after `arguments`, which is returned."""
    result = ffi.new(ffi.typeof(function).args[len(arguments)])
    call(function, *arguments, result)
    return result


def create(function: CData, free: Callable[[CData], object], *arguments: object) -> CData:
    """The same for a new handle, which a `with` block or its last reference frees."""
    return ffi.gc(fetch(function, *arguments)[0], free)


def fetch_bytes(function: CData, *arguments: object) -> bytes:
    with ffi.gc(fetch(function, *arguments), lib.whorl_bytes_free) as result:
        return bytes(ffi.buffer(result.data, result.size))


def holding(pointer: CData, held: object) -> CData:
    """The pointer, keeping alive what the memory behind it points to."""
    # This destructor does nothing and, being built in, cannot swallow a Ctrl-C.
    return ffi.gc(pointer, {"held": held}.get)


def struct(kind: str, /, **fields: object) -> CData:
    """A pointer to a struct, zeroed but for the fields that are not None, which it keeps alive."""
    given = {name: value for name, value in fields.items() if value is not None}
    return holding(ffi.new(f"{kind} *", given), given)


def _terminated(encoded: bytes) -> CData:
    if b"\0" in encoded:
        raise ArgumentError(f"{encoded!r} holds a null character")
    return ffi.new("char[]", encoded)


def to_text(text: str | None) -> CData:
    if text is None:
        return ffi.NULL
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return _terminated(text.encode(errors="surrogateescape"))


def to_id(id: str) -> CData:
    if id is None or id == "":
        raise ArgumentError("the id is missing")
    return to_text(id)


def to_path(path: FilePath) -> CData:
    if not isinstance(path, str | os.PathLike):  # bytes are a file's content, never its name
        raise TypeError(f"expected a path, not {type(path).__name__}")
    return _terminated(os.fsencode(path))


def from_text(text: CData) -> str:
    return bytes(ffi.string(text)).decode(errors="surrogateescape")


def whole(name: str, value: int, least: int, most: int) -> int:
    """Checks a number here, since C would take 0 for the default and cannot hold every int."""
    if not least <= operator.index(value) <= most:
        raise ArgumentError(f"{name} must be {least} to {most}, not {value}")
    return int(value)


def choice(name: str, value: str, names: Sequence[str]) -> int:
    """The constant of a C enum, whose members `names` lists in their order."""
    if value not in names:
        raise ArgumentError(f"{name} must be one of {', '.join(map(repr, names))}, not {value!r}")
    return names.index(value)


def to_device(device: Device) -> int:
    return choice("device", device, get_args(Device))


def gpu_fields(gpus: Gpus) -> dict[str, Any]:
    """Those of a whorl_gpus."""
    return {"count": len(gpus), "numbers": gpus}


def to_gpus(gpus: Sequence[int] | None) -> Gpus:
    if gpus is None:
        return ()
    whole("the number of gpus", len(gpus), 1, lib.WHORL_MAX_GPUS)
    numbers = tuple(whole("a GPU's number", number, 0, MAX_GPU_NUMBER) for number in gpus)
    call(lib.whorl_gpus_check, struct("whorl_gpus", **gpu_fields(numbers)))
    return numbers


def size_fields(size: Size | None) -> dict[str, int]:
    """The width and height of raw pixels, as options have them."""
    if size is None:
        return {}
    if len(size) != 2:
        raise ArgumentError(f"a size is (width, height), not {size}")
    width, height = (whole("size", each, 1, MAX_INT) for each in size)
    return {"width": width, "height": height}


def to_threads(threads: int | None) -> int:
    return 0 if threads is None else whole("threads", threads, 1, MAX_THREADS)


def to_position(position: int) -> int:
    return whole("a position", position, 0, lib.WHORL_POSITION_MAX)


def to_number(noun: str, number: int) -> int:
    """One that the gallery gave to a print, a mark or the like."""
    return whole(f"a {noun}'s number", number, 1, MAX_NUMBER)


def to_time(time: Time | None) -> CData:
    """A datetime without a zone is local, as elsewhere in Python. A date or a text is UTC."""
    if isinstance(time, datetime):
        return to_text(time.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"))
    return to_text(time.isoformat() if isinstance(time, date) else time)


def save_file(path: FilePath, content: bytes) -> None:
    """It does not replace what may be the only copy of an image."""
    data = ffi.from_buffer("uint8_t[]", content)
    call(lib.whorl_check_overwrite, to_path(path))
    call(lib.whorl_save_file, to_path(path), struct("whorl_bytes", data=data, size=len(content)))


def list_files(paths: Sequence[FilePath]) -> CData:
    """A whorl_file_list, with folders read recursively."""
    names = [to_path(path) for path in paths]
    return create(lib.whorl_list_files, lib.whorl_file_list_free, names, len(names))


@functools.cache
def _extractor(gpus: Gpus) -> CData:
    return fetch(lib.whorl_extractor_create_on, struct("whorl_gpus", **gpu_fields(gpus)))[0]


def means(device: Device, threads: int | None, gpus: Gpus = ()) -> dict[str, object]:
    """The options that say where an image is worked on."""
    on_gpu = device == "cuda" or (gpus and device == "auto")
    return {
        "device": to_device(device),
        "extractor": _extractor(gpus) if on_gpu else None,
        "threads": to_threads(threads),
    }


def front_end(
    fast: bool, device: Device, threads: int | None, gpus: Gpus = ()
) -> dict[str, object]:
    """The options that enhancing, extracting and enrolling share."""
    chosen = lib.WHORL_FRONT_END_ADAPTIVE if fast else lib.WHORL_FRONT_END_DEFAULT
    return {"front_end": chosen, **means(device, threads, gpus)}
