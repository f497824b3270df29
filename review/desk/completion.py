"""What a few typed characters may stand for: values on the page, with their boxes, and earlier values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from rapidfuzz import fuzz, process

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Span
from fieldmark.extraction.fields import FIGURES, Field
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk.picking import name_around
from fieldmark.review.desk.printed import Print, fold

MOST_OFFERS = 6
WHOLE_WORD = 4
"""From this many characters, typed text that ends where a printed word ends is taken to be all that she means."""
MOST_LINES = 4
MOST_MENDED = 2
MISREAD = 60
RETOUCHED = 70
"""How alike, of 100, typed text must be to the print in the outline to count as a correction of it."""


@dataclass(frozen=True)
class Offer:
    value: Value | None
    """None stands for "not on this document"."""
    origin: Literal["page", "earlier", "typed", "mended", "list", "choice", "absent"] = "page"


def options(field: Field) -> tuple[str, ...]:
    return ("yes", "no") if field.type == "checkbox" else field.choices


def complete(
    printed: Print,
    field: Field,
    text: str,
    readings: Sequence[Value],
    earlier: Sequence[str],
    level: Place | None = None,
) -> list[Offer]:
    """The likeliest first, nearest to `level`. A value that is typed in full is never passed over for a longer one."""
    typed = " ".join(fold(text).split())
    # A canonical form is not read again, since in some locales 1.250 would then become 1250.
    meant = next((v.canonical for v in readings if v.canonical == text.strip()), None) or printed.parse_typed(
        field, text
    )
    if options(field):
        hits = [name for name in options(field) if name == meant or typed in fold(name)]
        hits.sort(key=lambda name: (name != meant, not fold(name).startswith(typed)))
        return [choice_offer(printed, field, name, readings) for name in hits[:MOST_OFFERS]]
    known = [Offer(value) for value in readings if value.canonical == meant or _starts(field, value, typed)]
    remembered = islice((name for name in earlier if fold(name).startswith(typed)), MOST_OFFERS)
    recalled = [_recalled(printed, field, name) for name in remembered] if field.type in ("text", "code") else []
    on_page = (
        _phrases(printed, field, typed, level) if field.type == "text" else _found(printed, field, typed, meant, level)
    )
    placed = [offer for offer in recalled if offer.value and offer.value.places]
    offers = [*known, *placed, *map(Offer, on_page)]
    if field.type != "text" or len(typed) >= WHOLE_WORD:
        offers.sort(key=lambda offer: _unlike(offer, meant, cased=not text.islower()))
    as_typed = [Offer(_as_typed(printed, field, meant, readings), "typed")] if meant else []
    if as_typed and any(_recased(value, text) for value in readings[:1]):
        offers = as_typed + offers
    last = as_typed + [
        Offer(value, "mended") for reading in readings[:MOST_MENDED] for value in _mended(field, reading, text)
    ]
    return distinct(distinct([*offers, *recalled])[: MOST_OFFERS - len(last)] + last)


def choice_offer(printed: Print, field: Field, name: str, readings: Sequence[Value]) -> Offer:
    # Any tick box on a form would read as yes or no, so only a predicted one is known to be the field's own.
    found = [] if field.type == "checkbox" else printed.found(field)
    value = next((value for value in readings if value.canonical == name), None) or next(
        (printed.value(name, [span]) for span, canonical in found if canonical == name), Value(name, source="typed")
    )
    return Offer(value, "choice")


def distinct(offers: Iterable[Offer]) -> list[Offer]:
    firsts: dict[str, Offer] = {}
    for offer in offers:
        firsts.setdefault(offer.value.canonical if offer.value else "", offer)
    return list(firsts.values())


def _unlike(offer: Offer, meant: str | None, *, cased: bool) -> tuple[bool, bool]:
    """Sorts what is typed in full first and, if she has typed capitals, the print that has the same."""
    canonical = offer.value.canonical if offer.value else ""
    return not meant or fold(canonical) != fold(meant), cased and canonical != meant


def _recased(value: Value, text: str) -> bool:
    """She has changed only capitals, which is then the point."""
    return value.canonical != text.strip() and fold(value.canonical) == fold(text.strip()) and not text.islower()


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _starts(field: Field, value: Value, typed: str) -> bool:
    return _begins(field, value.canonical, typed) or _begins(field, value.printed, typed)


def _begins(field: Field, text: str, typed: str) -> bool:
    if fold(text).startswith(typed):
        return True
    # Separators may be left out, but those that she does type, and a minus sign, count.
    if field.type == "text" or not typed.isalnum():
        return False
    # A figure's decimal mark may not, or 300 would stand for 30.00.
    figure = field.type in FIGURES
    return (text.lstrip("-") if figure else _bare(fold(text))).startswith(typed)


def _found(printed: Print, field: Field, typed: str, meant: str | None, level: Place | None) -> Iterator[Value]:
    text = printed.document.text
    hits: dict[str, Span] = {}
    for span, canonical in printed.found_near(field, level):
        if canonical == meant or _begins(field, canonical, typed) or _begins(field, text[span.start : span.end], typed):
            hits.setdefault(canonical, span)
    for canonical in sorted(hits, key=lambda canonical: canonical != meant)[:MOST_OFFERS]:
        yield printed.value(canonical, [hits[canonical]])


def _phrases(printed: Print, field: Field, typed: str, level: Place | None) -> Iterator[Value]:
    """Text from each word that starts so: to where the typing ends, to the end of its line, and over further lines."""
    document = printed.document
    ranked: list[tuple[int, Span]] = []
    for match in islice(re.finditer(r"(?<!\w)" * typed.isascii() + re.escape(typed), printed.folded), 40):
        start, end = match.span()
        words = document.words_of(Span(start, end))
        line, block = printed.line(words[-1]), printed.block(words[-1])
        if len(typed) >= WHOLE_WORD and not printed.folded[end : end + 1].isalnum():
            ranked.append((-1, Span(start, end)))
        inside = words[0] != printed.line(words[0])[0] and not document.words[words[0] - 1].text.endswith(":")
        if sentence := printed.prose.sentence(words[-1]):
            name = name_around(document, words[-1], sentence)
            ranked.append((1 if document.text[start].isupper() else 4, Span(start, max(end, name.end))))
            continue
        ranked.append((2 * inside, Span(start, document.span(line[-1], line[-1]).end)))
        for _ in range(MOST_LINES - 1):
            if line.stop not in block:
                break
            line = printed.line(line.stop)
            ranked.append((1 + 2 * inside, Span(start, document.span(line[-1], line[-1]).end)))
    ranked.sort()
    if level:
        ranked.sort(key=lambda one: (one[0] >= 0, round(printed.lines_from(level, one[1]))))
    for _, span in ranked[: 3 * MOST_OFFERS]:
        if value := printed.read(field, [span]):
            yield value


def _recalled(printed: Print, field: Field, name: str) -> Offer:
    span = printed.like(name)
    if span and (field.type == "text" or printed.folded[span.start : span.end] == fold(name)):
        return Offer(printed.value(name, [span]), "earlier")
    return Offer(Value(name, source="typed"), "earlier")


def _as_typed(printed: Print, field: Field, canonical: str, readings: Sequence[Value]) -> Value:
    """Typing that mends a slip in the print keeps the box."""
    for value in readings[:1]:
        if value.places and fuzz.ratio(fold(value.canonical), fold(canonical)) >= RETOUCHED:
            return replace(value, canonical=canonical, source="typed")
    if field.type == "text" and len(canonical) >= WHOLE_WORD and (span := printed.like(canonical)):
        return replace(printed.value(canonical, [span]), source="typed")
    return Value(canonical, source="typed")


def _mended(field: Field, value: Value, text: str) -> Iterator[Value]:
    """One word typed rightly stands for the whole value with its misread word replaced, wherever that stands."""
    words, typed = value.canonical.split(), text.strip()
    bare = [word.rstrip(",.;") for word in words]
    if field.type != "text" or len(words) < 2 or len(typed) < 3 or " " in typed or fold(typed) in map(fold, bare):
        return
    if match := process.extractOne(typed, bare, scorer=fuzz.ratio, processor=fold, score_cutoff=MISREAD):
        old = match[0]
        if not fold(old).startswith(fold(typed)):
            new = typed.upper() if old.isupper() else typed
            mended = (new + word[len(old) :] if plain == old else word for word, plain in zip(words, bare, strict=True))
            yield replace(value, canonical=" ".join(mended), source="typed")
