"""No sound video is called damaged."""

import subprocess

import pytest

FRAMES = 20


@pytest.fixture
def record(whorl):
    """A moving picture, as ffmpeg streams it."""
    whorl.need("ffmpeg")

    def run(*how, size="96x64"):
        source = ["-f", "lavfi", "-i", f"testsrc2=s={size}:r=10", "-frames:v", str(FRAMES)]
        return subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", *source, *how, "-"])

    return run


@pytest.fixture
def read(whorl, tmp_path):
    def run(content):
        (tmp_path / "clip").write_bytes(content)
        result = whorl("lbptop", tmp_path / "clip", "--uniform", "--format", "json").json
        return result["frames"], " ".join(result["inputs"][0].get("notes", []))

    return run


@pytest.mark.parametrize("container", ["webm", "mpegts", "avi", "flv"])
def test_every_frame_is_read_once(record, read, container):
    assert read(record("-f", container)) == (FRAMES, "")


@pytest.mark.sanitized
def test_frames_may_change_size(record, read):
    frames, note = read(record("-f", "mjpeg") + record("-f", "mjpeg", size="48x32"))
    assert frames == 2 * FRAMES
    assert "change size" in note


def test_a_webcams_own_jpeg_segments_are_no_damage(record, read):
    stream = record("-f", "mjpeg").replace(b"\xff\xd8", b"\xff\xd8\xff\xe0\0\4\0\0")
    assert read(stream) == (FRAMES, "")


@pytest.mark.parametrize("lost", [1, 40, 900])
def test_a_stream_of_no_stated_length_may_stop_anywhere(record, read, lost):
    frames, note = read(record("-c:v", "libvpx", "-f", "webm")[:-lost])
    assert FRAMES / 2 < frames < FRAMES
    assert "not finished" in note


@pytest.mark.parametrize(("name", "frames"), [("size-change.webm", 50), ("unfinished.webm", 49)])
def test_the_samples(whorl, data, read, name, frames):
    whorl.need("ffmpeg")
    count, note = read((data / "cases/defaults" / name).read_bytes())
    assert count == frames
    assert note
