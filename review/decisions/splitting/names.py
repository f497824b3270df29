"""The names of the parts of a split document, such as `scan p03-04.pdf`. They tell its pages in any language."""

import re
from pathlib import PurePosixPath

_PART = re.compile(r"(.*) p(\d{1,6})(?:-(\d{1,6}))?(\.[^. ]*)?", re.DOTALL)


def part_name(whole: str, pages: range, total: int) -> str:
    """Page numbers are padded, so that a spreadsheet sorts the parts in their order."""
    if len(pages) == total:
        return whole
    path, width = PurePosixPath(whole), len(str(total))
    numbers = "-".join(f"{number:0{width}}" for number in sorted({pages.start + 1, pages.stop}))
    return f"{path.stem} p{numbers}{path.suffix}"


def named_part(name: str) -> tuple[str, range] | None:
    """The whole that a name speaks of, and its pages."""
    if not (match := _PART.fullmatch(name)):
        return None
    stem, first, last, suffix = match.groups()
    return stem + (suffix or ""), range(int(first) - 1, int(last or first))
