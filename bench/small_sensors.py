"""Measure how small a sensor can be: the middle of one impression against the whole of another."""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

SETS = ("fvc2000-db2", "fvc2002-db1", "fvc2004-db1")  # real fingers at 500 ppi
SIZES = ((64, 64), (192, 24), (160, 36), (80, 80), (96, 96), (192, 56), (128, 128), (160, 160))


def middle_of(path: Path, width: int, height: int) -> Image.Image:
    image = Image.open(path)
    ripple = np.hypot(*np.gradient(np.asarray(image, float)))
    y, x = np.argwhere(ripple > ripple.mean()).mean(0).round()
    left = int(np.clip(x - width // 2, 0, image.width - width))
    top = int(np.clip(y - height // 2, 0, image.height - height))
    return image.crop((left, top, left + width, top + height))


def decide(whorl: str, probe: Path, known: Path) -> str:
    command = [whorl, "verify", str(probe), str(known), "--threads=1", "--format=json"]
    done = subprocess.run(command, capture_output=True, check=False)
    return str(json.loads(done.stdout).get("decision", "refused"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--whorl", default="build/whorl")
    args = parser.parse_args()
    outcomes: dict[tuple[int, int], Counter[str]] = {size: Counter() for size in SIZES}
    with tempfile.TemporaryDirectory() as folder:
        probe, known = Path(folder, "probe.png"), Path(folder, "known.wht")
        for first in (path for name in SETS for path in args.data.glob(f"verify/{name}/*_1.png")):
            subprocess.run(
                [args.whorl, "extract", first, "-o", known], capture_output=True, check=True
            )
            for impression in ("_2", "_3"):
                other = first.with_name(first.name.replace("_1", impression))
                for size, counts in outcomes.items():
                    middle_of(other, *size).save(probe, dpi=(500, 500))
                    counts[decide(args.whorl, probe, known)] += 1
    print("| Pixels at 500 ppi | Match | No match | Refused |\n|---|---:|---:|---:|")
    for (width, height), counts in outcomes.items():
        cells = " | ".join(str(counts[name]) for name in ("match", "no-match", "refused"))
        print(f"| {width} x {height} | {cells} |")


if __name__ == "__main__":
    main()
