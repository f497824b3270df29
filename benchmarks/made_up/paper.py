"""Paper for made-up documents: print on it, scan it, and file it as a corpus with its true values."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

A4 = (595, 842)
LETTER = (612, 792)
INK = "1c1c1c"
GREY = "6b6f76"
WHITE = "ffffff"

font = cache(pymupdf.Font)


def rgb(colour: str | None) -> tuple[float, ...] | None:
    return colour and tuple(part / 255 for part in bytes.fromhex(colour))


class Paper:
    """Coordinates are points from the top left, and text stands on its baseline."""

    def __init__(self, regular: str, bold: str, size: float = 9.5, sheet: tuple[int, int] = A4) -> None:
        self.regular, self.bold, self.size = regular, bold, size
        self.width, self.height = sheet
        self.document = pymupdf.open()
        self._start_page()

    def _start_page(self) -> None:
        self.page = self.document.new_page(width=self.width, height=self.height)
        self._shape = self.page.new_shape()
        self._writers = defaultdict(lambda: pymupdf.TextWriter(self.page.rect))

    def _finish_page(self) -> None:
        self._shape.commit()
        for colour, writer in self._writers.items():
            writer.write_text(self.page, color=rgb(colour))

    def turn_page(self) -> None:
        self._finish_page()
        self._start_page()

    def text(self, x, y, text, size=None, *, bold=False, colour=INK, align="<", face=None) -> float:
        """Prints one line, aligned as in a format string, and gives its right edge."""
        typeface, size = font(face or (self.bold if bold else self.regular)), size or self.size
        width = typeface.text_length(text, size)
        x -= width * "<^>".index(align) / 2
        self._writers[colour].append((x, y), text, typeface, size)
        return x + width

    def lines(self, x, y, lines: Iterable[str], size=None, *, leading=1.35, **style) -> float:
        """Prints lines one under another, and gives the next baseline."""
        for line in lines:
            self.text(x, y, line, size, **style)
            y += (size or self.size) * leading
        return y

    def wrap(self, text: str, width: float, size=None, face=None) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and font(face or self.regular).text_length(f"{lines[-1]} {word}", size or self.size) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def box(self, x0, y0, x1, y1, *, fill=None, outline=None, width=0.6, corner=0) -> None:
        radius = (corner / (x1 - x0), corner / (y1 - y0)) if corner else None
        self._shape.draw_rect((x0, y0, x1, y1), radius=radius)
        self._shape.finish(color=rgb(outline), fill=rgb(fill), width=width)

    def circle(self, x, y, radius, *, fill=None, outline=None, width=0.6) -> None:
        self._shape.draw_circle((x, y), radius)
        self._shape.finish(color=rgb(outline), fill=rgb(fill), width=width)

    def path(self, *points, fill=None, outline=None, width=0.6, dashes=None) -> None:
        self._shape.draw_polyline(points)
        self._shape.finish(color=rgb(outline), fill=rgb(fill), width=width, dashes=dashes, closePath=bool(fill))

    def rule(self, x0, x1, y, colour=INK, width=0.6, dashes=None) -> None:
        self.path((x0, y), (x1, y), outline=colour, width=width, dashes=dashes)

    def stamp(self, x, y, lines: Sequence[str], angle: float) -> None:
        ink, turned = rgb("3b3fa8"), (pymupdf.Point(x, y), pymupdf.Matrix(angle))
        self.page.draw_rect((x - 62, y - 22, x + 62, y + 30), color=ink, width=1.8, morph=turned, stroke_opacity=0.7)
        writer = pymupdf.TextWriter(self.page.rect, opacity=0.7, color=ink)
        for line, size, below in zip(lines, (17, 12), (0, 19), strict=True):
            writer.append((x - font("hebo").text_length(line, size) / 2, y + below), line, font("hebo"), size)
        writer.write_text(self.page, morph=turned)

    def pdf(self) -> bytes:
        self._finish_page()
        self.document.subset_fonts()
        return self.document.tobytes(garbage=4, deflate=True, use_objstms=True, no_new_id=True)


def scan(pdf: bytes, random: Random, dpi: int = 200, mode: str = "L") -> list[Image.Image]:
    """The pages after an office scanner: shifted, scaled, skewed, blurred, grainy and dusty."""
    noise, pictures = np.random.default_rng(random.getrandbits(32)), []
    for page in pymupdf.open(stream=pdf):
        picture = page.get_pixmap(dpi=dpi).pil_image().convert(mode)
        angle, scale = math.radians(random.uniform(-1.5, 1.5)), random.uniform(0.98, 1.06)
        cos, sin = scale * math.cos(angle), scale * math.sin(angle)
        x, y = picture.width / 2, picture.height / 2
        left, top = (middle + random.uniform(-0.15, 0.15) * dpi for middle in (x, y))
        matrix = cos, sin, left - cos * x - sin * y, -sin, cos, top + sin * x - cos * y
        picture = picture.transform(picture.size, Image.AFFINE, matrix, Image.BICUBIC, fillcolor="white")
        pixels = np.atleast_3d(np.asarray(picture.filter(ImageFilter.GaussianBlur(random.uniform(0.4, 0.8)))))
        shade = np.linspace(random.uniform(0.93, 0.99), random.uniform(0.93, 0.99), picture.width)[:, None]
        pixels = (pixels * 0.92 + 20) * shade + noise.normal(0, random.uniform(2, 5), (*pixels.shape[:2], 1))
        for row, column in noise.integers(0, pixels.shape[:2], (random.randint(40, 200), 2)):
            pixels[row : row + random.randint(1, 3), column : column + random.randint(1, 3)] *= random.uniform(0.3, 0.8)
        pictures.append(Image.fromarray(pixels.clip(0, 255).astype(np.uint8).squeeze()))
        pictures[-1].info["dpi"] = (dpi, dpi)
    return pictures


def scanned_file(pictures: Sequence[Image.Image], suffix: str) -> bytes:
    """As a scanner saves them: JPEG inside PDF, few greys in PNG, and black and white in TIFF."""
    file, first = io.BytesIO(), pictures[0]
    dpi = first.info["dpi"]
    if suffix == ".pdf":
        undated = {"creationDate": None, "modDate": None}
        first.save(file, "PDF", save_all=True, append_images=pictures[1:], dpi=dpi, quality=55, **undated)
    elif suffix == ".tif":
        first, *rest = (picture.convert("L").point(lambda grey: 255 * (grey > 170), "1") for picture in pictures)
        first.save(file, "TIFF", save_all=True, append_images=rest, dpi=dpi, compression="group4")
    elif suffix == ".png":
        first.convert("L").point(lambda grey: min(255, (grey + 40) // 48 * 51)).save(file, "PNG", dpi=dpi)
    else:
        first.save(file, "JPEG", dpi=dpi, quality=55, optimize=True)
    return file.getvalue()


@dataclass
class Sample:
    name: str
    data: bytes
    values: dict[str, object]
    rows: list[dict[str, object]]


def write_corpus(folder: Path, fields: str, table: str, samples: Iterable[Sample]) -> None:
    """Writes fields.toml, documents/, truth.csv and truth.TABLE.csv, in the shapes that `fieldmark import` reads."""
    (folder / "documents").mkdir(parents=True, exist_ok=True)
    (folder / "fields.toml").write_text(fields, encoding="utf-8")
    values, rows = [], []
    for sample in samples:
        (folder / "documents" / sample.name).write_bytes(sample.data)
        values.append({"file": sample.name, **sample.values})
        rows += [{"file": sample.name, "row": number, **row} for number, row in enumerate(sample.rows, 1)]
    for name, records in [("truth.csv", values), (f"truth.{table}.csv", rows)][: 1 + bool(rows)]:
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, records[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(records)
