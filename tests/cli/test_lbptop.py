"""whorl lbptop: the reference histograms, tables, bad input, and OpenCL with its cache."""

import os
import random

import pytest

SETTINGS = [
    "p4_r1_t1_bilinear",
    "p4_r1_t1_nearest",
    "p8_r1_t1_bilinear",
    "p8_r1_t1_bilinear_u2",
    "p8_r1_t1_nearest",
    "p8_r1_t1_nearest_u2",
    "p8_r3_t2_bilinear",
    "p8_r3_t2_nearest",
]
BINS = [code * 7 % 5 for code in range(16)]
PAIRS = list(enumerate(BINS))


def numbers(text, kind=int):
    return [[kind(word) for word in line.split()] for line in text.splitlines()]


@pytest.fixture
def clip(tmp_path):
    """The start of a command line, for seven random frames of 21 x 13."""
    path = tmp_path / "clip.gray"
    path.write_bytes(random.Random(1).randbytes(21 * 13 * 7))
    return ["lbptop", path, "--size", "21x13"]


@pytest.mark.parametrize("name", ["live", "replay"])
@pytest.mark.parametrize("setting", SETTINGS)
def test_reference_histograms(whorl, data, name, setting):
    points, radius, time_radius, sampling, *uniform = setting.split("_")
    folder = "exact-ties" if (points, sampling) == ("p8", "bilinear") else "expected"
    expected = numbers((data / "lbptop" / folder / f"{name}_{setting}.txt").read_text())
    flags = ["--points", points[1:], "--radius", radius[1:], "--time-radius", time_radius[1:]]
    flags += ["--sampling", sampling, "--counts"]
    stem = data / "lbptop" / f"{name}_48x40x9"
    named = ["--uniform"] if uniform else []
    listed = ["--table", data / "lbptop/uniform59.txt"] if uniform else []
    assert numbers(whorl("lbptop", f"{stem}.y4m", *flags, *named).out) == expected
    raw = whorl("lbptop", f"{stem}.gray", "--size", "48x40", *flags, *listed)
    assert numbers(raw.out) == expected


@pytest.mark.sanitized
def test_every_format_tells_the_same(whorl, clip):
    line = [*clip, "--points", "24,16,4", "--rotation-invariant", "--radius", "2,1"]
    line += ["--margin", 3, "--time-margin", 2]
    counts = numbers(whorl(*line, "--counts").out)
    assert [(len(plane), sum(plane)) for plane in counts] == [(26, 315), (18, 315), (6, 315)]
    flat = sum(counts, [])
    shares = pytest.approx([count / 315 for count in flat])
    assert sum(numbers(whorl(*line).out, float), []) == shares
    assert [int(row["count"]) for row in whorl(*line, "--format", "csv").rows] == flat
    document = whorl(*line, "--format", "json").json
    assert [row["share"] for row in document["results"]] == shares
    assert (document["frames"], document["centres"]) == (7, 315)


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "saved",
    [
        "".join(f"{code} {bin}\n" for code, bin in reversed(PAIRS)).encode(),
        "".join(f"{code},{bin}\n" for code, bin in PAIRS).encode(),
        "".join(f"{code};{bin}\r\n" for code, bin in [("code", "bin"), *PAIRS]).encode("utf-8-sig"),
        "".join(f"{code:.7e}\t{bin:.7e}\r\n" for code, bin in PAIRS).encode("utf-16"),
        "".join(f"{bin} {code}\n" for code, bin in PAIRS).encode(),
        "\n".join(map(str, BINS)).encode(),
        str(BINS).encode(),
    ],
    ids=["reversed", "csv", "spreadsheet", "floats", "swapped", "column", "list"],
)
def test_a_table_as_people_save_it(whorl, clip, tmp_path, saved):
    (tmp_path / "table").write_bytes(saved)
    line = [*clip, "--points", 4, "--counts"]
    expected = [
        [sum(plane[code] for code, bin in PAIRS if bin == wanted) for wanted in range(5)]
        for plane in numbers(whorl(*line).out)
    ]
    assert numbers(whorl(*line, "--table", tmp_path / "table").out) == expected


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("last", "status", "cause"),
    [
        ("", 1, "15 codes"),
        ("3 1", 1, "code 3 is listed twice"),
        ("16 1", 1, "code 16 is not"),
        ("15 -1", 1, "bin -1 is not"),
        ("15 0.5", 1, "bin 0.5 is not"),
        ("15 1", 2, "8 points make 256"),
    ],
)
def test_a_wrong_table_is_named(whorl, clip, tmp_path, last, status, cause):
    table = tmp_path / "table.txt"
    table.write_text("".join(f"{code} {bin}\n" for code, bin in PAIRS[:-1]) + last)
    said = whorl(*clip, "--table", table, status=status).err
    assert "table.txt" in said and cause in said


def test_codes_alone_are_no_table(whorl, clip, tmp_path):
    (tmp_path / "table").write_text("code\n" + "\n".join(map(str, range(256))))
    assert "without their bins" in whorl(*clip, "--table", tmp_path / "table", status=1).err


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("--points 12", 2, "4, 8, 16 or 24"),
        ("--points 8,8", 2, "or three"),
        ("--radius 1,1,1", 2, "or two"),
        ("--radius 3 --margin 2", 2, "from 3"),
        ("--uniform --rotation-invariant", 2, "only one"),
        ("--time-radius 4", 1, "clip.gray: too few frames: 7"),
        ("--margin 7", 1, "clip.gray: a border of 7 leaves nothing"),
        ("--device cuda", 1, "opencl"),
    ],
)
def test_refusals(whorl, clip, flags, status, cause):
    result = whorl(*clip, *flags.split(), status=status)
    assert cause in result.err and not result.out


def test_opencl_without_a_driver(whorl, clip, tmp_path):
    bare = os.environ | {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    assert "no OpenCL" in whorl(*clip, "--device", "opencl", status=1, env=bare).err


def test_the_compiled_kernel_is_cached(whorl, clip, tmp_path):
    expected = whorl(*clip).out
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}

    def run():
        result = whorl(*clip, "--device", "opencl", status=None, env=environment)
        if "no OpenCL" in result.err:
            pytest.skip(result.err)
        assert (result.status, result.out, result.err) == (0, expected, "")

    run()
    [entry] = (tmp_path / "whorl").iterdir()
    written = entry.stat()
    run()
    assert entry.stat().st_mtime_ns == written.st_mtime_ns

    os.truncate(entry, written.st_size // 2)
    run()
    assert entry.stat().st_size > written.st_size // 2

    (tmp_path / "whorl").rename(tmp_path / "aside")
    (tmp_path / "whorl").write_text("a file where the folder should be")
    run()
