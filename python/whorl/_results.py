"""What a search gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

from ._calls import CData, struct, to_number, to_text
from ._errors import ArgumentError, Error
from ._matching import Candidate
from ._notebook import Report, image_tag, table


class Candidates(list[Candidate]):
    """A list, best first. A notebook shows it as a table, with a picture of the first."""

    probe: str | None = None
    """The probe's path, if it had one."""
    print_number: int = 1
    """Which print of its file it was."""
    searched: int = 0
    """How many prints passed the filters."""
    error: Error | None = None
    """Why the probe was skipped, in a batch."""
    _reporter: Callable[[CData], bytes] | None = None

    def report(
        self,
        *,
        case: str | None = None,
        exhibit: str | None = None,
        candidate: Candidate | None = None,
        mark: int | None = None,
    ) -> Report:
        """The report on this search of a gallery, with the decisions on the probe's mark.

        It compares the probe with `candidate`, by default the first. `mark` is the mark's number,
        if several lie where the probe does.
        """
        if not self._reporter:
            raise ArgumentError("only the result of a gallery's search has a report, and no copy")
        details = struct(
            "whorl_case_report",
            case_id=to_text(case),
            exhibit=to_text(exhibit),
            candidate=candidate and candidate.print,
            mark=None if mark is None else to_number("mark", mark),
        )
        return Report(self._reporter(details).decode())

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        facts = {name: value for name, value in vars(self).items() if name != "_reporter"}
        return Candidates, (list(self),), facts

    def _repr_html_(self) -> str:
        rows = _ranked(self, lambda each: (each.position, len(each.pairs)))
        shown = table(["rank", "id", "score", "fpir", "decision", "position", "pairs"], rows)
        png = self[0]._repr_png_() if self else None
        return shown + (image_tag(png, f"The probe beside {self[0].id}") if png else "")


@dataclass(frozen=True, slots=True, kw_only=True)
class FusedCandidate:
    """A person, judged by several probes at once."""

    id: str
    score: float
    fmr: float
    fpir: float
    """The chance that some non-mate among the people searched does as well."""
    is_hit: bool
    best: tuple[Candidate | None, ...] = field(repr=False)
    """For each probe, this person's best print; None if none has a position that fits."""

    def _repr_html_(self) -> str:
        drawn = (each._repr_png_() for each in self.best if each)
        pictures = "".join(image_tag(png, f"A probe beside {self.id}") for png in drawn if png)
        rows = (row[1:] for row in _ranked([self], lambda _: ()))
        return table(["id", "score", "fpir", "decision"], rows) + pictures


def _ranked(found: Iterable[Any], more: Callable[[Any], tuple[int, ...]]) -> list[list[object]]:
    return [
        [rank, each.id, f"{each.score:.2f}", f"{each.fpir:.2g}"]
        + ["hit" if each.is_hit else "no-hit", *more(each)]
        for rank, each in enumerate(found, 1)
    ]
