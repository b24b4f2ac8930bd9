"""Temporary files, for what the library reads or writes only by a path."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ._calls import CData, call, to_path
from ._errors import Error


@contextmanager
def scratch_path() -> Iterator[Path]:
    """An unused path in a private folder. Errors do not name it, since the caller never saw it."""
    with tempfile.TemporaryDirectory(prefix="whorl-") as folder:
        path = Path(folder, "input")
        try:
            yield path
        except Error as error:
            error.args = (str(error).removeprefix(f"{path}: "),)
            raise


def drawn(function: CData, *arguments: object) -> bytes:
    """The file that a function writes, whose next parameter is a path."""
    with scratch_path() as path:
        call(function, *arguments, to_path(path))
        return path.read_bytes()
