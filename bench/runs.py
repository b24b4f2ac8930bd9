"""Run Whorl on the real prints. Each set is searched once; all else comes from its scores."""

import csv
import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FIRST_HELD_OUT_PERSON = 21  # the people before may be trained on
GRADES = ("good", "bad", "ugly")
LATENT_SETS = ("marks", "scenes")
PATTERNS = ("arch", "left-loop")
LOOK_ALIKE_FINGERS = 100
WHOLE_GALLERY = 1000  # ranks
LATENT_RANKS = 100  # few enough to leave the short list at its usual length
DONE, PARTLY_DONE = 0, 3

Report = dict[str, Any]
Score = dict[str, str]


@dataclass(frozen=True)
class NonMate:
    fmr: float
    probe_minutiae: int


@dataclass(frozen=True)
class Probe:
    quality: int  # 0 if it was refused
    found: bool  # at rank 1


@dataclass
class PairSet:
    report: Report
    non_mates: list[NonMate]


@dataclass
class SearchSet:
    reports: dict[str, Report]  # by group of probes: "marks", "marks, held out, good", ...
    non_mates: list[NonMate]  # both prints being of held-out people
    probes: list[Probe]  # of held-out people
    off_skin: list[bool]  # for each of those probes' minutiae, if the set has maps of the skin


@dataclass(frozen=True)
class Surfaces:
    count: int
    refused: int
    hits: int


def read_table(path: Path) -> list[Score]:
    with path.open(newline="") as table:
        return list(csv.DictReader(table))


def is_held_out(print_id: str) -> bool:
    """Enrolled prints are named like a021_07: a letter, the person, the finger."""
    return int(print_id[1:4]) >= FIRST_HELD_OUT_PERSON


def is_refused(outcome: Report) -> bool:
    return "error" in outcome and outcome["error"]["code"] == "poor_print"


def non_mates_among(scores: Iterable[Score]) -> list[NonMate]:
    unmated = (row for row in scores if row["mated"] == "0" and row["fmr"])
    return [NonMate(float(row["fmr"]), int(row["probe_minutiae"])) for row in unmated]


def probe_groups(name: str, everyone: set[str], held_out: set[str]) -> dict[str, set[str]]:
    groups = {}
    for label, probes in ((name, everyone), (f"{name}, held out", held_out)):
        groups[label] = probes
        for grade in GRADES if name in LATENT_SETS else ():
            groups[f"{label}, {grade}"] = {probe for probe in probes if probe.startswith(grade)}
    return groups


