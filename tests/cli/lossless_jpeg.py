"""Writes lossless JPEG (ITU-T T.81, annex H), independently of Whorl."""

import struct

import numpy as np

CODE_LENGTH = 5  # for each of the 17 sizes of a difference


def segment(marker, body):
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def differences(samples, predictor, bits):
    """Of rows x columns x channels."""
    left, above = np.roll(samples, 1, 1), np.roll(samples, 1, 0)
    corner = np.roll(left, 1, 0)
    predicted = (
        left,
        above,
        corner,
        left + above - corner,
        left + (above - corner >> 1),
        above + (left - corner >> 1),
        left + above >> 1,
    )[predictor - 1].copy()
    predicted[:, 0], predicted[0], predicted[0, 0] = above[:, 0], left[0], 1 << bits - 1
    return (samples - predicted + 32767) % 65536 - 32767


def coded(values):
    text = ""
    for value in map(int, values.ravel()):
        size = abs(value).bit_length()
        text += f"{size:0{CODE_LENGTH}b}"
        if 0 < size < 16:
            text += f"{(value - (value < 0)) % (1 << size):0{size}b}"
    text += "1" * (-len(text) % 8)
    return int(text, 2).to_bytes(len(text) // 8, "big").replace(b"\xff", b"\xff\0")


def encode(pixels, *, bits=8, predictor=4, shift=0, restart_rows=0, like_nbis=False):
    """NBIS gives each channel a scan, and its table the class of AC tables."""
    samples = np.atleast_3d(pixels).astype(int) >> shift
    height, width, channels = samples.shape
    counts = bytes(17 if length == CODE_LENGTH else 0 for length in range(1, 17))
    frame = struct.pack(">BHHB", bits, height, width, channels)
    file = b"\xff\xd8" + segment(0xE0, b"JFIF\0" + struct.pack(">3B3H", 1, 2, 1, 1000, 1000, 0))
    file += segment(0xC3, frame + b"".join(bytes([n, 0x11, 0]) for n in range(channels)))
    file += segment(0xC4, bytes([0x10 * like_nbis]) + counts + bytes(range(17)))
    file += segment(0xDD, struct.pack(">H", restart_rows * width))
    for ids in [[n] for n in range(channels)] if like_nbis else [list(range(channels))]:
        listed = b"".join(bytes([n, 0]) for n in ids)
        file += segment(0xDA, bytes([len(ids), *listed, predictor, 0, shift]))
        rows = restart_rows or height
        for number, top in enumerate(range(0, height, rows)):
            file += bytes([0xFF, 0xD0 + (number - 1) % 8]) if number else b""
            file += coded(differences(samples[top : top + rows, :, ids], predictor, bits - shift))
    return file + b"\xff\xd9"
