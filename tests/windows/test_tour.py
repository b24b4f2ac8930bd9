"""A tour of the commands, on Linux and under Wine. Both must print and write the same."""

import re
import shlex
import shutil

import pytest
from galleries import contents
from test_liveness import make_set

TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}Z")
# A word with a slash is a path. A line that starts with ~ prints times, sizes on disk or hashes of
# those, so only its status is compared. What is written to out/ is compared byte for byte.
TOURS = {
    "files": """
        inspect 'in put/épreuve 1.png' --format json
        convert 'in put/épreuve 1.png' out/é.wsq
        convert out/é.wsq out/é.tif
        convert out/é.tif out/é.bmp
        convert out/é.bmp out/é.pgm --adjust 'crop:20,20,200,250 flatten stretch'
        extract 'in put/épreuve 1.png' -o out/é.wht --overlay out/minutiae.png
        extract 'in put/épreuve 1.png' -o out/fast.wht --fast
        convert out/é.wht out/é.json
        convert out/é.wht out/é.xyt
        convert out/é.wht out/é.iso
        ~convert out/é.wht other/é.lffs
        enhance 'in put/' -o 'out/très clair/' --fast --format csv
        filter out/é.pgm -o out/sharp.pfm --term 2:identity --term -1:gaussian:1.5
        verify out/é.wht 'in put/épreuve 2.png' --format json
        synth images out/made --fingers 1
    """,
    "gallery": """
        synth gallery ./città.whorl --count 300
        enroll ./città.whorl 'in put/' --meta city=Łódź --format csv
        search ./città.whorl marks/ --latent --format csv
        search ./città.whorl 'in put/épreuve 1.png' --picture out/best.png --report other/é.html
        gallery list ./città.whorl --format csv
        ~gallery info ./città.whorl
        gallery export ./città.whorl other/files
        enroll ./again.whorl --manifest other/files/manifest.csv --format csv
        gallery backup ./città.whorl 'other/lundi é.whorl'
        gallery check 'other/lundi é.whorl'
        gallery remove ./città.whorl 'épreuve 1'
        gallery reextract ./città.whorl
        ~gallery log ./città.whorl
        gallery check ./città.whorl
    """,
    "casework": """
        enroll ./g.whorl 'in put/épreuve 2.png' --fast
        latent add ./g.whorl 'in put/épreuve 1.png' --case Été-7 --exhibit glass --format csv
        enroll ./g.whorl 'in put/épreuve 1.png' --format csv
        hits list ./g.whorl --format csv
        hits confirm ./g.whorl 1
        latent list ./g.whorl --format csv
        ~case report ./g.whorl Été-7 --issue -o other/é.html
        ~case export ./g.whorl Été-7 -o other/é.zip
        synth gallery ./county.whorl --count 1
        ~case import ./county.whorl other/é.zip
        ~token desk --tokens other/é.tokens --role search
        gallery check ./g.whorl
    """,
    "liveness": """
        lbptop clips/live/ann_1.y4m --uniform --counts --format csv
        liveness train out/é.model --live clips/live --attack clips/attack --box 8,8,80,80
        liveness check out/é.model clips/live --box 8,8,80,80 --format csv
    """,
}


def steps(tour):
    for line in TOURS[tour].strip().splitlines():
        yield shlex.split(line.strip(" ~")), "~" not in line


def printed(result):
    """Without the times, and with one spelling of the separator, which JSON doubles."""
    return TIME.sub("", re.sub(r"\\\\?", "/", result.out))


def written(folder):
    return {
        path.relative_to(folder): data
        for path, data in contents(folder).items()
        if path.name[0] != "."
    }


@pytest.mark.parametrize("tour", TOURS)
def test_a_tour_gives_the_same_on_both(whorl, windows, synthetic, probes, folder, tour):
    here, there = folder / "linux", folder / "windows"
    for name in ("in put", "out", "other", "marks"):
        (here / name).mkdir(parents=True)
    for number in (1, 2):
        shutil.copy(probes[number], here / f"in put/épreuve {number}.png")
    shutil.copy(min((synthetic / "marks").iterdir()), here / "marks")
    make_set(here / "clips")
    shutil.copytree(here, there)
    for words, compared in steps(tour):
        expected = whorl(*words, cwd=here)
        found = windows(*(word.replace("/", "\\") for word in words), cwd=there)
        assert not compared or printed(found) == printed(expected), words
    expected, found = written(here / "out"), written(there / "out")
    assert found.keys() == expected.keys()
    assert [str(name) for name in found if found[name] != expected[name]] == []
