"""Builds and takes apart ANSI/NIST-ITL transactions, independently of Whorl."""

import struct

END, FIELD, SUBFIELD, ITEM = b"\x1c", b"\x1d", b"\x1e", b"\x1f"


def value(given):
    """Bytes stay as they are; in text, '|' parts items and ';' subfields."""
    if isinstance(given, bytes):
        return given
    return str(given).encode().replace(b"|", ITEM).replace(b";", SUBFIELD)


def tagged(kind, fields):
    rest = b"".join(b"%c%d.%03d:%s" % (FIELD, kind, n, value(v)) for n, v in sorted(fields.items()))
    start = b"%d.001:" % kind
    return kind, b"%s%08d%s%s" % (start, len(start) + 8 + len(rest) + 1, rest, END)


def binary(kind, size, data, *, impression=1, positions=(2,), native=0, compression=0, idc=1):
    places = bytes(positions).ljust(6, b"\xff")
    header = struct.pack(">IBB6s", 18 + len(data), idc, impression, places)
    return kind, header + struct.pack(">BHHB", native, *size, compression) + data


def pictured(kind, image, fields=None):
    """A Type-13, 14 or 15 record of raw pixels at 500 ppi. A field set to None is left out."""
    usual = {2: 1, 3: 4 if kind == 13 else 1, 6: image.width, 7: image.height, 8: 1, 9: 500}
    usual |= {10: 500, 11: "NONE", 12: 8, 13: 0, 999: image.tobytes()}
    return tagged(kind, {n: v for n, v in (usual | (fields or {})).items() if v is not None})


def efs(fields):
    return tagged(9, {2: 1, 3: 4, 4: "U", 300: "50000|50000"} | fields)


def transaction(*records, header=None):
    contents = ";".join([f"1|{len(records)}"] + [f"{kind}|01" for kind, _ in records])
    _, first = tagged(1, {2: "0500", 3: contents, 11: "00.00", 12: "00.00"} | (header or {}))
    return first + b"".join(content for _, content in records)


def take_apart(content):
    """Each tagged record as (type, {number: bytes}), insisting on exact lengths and order."""
    records = []
    while content:
        tag, length = content[: content.index(FIELD)].split(b":")
        kind, record, content = (
            int(tag.split(b".")[0]),
            content[: int(length)],
            content[int(length) :],
        )
        assert len(record) == int(length)
        assert record.endswith(END)
        text, _, data = record[:-1].partition(b"%c%d.999:" % (FIELD, kind))
        pairs = [field.split(b":", 1) for field in text.split(FIELD)]
        fields = {int(name.removeprefix(b"%d." % kind)): given for name, given in pairs}
        assert list(fields) == sorted(fields)
        records.append((kind, fields | ({999: data} if data else {})))
    return records
