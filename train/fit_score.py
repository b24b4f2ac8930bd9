"""Fits the matcher's score models on the training people, and writes src/match/fitted.h."""

import argparse
import math
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from prints import training_prints
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from searches import Searches, Tools, read_mates

MATCH = Path(__file__).parent.parent / "src" / "match"
PRETEND_GALLERY = 1000  # each stranger stands for several, which stresses the hardest of them
HOPELESS = 2e-4  # the chance granted to any mate, so that lost causes do not steer the fit
SHRINKAGE = 3e-3
TAIL = 0.04  # the share of strangers whose exact weights the calibration follows
SIZE_SHRINKAGE = 1e-3

# Clues that can only speak one way keep that sign, so that the weights hold beyond the data.
AGAINST = ("MISSES", "CLASH", "CROSSING", "OVERHANG")
EITHER_WAY = ("WH_PAIRS", "WH_SHARED_AREA")

Array = NDArray[np.float64]
Group = tuple[Searches, float]  # with its share of the fit


def clue_names() -> list[str]:
    text = (MATCH / "evidence.h").read_text()
    return re.findall(r"^    (WH_\w+),", text, re.MULTILINE)[:-1]


def sign_bounds(name: str) -> tuple[float | None, float | None]:
    if name in EITHER_WAY:
        return None, None
    return (None, 0) if any(word in name for word in AGAINST) else (0, None)


def ranking_cost(weights: Array, clues: Array) -> tuple[float, Array]:
    """The surprise at each mate under a softmax over all alignments, and its gradient."""
    logits = clues @ weights
    logits[:, 1:] += math.log(PRETEND_GALLERY / clues.shape[1])
    chances = np.exp(logits - logsumexp(logits, (1, 2), keepdims=True))
    of_mate = chances[:, :1].sum((1, 2), keepdims=True)
    slopes = chances * of_mate
    slopes[:, 0] -= chances[:, 0]
    slopes /= (of_mate + HOPELESS) * len(clues)
    return float(-np.log(of_mate + HOPELESS).mean()), np.tensordot(slopes, clues, 3)


def fit_weights(groups: list[Group], model: int) -> Array:
    units = np.concatenate([searches.clues[model] for searches, _ in groups]).std((0, 1, 2)) + 1e-6
    scaled = [
        (searches.clues[model] / units.astype(np.float64), share) for searches, share in groups
    ]

    def cost(weights: Array) -> tuple[float, Array]:
        total, gradient = SHRINKAGE * float(weights @ weights), 2 * SHRINKAGE * weights
        for clues, share in scaled:
            part, slope = ranking_cost(weights, clues)
            total, gradient = total + share * part, gradient + share * slope
        return total, gradient

    bounds = [sign_bounds(name) for name in clue_names()]
    best = minimize(cost, np.eye(len(units))[0], jac=True, bounds=bounds, method="L-BFGS-B")
    return np.asarray(best.x / units)


def fit_tail(groups: list[Group], model: int, weights: Array) -> Array:
    """A censored logistic fit: strangers below the tail only count as being below it."""
    parts = []
    for searches, share in groups:
        evidence = (searches.clues[model][:, 1:] @ weights).max(2).ravel()
        sizes = searches.sizes[model][:, 1:].reshape(-1, 2)
        terms = np.column_stack([np.ones(len(sizes)), sizes])
        parts.append((evidence, terms, np.quantile(evidence, 1 - TAIL), share / TAIL))

    def cost(line: Array) -> float:
        total = SIZE_SHRINKAGE * float(line[4:] @ line[4:])
        for evidence, terms, cut, share in parts:
            log_scale = terms @ line[3:]
            odds = (np.maximum(evidence, cut) - terms @ line[:3]) / np.exp(log_scale)
            below = np.logaddexp(0, -odds)
            total += share * np.where(evidence > cut, 2 * below + odds + log_scale, below).mean()
        return total

    return np.asarray(minimize(cost, np.zeros(6), method="BFGS").x)


def report(searches: Searches, model: int, weights: Array, tail: Array) -> str:
    """On the data just fitted, so only a check that the fit went well."""
    evidence = (searches.clues[model] @ weights).max(2)
    terms = np.insert(searches.sizes[model], 0, 1, -1)
    fmr = expit((terms @ tail[:3] - evidence) / np.exp(terms @ tail[3:]))
    first = (fmr[:, 1:] > fmr[:, :1]).all(1).mean()
    ratios = " ".join(f"{(fmr[:, 1:] <= rate).mean() / rate:.1f}" for rate in (1e-2, 1e-3))
    return f"rank 1 {first:.1%} of {len(fmr)}, observed over claimed rate {ratios}"


def as_c(weights: Array, tail: Array) -> str:
    def floats(values: Array) -> str:
        return ", ".join(f"{value:.4f}f" for value in values)

    used = [
        (name, weight)
        for name, weight in zip(clue_names(), weights, strict=True)
        if abs(weight) >= 5e-5
    ]
    lines = "".join(f"            [{name}] = {weight:.4f}f,\n" for name, weight in used)
    return (
        f"    {{\n        .weights = {{\n{lines}        }},\n"
        f"        .middle = {{{floats(tail[:3])}}},\n"
        f"        .log_scale = {{{floats(tail[3:])}}},\n    }},\n"
    )


def write_header(models: list[str]) -> None:
    (MATCH / "fitted.h").write_text(
        "/* Written by train/fit_score.py. In order: no maps, the print's, the probe's, both. */\n"
        "#ifndef WH_MATCH_FITTED_H\n#define WH_MATCH_FITTED_H\n\n"
        '#include "match/score.h"\n\n/* clang-format off */\n'
        "static const wh_score_model WH_FITTED_MODELS[WH_SCORE_MODELS] = {\n"
        f"{''.join(models)}}};\n/* clang-format on */\n\n#endif\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--marks", type=Path, required=True, help="from simulate_marks.py")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for templates")
    options = parser.parse_args()

    tools = Tools(options.build.resolve(), options.cache)
    first = tools.templates(training_prints(options.data / "gallery"))
    second = tools.templates(training_prints(options.data / "inked" / "probes"))
    simulated = tools.templates(sorted(options.marks.glob("probes/*")), latent=True)
    marked = {path.stem: path for path in sorted(options.data.glob("markup/probes/*"))}
    marks = [tools.search(simulated, read_mates(options.marks), side) for side in (first, second)]
    inked = tools.search(second, read_mates(options.data / "inked"), first)
    markup = tools.search(marked, read_mates(options.data / "markup"), first)

    models = []
    for model in range(len(inked.clues)):
        groups = [(marks[0], 0.35), (marks[1], 0.35), (inked, 0.3)]
        if model < 2:  # markup has no map
            groups = [(searches, share * 0.6) for searches, share in groups] + [(markup, 0.4)]
        weights = fit_weights(groups, model)
        tail = fit_tail(groups, model, weights)
        models.append(as_c(weights, tail))
        for searches, _ in groups:
            print(f"model {model}: {report(searches, model, weights, tail)}")
    write_header(models)


if __name__ == "__main__":
    main()
