"""Draw pages of tags as a PDF."""

from collections.abc import Sequence
from itertools import product
from typing import BinaryIO, Literal, NamedTuple

import cv2
import numpy as np
import zxingcpp
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from rootknot.arrays import Array
from rootknot.parallel import OnProgress
from rootknot.tags import layout

Paper = Literal["a4", "letter"]
PAPERS_MM = {"a4": (210, 297), "letter": (215.9, 279.4)}
_COLUMNS, _ROWS, _TOP_MM = 3, 6, 10
_MM_PER_INCH, _MM_PER_POINT = 25.4, 25.4 / 72
_RULE_MM = 100
_ADVICE = f"This rule must be {_RULE_MM} mm long. If it is not, print again at 100% (Actual size)."


class Label(NamedTuple):
    plant: str
    trial: str | None


def _squares(dark: Array, x: float, y: float, side: float) -> Path:
    """One outline for each run of dark cells in a row, so that printing leaves no hairlines."""
    rows, columns = np.nonzero(np.diff(dark, prepend=False, append=False))
    left, right, top = columns[::2], columns[1::2], rows[::2]
    corners = [(left, top), (right, top), (right, top + 1), (left, top + 1)]
    return Path.make_compound_path_from_polys(
        np.transpose(corners, (2, 0, 1)) * side / len(dark) + (x, y)
    )


def _markers() -> Path:
    cells = layout.DICTIONARY.markerSize + 2
    return Path.make_compound_path(
        *(
            _squares(
                cv2.aruco.generateImageMarker(layout.DICTIONARY, n, cells) == 0,
                *xy,
                layout.MARKER_SIDE,
            )
            for n, xy in layout.MARKERS.items()
        )
    )


def _code(text: str) -> Path:
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode)
    dark = np.pad(np.asarray(code.to_image(add_quiet_zones=False)) == 0, 1)
    return _squares(dark, *layout.CODE_XY, layout.CODE_SIDE)


def _text(text: str, x: float, y: float, height: float, width: float, fonts: list[str]) -> Text:
    """Centred text of that height, or smaller if it would be too wide."""
    font = FontProperties(family=fonts, size=height / _MM_PER_POINT)
    wide = text_to_path.get_text_width_height_descent(text, font, False)[0] * _MM_PER_POINT
    font.set_size(font.get_size() * min(width / max(wide, 1), 1))
    return Text(x, y, text, fontproperties=font, ha="center", va="center", parse_math=False)


def _tag(label: Label, markers: Path, fonts: list[str]) -> list[Artist]:
    (x, y), height = layout.TEXT_XY, layout.TEXT_HEIGHT
    lines = [(label.plant, y, 0.8 * height)]
    if label.trial:
        lines = [
            (label.plant, y - 0.15 * height, 0.65 * height),
            (label.trial, y + 0.45 * height, 0.35 * height),
        ]
    return [
        Rectangle((0, 0), layout.WIDTH, layout.HEIGHT, fill=False, color="0.75", linewidth=0.3),
        PathPatch(Path.make_compound_path(markers, _code(label.plant)), color="black", linewidth=0),
        *(_text(text, x, at, size, layout.TEXT_WIDTH, fonts) for text, at, size in lines),
    ]


def _rule(fonts: list[str]) -> list[Artist]:
    marks = [[(mm, 0), (mm, 1.5 if mm % 10 else 3)] for mm in range(0, _RULE_MM + 1, 5)]
    marks.append([(0, 0), (_RULE_MM, 0)])
    lines = Path.make_compound_path(*(Path(ends) for ends in marks))
    return [
        PathPatch(lines, fill=False, linewidth=0.5),
        _text(_ADVICE, _RULE_MM / 2, 6.5, 3, 180, fonts),
    ]


def write_tags(
    file: BinaryIO, labels: Sequence[Label], paper: Paper, fonts: list[str], progress: OnProgress
) -> int:
    """Returns the number of pages."""
    (width, height), markers, per_page = PAPERS_MM[paper], _markers(), _COLUMNS * _ROWS
    left = (width - _COLUMNS * layout.WIDTH) / 2
    places = [
        (left + column * layout.WIDTH, _TOP_MM + row * layout.HEIGHT)
        for row, column in product(range(_ROWS), range(_COLUMNS))
    ]
    with rc_context({"pdf.fonttype": 42}), PdfPages(file) as pages:
        for start in range(0, len(labels), per_page):
            page = Figure(figsize=(width / _MM_PER_INCH, height / _MM_PER_INCH))
            in_mm = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + page.transFigure
            own = zip(labels[start : start + per_page], places, strict=False)
            parts = [(_tag(label, markers, fonts), place) for label, place in own]
            parts.append(
                (_rule(fonts), ((width - _RULE_MM) / 2, _TOP_MM + _ROWS * layout.HEIGHT + 5))
            )
            for artists, place in parts:
                for artist in artists:
                    artist.set_transform(Affine2D().translate(*place) + in_mm)
                    page.add_artist(artist)
            pages.savefig(page)
            progress("Drawing tags", min(start + per_page, len(labels)), len(labels))
        return int(pages.get_pagecount())
