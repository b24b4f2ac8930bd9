"""Measure Whorl's accuracy on real prints, and show it beside its peers' as a Markdown table."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The peers' figures come with the data and are not measured here: NBIS 5.0.0, then
# SourceAFIS 3.18.1, at their default settings, in per cent.
PEER_EER = {
    "fvc2000-db1": ("10.50", "3.93"),
    "fvc2000-db2": ("9.08", "11.63"),
    "fvc2000-db4": ("7.67", "7.14"),
    "fvc2002-db1": ("4.29", "3.19"),
    "fvc2002-db2": ("2.86", "1.60"),
    "fvc2002-db3": ("8.73", "11.43"),
    "fvc2002-db4": ("5.38", "6.07"),
    "fvc2004-db1": ("11.42", "8.93"),
    "fvc2004-db3": ("4.81", "5.36"),
}
PEER_MEAN_EER = ("7.19", "6.59")
NOT_RUN = ("-", "-")
PEER_RANK_1 = {
    "inked": ("87.8", "86.3"),
    "inked, held out": ("83.9", "82.2"),
    "markup": ("70.6", "-"),
    "markup, held out": ("70.3", "-"),
    "marks": ("12.2", "14.7"),
    "marks, good": ("35", "32"),
    "marks, bad": ("2", "8"),
    "marks, ugly": ("0", "5"),
    "marks, held out": ("11.9", "12.7"),
}

PROBE_SETS = ("inked", "markup", "marks")
GRADES = ("good", "bad", "ugly")
FIRST_HELD_OUT_PERSON = 21  # the people before may be trained on
WHOLE_GALLERY = 1000  # ranks
DONE, PARTLY_DONE = 0, 3

Row = tuple[str, str, str, str]


@dataclass
class Bench:
    program: Path
    data: Path
    device: str
    scratch: Path

    def run(self, *arguments: str | Path) -> dict[str, Any]:
        command = [self.program, *arguments, "--format", "json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (DONE, PARTLY_DONE):
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        report: dict[str, Any] = json.loads(done.stdout)
        for skipped in (each for each in report["inputs"] if "error" in each):
            print(skipped["error"]["message"], file=sys.stderr)
        return report

    def enrol(self, prints: Path) -> None:
        self.run("enroll", self.scratch / "gallery", prints)

    def ranks(self, probes: Path, truth: Path, *flags: str) -> dict[str, int | None]:
        options = ("--truth", str(truth), "--device", self.device, *flags)
        report = self.run("eval", "identify", self.scratch / "gallery", probes, *options)
        return {each["probe"]: each["rank"] for each in report["probes"]}


def eer_rows(bench: Bench, names: list[str]) -> Iterator[Row]:
    rates = []
    for name in names:
        rates.append(bench.run("eval", "verify", bench.data / "verify" / name)["eer_percent"])
        yield (f"{name}: EER %", *PEER_EER[name], f"{rates[-1]:.2f}")
    if len(rates) == len(PEER_EER):
        yield ("**Mean EER %**", *PEER_MEAN_EER, f"{statistics.mean(rates):.2f}")


def probe_groups(name: str, truth: Path) -> Iterator[tuple[str, list[str]]]:
    """All of a set's probes, then the held-out people's; marks also by grade."""
    with truth.open(newline="") as table:
        # Mates are named like a021_07: a letter, the person, the finger.
        people = {row["probe"]: int(row["mate"][1:4]) for row in csv.DictReader(table)}
    held_out = [probe for probe, person in people.items() if person >= FIRST_HELD_OUT_PERSON]
    for label, probes in ((name, list(people)), (f"{name}, held out", held_out)):
        yield label, probes
        for grade in GRADES if name == "marks" else ():
            yield f"{label}, {grade}", [probe for probe in probes if probe.startswith(grade)]


def rank_rows(bench: Bench, name: str) -> Iterator[Row]:
    truth = bench.data / name / "truth.csv"
    flags = ["--latent"] if name == "marks" else []
    ranks = bench.ranks(bench.data / name / "probes", truth, *flags)
    for label, probes in probe_groups(name, truth):
        rate = 100 * statistics.mean(ranks.get(probe) == 1 for probe in probes)
        yield (
            f"{label}: rank-1 % of {len(probes)}",
            *PEER_RANK_1.get(label, NOT_RUN),
            f"{rate:.1f}",
        )


def latent_row(bench: Bench) -> Row:
    """Adds the mate to the gallery, so it must come after the sets measured without it."""
    bench.enrol(bench.data / "latent/rolled.png")
    truth = bench.scratch / "latent.csv"
    truth.write_text("probe,mate\nlatent,rolled\n")
    probe = bench.data / "latent/latent.png"
    rank = bench.ranks(probe, truth, "--latent", "--top", str(WHOLE_GALLERY))["latent"]
    return ("real latent: rank", *NOT_RUN, str(rank or "missed"))


def measure(bench: Bench, chosen: set[str]) -> Iterator[Row]:
    yield from eer_rows(bench, [name for name in PEER_EER if {name, "verify"} & chosen])
    if chosen & {*PROBE_SETS, "latent"}:
        bench.enrol(bench.data / "gallery")
    for name in PROBE_SETS:
        if name in chosen:
            yield from rank_rows(bench, name)
    if "latent" in chosen:
        yield latent_row(bench)


def show(row: Row) -> None:
    print("| {:<38} | {:>6} | {:>10} | {:>6} |".format(*row), flush=True)


def main() -> None:
    everything = ["verify", *PROBE_SETS, "latent"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"), help="the program")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the prints")
    parser.add_argument("--device", default="auto", help="where to search: auto, cpu or cuda")
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="SET",
        choices=[*everything, *PEER_EER],
        default=everything,
        help="any of: %(choices)s",
    )
    options = parser.parse_args()
    if not options.data.is_dir():
        print(f"skipped: no data in {options.data}")
        return
    if not options.whorl.is_file():
        sys.exit(f"{options.whorl} is absent; run make")

    show(("Set", "NBIS", "SourceAFIS", "Whorl"))
    show(("-" * 38, "-----:", "---------:", "-----:"))
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.whorl.resolve(), options.data, options.device, Path(scratch))
        for row in measure(bench, set(options.only)):
            show(row)
    print("\nMarks are simulated, and markup is machine-made. Held out: people 021 to 049 only.")


if __name__ == "__main__":
    main()
