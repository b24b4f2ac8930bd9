"""Searches among the training people, as the evidence that the matcher finds in them."""

import csv
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SIZES = 2


@dataclass
class Searches:
    """Indexed by score model, probe and print; print 0 is the mate."""

    sizes: NDArray[np.float32]  # then probe, print
    clues: NDArray[np.float32]  # then alignment and clue


@dataclass
class Tools:
    build: Path
    cache: Path

    def template(self, source: Path, latent: bool) -> Path | None:
        """None if the print is refused."""
        made = self.cache / f"{source.stem}.wht"
        if not made.exists():
            command: list[str | Path] = [
                self.build / "whorl",
                "extract",
                source,
                "-o",
                made,
                "--threads",
                "1",
            ]
            subprocess.run([*command, *(["--latent"] if latent else [])], capture_output=True)
        return made if made.exists() else None

    def templates(self, sources: list[Path], latent: bool = False) -> dict[str, Path]:
        self.cache.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(cpu_count()) as pool:
            made = pool.map(lambda source: self.template(source, latent), sources)
        return {path.stem: path for path in made if path}

    def evidence(self, *templates: Path) -> bytes:
        return subprocess.check_output([self.build / "train-evidence", *templates])

    def search(
        self, probes: dict[str, Path], mates: dict[str, str], gallery: dict[str, Path]
    ) -> Searches:
        """Each probe whose mate is in the gallery, against the whole of it."""
        jobs = [
            (
                probe,
                gallery[mates[name]],
                *(path for other, path in gallery.items() if other != mates[name]),
            )
            for name, probe in probes.items()
            if mates.get(name) in gallery
        ]
        with ThreadPoolExecutor(cpu_count()) as pool:
            outputs = list(pool.map(lambda job: self.evidence(*job), jobs))
        models, alignments, clues = map(int, self.evidence().split())
        table = np.frombuffer(b"".join(outputs), np.float32)
        table = table.reshape(len(jobs), models, len(gallery), -1).swapaxes(0, 1)
        return Searches(
            table[..., :SIZES], table[..., SIZES:].reshape(*table.shape[:3], alignments, clues)
        )


def read_mates(folder: Path) -> dict[str, str]:
    with (folder / "truth.csv").open(newline="") as file:
        return {row["probe"]: row["mate"] for row in csv.DictReader(file)}
