"""Draws the lines that benchmarks/learning.py printed as learning curves.

python benchmarks/curves.py results.jsonl docs/images/learning.svg
"""

import json
import math
import sys
from collections import defaultdict
from html import escape
from pathlib import Path

LEFT, RIGHT, TOP, BOTTOM = 60, 560, 20, 320
LOWEST, MOST = 0.5, 300
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#8a6d00", "#56b4e9", "#555555", "#7b3294")


def x(after: int) -> float:
    return round(LEFT + (RIGHT - LEFT) * math.log1p(after) / math.log1p(MOST), 1)


def y(share: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * (share - LOWEST) / (1 - LOWEST), 1)


def text(left: float, top: float, words: str, anchor: str = "start", colour: str = "#333") -> str:
    return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def draw(curves: dict[str, dict[int, float]]) -> str:
    parts = ['<rect width="100%" height="100%" fill="white"/>', text(310, 360, "documents confirmed", "middle")]
    for tenth in range(round(10 * LOWEST), 11):
        parts.append(f'<path d="M{LEFT} {y(tenth / 10)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, y(tenth / 10) + 4, f"{tenth / 10:.1f}", "end"))
    parts += [text(x(after), BOTTOM + 18, str(after), "middle") for after in (0, 1, 10, 50, 150, MOST)]
    by_end = sorted(curves.items(), key=lambda curve: -curve[1][max(curve[1])])
    for row, ((name, points), colour) in enumerate(zip(by_end, COLOURS, strict=False)):
        places = [(x(after), y(share)) for after, share in sorted(points.items())]
        line = " ".join(f"{left},{top}" for left, top in places)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{left}" cy="{top}" r="3" fill="{colour}"/>' for left, top in places]
        parts.append(text(RIGHT + 16, TOP + 14 + 22 * row, name, colour=colour))
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="780" height="375" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    curves: dict[str, dict[int, float]] = defaultdict(dict)
    for result in map(json.loads, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()):
        for figure, name in (("right", "fields right"), ("cells_f1", "table cells, F1")):
            if figure in result and not result["without"]:
                curves[f"{result['corpus']}: {name}"][result["after"]] = result[figure]
    Path(sys.argv[2]).write_text(draw(curves), encoding="utf-8")


if __name__ == "__main__":
    main()
