"""Measure Whorl's accuracy on real prints, and show it beside its peers' as Markdown tables."""

import argparse
import sys
import tempfile
from pathlib import Path

import peers
import tables
from runs import Bench

SEARCH_SETS = tuple(peers.TARGET_RANK_1)
EVERYTHING = ("verify", *SEARCH_SETS, "surfaces", "look-alikes", "latent")
NOTES = (
    "Brackets after a rate hold its 95% interval. Held out: the probes of people 021 to 049,",
    "against the whole gallery; for false matches, both prints are of those people.",
    "Marks and scenes are simulated, markup is machine-made, and the db4 sets are synthetic.",
)


def measure(bench: Bench, chosen: set[str], synthetic: int) -> None:
    pairs = {name: bench.pair_set(name) for name in peers.EER if {name, "verify"} & chosen}
    tables.show_verification(pairs)

    if chosen & {*SEARCH_SETS, "surfaces", "look-alikes", "latent"}:
        bench.enrol(bench.data / "gallery")
    searches = {name: bench.search_set(name) for name in SEARCH_SETS if name in chosen}
    tables.show_identification(searches)
    tables.show_open_set(searches)
    look_alikes = bench.look_alikes() if "look-alikes" in chosen else {}
    tables.show_calibration(pairs, searches, look_alikes)
    tables.show_quality(searches)

    targets = [*tables.verification_targets(pairs), *tables.search_targets(searches)]
    targets += tables.hit_targets(searches)
    if "scenes" in searches:
        targets += tables.scene_targets(searches["scenes"])
    if "surfaces" in chosen:
        targets += tables.surface_targets(bench.surfaces())
    targets += tables.calibration_targets(pairs, searches, look_alikes)
    if "latent" in chosen:
        targets.append(tables.latent_target(bench.latent_rank(synthetic), synthetic))
    tables.show("Targets", ("Figure", "Best peer", "Target", "Whorl", "Met"), targets)
    print(*NOTES, sep="\n")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"), help="the program")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the prints")
    parser.add_argument("--device", default="auto", help="where to work: auto, cpu or cuda")
    parser.add_argument("--fast", action="store_true", help="extract with whorl's --fast")
    parser.add_argument(
        "--synthetic", type=int, default=100_000, help="prints added for the real latent's search"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="SET",
        choices=[*EVERYTHING, *peers.EER],
        default=EVERYTHING,
        help="any of: %(choices)s",
    )
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    if not options.data.is_dir():
        print(f"skipped: no data in {options.data}")
        return
    if not options.whorl.is_file():
        sys.exit(f"{options.whorl} is absent; run make")
    with tempfile.TemporaryDirectory() as scratch:
        extraction = ["--device", options.device, *(["--fast"] if options.fast else [])]
        program = options.whorl.resolve()
        bench = Bench(program, options.data, Path(scratch), extraction)
        measure(bench, set(options.only), options.synthetic)


if __name__ == "__main__":
    main()
