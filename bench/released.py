"""One core's enrolment and search, beside those of another build of Whorl, such as a release.

Times are of the processor, with the command's start taken off: each job is run on one input, and on
several, and the difference counts. The two builds take turns.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

PRINT_MINUTIAE, PROBE_MINUTIAE = 34, 29
PROBES, IMAGES, ROUNDS = 7, 5, 3
ONE_CORE = ("--threads", "1", "--device", "cpu")


def seconds_for(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(
    title: str, builds: Sequence[Path], files: list[Path], job: Callable[[int, list[Path]], float]
) -> None:
    """`job` takes the number of a build."""
    rounds = [
        [(job(build, files) - job(build, files[:1])) / (len(files) - 1) for build in (0, 1)]
        for _ in range(ROUNDS)
    ]
    old, new = map(statistics.median, zip(*rounds, strict=True))
    print(f"{title}\n  {builds[0]}: {1e3 * old:.0f} ms\n  {builds[1]}: {1e3 * new:.0f} ms")
    print(f"  {old / new:.2f} times as fast", flush=True)


def time_enrolment(builds: Sequence[Path], image: Path, folder: Path) -> None:
    copies = [Path(shutil.copy(image, folder / f"{n}{image.suffix}")) for n in range(IMAGES)]

    def enrol(build: int, files: list[Path]) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            return seconds_for(builds[build], "enroll", f"{scratch}/g.whorl", *files, *ONE_CORE)

    compare(f"Enrolling {image.name}", builds, copies, enrol)


def time_search(builds: Sequence[Path], prints: int, folder: Path) -> None:
    def synthesise(build: Path, name: str, count: int, minutiae: int, seed: int) -> Path:
        options = ("--count", count, "--minutiae", minutiae, "--seed", seed)
        seconds_for(build, "synth", "gallery", folder / name, *options)
        return folder / name

    galleries = [synthesise(builds[n], f"{n}.whorl", prints, PRINT_MINUTIAE, 1) for n in (0, 1)]
    strangers = synthesise(builds[0], "probes.whorl", PROBES, PROBE_MINUTIAE, 2)
    seconds_for(builds[0], "gallery", "export", strangers, folder / "probes")
    compare(
        f"Searching {prints} prints of {PRINT_MINUTIAE} minutiae by {PROBE_MINUTIAE}, with no mate",
        builds,
        sorted((folder / "probes").rglob("*.wht")),
        lambda n, files: seconds_for(builds[n], "search", galleries[n], *files, *ONE_CORE),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=Path, help="the other build's command")
    parser.add_argument("image", type=Path, help="a rolled print")
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument("--prints", type=int, default=1_000_000)
    options = parser.parse_args()
    builds = (options.released, options.whorl)
    with tempfile.TemporaryDirectory() as scratch:
        time_enrolment(builds, options.image, Path(scratch))
        time_search(builds, options.prints, Path(scratch))


if __name__ == "__main__":
    main()
