"""Fits the weights of the matcher's terms, and writes src/match/fitted.h."""

import argparse
import math
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from searches import Comparisons, Exemplar, Relation, Tools, read_markup

MATCH = Path(__file__).parent.parent / "src" / "match"
MODELS = 5

# The shares of the fit that mates and non-mates have, by the probe's kind and if it is synthetic.
SHARES = {
    ("mark", False): (0.6, 0.8),
    ("print", False): (0.15, 0.1),
    ("markup", False): (0.7, 0.5),
    ("mark", True): (0.25, 0.35),
    ("print", True): (0, 0.35),
}
# The weight of a row from the adaptive front end, by relation. It is not the default, so its mates
# matter less; but it invents ridges that follow the flow, so its look-alikes are the hardest.
FAST_WEIGHTS = np.array([0.3, 5, 1])
# Log odds against a mate, with their shares: a small gallery ranks weak marks, a large one decides.
PRIORS = ((2, 0.5), (7, 1))
HOPELESS = 2e-3  # the chance granted to any mate, so that lost causes do not steer the fit
SHRINKAGE = 3e-4

TAIL = 3e-3  # the share of look-alikes from which their tail is measured
EXCESS = 1.4  # how much more often than claimed the hardest of them may match there
CLAIMS = (1e-2, 1e-3, 1e-4)

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]


def term_names() -> list[str]:
    text = (MATCH / "evidence.h").read_text()
    return re.findall(r"^    (WH_\w+),", text, re.MULTILINE)[:-1]


def bounds(name: str) -> tuple[float | None, float | None]:
    """Each term keeps its natural sign, so that the weights hold beyond the data."""
    if name == "WH_ONE":
        return None, None
    if name == "WH_EXCESS_SIZE":
        return 0, 0  # it is known, and set after the fit
    return (None, 0) if re.search("SIZE|MISSES|OVERHANG", name) else (0, None)


def row_shares(compared: Comparisons) -> Array:
    shares = np.zeros(len(compared.pairs))
    for group, (mates, non_mates) in SHARES.items():
        for relation, share in zip(Relation, (mates, non_mates, non_mates / 2), strict=True):
            rows = compared.of(*group) & (compared.relations == relation)
            shares[rows] = share / max(rows.sum(), 1)
    is_fast = compared.where(lambda probe: probe.fast)
    return shares * np.where(is_fast, FAST_WEIGHTS[compared.relations], 1)


def surprise(
    weights: Array, terms: Array, is_mate: Mask, shares: Array, prior: float
) -> tuple[float, Array]:
    """That of a logistic regression on each comparison's best alignment, and its gradient."""
    best = terms[np.arange(len(terms)), (terms @ weights).argmax(1)]
    log_odds = best @ weights - prior
    chance = expit(log_odds)
    costs = np.where(
        is_mate, -np.log(chance + HOPELESS), math.exp(prior) * np.logaddexp(0, log_odds)
    )
    slopes = chance * np.where(is_mate, (chance - 1) / (chance + HOPELESS), math.exp(prior))
    return float(shares @ costs), (shares * slopes) @ best


def fit_log_ratio(compared: Comparisons) -> Array:
    """Weights under which the terms add up to the log of the likelihood ratio."""
    means, units = compared.terms.mean((0, 1)), compared.terms.std((0, 1)) + 1e-3
    means[0], units[0] = 0, 1  # the constant
    scaled = ((compared.terms - means) / units).astype(np.float64)
    rows = (scaled, compared.relations == Relation.MATE, row_shares(compared))

    def cost(weights: Array, priors: tuple[tuple[float, float], ...]) -> tuple[float, Array]:
        shrunk = SHRINKAGE * weights * (np.arange(len(weights)) > 0)
        total, gradient = float(shrunk @ weights), 2 * shrunk
        for prior, share in priors:
            part, slope = surprise(weights, *rows, prior)
            total, gradient = total + share * part, gradient + share * slope
        return total, gradient

    # From afar every mate is hopeless under the steep prior, so the gentle one leads the way.
    weights, limits = np.zeros(len(units)), [bounds(name) for name in term_names()]
    for priors in (PRIORS[:1], PRIORS):
        weights = minimize(cost, weights, (priors,), "L-BFGS-B", jac=True, bounds=limits).x
    weights = weights / units
    weights[0] -= weights @ means
    return np.asarray(weights)


