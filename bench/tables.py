"""The results as Markdown tables."""

import statistics
from collections.abc import Iterable, Iterator, Sequence

import peers
from runs import LATENT_RANKS, NonMate, PairSet, Probe, Report, SearchSet, Surfaces

CLAIMS = (0.01, 0.001, 0.0001)
PROBE_SIZES = ((0, 19), (20, 39), (40, 79), (80, None))  # minutiae
QUALITY_BANDS = ((0, 19), (20, 39), (40, 59), (60, 79), (80, 100))

Row = Sequence[str]


def show(title: str, header: Row, body: Iterable[Row]) -> None:
    rows = list(body)
    if not rows:
        return
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"## {title}\n")
    for label, *cells in (header, rule, *rows):
        figures = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print("|", " | ".join((label.ljust(widths[0]), *figures)), "|")
    print(flush=True)


def figure(value: float | None, decimals: int = 1) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"


def with_interval(share: Report, prefix: str = "", decimals: int = 1) -> str:
    value, low, high = (figure(share[prefix + end], decimals) for end in ("percent", "low", "high"))
    return f"{value} ({low} to {high})"


def mean_eer(sets: dict[str, PairSet]) -> float | None:
    rates = [each.report["eer_percent"] for each in sets.values()]
    return statistics.mean(rates) if len(rates) == len(peers.EER) else None


def show_verification(sets: dict[str, PairSet]) -> None:
    rows = [
        (
            name,
            *(figure(rate, 2) for rate in peers.EER[name]),
            with_interval(each.report, "eer_", 2),
            with_interval(each.report, "fmr100_"),
            with_interval(each.report, "fmr1000_"),
        )
        for name, each in sets.items()
    ]
    if (mean := mean_eer(sets)) is not None:
        rows.append(("**Mean**", *(figure(rate, 2) for rate in (*peers.MEAN_EER, mean)), "", ""))
    header = ("Set", "NBIS EER", "SourceAFIS EER", "Whorl EER", "FMR100", "FMR1000")
    show("Verification, %", header, rows)


def show_identification(sets: dict[str, SearchSet]) -> None:
    rows = [
        (
            label,
            str(report["results"][0]["of"]),
            *map(figure, peers.RANK_1.get(label, (None, None))),
            with_interval(report["results"][0]),
        )
        for each in sets.values()
        for label, report in each.reports.items()
    ]
    show("Rank 1, %", ("Set", "Probes", "NBIS", "SourceAFIS", "Whorl"), rows)


def show_open_set(sets: dict[str, SearchSet]) -> None:
    rows = []
    for name, each in sets.items():
        report = each.reports[f"{name}, held out"]
        shares = [*(point["fnir"] for point in report["open_set"]), *report["decision"].values()]
        rows.append((name, *map(with_interval, shares)))
    header = ("Set", "FNIR at FPIR 1%", "FNIR at FPIR 10%", "Default: missed", "Default: false hit")
    show("Open set, held out, %", header, rows)


def count_within(non_mates: list[NonMate], claim: float) -> int:
    return sum(each.fmr <= claim for each in non_mates)


def ratio_to_claim(non_mates: list[NonMate], claim: float) -> float:
    return count_within(non_mates, claim) / (claim * len(non_mates))


def pooled(sets: Iterable[PairSet | SearchSet]) -> list[NonMate]:
    return [non_mate for each in sets for non_mate in each.non_mates]


def non_mate_groups(
    pairs: dict[str, PairSet], searches: dict[str, SearchSet]
) -> Iterator[tuple[str, list[NonMate]]]:
    for title, sets in (("held out", {**searches}), ("verify", {**pairs})):
        yield from ((name, each.non_mates) for name, each in sets.items())
        everyone = pooled(sets.values())
        yield f"**{title}, pooled**", everyone
        for low, high in PROBE_SIZES:
            sized = [e for e in everyone if low <= e.probe_minutiae <= (high or e.probe_minutiae)]
            yield f"{title}, {low} {f'to {high}' if high else 'or more'} minutiae", sized


def show_calibration(
    pairs: dict[str, PairSet],
    searches: dict[str, SearchSet],
    look_alikes: dict[str, list[NonMate]],
) -> None:
    rows = [
        (
            label,
            f"{len(group):,}",
            *(f"{ratio_to_claim(group, c):.2f} ({count_within(group, c)})" for c in CLAIMS),
        )
        for label, group in (*non_mate_groups(pairs, searches), *look_alikes.items())
        if group
    ]
    header = ("Non-mates", "Comparisons", *(f"fmr at most {claim:g}" for claim in CLAIMS))
    show("False matches observed over false matches claimed (and their number)", header, rows)


def area_under_roc(probes: list[Probe]) -> float | None:
    """The chance that a probe that was found has a higher quality than one that was missed."""
    found = [each.quality for each in probes if each.found]
    missed = [each.quality for each in probes if not each.found]
    wins = [(a > b) + (a == b) / 2 for a in found for b in missed]
    return statistics.mean(wins) if wins else None


