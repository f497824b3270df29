"""Digits with marks between them: which mark is the decimal one, and where a numeral starts and ends."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from fieldmark.extraction.values.locales import money_decimals, usual_conventions

MOST_DIGITS = 24
NUMERAL = r"(?:\d{1,3}(?: \d{3})+(?:[.,]\d+)?|\d+(?:[.,']\d+)*|[.,]\d+)"
"""For a text that is known to hold just one."""

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3}")
_OPEN = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_RUN = re.compile(r"\d+(?:[.,']\d+)*")
_MARKED = re.compile(r"\d(?<![\d/:.,]\d)\d*(?:[.,']\d+)+(?![\d/:%]| ?[ap]m| %)")
_SPACED = re.compile(r"(?: \d{3}){1,5}(?:[.,]\d+)?(?!\d|[.,/:]\d)")
_TORN = re.compile(r"(?:[.,] | [.,] ?)(?:\d{3}[.,]\d\d|\d\d|000)(?!\d|[.,/:]\d)")


@lru_cache(maxsize=16384)
def digits_of(numeral: str, decimal: str) -> tuple[str, str] | None:
    """The digits before and after the decimal mark, or None when the marks make no sense."""
    if len(numeral) > MOST_DIGITS:
        return None
    if numeral.isdigit():
        return numeral, ""
    cut = max(numeral.rfind("."), numeral.rfind(","))
    whole, mark, fraction = numeral[:cut], numeral[cut], numeral[cut + 1 :]
    if _GROUPED.fullmatch(numeral) and not (mark == decimal and _OPEN.fullmatch(numeral)):
        return _only_digits(numeral), ""
    if cut < 0 or not fraction.isdigit():
        return None
    # OCR takes a comma for a full stop, so 1.234.50 can only have been 1,234.50.
    if not whole or whole.isdigit() or (_GROUPED.fullmatch(whole) and (mark not in whole or len(fraction) == 2)):
        return _only_digits(whole) or "0", fraction
    return None


def _only_digits(numeral: str) -> str:
    return "".join(filter(str.isdigit, numeral))


def numerals(text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end and spelling of each numeral in a `plain` text. One that may be two also comes in its parts."""
    taken = 0
    for match in _RUN.finditer(text):
        (start, end), numeral = match.span(), match[0]
        before, after = text[max(0, start - 2) : start].rjust(2), text[end : end + 2].ljust(2)
        if start < taken or _joined(before[1], before[0], numeral) or _joined(after[0], after[1], numeral):
            continue
        if before[1] == "." and before[0] in " \n$£€(-" and numeral.isdigit():
            start, numeral = start - 1, "." + numeral
        if after[0] == " " and len(numeral) <= 3 and numeral.isdigit() and (rest := _SPACED.match(text, end)):
            yield start, rest.end(), numeral + rest[0]
            # "2 150.00" may be a count and a price, but "-2 150.00" and "2 050.00" are not.
            if before[1] in "-($£€" or (after[1] == "0" and numeral[0] != "0"):
                taken = rest.end()
                continue
        elif after in (". ", ", ", " .", " ,") and (rest := _TORN.match(text, end)):
            yield start, rest.end(), numeral + rest[0].replace(" ", "")
        yield start, end, numeral


def _joined(mark: str, beyond: str, numeral: str) -> bool:
    """It is a part of a date, a time or a telephone number."""
    return mark in "/:-" and beyond.isdigit() and numeral.isdigit()


def decimal_mark(text: str, locale: str) -> str:
    """The mark that a `plain` text's own numerals show to be the decimal one, and failing that the locale's."""
    decimal: Counter[str] = Counter()
    thousands: Counter[str] = Counter()
    unsettled: dict[str, list[str]] = {".": [], ",": []}
    for numeral in _MARKED.findall(text):
        mark = numeral[max(numeral.rfind("."), numeral.rfind(","))]
        if _OPEN.fullmatch(numeral):
            unsettled[mark].append(numeral)
        elif (digits := digits_of(numeral, "")) and mark in unsettled:
            if not digits[1]:
                thousands[mark] += 3
            elif _other(mark) in numeral:
                decimal[mark] += 3
                thousands[_other(mark)] += 3
            else:
                decimal[mark] += 1
    for mark, open_numerals in unsettled.items():
        if money_decimals(locale) == 0:
            thousands[mark] += len(open_numerals)
        elif money_decimals(locale) == 2 and len(open_numerals) >= 3:
            # Such numerals all over a page, and so few with cents, are sums in a currency that has no cents.
            thousands[mark] += len(open_numerals) if len(open_numerals) > 3 * decimal[mark] else 0
    usual = usual_conventions(locale).decimal
    best = max((usual, _other(usual)), key=lambda mark: decimal[mark] - thousands[mark])
    if decimal[best] > thousands[best] or (best == usual and not thousands[best]):
        return best
    return "" if thousands[best] or money_decimals(locale) == 0 else best


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def canonical(digits: tuple[str, str], *, negative: bool, money: bool) -> str:
    """Money keeps the decimals that were printed and has at least two; any other number has no needless zero."""
    whole, fraction = digits[0].lstrip("0") or "0", digits[1].ljust(2, "0") if money else digits[1].rstrip("0")
    sign = "-" if negative and (whole + fraction).strip("0") else ""
    return f"{sign}{whole}.{fraction}" if fraction else sign + whole
