"""Writes simulated marks of the training people, for fitting the matcher's score."""

import argparse
import csv
from pathlib import Path

import torch
from degrade import stage, touch
from fields import Dice
from PIL import Image
from prints import training_prints
from stock import gather_stock

SIDE = 352
SHEETS = 300
SEED = 77
SEVERITY = (0.2, 0.95)
SECOND_IMPRESSION = str.maketrans("ab", "ba")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument("--minex", type=Path, nargs="+", required=True)
    parser.add_argument("--each", type=int, default=6, help="marks of each print")
    parser.add_argument("--output", type=Path, required=True, help="gets probes/ and truth.csv")
    options = parser.parse_args()

    prints = [file for folder in options.minex for file in training_prints(folder)]
    stock = gather_stock(options.whorl.resolve(), prints, 0, SHEETS, SEED)
    torch.manual_seed(SEED)
    dice = Dice(options.each, SIDE, torch.device("cpu"))
    (options.output / "probes").mkdir(parents=True, exist_ok=True)
    truth = [("probe", "mate")]
    for tile, source in enumerate(stock.real_sources):
        severity = dice.between(*SEVERITY)
        finger = touch(dice, stock, torch.full((dice.count,), tile), severity, freedom=0)
        marks = stage(dice, stock, finger, severity, light=dice.chance(0))
        for mark in marks:
            name = f"{source.stem}-{len(truth)}"
            pixels = (mark[0] * 255).round().byte().numpy()
            Image.fromarray(pixels).save(options.output / "probes" / f"{name}.png", dpi=(500, 500))
            truth.append((name, source.stem.translate(SECOND_IMPRESSION)))
    with (options.output / "truth.csv").open("w", newline="") as file:
        csv.writer(file).writerows(truth)


if __name__ == "__main__":
    main()
