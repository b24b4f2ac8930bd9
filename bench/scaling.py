"""Time whorl-mpi search on more and more ranks of one thread, against one synthetic gallery.

A search's time is the difference between a run with one probe and a run with many, which leaves
out starting and loading, so it is that of a probe in a batch. It fails if any run's lists differ
from those of whorl.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROBE_MINUTIAE = 25
FURTHER_PROBES = 64
RUNS_OF_ONE = 3
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]

Command = list[str | int | Path]


def run(command: Command) -> tuple[float, list[str]]:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True)
    return time.perf_counter() - start, done.stdout.splitlines()


def keep_middle(probe: Path) -> None:
    minutiae = [list(map(int, line.split())) for line in probe.read_text().splitlines()]
    x, y = (sum(each[axis] for each in minutiae) / len(minutiae) for axis in (0, 1))
    minutiae.sort(key=lambda each: (each[0] - x) ** 2 + (each[1] - y) ** 2)
    probe.write_text("".join(" ".join(map(str, each)) + "\n" for each in minutiae[:PROBE_MINUTIAE]))


def make_probes(whorl: Path, folder: Path) -> list[Path]:
    """The minutiae nearest the middles of fingers that are not in the gallery."""
    run([whorl, "synth", "images", folder / "images", "--fingers", 1 + FURTHER_PROBES, "--seed", 2])
    probes = []
    for image in sorted((folder / "images/gallery").iterdir()):
        probes.append(folder / f"{image.stem}.xyt")
        run([whorl, "extract", image, "--fast", "-o", probes[-1]])
        keep_middle(probes[-1])
    return probes


def time_search(search: Command, probes: list[Path], right: list[str]) -> tuple[float, float]:
    """Seconds for each further search, and for a whole run with one."""
    one = statistics.median(run([*search, probes[0]])[0] for _ in range(RUNS_OF_ONE))
    many, lines = run([*search, *probes])
    if lines != right:
        sys.exit(f"the lists differ: {' '.join(map(str, search))}")
    return (many - one) / (len(probes) - 1), one


def measure(whorl: Path, folder: Path, prints: int, counts: list[int]) -> None:
    gallery, probes = folder / "gallery", make_probes(whorl, folder)
    run([whorl, "synth", "gallery", gallery, "--count", prints])
    search: Command = ["search", gallery, "--device", "cpu", "--format", "csv"]
    _, right = run([whorl, *search, *probes])
    cores = len(os.sched_getaffinity(0))

    print(
        "| Ranks | Search, ms | Prints a second | Of ideal | Run of one probe, s | First run, s |"
    )
    print("|---:|---:|---:|---:|---:|---:|")
    baseline = 0.0
    for ranks in counts:
        program: Command = [*MPIRUN, "-n", ranks, whorl.with_name("whorl-mpi"), *search]
        first, _ = run([*program, probes[0]])  # on all the cores, and it makes the shares
        seconds, whole = time_search([*program, "--threads", 1], probes, right)
        baseline = baseline or seconds * ranks
        print(
            f"| {ranks} | {1000 * seconds:,.0f} | {prints / seconds:,.0f} "
            f"| {baseline / ranks / seconds:.0%} | {whole:.1f} | {first:.1f} |",
            flush=True,
        )
        for share in gallery.glob("index-*-of-*"):
            shutil.rmtree(share)
    seconds, _ = time_search([whorl, *search], probes, right)
    print(f"\nOne process of {cores} threads: {1000 * seconds:,.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument("--prints", type=int, default=500_000)
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(arguments.whorl.resolve(), Path(folder), arguments.prints, arguments.ranks)


if __name__ == "__main__":
    main()
