"""Measures how paper cards are read, on cards drawn round real prints. It is run by hand."""

import argparse
import json
import math
import random
import resource
import sqlite3
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from paper_cards import Card, Form, Scan
from PIL import Image


def fingers_of(data, person, other):
    """Two impressions by position. The data has no thumbs, so another's index fingers stand in."""
    sources = {n: (other, n + 1) if n in (1, 6) else (person, n) for n in range(1, 11)}
    names = {n: f"{who:03}_{finger:02}.png" for n, (who, finger) in sources.items()}
    names = {n: name for n, name in names.items() if (data / f"gallery/a{name}").exists()}
    return [
        {n: Image.open(data / f"{start}{name}") for n, name in names.items()}
        for start in ("gallery/a", "inked/probes/b")
    ]


def random_card(data, seed):
    """Gives the card, its scan, and the finger that each box holds."""
    pick = random.Random(seed)
    person = 1 + 2 * (seed % 25)
    rolled, plain = fingers_of(data, person, (person + 24) % 50)
    form = pick.choice(
        [
            Form(),
            Form(),
            Form(plain_row=False, lettered=False),
            Form(width=8.27, height=11.69, top=4.5, row=1.7, margin=0.4),
            Form(width=8.5, height=9, top=3.2, row=1.4, margin=0.25, caption_strip=0.2),
        ]
    )
    form.ink, form.line = pick.choice([(20, 3), (60, 5), (150, 4), (190, 3)])
    held = {n: n for n in rolled if pick.random() > 0.1}
    mistake = pick.choice(["", "", "", "fingers", "hands"]) if form.plain_row else ""
    if mistake == "hands":
        held = {(n + 4) % 10 + 1: n for n in held}
    if mistake == "fingers":
        a, b = pick.sample(sorted(held), 2)
        held[a], held[b] = b, a
    card = Card(form, seed, pick.choice([0.15, 0.3, 0.55]), pick.choice([0, 6, 25]))
    card.roll({box: rolled[n] for box, n in held.items()}).slap(plain if form.plain_row else {})
    scan = Scan(
        degrees=pick.choice([0, 0, 180, 180, 90, 270])
        + pick.choice([0, 1, 4, 12]) * pick.gauss(0, 1),
        ppi=pick.choice([500, 500, 500, 600, 1000]),
        paper=pick.choice([255, 240, 200]),
        lid=pick.choice([255, 230, 20]),
        border=pick.choice([0, 0.2]),
        noise=pick.choice([0, 2, 5]),
    )
    return card, scan, held


def stored_prints(gallery):
    """Each as (position, impression, the middle of its outline)."""
    with closing(sqlite3.connect(gallery / "gallery.sqlite")) as database:
        rows = database.execute("SELECT position, impression, outline FROM prints").fetchall()
    for position, impression, outline in rows:
        numbers = [int(n) for n in (outline or "0,0").split(";")[0].split(",")]
        yield position, impression, [(min(v) + max(v)) / 2 for v in (numbers[::2], numbers[1::2])]


def judge(card, scan, held, stored, notes):
    tally, unseen = Counter(), dict(card.centres)
    for position, _, middle in stored:
        near = min(unseen, key=lambda key: math.dist(unseen[key], middle), default=None)
        if near is None or math.dist(unseen[near], middle) > 0.45 * scan.ppi:
            tally["extra prints"] += 1
            continue
        del unseen[near]
        finger = held[near[1]] if near[0] == "rolled" else near[1]
        kind = "misplaced rolled" if finger != near[1] else near[0]
        tally[
            f"{kind}: {'right' if position == finger else 'wrong' if position else 'unknown'}"
        ] += 1
    tally.update(f"{kind}: not stored" for kind, _ in unseen)
    state = "in order" if all(box == n for box, n in held.items()) else "with a mistake"
    tally[f"cards {state}: {'reported' if 'swapped' in notes else 'not reported'}"] += 1
    tally["cards whose grid was found"] += "ten-print card" in notes
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--whorl", default="build/whorl")
    parser.add_argument("--seeds", type=int, nargs=2, default=(100, 125))
    parser.add_argument("--keep", type=Path, help="a folder for the scans, which are then reused")
    parser.add_argument("--fast", action="store_const", const=["--fast"], default=[])
    args = parser.parse_args()
    total, seconds = Counter(), []
    for seed in range(*args.seeds):
        with tempfile.TemporaryDirectory() as folder:
            card, scan, held = random_card(args.data, seed)
            path, gallery = (args.keep or Path(folder)) / f"{seed}.jpg", Path(folder) / "g"
            card.locate(scan)
            if not path.exists():
                card.scan(scan).save(path, dpi=(scan.ppi, scan.ppi), quality=85)
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [args.whorl, "enroll", gallery, path, "--threads=1", "--format=json"]
            done = subprocess.run(command + args.fast, capture_output=True, check=False)
            seconds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
            notes = json.dumps(json.loads(done.stdout)["inputs"])
            tally = judge(
                card, scan, held, stored_prints(gallery) if gallery.exists() else [], notes
            )
        print(seed, f"{seconds[-1]:.1f} s", dict(tally), flush=True)
        total += tally
    for name, count in sorted(total.items()):
        print(f"{count:5} {name}")
    print(f"CPU seconds a card: mean {sum(seconds) / len(seconds):.1f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    main()
