"""Callbacks from C, and the two ways in which Ctrl-C ends a long call."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeAlias

from ._calls import CData
from ._native import ffi

Progress: TypeAlias = Callable[[int, int], object]

SIGNAL_SECONDS = 0.1  # a signal that comes just as a wait begins does not wake it


class Callbacks:
    """Python functions for C to call. The first exception in any of them cancels the C call.

    That is also how Ctrl-C works: Python raises KeyboardInterrupt in the next callback.
    """

    def __init__(self, progress: Progress | None) -> None:
        self.failures: list[BaseException] = []
        failures = self.failures

        def report(_user: CData, done: int, total: int) -> bool:
            if progress and not failures:
                progress(done, total)
            return not failures

        self.progress = {"report": self.wrap("bool(void *, uint64_t, uint64_t)", report)}

    def wrap(self, signature: str, function: Callable[..., object]) -> CData:
        failures = self.failures
        return ffi.callback(
            signature, function, onerror=lambda _, error, __: failures.append(error)
        )


@contextmanager
def callbacks(progress: Progress | None = None) -> Iterator[Callbacks]:
    """Ends by raising what a callback raised, in place of the library's "cancelled"."""
    made = Callbacks(progress)
    try:
        yield made
    finally:
        if made.failures:
            raise made.failures[0] from None


def abandonable(work: Callable[[], CData]) -> CData:
    """For a call without callbacks: Ctrl-C ends the wait, and the work ends unheeded.

    `work` must therefore hold its own references to all that it uses.
    """
    if threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[CData] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="whorl", daemon=True).start()
    while not outcome.done():
        wait([outcome], SIGNAL_SECONDS)
    return outcome.result()
