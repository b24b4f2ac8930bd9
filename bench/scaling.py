"""Time whorl-mpi search on more and more ranks of one thread, against one synthetic gallery.

A search's time is the difference between a run with one probe and a run with many, which leaves
out starting and loading, so it is that of a probe in a batch. It fails if any run's lists differ
from those of whorl.

A shared host's speed changes from minute to minute. So each row also times one process with as many
threads, straight after the ranks: what both lose is not lost to MPI. A count may be repeated.
"""

import argparse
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


def time_search(search: Command, probes: list[Path]) -> tuple[float, float, list[str]]:
    """Seconds for each further search and for a whole run with one, and the lists."""
    one = statistics.median(run([*search, probes[0]])[0] for _ in range(RUNS_OF_ONE))
    many, lines = run([*search, *probes])
    return (many - one) / (len(probes) - 1), one, lines


def measure(whorl: Path, folder: Path, prints: int, counts: list[int]) -> None:
    gallery, probes = folder / "gallery", make_probes(whorl, folder)
    run([whorl, "synth", "gallery", gallery, "--count", prints])
    search: Command = ["search", gallery, "--device", "cpu", "--format", "csv"]
    _, right = run([whorl, *search, *probes])

    titles = ["Ranks", "Search, ms", "Prints a second", "Of ideal", "As many threads"]
    titles += ["Run of one probe, s", "First run, s"]
    print(f"| {' | '.join(titles)} |\n|{'---:|' * len(titles)}")
    baseline = 0.0
    for ranks in counts:
        program: Command = [*MPIRUN, "-n", ranks, whorl.with_name("whorl-mpi"), *search]
        first, _ = run([*program, probes[0]])  # on all the cores, and it makes the shards
        seconds, whole, lines = time_search([*program, "--threads", 1], probes)
        if lines != right:
            sys.exit(f"the lists of {ranks} ranks differ")
        baseline = baseline or seconds * ranks
        ideal, control = baseline / ranks, ""
        if ranks > 1:
            threaded, _, _ = time_search([whorl, *search, "--threads", ranks], probes)
            control = f"{ideal / threaded:.0%}"
        print(
            f"| {ranks} | {1000 * seconds:,.0f} | {prints / seconds:,.0f} "
            f"| {ideal / seconds:.0%} | {control} | {whole:.1f} | {first:.1f} |",
            flush=True,
        )
        for shard in gallery.glob("index-*-of-*"):
            shutil.rmtree(shard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument("--prints", type=int, default=200_000)
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(arguments.whorl.resolve(), Path(folder), arguments.prints, arguments.ranks)


if __name__ == "__main__":
    main()
