"""Temporary files, for what the library reads only from a path."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
