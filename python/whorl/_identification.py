"""The error rates of searches."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ._calls import (
    MAX_INT,
    CData,
    FilePath,
    from_text,
    whole,
)
from ._errors import (
    ArgumentError,
    warn,
)
from ._native import ffi, lib
from ._rates import Det, Rates, det_of
from ._scores import Score, read_table, score_at
from ._scratch import drawn
from ._truth import Mates, Truth


@dataclass(frozen=True, slots=True, kw_only=True)
class IdentificationRates(Rates):
    """From searches whose mates are known. A notebook shows the CMC."""

    ranks: tuple[tuple[str, int | None], ...] = field(repr=False)
    """Each probe's name, and its mate's rank if that was listed. A mate loses every tie."""
    cmc: tuple[float, ...]
    """The share of the searches with a mate within rank 1, 2 and so on."""
    open_set: Det | None
    """Its `fmr` is the FPIR with mates left out, and `fnmr` the FNIR; None if none is enrolled."""

    def plot(self) -> str:
        """The CMC, as SVG."""
        return drawn(lib.whorl_plot_cmc, self.cmc, len(self.cmc), len(self.ranks)).decode()

    _repr_svg_ = plot


@dataclass(frozen=True)
class KnownSearch:
    name: str
    candidates: Sequence[Score]  # best first
    searched: int = 0
    mate_enrolled: bool = True


def _rows_of(searches: Sequence[KnownSearch]) -> Iterator[Sequence[object]]:
    """A search without candidates has a row too, so that the file accounts for every probe."""
    for number, search in enumerate(searches, 1):
        for each in search.candidates or [Score(search.name, "", math.nan)]:
            yield *each, number, int(search.mate_enrolled), search.searched


def identification_rates(
    searches: Sequence[KnownSearch], mates: Mates, top: int
) -> IdentificationRates:
    """A candidate past `top` serves to show a tie at the last rank."""
    if not searches:
        raise ArgumentError("none of the probes has a mate in the truth")
    judged = ffi.new("whorl_judged_search[]", len(searches))
    groups = ffi.new("whorl_non_mates[]", len(searches))
    for i, search in enumerate(searches):
        known = [(each, mates.are(search.name, each.id)) for each in search.candidates]
        trials = [(each.score, mated) for each, mated in known[: top + 1]]
        judged[i] = lib.whorl_judge_search(trials, len(trials), len(trials) > top)
        judged[i].mate_enrolled = search.mate_enrolled
        for each, mated in known:
            if not mated:
                lib.whorl_count_non_mate(groups + i, each.fmr)
        if search.candidates and (unlisted := search.searched - len(search.candidates)) > 0:
            lib.whorl_count_unlisted(groups + i, unlisted, search.candidates[-1].fmr)
    rates = ffi.new("double[]", min(top, max(1, *(len(each.candidates) for each in searches))))
    lib.whorl_cmc(judged, len(judged), rates, len(rates))
    mated = any(each.mate_enrolled for each in searches)
    return IdentificationRates(
        ranks=tuple(
            (search.name, each.rank if 0 < each.rank <= top else None)
            for search, each in zip(searches, judged, strict=True)
        ),
        cmc=tuple(rates),
        open_set=det_of(lib.whorl_open_set_create, judged) if mated else None,
        _calibration=lib.whorl_calibration_of(groups, len(groups)),
        _columns=(*Score._fields, "search", "mate_enrolled", "searched"),
        _rows=lambda: _rows_of(searches),
    )


def _searches_in(table: CData) -> Iterator[KnownSearch]:
    def search_of(place: int) -> tuple[int, str]:
        return table.rows[place].search, from_text(table.rows[place].probe)

    for (_, name), group in itertools.groupby(range(table.count), search_of):
        places = list(group)
        scores = [
            each for each in (score_at(table, n) for n in places) if math.isfinite(each.score)
        ]
        first = table.rows + places[0]
        searched = lib.whorl_score_searched(table, first) if table.has_searched else 0
        yield KnownSearch(name, scores, searched, first.mate_enrolled)


def _search_of(name: str, found: Iterable[tuple[str, float]], sign: int) -> KnownSearch:
    scores = [Score(name, id, sign * score) for id, score in found]
    if any(math.isnan(each.score) for each in scores):
        raise ArgumentError(f"{name}: a score is NaN")
    return KnownSearch(name, sorted(scores, key=lambda each: -each.score))


def evaluate_scores(
    scores: FilePath | Mapping[str, Iterable[tuple[str, float]]],
    truth: Truth,
    *,
    top: int = 20,
    lower_is_better: bool = False,
    encoding: str | None = None,
) -> IdentificationRates:
    """Rates from any matcher's searches. `truth` is as for `Gallery.evaluate`.

    `scores` gives each probe's (id, score) pairs, of which a failed search has none. Or it is a
    table with the columns probe, id and score; a probe of the truth that this lacks is a miss.
    """
    mates = Mates(truth, encoding)
    if isinstance(scores, Mapping):
        sign = -1 if lower_is_better else 1
        searches = [_search_of(name, found, sign) for name, found in scores.items()]
        complete = True
    else:
        with read_table(scores, lower_is_better, encoding) as table:
            searches, complete = list(_searches_in(table)), table.lists_searches
    searches = [each for each in searches if mates.knows(each.name)]
    if searches and not complete and (absent := mates.others(each.name for each in searches)):
        warn(None, f"the scores lack {len(absent)} of the truth's probes; those are misses")
        searches += [KnownSearch(name, []) for name in absent]
    return identification_rates(searches, mates, whole("top", top, 1, MAX_INT))
