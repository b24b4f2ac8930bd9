"""Time whorl-mpi search on more and more ranks of one thread, against one synthetic gallery.

A search's time is the difference between a run with one probe and a run with many, which leaves
out starting and loading. It fails if any run's list differs from that of whorl.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROBE_MINUTIAE = 25
PROBES_PER_CORE = 4
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]

Command = list[str | int | Path]


def run(command: Command) -> tuple[float, list[str]]:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True)
    return time.perf_counter() - start, done.stdout.splitlines()


def make_probe(whorl: Path, folder: Path) -> Path:
    """The minutiae nearest the middle of a finger that is not in the gallery."""
    run([whorl, "synth", "images", folder / "images", "--fingers", 1, "--seed", 2])
    probe = folder / "probe.xyt"
    run([whorl, "extract", min((folder / "images/probes").iterdir()), "-o", probe])
    minutiae = [list(map(int, line.split())) for line in probe.read_text().splitlines()]
    x, y = (sum(each[axis] for each in minutiae) / len(minutiae) for axis in (0, 1))
    minutiae.sort(key=lambda each: (each[0] - x) ** 2 + (each[1] - y) ** 2)
    probe.write_text("".join(" ".join(map(str, each)) + "\n" for each in minutiae[:PROBE_MINUTIAE]))
    return probe


def time_search(search: Command, probe: Path, cores: int, right: list[str]) -> tuple[float, float]:
    """Seconds for each further search, and for a whole run with one."""
    further = PROBES_PER_CORE * cores
    one, _ = run([*search, probe])
    many, lines = run([*search, *[probe] * (1 + further)])
    if lines != right + right[1:] * further:
        sys.exit(f"the lists differ on {cores} cores")
    return (many - one) / further, one


def measure(whorl: Path, folder: Path, prints: int, counts: list[int]) -> None:
    gallery, probe = folder / "gallery", make_probe(whorl, folder)
    run([whorl, "synth", "gallery", gallery, "--count", prints])
    search: Command = ["search", gallery, "--device", "cpu", "--format", "csv"]
    _, right = run([whorl, *search, probe])
    cores = len(os.sched_getaffinity(0))

    print(
        "| Ranks | Search, ms | Prints a second | Of ideal | Run of one probe, s | First run, s |"
    )
    print("|---:|---:|---:|---:|---:|---:|")
    baseline = 0.0
    for ranks in counts:
        program: Command = [*MPIRUN, "-n", ranks, whorl.with_name("whorl-mpi"), *search]
        first, _ = run([*program, probe])  # on all the cores, and it makes the shares
        seconds, whole = time_search([*program, "--threads", 1], probe, ranks, right)
        baseline = baseline or seconds * ranks
        print(
            f"| {ranks} | {1000 * seconds:,.0f} | {prints / seconds:,.0f} "
            f"| {baseline / ranks / seconds:.0%} | {whole:.1f} | {first:.1f} |",
            flush=True,
        )
        for share in gallery.glob("index-*-of-*"):
            shutil.rmtree(share)
    seconds, _ = time_search([whorl, *search], probe, cores, right)
    print(f"\nOne process of {cores} threads: {1000 * seconds:,.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument("--prints", type=int, default=1_000_000)
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(arguments.whorl.resolve(), Path(folder), arguments.prints, arguments.ranks)


if __name__ == "__main__":
    main()
