"""Searches among the training prints, as the evidence that the matcher finds in them."""

import csv
import random
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import IntEnum
from os import cpu_count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from prints import LAST_TRAINING_PERSON

ALIGNMENTS = 4
UNRELATED_PRINTS = {"print": 100, "mark": 60, "markup": 150}  # for each real probe
UNRELATED_SYNTHETIC_PRINTS = 10
PROBES_PER_FAST_PROBE = 3


class Exemplar(NamedTuple):
    name: str
    kind: str  # "print", "mark" or "markup"
    impression: str  # a mark that was simulated from a print has that print's
    finger: str
    family: str  # one person, or the synthetic fingers of one flow
    mirrored: int = 0
    synthetic: int = 0
    fast: int = 0  # extracted by the adaptive front end


class Relation(IntEnum):
    MATE = 0
    LOOK_ALIKE = 1  # another finger of the family
    UNRELATED = 2


@dataclass
class Comparisons:
    """A row for each; those of one probe are together."""

    exemplars: list[Exemplar]
    pairs: NDArray[np.uint32]  # the probe's and the print's number
    relations: NDArray[np.int64]
    terms: NDArray[np.float32]  # by alignment and term

    def where(self, holds: Callable[[Exemplar], object]) -> NDArray[np.bool_]:
        """The rows of such probes."""
        return np.array([bool(holds(each)) for each in self.exemplars])[self.pairs[:, 0]]

    def of(self, kind: str, synthetic: bool) -> NDArray[np.bool_]:
        return self.where(lambda probe: probe.kind == kind and probe.synthetic == synthetic)


def relation(probe: Exemplar, known: Exemplar) -> Relation | None:
    """None for an impression with itself, and a finger with its own mirror image."""
    if probe.finger != known.finger:
        return Relation.LOOK_ALIKE if probe.family == known.family else Relation.UNRELATED
    is_mate = probe.mirrored == known.mirrored and probe.impression != known.impression
    return Relation.MATE if is_mate else None


def choose_pairs(exemplars: list[Exemplar]) -> list[tuple[int, int, Relation]]:
    """Every mate and look-alike, and a sample of the rest."""
    rng, chosen = random.Random(1), []
    for number, probe in enumerate(exemplars):
        if probe.mirrored or (probe.fast and number % PROBES_PER_FAST_PROBE):
            continue
        rows = [
            (number, other, related)
            for other, known in enumerate(exemplars)
            if known.kind == "print"
            and (known.synthetic, known.fast) == (probe.synthetic, probe.fast)
            if (related := relation(probe, known)) is not None
        ]
        unrelated = [row for row in rows if row[2] == Relation.UNRELATED]
        wanted = UNRELATED_SYNTHETIC_PRINTS if probe.synthetic else UNRELATED_PRINTS[probe.kind]
        chosen += [row for row in rows if row[2] != Relation.UNRELATED]
        chosen += rng.sample(unrelated, min(wanted, len(unrelated)))
    return chosen


def read_markup(folder: Path) -> dict[Exemplar, Path]:
    """That of the training people. Its mates are named like a001_02."""
    with (folder / "truth.csv").open(newline="") as file:
        mates = {row["probe"]: row["mate"] for row in csv.DictReader(file)}
    return {
        Exemplar(name, "markup", f"b{mate[1:]}", mate[1:], mate[1:4]): folder / f"probes/{name}.xyt"
        for name, mate in mates.items()
        if int(mate[1:4]) <= LAST_TRAINING_PERSON
    }


@dataclass
class Tools:
    build: Path
    cache: Path

    def template(self, folder: Path, exemplar: Exemplar) -> Path | None:
        """None if the print is refused."""
        image = folder / f"{exemplar.name}.png"
        made = self.cache / f"{exemplar.name}{'-fast' * exemplar.fast}.wht"
        refusal = made.with_suffix(".refused")
        if not made.exists() and not refusal.exists():
            options = ["--threads", "1", "--ppi", "500"]
            options += ["--latent"] * (exemplar.kind == "mark") + ["--fast"] * exemplar.fast
            command = [str(self.build / "whorl"), "extract", str(image), "-o", str(made), *options]
            if (done := subprocess.run(command, capture_output=True)).returncode != 0:
                refusal.write_bytes(done.stderr)
        return made if made.exists() else None

    def templates(self, folder: Path) -> dict[Exemplar, Path]:
        """Of what simulate_searches.py wrote, by both front ends."""
        with (folder / "exemplars.csv").open(newline="") as file:
            rows = list(csv.reader(file))[1:]
        exemplars = [
            Exemplar._make([*row[:5], *map(int, row[5:7]), fast]) for fast in (0, 1) for row in rows
        ]
        self.cache.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(cpu_count()) as pool:
            made = pool.map(lambda each: self.template(folder, each), exemplars)
        return {each: path for each, path in zip(exemplars, made, strict=True) if path}

    def compare(self, templates: dict[Exemplar, Path], model: int) -> Comparisons:
        rows = np.array(choose_pairs(list(templates)))
        pairs = rows[:, :2].astype(np.uint32)
        command = list(map(str, (self.build / "train-evidence", model, *templates.values())))
        with ThreadPoolExecutor(cpu_count()) as pool:
            outputs = pool.map(
                lambda part: subprocess.check_output(command, input=part.tobytes()),
                np.array_split(pairs, 64),
            )
        terms = np.frombuffer(b"".join(outputs), np.float32).reshape(len(pairs), ALIGNMENTS, -1)
        return Comparisons(list(templates), pairs, rows[:, 2], terms)
