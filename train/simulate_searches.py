"""Writes the prints and marks on which the matcher's score is fitted, and a table of them."""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

import torch
from dataset import Dataset, Material, gather_dataset
from deposit import draw_placement, touch
from fields import Rng
from look_alikes import arch_flow, flow_of, grow
from PIL import Image, ImageOps
from prints import TILE, Channel, training_prints
from scene import picture
from searches import Exemplar
from torch import Tensor

MARK_SIDE = 384
SHEETS = 300
SEED = 77
BATCH = 4
PRINT_SEVERITY = (0, 0.15)
MARK_SEVERITY = (0.2, 0.85)
MARKS_OF_EACH = 12  # real print
FAMILY_SIZE = 32
FAMILY_MARKS = 32
ARCH_SHARE = 1 / 3

Pictures = Iterator[tuple[Exemplar, Image.Image]]


def render(rng: Rng, material: Material, severity: tuple[float, float]) -> list[Image.Image]:
    drawn = rng.between(*severity)
    finger = touch(rng, material, drawn, draw_placement(rng, vary=False))
    greys, _ = picture(rng, material, finger, drawn, light=rng.chance(0))
    return [Image.fromarray((grey[0] * 255).round().byte().numpy()) for grey in greys]


def real_exemplar(source: Path, is_minex: bool) -> Exemplar:
    """MINEX files are named like a001_02.png: the impression, the person and the finger."""
    if is_minex:
        return Exemplar(source.stem, "print", source.stem, source.stem[1:], source.stem[1:4])
    return Exemplar(source.stem, "print", source.stem, source.stem, source.stem)


def real_prints(sources: list[Path], exemplars: list[Exemplar]) -> Pictures:
    """Mirrored, a finger is a new one, and much like its fellow on the other hand."""
    for source, exemplar in zip(sources, exemplars, strict=True):
        image = Image.open(source)
        yield exemplar, image
        yield exemplar._replace(name=f"{exemplar.name}-m", mirrored=1), ImageOps.mirror(image)


def real_marks(dataset: Dataset, exemplars: list[Exemplar]) -> Pictures:
    rng = Rng(MARKS_OF_EACH, MARK_SIDE, torch.device("cpu"))
    firsts = {number: tile for tile, number in reversed(list(enumerate(dataset.sources.tolist())))}
    for number, exemplar in enumerate(exemplars):
        if number in firsts:
            material = dataset.material(torch.full((rng.count,), firsts[number]))
            for count, image in enumerate(render(rng, material, MARK_SEVERITY)):
                yield exemplar._replace(name=f"{exemplar.name}-{count}", kind="mark"), image


def family(dataset: Dataset, name: str, flow: Tensor, rngs: dict[str, Rng]) -> Pictures:
    grown = dataset._replace(tiles=grow(flow, FAMILY_SIZE), sources=torch.empty(0))
    kinds = (("print", FAMILY_SIZE, PRINT_SEVERITY), ("mark", FAMILY_MARKS, MARK_SEVERITY))
    for kind, count, severity in kinds:
        for numbers in torch.arange(count).split(BATCH):
            images = render(rngs[kind], grown.material(numbers), severity)
            for number, image in zip(numbers.tolist(), images, strict=True):
                own = f"{name}-{kind}-{number}"
                yield Exemplar(own, kind, own, f"{name}-{number}", name, synthetic=1), image


def families(dataset: Dataset, count: int) -> Pictures:
    """On arches, and on the flows of real prints, the larger ones more often."""
    cpu = torch.device("cpu")
    rngs = {"print": Rng(BATCH, TILE, cpu), "mark": Rng(BATCH, MARK_SIDE, cpu)}
    areas = (dataset.tiles[:, Channel.TRUST] / 255).mean((1, 2))
    for number, tile in enumerate(torch.multinomial(areas**2, count).tolist()):
        is_arch = number < ARCH_SHARE * count
        flow = arch_flow() if is_arch else flow_of(dataset.tiles[tile])
        yield from family(dataset, f"{'arch' if is_arch else 'flow'}{number}", flow, rngs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whorl", type=Path, default=Path("build/whorl"))
    parser.add_argument("--minex", type=Path, nargs="+", required=True)
    parser.add_argument("--more", type=Path, nargs="*", default=[], help="further single prints")
    parser.add_argument("--surfaces", type=Path, required=True)
    parser.add_argument("--families", type=int, default=66, help="of fingers that share a flow")
    parser.add_argument("--output", type=Path, required=True, help="a folder")
    options = parser.parse_args()

    minex = [file for folder in options.minex for file in training_prints(folder)]
    real = minex + options.more
    exemplars = [real_exemplar(source, source in minex) for source in real]
    dataset = gather_dataset(options.whorl.resolve(), real, options.surfaces, 0, SHEETS, SEED)
    torch.manual_seed(SEED)
    parts = (
        real_prints(real, exemplars),
        real_marks(dataset, exemplars[: len(minex)]),
        families(dataset, options.families),
    )
    options.output.mkdir(parents=True, exist_ok=True)
    with (options.output / "exemplars.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(Exemplar._fields)
        for part in parts:
            for exemplar, image in part:
                image.save(options.output / f"{exemplar.name}.png", dpi=(500, 500))
                table.writerow(exemplar)


if __name__ == "__main__":
    main()
