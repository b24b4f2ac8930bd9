"""Tables of scores, as `whorl eval` reads and writes them."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ._calls import CData, FilePath, create, from_text, save_file, to_path, to_text
from ._native import lib

FORMULA = re.compile(r"[' ]*[-=+@\t\r\n]")


class Score(NamedTuple):
    """One comparison. Higher is better, and one that failed scores minus infinity."""

    probe: str
    id: str
    score: float
    fmr: float = math.nan
    """The false-match rate that was claimed for it, if any."""
    position: int = 0


def read_table(path: FilePath, lower_is_better: bool, encoding: str | None) -> CData:
    """A whorl_scores."""
    how = to_path(path), to_text(encoding), bool(lower_is_better)
    return create(lib.whorl_scores_read_as, lib.whorl_scores_free, *how)


def score_at(table: CData, place: int) -> Score:
    row = table.rows + place
    fmr = lib.whorl_score_fmr(table, row) if table.has_fmrs else math.nan
    return Score(from_text(row.probe), from_text(row.id), row.score, fmr, row.position)


def _cell(value: object) -> object:
    """A spreadsheet must not run a name as a formula."""
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return "" if isinstance(value, float) and not math.isfinite(value) else value


def write_table(path: FilePath, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(columns)
    table.writerows(map(_cell, row) for row in rows)
    save_file(path, text.getvalue().encode(errors="surrogateescape"))
