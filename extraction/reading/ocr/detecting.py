"""Where the lines of text are in a picture. Lengths are in its pixels."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from fieldmark.extraction.reading.marks import turn_between
from fieldmark.extraction.reading.ocr import networks
from fieldmark.extraction.reading.ocr.networks import Grey

LETTER_PIXELS = 10.0
"""The picture is scaled until its usual letter is this high. The time goes with the square."""
FEWEST_PIXELS = 100_000
MOST_PIXELS = 2_500_000
CORE = 0.3
"""The chance from which a pixel is in a line."""
SURE_CORE = 0.5
"""The mean chance from which a patch of such pixels is a line."""
GROWTH = 1.6
"""The detector marks a line's core, shrunk by its area over its perimeter times this."""


class Strip(NamedTuple):
    """A line: a rectangle around its middle, turned clockwise by `angle` degrees."""

    x: float
    y: float
    length: float
    height: float
    angle: float

    @property
    def shape(self) -> float:
        """How many times as long as high it is."""
        return self.length / self.height

    def joined(self, after: "Strip") -> "Strip":
        """With the piece that goes on from its end."""
        (x0, y0), (x1, y1) = self.point(0, 0.5), after.point(1, 0.5)
        length, angle = math.hypot(x1 - x0, y1 - y0), math.degrees(math.atan2(y1 - y0, x1 - x0))
        angle = self.angle + turn_between(self.angle, angle)
        return Strip((x0 + x1) / 2, (y0 + y1) / 2, length, max(self.height, after.height), angle)

    def turned(self, angle: float) -> "Strip":
        """The same rectangle, taken to run in another direction."""
        if round((angle - self.angle) / 90) % 2:
            return Strip(self.x, self.y, self.height, self.length, angle)
        return self._replace(angle=angle)

    def point(self, along: float, across: float) -> tuple[float, float]:
        """From shares of the length and height, counted from the top left."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        u, v = (along - 0.5) * self.length, (across - 0.5) * self.height
        return self.x + u * cos - v * sin, self.y + u * sin + v * cos

    def cut(self, picture: Grey, width: int, height: int) -> Grey:
        """The strip, level and at the size given."""
        # Warping skips pixels when it shrinks, which breaks up the dots of a till's print.
        fine = max(1, round(self.height / height))
        corners = np.array([self.point(0, 0), self.point(1, 0), self.point(0, 1)], np.float32) - 0.5
        level = np.array([(0, 0), (fine * width, 0), (0, fine * height)], np.float32) - 0.5
        matrix = cv2.getAffineTransform(corners, level)
        cut = cv2.warpAffine(picture, matrix, (fine * width, fine * height), borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(cut, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def find_strips(picture: Grey) -> list[Strip]:
    """Each runs along its longer side, at -45 to 135 degrees; which way up it is stays open."""
    inked = _inked(picture)
    if inked is None:
        return []
    (left, top, right, bottom), letter = inked
    part = picture[top:bottom, left:right]
    scale = float(np.clip(LETTER_PIXELS / letter, *np.sqrt(np.array([FEWEST_PIXELS, MOST_PIXELS]) / part.size)))
    scale = min(scale, 2.0)
    width, height = (max(1, round(side * scale / 64)) * 64 for side in part.shape[::-1])
    chances = networks.text_map(_scaled(part, width, height))
    cores = cv2.dilate((chances > CORE).astype(np.uint8), np.ones((2, 2), np.uint8))
    stretch = np.array([part.shape[1] / width, part.shape[0] / height])
    strips = []
    for outline in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, wide, high = cv2.boundingRect(outline)
        inside = chances[y : y + high, x : x + wide]
        if min(wide, high) < 3 or inside[inside > CORE].mean() < SURE_CORE:
            continue
        (mx, my), (length, thickness), angle = cv2.minAreaRect((outline[:, 0] * stretch).astype(np.float32))
        if thickness > length:
            length, thickness, angle = thickness, length, angle + 90
        growth = GROWTH * length * thickness / max(length + thickness, 1)
        strips.append(Strip(left + mx, top + my, length + growth, thickness + growth, (angle + 45) % 180 - 45))
    return strips


def _scaled(picture: Grey, width: int, height: int) -> Grey:
    # Halving is many times quicker than averaging over areas of any other size.
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        picture = np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)


def _inked(picture: Grey) -> tuple[tuple[int, int, int, int], float] | None:
    """The part that holds anything like letters, and the size of a usual letter."""
    step = max(1.0, math.sqrt(picture.size / 1_500_000))
    small = _scaled(picture, max(1, round(picture.shape[1] / step)), max(1, round(picture.shape[0] / step)))
    ink = cv2.adaptiveThreshold(cv2.blur(small, (2, 2)), 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 12)
    x, y, wide, high, area = cv2.connectedComponentsWithStats(ink)[2][1:].T
    blots = (np.minimum(wide, high) >= 3) & (area >= 12)
    if not blots.any():
        return None
    # Letters that run together make a blot longer, but no thicker, whichever way the page is turned.
    thin, long = np.minimum(wide, high)[blots], np.maximum(wide, high)[blots]
    letter = float(np.median(np.where(long < 1.8 * thin, long, thin)))
    left, top = (max(0, int((start[blots].min() - 2 * letter) * step)) for start in (x, y))
    right, bottom = (int((end[blots].max() + 2 * letter) * step) for end in (x + wide, y + high))
    return (left, top, right, bottom), letter * step