def group_name(probe: Exemplar) -> str:
    origin = "arch" if probe.family.startswith("arch") else "flow" if probe.synthetic else "real"
    return f"{origin} {probe.kind}{' --fast' * probe.fast}"


def groups_of(compared: Comparisons, relation: Relation) -> dict[str, Mask]:
    names = np.array([group_name(each) for each in compared.exemplars])[compared.pairs[:, 0]]
    related = compared.relations == relation
    return {name: related & (names == name) for name in np.unique(names[related])}


def calibrate(compared: Comparisons, weights: Array) -> Array:
    """Shifts and scales the weights so that the claimed rate holds for the hardest look-alikes.

    A true log ratio has a tail of scale 1 or less among non-mates, so no thinner one is believed.
    """
    evidence = (compared.terms @ weights).max(1)
    groups = [evidence[rows] for rows in groups_of(compared, Relation.LOOK_ALIKE).values()]
    start = max(np.quantile(group, 1 - TAIL) for group in groups)
    beyond = np.concatenate(groups) - start
    scale = max(beyond[beyond > 0].mean(), 1)
    nats = -math.log(TAIL / EXCESS)
    calibrated = weights / scale
    calibrated[0] += nats - 1 / nats - start / scale  # the inverse of wh_calibrate
    calibrated[term_names().index("WH_EXCESS_SIZE")] = -1  # twice the size, twice the chances
    return np.asarray(calibrated)


def report(compared: Comparisons, weights: Array) -> None:
    """On the data just fitted, so only a check that the fit went well."""
    evidence = (compared.terms @ weights).max(1)
    fmr = np.exp(-evidence / 2 - np.sqrt(evidence**2 / 4 + 1))
    for name, rows in groups_of(compared, Relation.LOOK_ALIKE).items():
        ratios = " ".join(f"{(fmr[rows] <= claim).mean() / claim:.1f}" for claim in CLAIMS)
        print(f"  {name} look-alikes, {rows.sum()}: observed over claimed {ratios}")
    best_non_mate = np.full(len(compared.exemplars), -np.inf)
    non_mates = compared.relations != Relation.MATE
    np.maximum.at(best_non_mate, compared.pairs[non_mates, 0], evidence[non_mates])
    for name, rows in groups_of(compared, Relation.MATE).items():
        first = (evidence[rows] > best_non_mate[compared.pairs[rows, 0]]).mean()
        found = " ".join(f"{(fmr[rows] <= claim).mean():.1%}" for claim in (1e-4, 1e-6, 1e-9))
        print(f"  {name} mates, {rows.sum()}: first {first:.1%}, at 1e-4, 1e-6 and 1e-9 {found}")


def as_c(weights: Array) -> str:
    used = [pair for pair in zip(term_names(), weights, strict=True) if abs(pair[1]) >= 5e-5]
    lines = "".join(f"        [{name}] = {weight:.4f}f,\n" for name, weight in used)
    return f"    {{\n{lines}    }},\n"


def write_header(models: list[Array]) -> None:
    (MATCH / "fitted.h").write_text(
        "/* Written by train/fit_score.py, in the order of wh_term_weights. */\n"
        "#ifndef WH_MATCH_FITTED_H\n#define WH_MATCH_FITTED_H\n\n"
        '#include "match/score.h"\n\n/* clang-format off */\n'
        "static const float WH_FITTED_WEIGHTS[WH_SCORE_MODELS][WH_SCORE_TERMS] = {\n"
        f"{''.join(map(as_c, models))}}};\n/* clang-format on */\n\n#endif\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--searches", type=Path, required=True, help="from simulate_searches.py")
    parser.add_argument("--markup", type=Path, required=True, help="with probes/ and truth.csv")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for templates")
    options = parser.parse_args()

    tools = Tools(options.build.resolve(), options.cache)
    extracted = tools.templates(options.searches)
    models = []
    for model in range(MODELS):
        marked = read_markup(options.markup) if model < 2 else {}  # markup has no map
        usable = {  # the adaptive front end gives no embeddings
            each: path for each, path in extracted.items() if model < MODELS - 1 or not each.fast
        }
        compared = tools.compare(usable | marked, model)
        models.append(calibrate(compared, fit_log_ratio(compared)))
        print(f"model {model}")
        report(compared, models[-1])
    write_header(models)


if __name__ == "__main__":
    main()
