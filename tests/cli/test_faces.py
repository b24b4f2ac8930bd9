"""The face finder against OpenCV's own, on the real clips."""

import csv
import subprocess
from pathlib import Path

import cv2
import pytest

CASCADES = Path("/usr/share/opencv4/haarcascades")


def frames_of(clip, folder, every, count):
    select = f"select=not(mod(n\\,{every}))"
    command = ["ffmpeg", "-v", "error", "-i", clip, "-vf", select, "-fps_mode", "passthrough"]
    subprocess.run(
        [*command, "-frames:v", str(count), folder / f"{clip.stem}-%03d.pgm"], check=True
    )
    return sorted(folder.glob(f"{clip.stem}-*"))


def whorl_rows(whorl, cascade, frames):
    command = [whorl.path.with_name("bench-faces"), cascade, *frames]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return list(csv.DictReader(lines))


def box_in(row, prefix=""):
    box = [int(row[prefix + name]) for name in ("x", "y", "width", "height")]
    return box if box[2] else None


def opencv_box(classifier, frame):
    grey = cv2.imread(str(frame), cv2.IMREAD_GRAYSCALE)
    side = -(-min(grey.shape) // 12)
    boxes = classifier.detectMultiScale(grey, 1.1, 3, minSize=(side, side))
    return max(map(list, boxes), key=lambda box: box[2], default=None)


def overlap(a, b):
    """Intersection over union; 1 if neither is a box."""
    if not a or not b:
        return float(a == b)
    sides = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    shared = max(next(sides), 0) * max(next(sides), 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


@pytest.mark.parametrize("name", ["alt2", "default"])
def test_the_largest_face_is_the_one_that_opencv_finds(whorl, data, tmp_path, name):
    cascade = CASCADES / f"haarcascade_frontalface_{name}.xml"
    clips = sorted(data.glob("face/*/*"))
    frames = [frame for clip in clips for frame in frames_of(clip, tmp_path, 20, 3)]
    classifier = cv2.CascadeClassifier(str(cascade))
    theirs = [opencv_box(classifier, frame) for frame in frames]
    ours = map(box_in, whorl_rows(whorl, cascade, frames))
    overlaps = sorted(map(overlap, ours, theirs))
    assert sum(map(bool, theirs)) >= 0.75 * len(frames) > 0
    assert overlaps[len(overlaps) // 2] >= 0.99
    assert overlaps[0] >= 0.9


def test_tracking_keeps_to_the_face(whorl, data, tmp_path):
    frames = frames_of(data / "face/live/v03_live.mp4", tmp_path, 2, 40)
    rows = whorl_rows(whorl, CASCADES / "haarcascade_frontalface_alt2.xml", frames)
    overlaps = [overlap(box_in(row), box_in(row, "track_")) for row in rows if box_in(row)]
    assert len(overlaps) >= 30
    assert min(overlaps) >= 0.8
