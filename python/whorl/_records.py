"""The library's structs, lists and JSON as frozen dataclasses, filled in by their fields' types."""

import dataclasses
import json
from collections.abc import Callable, Iterator
from datetime import datetime
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin

from ._calls import CData, fetch_bytes, from_text
from ._interrupts import callbacks
from ._native import ffi

T = TypeVar("T")

PAGE = 1000  # items listed at a time


class Point(NamedTuple):
    """In an image's own pixels, from its top left."""

    x: float
    y: float


def _without_none(kind: Any) -> Any:
    if get_origin(kind) not in (Union, UnionType):
        return kind
    return next(each for each in get_args(kind) if each is not NoneType)


def _convert(kind: Any, value: Any) -> Any:
    kind = _without_none(kind)
    if value is None:
        return None
    if kind is datetime:
        return datetime.fromisoformat(value.replace("Z", "+00:00"))
    if kind is Point:
        return Point(**value)
    if get_origin(kind) is tuple:
        return tuple(_convert(get_args(kind)[0], each) for each in value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return from_json(kind, value)
    return value


def _fields(kind: Any) -> dict[str, Any]:
    return {each.name: each.type for each in dataclasses.fields(kind)}


def from_json(kind: type[T], members: dict[str, Any]) -> T:
    return kind(**{name: _convert(each, members[name]) for name, each in _fields(kind).items()})


def from_struct(kind: type[T], source: CData, /, **given: object) -> T:
    """The fields not `given` are the struct's. Where one may be None, that is 0, NULL or ""."""
    for name, each in _fields(kind).items():
        if name not in given:
            value = getattr(source, name)
            if isinstance(value, ffi.CData):
                value = text_or_none(value) or ""
            given[name] = _convert(each, value or None if NoneType in get_args(each) else value)
    return kind(**given)


def text_or_none(text: CData) -> str | None:
    return from_text(text) if text else None


def items_of(array: CData, count: int) -> list[CData]:
    return [array[i] for i in range(count)]


def fetch_json(function: CData, *arguments: object) -> Any:
    return json.loads(fetch_bytes(function, *arguments).decode(errors="surrogateescape"))


def visited(
    item: str, convert: Callable[[CData], T], run: Callable[[CData], None], most: int | None = None
) -> list[T]:
    """`run` is given a C visitor of structs of the type `item`, and this gives what it visits."""
    found: list[T] = []

    def visit(_user: CData, each: CData) -> bool:
        found.append(convert(each))
        return len(found) != most

    with callbacks() as hooks:
        run(hooks.wrap(f"bool(void *, const {item} *)", visit))
    return found


def read_page(item: str, convert: Callable[[CData], T], run: Callable[[CData], None]) -> list[T]:
    return visited(item, convert, run, PAGE)


def paged(read: Callable[[T | None], list[T]]) -> Iterator[T]:
    """`read` gives up to PAGE items that follow one. The gallery is closed between the pages."""
    page = read(None)
    yield from page
    while len(page) == PAGE:
        page = read(page[-1])
        yield from page
