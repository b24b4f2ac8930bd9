"""A gallery kept loaded between searches."""

import os
import threading
from pathlib import Path

from ._calls import CData, create, struct, to_path
from ._native import lib


class Residents:
    """A whorl_resident for each device, loaded by the first search that asks for it."""

    def __init__(self, path: Path, **options: object) -> None:
        """The options are fields of whorl_resident_options."""
        self._path = path
        self._options = options
        self._loading = threading.Lock()
        # By process as well, since a resident's thread does not follow a fork.
        self._loaded: dict[tuple[int, int], CData] = {}

    def serving(self, device: int, progress: CData) -> CData:
        key = (os.getpid(), device)
        with self._loading:
            if key not in self._loaded:
                self._loaded[key] = self._load(device, progress)
        return self._loaded[key]

    def _load(self, device: int, progress: CData) -> CData:
        owner = os.getpid()

        def close(resident: CData) -> None:
            if os.getpid() == owner:
                lib.whorl_resident_close(resident)

        options = struct(
            "whorl_resident_options", device=device, progress=progress, **self._options
        )
        return create(lib.whorl_resident_open, close, to_path(self._path), options)
