"""Measure what the network, the maps and the embeddings add to rank 1, on the held-out probes."""

import argparse
import os
import struct
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from runs import LATENT_SETS, WHOLE_GALLERY, Bench, is_held_out, read_table
from tables import figure, show

SETS = ("inked", "markup", "marks", "scenes")
FRONT_ENDS = {"Adaptive": ["--fast"], "Learned": []}
KINDS = {"Minutiae alone": "json", "Ridges too": "plain", "Embeddings too": "wht"}
TOGETHER = (2, 3)
INVERSE = bytes(range(255, -1, -1))


def person_of(print_id: str) -> str:
    return print_id.partition("_")[0]


def without_sections(template: bytes) -> bytes:
    """By docs/reference/template-format.md."""
    minutiae, columns, rows = struct.unpack_from(">5x3H", template)
    plain = b"WHTP\1" + template[5 : 26 + 6 * minutiae + 4 * columns * rows]
    return plain + struct.pack(">I", zlib.crc32(plain))


class Levers:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.mates = {
            row["probe"]: row["mate"]
            for name in SETS
            for row in read_table(bench.data / name / "truth.csv")
            if is_held_out(row["mate"])
        }

    def probes(self, name: str) -> list[Path]:
        files = sorted((self.bench.data / name / "probes").iterdir())
        return [each for each in files if each.stem in self.mates]

    def folder(self, *parts: str) -> Path:
        path = self.bench.scratch.joinpath(*parts)
        path.mkdir(parents=True, exist_ok=True)
        return path

    def extract(self, images: Iterable[Path], front_end: str, name: str, *flags: str) -> None:
        """Into a folder for each kind of template. An image that is refused gives none."""
        without, plain, whole = (self.folder(front_end, kind, name) for kind in KINDS.values())

        def make(image: Path) -> None:
            made = whole / f"{image.stem}.wht"
            options = (*FRONT_ENDS[front_end], *flags, "--threads", "1")
            self.bench.run("extract", image, "-o", made, *options, may_refuse=True)
            if made.exists():
                self.bench.run("convert", made, without / f"{image.stem}.json")
                (plain / made.name).write_bytes(without_sections(made.read_bytes()))

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(make, images))

    def rank_1(self, gallery: Path, name: str, probes: Iterable[Path], *flags: str) -> str:
        truth = self.bench.data / name / "truth.csv"
        report = self.bench.run("eval", "identify", gallery, *probes, "--truth", truth, *flags)
        return figure(100 * report["results"][0]["found"] / len(self.probes(name)))

    def rows(self, front_end: str) -> Iterable[list[str]]:
        self.extract((self.bench.data / "gallery").iterdir(), front_end, "prints")
        self.extract(self.probes("inked"), front_end, "inked")
        # The network's --latent is its test-time augmentation, which is a lever of its own.
        # Without it, a position keeps two marks from being taken for a slap.
        latent = ["--latent"] if FRONT_ENDS[front_end] else ["--position", "2"]
        for name in LATENT_SETS:
            self.extract(self.probes(name), front_end, name, *latent)
        for label, kind in list(KINDS.items())[: 2 if FRONT_ENDS[front_end] else None]:
            made = self.folder(front_end, kind)
            self.bench.run("enroll", made / "gallery", made / "prints")
            probes = {name: [made / name] for name in SETS} | {"markup": self.probes("markup")}
            ranks = (self.rank_1(made / "gallery", name, probes[name]) for name in SETS)
            yield [front_end, label, *ranks]

    def together(self, count: int) -> str:
        people = self.folder("people", str(count))
        prints = self.folder("Learned", "wht", "prints").iterdir()
        rows = "".join(f"{each},{person_of(each.stem)},{each.stem[-2:]}\n" for each in prints)
        (people / "list.csv").write_text(f"path,id,position\n{rows}")
        self.bench.run("enroll", people / "gallery", "--manifest", people / "list.csv")
        by_person = defaultdict(list)
        for probe in self.probes("markup"):
            by_person[person_of(self.mates[probe.stem])].append(probe)
        firsts = [
            self.bench.run("search", people / "gallery", *group, "--together")["results"][0]["id"]
            == person
            for person, probes in by_person.items()
            for group in zip(*[iter(probes)] * count, strict=False)
        ]
        return f"First in {sum(firsts)} of {len(firsts)}"

    def inverted(self) -> str:
        folder = self.folder("inverted")
        for mark in self.probes("marks"):
            image = folder / f"{mark.stem}.pgm"
            self.bench.run("convert", mark, image)
            header, end, pixels = image.read_bytes().partition(b"\n255\n")
            image.write_bytes(header + end + pixels.translate(INVERSE))
        gallery = self.folder("Learned", "wht") / "gallery"
        return f"{self.rank_1(gallery, 'marks', [folder], '--latent')}%"

    def mixed(self, lesser: str) -> str:
        """How often the best non-mate is of the lesser kind, when half of them are."""
        whole, without = (self.folder("Learned", kind) for kind in ("wht", lesser))
        bare = sorted((without / "prints").iterdir())[::2]
        ids = {each.stem for each in bare}
        rest = [each for each in (whole / "prints").iterdir() if each.stem not in ids]
        gallery = self.folder("mixed", lesser) / "gallery"
        self.bench.run("enroll", gallery, *bare, *rest)
        probes = (whole / "inked", whole / "marks")
        best: dict[str, str] = {}
        for row in self.bench.run("search", gallery, *probes, "--top", WHOLE_GALLERY)["results"]:
            if row["id"] != self.mates[row["probe"]]:
                best.setdefault(row["probe"], row["id"])
        return f"{sum(each in ids for each in best.values())} of {len(best)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"), help="the program")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the prints")
    options = parser.parse_args()
    if not options.data.is_dir():
        print(f"skipped: no data in {options.data}")
        return
    with tempfile.TemporaryDirectory() as scratch:
        levers = Levers(Bench(options.whorl.resolve(), options.data, Path(scratch), []))
        rows = (row for front_end in FRONT_ENDS for row in levers.rows(front_end))
        show("Rank 1, %", ("Front end", "Compared on", *SETS), rows)
        trials = [(f"{count} markup probes together", levers.together(count)) for count in TOGETHER]
        trials.append(("The marks inverted", levers.inverted()))
        trials.append(("The best non-mate has no maps", levers.mixed("json")))
        trials.append(("The best non-mate has no embeddings", levers.mixed("plain")))
        show("Trials", ("Trial", "Result"), trials)


if __name__ == "__main__":
    main()
