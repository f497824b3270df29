"""Groups of chapters whose headings are alike."""

from collections import Counter
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.values.characters import bare

ALIKE = 80
"""By edit distance, out of 100."""


def _plain(heading: str) -> str:
    """So that "Law Governing" is "GOVERNING LAW."."""
    words = (bare(word) for word in heading.split() if word.casefold() not in vocabulary.STOP_WORDS)
    return " ".join(sorted(word for word in words if word.isalpha()))


def same_heading(one: str, other: str) -> bool:
    return fuzz.ratio(_plain(one), _plain(other)) >= ALIKE


class ChapterGroups:
    """Each group is led by its commonest heading."""

    def __init__(self, headings: Iterable[str]) -> None:
        self._leaders: list[str] = []
        self._known = {"": -1}
        self.names: list[str] = []
        for heading, _ in Counter(headings).most_common():
            if (plain := _plain(heading)) not in self._known:
                group = self.group(heading)
                self._known[plain] = group if group >= 0 else len(self.names)
                if group < 0:
                    self._leaders.append(plain)
                    self.names.append(heading)

    def group(self, heading: str) -> int:
        """-1 for a heading that is like none, or is empty."""
        if (plain := _plain(heading)) in self._known:
            return self._known[plain]
        near = process.extractOne(plain, self._leaders, scorer=fuzz.ratio, score_cutoff=ALIKE)
        return near[2] if near else -1