@dataclass
class Bench:
    program: Path
    data: Path
    scratch: Path
    extraction: list[str]  # flags for every command that extracts

    @property
    def gallery(self) -> Path:
        return self.scratch / "gallery"

    def run(self, *arguments: str | int | Path, may_refuse: bool = False) -> Report:
        """With `may_refuse`, a poor print is no failure and is not mentioned."""
        command = [str(each) for each in (self.program, *arguments, "--format", "json")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        refused = may_refuse and '"poor_print"' in done.stdout
        if done.returncode not in (DONE, PARTLY_DONE) and not refused:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
        report: Report = json.loads(done.stdout)
        for skipped in (each for each in report.get("inputs", ()) if "error" in each):
            if not (may_refuse and is_refused(skipped)):
                print(skipped["error"]["message"], file=sys.stderr)
        return report

    def enrol(self, *prints: Path) -> None:
        self.run("enroll", self.gallery, *prints, *self.extraction)

    def identify(self, probes: Iterable[Path], truth: Path, *flags: str | int | Path) -> Report:
        options = ("--truth", truth, *self.extraction, *flags)
        return self.run("eval", "identify", self.gallery, *probes, *options)

    def pair_set(self, name: str) -> PairSet:
        scores = self.scratch / f"{name}.csv"
        prints = self.data / "verify" / name
        report = self.run("eval", "verify", prints, "--scores", scores, *self.extraction)
        return PairSet(report, non_mates_among(read_table(scores)))

    def judge(self, scores: list[Score], probes: set[str], truth: Path) -> Report:
        """The figures of some of a set's probes, still against the whole gallery."""
        part = self.scratch / "part.csv"
        with part.open("w", newline="") as table:
            writer = csv.DictWriter(table, list(scores[0]))
            writer.writeheader()
            writer.writerows(row for row in scores if row["probe"] in probes)
        return self.run("eval", "identify", "--from-scores", part, "--truth", truth)

    def extract_latent(self, image: Path) -> Path:
        """Its template, which searches as the image does; or the image, if that is refused."""
        template = self.scratch / f"{image.stem}.wht"
        self.run("extract", image, "-o", template, "--latent", *self.extraction, may_refuse=True)
        return template if template.exists() else image

    def off_skin(self, template: Path, skin: Path) -> list[bool]:
        """For each minutia, whether the map is black there."""
        listed, grey = self.scratch / "minutiae.json", self.scratch / "skin.pgm"
        self.run("convert", template, listed, "--overwrite")
        self.run("convert", skin, grey, "--overwrite")
        found = json.loads(listed.read_text())
        width, height = found["width"], found["height"]
        pixels = grey.read_bytes()[-width * height :]
        return [pixels[int(each["y"]) * width + int(each["x"])] == 0 for each in found["minutiae"]]

    def search_set(self, name: str) -> SearchSet:
        truth, path = self.data / name / "truth.csv", self.scratch / f"{name}.csv"
        mates = {row["probe"]: row["mate"] for row in read_table(truth)}
        held_out = {probe for probe, mate in mates.items() if is_held_out(mate)}
        files = {file.stem: file for file in sorted((self.data / name / "probes").iterdir())}
        skin, off_skin = self.data / name / "skin", []
        for probe in sorted(held_out) if skin.is_dir() else ():
            files[probe] = self.extract_latent(files[probe])
            if files[probe].suffix == ".wht":
                off_skin += self.off_skin(files[probe], skin / f"{probe}.png")

        flags = ("--top", str(WHOLE_GALLERY), *(["--latent"] if name in LATENT_SETS else []))
        self.identify(files.values(), truth, "--scores", path, *flags)
        scores = read_table(path)

        groups = probe_groups(name, set(mates), held_out)
        reports = {label: self.judge(scores, probes, truth) for label, probes in groups.items()}

        quality = {row["probe"]: int(row["probe_quality"] or 0) for row in scores}
        ranked = reports[f"{name}, held out"]["probes"]
        unseen = (r for r in scores if r["probe"] in held_out and r["id"] and is_held_out(r["id"]))
        probes = [Probe(quality[each["probe"]], each["rank"] == 1) for each in ranked]
        return SearchSet(reports, non_mates_among(unseen), probes, off_skin)

    def surfaces(self) -> Surfaces:
        """Photographs without any print, searched as latents."""
        flags = ("--latent", "--top", "1", *self.extraction)
        photographs = self.data / "surfaces/test"
        report = self.run("search", self.gallery, photographs, *flags, may_refuse=True)
        hits = sum(row["decision"] == "hit" for row in report["results"])
        return Surfaces(len(report["inputs"]), sum(map(is_refused, report["inputs"])), hits)

    def mirrored_fingers(self) -> list[NonMate]:
        """Mirrored, a finger is much like its fellows on the other hand."""
        inked, path = self.data / "inked", self.scratch / "mirrored.csv"
        flags = ("--top", WHOLE_GALLERY, "--mirrored", "yes", "--scores", path)
        probes = sorted(file for file in (inked / "probes").iterdir() if is_held_out(file.name))
        self.identify(probes, inked / "truth.csv", *flags)
        scores = read_table(path)
        return non_mates_among(row for row in scores if row["id"][1:4] == row["probe"][1:4])

    def one_flow(self, pattern: str) -> dict[str, list[NonMate]]:
        """Synthetic fingers that differ in their minutiae alone, from a generator that the score
        was not fitted on."""
        made = Bench(self.program, self.data, self.scratch / pattern, self.extraction)
        images, path = made.scratch / "images", made.scratch / "scores.csv"
        options = ("--fingers", LOOK_ALIKE_FINGERS, "--impressions", 2, "--look-alike", pattern)
        self.run("synth", "images", images, *options)
        made.enrol(images / "gallery")
        groups = {}
        for kind, flags in (("probes", ()), ("marks", ("--latent",))):
            listing = ("--top", str(WHOLE_GALLERY), "--scores", str(path), *flags)
            made.identify([images / kind], images / "truth.csv", *listing)
            groups[f"synthetic {pattern} {kind}"] = non_mates_among(read_table(path))
        return groups

    def look_alikes(self) -> dict[str, list[NonMate]]:
        groups = {"inked, mirrored, same person": self.mirrored_fingers()}
        for pattern in PATTERNS:
            groups |= self.one_flow(pattern)
        return groups

    def latent_rank(self, synthetic: int) -> int | None:
        """Adds to the gallery, so it must come after the sets measured without those prints."""
        self.enrol(self.data / "latent/rolled.png")
        if synthetic:
            self.run("synth", "gallery", self.gallery, "--count", synthetic)
        truth = self.scratch / "latent.csv"
        truth.write_text("probe,mate\nlatent,rolled\n")
        probe = self.data / "latent/latent.png"
        report = self.identify([probe], truth, "--latent", "--top", LATENT_RANKS)
        rank: int | None = report["probes"][0]["rank"]
        return rank
