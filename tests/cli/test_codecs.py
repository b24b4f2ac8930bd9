"""WSQ, JPEG 2000, ISO 19794-4 and raw pixels."""

import hashlib
import json

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def decode(whorl, tmp_path):
    """The grey pixels that Whorl reads from a file."""

    def run(path, *flags):
        whorl("convert", path, tmp_path / "decoded.pgm", *flags)
        return np.array(Image.open(tmp_path / "decoded.pgm"))

    return run


def test_wsq_samples_decode_as_nbis_decodes_them(decode, data):
    folder = data / "formats/wsq"
    samples = json.loads((folder / "expected.json").read_text())
    assert len(samples) == 56
    for name, expected in samples.items():
        pixels = decode(folder / name).astype(int)
        assert pixels.shape == (expected["height"], expected["width"]), name
        assert pixels.mean() == pytest.approx(expected["mean"], abs=0.002), name
        assert pixels.std() == pytest.approx(expected["stddev"], abs=0.002), name
        reference = (folder / name).with_suffix(".pgm")
        if reference.exists():
            errors = np.abs(pixels - np.array(Image.open(reference)))
            assert errors.max() <= 1, name
            assert errors.mean() <= 0.001, name


def test_the_jpeg_2000_sample_decodes_exactly(whorl, decode, data):
    path = data / "formats/jpeg2000/nist-1000ppi-lossless.jp2"
    expected = json.loads(path.with_name("expected.json").read_text())[path.name]
    assert hashlib.sha256(decode(path).tobytes()).hexdigest() == expected["pixels_sha256"]
    assert whorl("inspect", path, "--format", "json").json["prints"][0]["ppi"] == 1000
