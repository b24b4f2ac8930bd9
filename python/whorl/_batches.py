"""Many inputs at once."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypeVar

import numpy as np

from ._calls import FileBytes, FilePath, from_text, list_files
from ._errors import Error
from ._interrupts import Progress
from ._native import lib
from ._options import ProbeOptions, Unpack
from ._probe import Probe, Source, as_probe, count_prints, name_of
from ._template import Template

T = TypeVar("T")
R = TypeVar("R")
Probes: TypeAlias = FilePath | Probe | Iterable[Source | Probe]


def files_under(paths: Sequence[FilePath]) -> list[tuple[str, str]]:
    """Each file's path, and its name without the extension."""
    with list_files(paths) as files:
        found = (lib.whorl_file_list_at(files, i) for i in range(lib.whorl_file_list_count(files)))
        return [(from_text(each.path), from_text(each.name)) for each in found]


def each_file(probes: Probes, **options: Unpack[ProbeOptions]) -> list[Probe]:
    """A folder stands for its files."""
    if isinstance(probes, FileBytes | np.ndarray | Template):
        raise TypeError(f"expected a path or several prints, not one {type(probes).__name__}")
    found = []
    for given in [probes] if isinstance(probes, str | os.PathLike | Probe) else probes:
        probe = as_probe(given, **options)
        path = name_of(probe.source)
        files = files_under([path]) if path else None
        found += [probe] if files is None else [Probe(each, **probe.options) for each, _ in files]
    return found


def each_print(probe: Probe) -> list[Probe]:
    """The prints of its file, unless it has chosen one. Any fault is left to opening them."""
    try:
        count = 1 if probe.options.get("print_number") else count_prints(probe)
    except Error:
        count = 1
    return [probe] if count == 1 else [as_probe(probe, print_number=n + 1) for n in range(count)]


def in_threads(
    work: Callable[[T], R], items: Sequence[T], threads: int, progress: Progress | None
) -> list[R]:
    """The results in order. Ctrl-C, or any exception, waits only for the items that have begun."""
    results: list[R] = []
    pool = ThreadPoolExecutor(threads or os.cpu_count())
    try:
        for result in pool.map(work, items):
            results.append(result)
            if progress:
                progress(len(results), len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
