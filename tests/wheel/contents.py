"""Checks that an installed wheel carries its optional parts, its libraries and their licences.

It runs after tour.py, on that one's files, and needs Pillow and the openssl program.
"""

import importlib.metadata
import re
import ssl
import subprocess
from pathlib import Path

from PIL import Image
from tour import check_page, rows, run, serving

FROM_THE_SYSTEM = {"c", "dl", "gcc_s", "m", "pthread", "rt", "stdc++", "z"}
LOSSLESS = {
    "a.bmp": {},
    "a.gif": {},
    "a.jp2": {},
    "a.pgm": {},
    "a.webp": {"lossless": True},
    "deflate.tif": {"compression": "tiff_adobe_deflate"},
    "lzma.tif": {"compression": "lzma"},
    "lzw.tif": {"compression": "tiff_lzw"},
}
LOSSY = {"a.jpg": {"quality": 95}, "jpeg.tif": {"compression": "jpeg", "quality": 95}}


def check_parts():
    parts = {row["part"]: row for row in rows("doctor")}
    assert all(parts[name]["state"] == "found" for name in ("webp", "gif", "server")), parts
    assert not any("build" in parts[name]["remedy"] for name in ("cuda", "opencl")), parts


def check_libraries(files):
    """Python brings libraries of its own into the tree, which must not stand in for any."""
    programs = [file.locate() for file in files if file.name in ("whorl", "_native.abi3.so")]
    linked = subprocess.check_output(["ldd", *(p for p in programs if p.parent.name != "bin")])
    found = re.findall(r"lib(\S+?)\.so\S* => (.*)", linked.decode())
    outside = {name for name, path in found if "/whorl.libs/" not in path}
    assert "c" in outside and outside <= FROM_THE_SYSTEM, outside


def check_licences(files):
    (index,) = (file for file in files if file.match("licenses/libraries/README.md"))
    listed = index.read_text()
    carried = [file.name for file in files if file.parent.name == "whorl.libs"]
    unlisted = [name for name in carried if re.sub(r"-[0-9a-f]{8}\.", ".", name) not in listed]
    assert carried and not unlisted and "libcudart_static.a" in listed, unlisted
    print(f"{len(carried)} libraries are inside, each with its licence")


def check_formats():
    original = Image.open(min(Path("set/gallery").iterdir()))
    for name, options in (LOSSLESS | LOSSY).items():
        original.save(name, **options)
        run("convert", name, f"{name}.png", "--ppi", "500")
        read = Image.open(f"{name}.png").tobytes()
        worst = max(abs(a - b) for a, b in zip(read, original.tobytes(), strict=True))
        assert worst <= (0 if name in LOSSLESS else 16), (name, worst)
    print("Read as Pillow wrote them:", *LOSSLESS, *LOSSY)


def check_tls():
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out chain.pem"
    request += " -subj /CN=whorl -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(request.split(), capture_output=True, check=True)
    context = ssl.create_default_context(cafile="chain.pem")
    with serving("--tls-cert", "chain.pem", "--tls-key", "key.pem", context=context) as fetch:
        check_page(fetch)
    print("The page was served over TLS")


if __name__ == "__main__":
    installed = importlib.metadata.files("whorl")
    check_parts()
    check_libraries(installed)
    check_licences(installed)
    check_formats()
    check_tls()
