"""One list, and finding a name in it: by its start, or in spite of slips."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

from rapidfuzz import fuzz, process

from fieldmark.extraction.values import Conventions, conventions
from fieldmark.extraction.values.characters import plain, unaccented

LIKE = 86
"""How alike, of 100, a name must be to an entry to be taken for it."""
NEAR = 70
"""From here an entry is worth offering."""
LEAD = 4
"""By how much the best entry must beat the next."""
SAMPLE = 500

_habits = lru_cache(32)(conventions)
_LEGAL_FORMS = re.compile(
    r"\Athe |( (ltd|limited|llc|llp|lp|plc|inc|incorporated|corp|corporation|co|company|gmbh|mbh|ag|kg|ohg|ug|ev|"
    r"sa|sas|sarl|srl|spa|sl|ltda|bv|nv|ab|as|oy|pty|pte|sdn|bhd|berhad|pc|and|und))+\Z"
)


def key_of(name: str) -> str:
    """Is the same whatever the capitals, accents and punctuation."""
    simple = name.lower() if name.isascii() else unaccented(plain(name).casefold())
    return " ".join(
        re.sub(r"[!-/:-@\[-`{-~–—“”«»„、。・]", " ", re.sub(r"[.'’]", "", simple).replace("&", " and ")).split()
    )


def _core(key: str) -> str:
    return _LEGAL_FORMS.sub("", key).replace(" ", "")


class Match(NamedTuple):
    name: str
    """As the list spells it."""
    exact: bool
    """It differs at most in capitals, accents, spaces and punctuation."""


@dataclass(frozen=True)
class Listing:
    file: str
    heading: str
    """Of the column that holds the field's own values."""
    columns: dict[str, list[str]]
    """By heading. The rows are in the order of `keys`."""
    keys: list[str]
    cores: list[str]
    """The keys without legal forms and spaces. Both are stored, since making them is most of the work of loading."""

    @classmethod
    def of(cls, file: str, headings: tuple[str, ...], rows: list[tuple[str, ...]], heading: str) -> Self:
        """Rows without a name are left out."""
        at = headings.index(heading)
        keyed = sorted(((key, row) for row in rows if (key := key_of(row[at]))), key=lambda pair: pair[0])
        columns = {name: [row[index] for _key, row in keyed] for index, name in enumerate(headings)}
        return cls(file, heading, columns, [key for key, _row in keyed], [_core(key) for key, _row in keyed])

    @property
    def names(self) -> list[str]:
        return self.columns[self.heading]

    @cached_property
    def _unspaced(self) -> dict[str, int]:
        return {self.keys[row].replace(" ", ""): row for row in reversed(range(len(self.keys)))}

    @cached_property
    def _text(self) -> tuple[str, list[int]]:
        """All keys in one text, which is searched much faster than each by itself, and where each starts."""
        return "\n".join(self.keys), list(accumulate((len(key) + 1 for key in self.keys), initial=0))

    def prepare(self) -> None:
        """Makes the indexes now, so that the first key she types need not."""
        self.exactly("")
        self.starting("\0", 1)

    def _rows(self, key: str) -> range:
        return range(bisect_left(self.keys, key), bisect_right(self.keys, key))

    def exactly(self, name: str) -> str | None:
        key = key_of(name)
        if rows := self._rows(key):
            return next((self.names[row] for row in rows if self.names[row] == name), self.names[rows[0]])
        row = self._unspaced.get(key.replace(" ", ""))
        return None if row is None else self.names[row]

    def beside(self, name: str, heading: str) -> list[str]:
        """What the rows of that very name hold in a column: several texts, where the name is listed more than once."""
        cells = (self.columns[heading][row] for row in self._rows(key_of(name)) if self.names[row] == name)
        return list(dict.fromkeys(filter(None, cells)))

    def habits(self, heading: str, locale: str) -> Conventions:
        """A list from another program may put the month first, or have another decimal mark. Its other rows tell."""
        return _habits(locale, "\n".join(self.columns[heading][:SAMPLE]))

    def starting(self, typed: str, most: int) -> list[str]:
        """Names that start so, then names with a later word that does."""
        key = key_of(typed)
        first = bisect_left(self.keys, key)
        rows = [row for row in range(first, min(first + most, len(self.keys))) if self.keys[row].startswith(key)]
        (text, starts), at = self._text, 0
        wanted = " " * key.isascii() + key
        while key and len(rows) < most and (at := text.find(wanted, at) + 1):
            rows.append(bisect_right(starts, at - 1) - 1)
        return list(dict.fromkeys(self.names[row] for row in rows)) if key else []

    def near(self, name: str, most: int) -> dict[str, float]:
        """The likest names, with how alike they are."""
        core, found = _core(key_of(name)), dict[str, float]()
        for _core_found, score, row in process.extract(
            core, self.cores, scorer=fuzz.ratio, limit=most, score_cutoff=NEAR
        ):
            found.setdefault(self.names[row], score)
        return found if core else {}

    def match(self, name: str, *, slips: bool) -> Match | None:
        """The one entry that a name stands for. Branch 12 is no slip for Branch 13."""
        if exact := self.exactly(name):
            return Match(exact, exact=True)
        near = list(self.near(name, 4).items()) if slips else []
        if not near or near[0][1] < LIKE or (len(near) > 1 and near[0][1] - near[1][1] < LEAD):
            return None
        own, theirs = (re.findall(r"\b\d+\b", text) for text in (name, near[0][0]))
        return Match(near[0][0], exact=False) if own == theirs else None
