"""A tour of the commands, which finds the columns and the keys of what each of them prints."""

import csv
import json
import random
import tempfile
from pathlib import Path

from conftest import Whorl
from serving import PASSWORD
from test_liveness import BOX, make_set

IMAGE = "set/gallery/finger-0001.png"
CLIPS = f"--live live --attack attack {' '.join(BOX)}"
# What comes before the bar is a form of output; the rest does not change its columns.
TOUR = f"""
doctor |
synth images | set --fingers 2
enhance | {IMAGE} -o enhanced.png
extract | {IMAGE} -o one.wht --fast
filter | {IMAGE} -o soft.png --term box
convert | one.wht one.iso
inspect | one.wht
verify | a.xyt a.xyt
synth gallery | g --count 3
latent add | g a.xyt b.xyt --case c --exhibit e
enroll --dry-run | g a.xyt
enroll | g a.xyt b.xyt {IMAGE} --fast
search | g a.xyt
search --together | g a.xyt b.xyt
eval identify | g a.xyt --truth truth.csv
eval verify | set/probes --fast
latent list | g
latent search | g
hits list | g
hits exclude | g 1
hits confirm | g 2
mark list | g
decision add | g 1 1 inconclusive
decision list | g 1
review list | g --actor another
image add | g c {IMAGE} --exhibit door
image scale | g 3 --ppi 500
image view | g 3 -o view.png
image marks | g 3 --fast
gallery view | g 6 -o known.png
mark add | g 3
mark update | g 3 --id thumb
mark features | g 3 --fast
mark analyse | g 3 analysis.json
mark freeze | g 3 --from-version 1 --no-register
mark register | g 3 --fast --no-search
mark park | g 3
mark search | g 3 --fast
mark suggest | g 3 6 --fast
mark compare | g 3 6
mark conclude | g 3 6 inconclusive
mark show | g 3
review take | g 4 --actor another
review release | g 4
case add | g d --title Burglary
case update | g d --state closed
case list | g
case show | g c
case heading | g Bureau
case report | g c -o c.html
case export | g c -o c.zip
case import | h c.zip
latent add | h a.xyt --case d --exhibit e
latent links | h
case remove | h c
image add | g c view.png --exhibit sill
mark add | g 4
mark discard | g 4
image remove | g 4
intake | g a.xyt
user add | g Ola --role reader
user set | g Ola --disable
user list | g
latent solve | g 1
latent reopen | g 1
latent remove | g 1
gallery list | g
gallery list --people | g
gallery info | g
gallery check | g
gallery backup | g copy
gallery export | g files
gallery reextract | g
gallery remove | g b
gallery log | g
gallery acknowledge | g
lbptop | live/ann_1.y4m --uniform
liveness train | model {CLIPS}
liveness check | model live/ann_1.y4m {" ".join(BOX)}
liveness eval | {CLIPS}
"""
STOPS = [[part.strip() for part in line.split("|")] for line in TOUR.strip().splitlines()]


def lay_out(folder):
    make_set(folder)
    (folder / "truth.csv").write_text("probe,mate\na,a\n")
    (folder / "analysis.json").write_text('{"value": "identification"}')
    for name in "ab":
        pick = random.Random(name).randrange
        lines = (f"{pick(300)} {pick(300)} {pick(360)} 80\n" for _ in range(30))
        (folder / f"{name}.xyt").write_text("".join(lines))


def tour(program, style):
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder))
        for form, rest in STOPS:
            words = [*form.split(), *rest.split(), "--format", style]
            yield form, Whorl(program)(*words, cwd=folder, input=f"{PASSWORD}\n".encode()).out


def keys_in(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys_in(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys_in(inner, path)


def outputs(program):
    for form, text in tour(program, "csv"):
        for place, name in enumerate(next(csv.reader(text.splitlines()), []), 1):
            yield f"column {form} {place:02} {name}"
    for form, text in tour(program, "json"):
        yield from (f"key {form} {path}" for path in keys_in(json.loads(text)))