def misses_in_lowest_tenth(probes: list[Probe]) -> float:
    """Probes tied at the tenth's edge share the places that are left."""
    places = len(probes) / 10
    edge = sorted(each.quality for each in probes)[int(places)]
    below = [not each.found for each in probes if each.quality < edge]
    tied = [not each.found for each in probes if each.quality == edge]
    return sum(below) + (places - len(below)) * statistics.mean(tied)


def quality_row(label: str, probes: list[Probe]) -> Row:
    bands = ([p.found for p in probes if low <= p.quality <= high] for low, high in QUALITY_BANDS)
    misses, lowest = sum(not each.found for each in probes), misses_in_lowest_tenth(probes)
    return (
        label,
        *(f"{100 * statistics.mean(band):.0f}% of {len(band)}" if band else "-" for band in bands),
        f"{lowest / (len(probes) / 10):.0%}",
        f"{lowest / misses:.0%} of {misses}" if misses else "-",
        figure(area_under_roc(probes), 2),
    )


def show_quality(sets: dict[str, SearchSet]) -> None:
    groups = {name: each.probes for name, each in sets.items()}
    if len(groups) > 1:
        groups["**pooled**"] = [probe for probes in groups.values() for probe in probes]
    bands = (f"{low} to {high}" for low, high in QUALITY_BANDS)
    header = ("Set", *bands, "Lowest tenth: missed", "Its share of all misses", "ROC area")
    show("Rank 1 by probe quality, held out", header, (quality_row(*g) for g in groups.items()))


def target(label: str, peer: str, goal: str, measured: str, met: bool) -> Row:
    return (label, peer, goal, measured, "yes" if met else "**no**")


def verification_targets(sets: dict[str, PairSet]) -> Iterator[Row]:
    if (mean := mean_eer(sets)) is None:
        return
    goal, peer = peers.TARGET_MEAN_EER, figure(min(peers.MEAN_EER), 2)
    yield target("verify, mean EER %", peer, f"at most {goal}", figure(mean, 2), mean <= goal)
    ahead = sum(each.report["eer_percent"] < min(peers.EER[name]) for name, each in sets.items())
    yield target(
        "verify, sets below both peers", "", str(len(sets)), str(ahead), ahead == len(sets)
    )


def search_targets(sets: dict[str, SearchSet]) -> Iterator[Row]:
    for name, each in sets.items():
        label, goal = f"{name}, held out", peers.TARGET_RANK_1[name]
        first = each.reports[label]["results"][0]
        peer = figure(max(filter(None, peers.RANK_1.get(label, ())), default=None))
        met = first["percent"] >= goal
        yield target(f"{label}, rank-1 %", peer, f"at least {goal}", with_interval(first), met)


def hit_targets(sets: dict[str, SearchSet]) -> Iterator[Row]:
    for name, goal in peers.TARGET_HITS.items():
        if name in sets:
            missed = sets[name].reports[f"{name}, held out"]["decision"]["missed"]
            ends = {"percent": "percent", "low": "high", "high": "low"}
            hits = {end: 100 - missed[other] for end, other in ends.items()}
            label, met = f"{name}, held out, mate called a hit %", hits["percent"] >= goal
            yield target(label, "", f"at least {goal}", with_interval(hits), met)


def scene_targets(scenes: SearchSet) -> Iterator[Row]:
    most, count = peers.TARGET_OFF_SKIN, len(scenes.off_skin)
    share = 100 * sum(scenes.off_skin) / count if count else None
    label, met = "scenes, held out, minutiae off any skin %", share is not None and share <= most
    yield target(label, "", f"at most {most}", f"{figure(share)} of {count:,}", met)

    least, area = peers.TARGET_QUALITY_AREA, area_under_roc(scenes.probes)
    label, met = "scenes, held out, ROC area of quality", area is not None and area >= least
    yield target(label, "", f"at least {least}", figure(area, 2), met)


def surface_targets(surfaces: Surfaces) -> Iterator[Row]:
    hits = f"{surfaces.hits} of {surfaces.count}"
    yield target("surfaces without a print, hits", "", "0", hits, surfaces.hits == 0)
    least, share = peers.TARGET_SURFACES_REFUSED, 100 * surfaces.refused / surfaces.count
    label = "surfaces without a print, refused %"
    yield target(label, "", f"at least {least}", figure(share), share >= least)


def calibration_targets(
    pairs: dict[str, PairSet],
    searches: dict[str, SearchSet],
    look_alikes: dict[str, list[NonMate]],
) -> Iterator[Row]:
    groups = [pooled(pairs.values()), *(each.non_mates for each in searches.values())]
    groups = [group for group in (*groups, *look_alikes.values()) if group]
    factor = peers.TARGET_FMR_FACTOR
    for claim in CLAIMS if groups else ():
        ratio = max(ratio_to_claim(group, claim) for group in groups)
        label = f"worst set, false matches over the claim at {claim:g}"
        yield target(label, "", f"at most {factor}", figure(ratio, 2), ratio <= factor)


def latent_target(rank: int | None, synthetic: int) -> Row:
    label = f"real latent, rank with {synthetic:,} synthetic prints"
    return target(label, "", "1", str(rank or f"past {LATENT_RANKS}"), rank == 1)
