"""Pages, and the HTML in which a notebook shows results."""

import base64
import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ._calls import FilePath, save_file


@dataclass(frozen=True, slots=True)
class Report:
    """One HTML page that needs no other file. A notebook shows it."""

    html: str = field(repr=False)
    number: int | None = None
    """Of a case's report that has been issued."""

    def save(self, path: FilePath) -> None:
        """Writes it byte for byte. The file is private, and appears whole or not at all."""
        save_file(path, self.html.encode())

    def _repr_html_(self) -> str:
        # The frame keeps the report's styles and the notebook's apart.
        size = "width:100%;height:60em;border:0;background:white"
        return f'<iframe sandbox style="{size}" srcdoc="{html.escape(self.html)}"></iframe>'


def image_tag(png: bytes, description: str) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img style="max-width:100%" alt="{html.escape(description)}" src="{source}">'


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(str(each))}</{tag}>' for each in cells)}</tr>"

    return f"<table>{line('th', heads)}{''.join(line('td', row) for row in rows)}</table>"
