"""Looking into a gallery's folder, and changing it behind Whorl's back."""

import hashlib
import sqlite3
import struct
import zlib
from contextlib import closing

RECORD_ROWS = """
    SELECT id, record, enrolled, sha256, source_name, source_size, source_ppi, source_ppi_y,
        source_format, source_width, source_height, source_position, source_impression,
        prints.number, source_print, outline, position, impression, ppi, origin,
        extractor_version, minutiae, template
    FROM records JOIN people ON person = people.number JOIN prints ON record = records.number
    WHERE record = ? ORDER BY prints.number"""
EXTRACTOR_VERSION_AT = 12


def sql(gallery, statement, *values):
    with closing(sqlite3.connect(gallery / "gallery.sqlite", timeout=60)) as database, database:
        return database.execute(statement, values).fetchall()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def holdings(gallery):
    """All that two equal galleries share: everything but numbers and times."""
    prints = """
        SELECT id, collection, source_name, sha256, source_print, outline, position, impression,
            ppi, origin, extractor_version, template
        FROM people JOIN records ON person = people.number JOIN prints ON record = records.number
        ORDER BY id, prints.number"""
    facts = "SELECT id, key, value FROM people JOIN metadata ON person = number ORDER BY 1, 2"
    return sql(gallery, prints), sql(gallery, facts)


def flip(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 1
    path.write_bytes(data)


def spell(value):
    if isinstance(value, int):
        return struct.pack(">Bq", 1, value)
    if isinstance(value, float):
        return struct.pack(">Bd", 2, value)
    if isinstance(value, str):
        return struct.pack(">BQ", 3, len(value.encode())) + value.encode()
    return struct.pack(">BQ", 5 if value is None else 4, len(value or b"")) + (value or b"")


def age(gallery):
    """Makes every extracted print look like the work of the first extractor."""
    extracted = sql(gallery, "SELECT number, record, template FROM prints WHERE origin = 0")
    for number, record, stored in extracted:
        old = stored[:EXTRACTOR_VERSION_AT] + b"\0\1" + stored[EXTRACTOR_VERSION_AT + 2 : -4]
        old += zlib.crc32(old).to_bytes(4, "big")
        change = "UPDATE prints SET extractor_version = 1, template = ? WHERE number = ?"
        sql(gallery, change, old, number)
        values = b"".join(spell(one) for row in sql(gallery, RECORD_ROWS, record) for one in row)
        checksum = hashlib.sha256(values).digest()
        sql(gallery, "UPDATE records SET checksum = ? WHERE number = ?", checksum, record)
