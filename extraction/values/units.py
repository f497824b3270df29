"""The ways to print a unit, in English and in the locale's language."""

import re
import unicodedata
from functools import cache

from fieldmark.extraction.values.characters import plain, unaccented
from fieldmark.extraction.values.locales import with_english

EVERYDAY = (
    *("years", "months", "weeks", "days", "hours", "minutes"),
    *("km", "m", "cm", "mm", "mi", "yd", "ft", "km²", "ha", "m²", "cm²", "acres", "sq ft"),
    *("m³", "l", "ml", "gal", "t", "kg", "g", "mg", "lb", "oz", "kWh", "kW", "%"),
)
"""What is looked for when a field names no units."""
CUSTOMARY = {
    "area-square-meter": ("qm", "sqm", "sq m", "square metre", "square metres", "mq", "平米"),
    "area-square-foot": ("sqft", "sf", "ft²"),
    "duration-year": ("年間", "ヶ年"),
    "duration-month": ("mo", "mos", "ヶ月", "カ月", "ヵ月", "ケ月"),
    "duration-day": ("日間",),
    "length-meter": ("metre", "metres"),
    "length-kilometer": ("kilometre", "kilometres"),
    "mass-kilogram": ("kgs", "kilo", "kilos"),
    "mass-pound": ("lbs",),
    "mass-tonne": ("tonne", "tonnes"),
    "volume-cubic-meter": ("cbm", "cubic metre", "cubic metres"),
    "volume-liter": ("litre", "litres", "ltr"),
    "concentr-percent": ("per cent",),
}
"""Spellings that CLDR lacks."""
KINDS = ("length", "area", "volume", "mass", "duration", "concentr", "energy", "power")
"""A short name such as `m` goes to the first of these that has it."""


def unit_key(spelling: str) -> str:
    """Is the same for `m²` and `M2`, and for `sq. ft.` and `sq ft`."""
    return re.sub(r"[\s.]", "", unaccented(unicodedata.normalize("NFKC", plain(spelling))))


_SQUARED = {unit_key(unicodedata.normalize("NFKC", sign)): sign for sign in "㎜㎝㎞㎠㎡㎢㎥㎎㎏㎖㎾㏊"}


@cache
def unit_spellings(units: tuple[str, ...], locale: str) -> dict[str, str]:
    """From each `plain` way to print one of the units, to that unit as the field names it."""
    spellings: dict[str, str] = {}
    for unit in reversed(units):
        name, synonyms = plain(unit), _known_units(locale).get(unit_key(unit))
        spellings |= dict.fromkeys(synonyms or (name.removesuffix("s"), name + "s"), unit)
    spellings |= {plain(unit): unit for unit in units}
    return {
        variant.rstrip("."): unit
        for spelling, unit in spellings.items()
        for variant in (spelling, unaccented(spelling), unicodedata.normalize("NFKC", spelling))
        if variant.rstrip(".")
    }


@cache
def _known_units(locale: str) -> dict[str, frozenset[str]]:
    """All of a unit's spellings, by the `unit_key` of each."""
    spellings = {unit: set(words) for unit, words in CUSTOMARY.items()}
    for data in with_english(locale):
        # Babel has no public way to list a locale's unit patterns.
        for unit, widths in data._data["unit_patterns"].items():
            patterns = (pattern for width in ("long", "short") for pattern in _counted(widths.get(width, {})))
            spellings.setdefault(unit.removesuffix("-person"), set()).update(patterns)
    known: dict[str, frozenset[str]] = {}
    for unit in sorted(spellings, key=lambda unit: (*KINDS, kind := unit.split("-")[0]).index(kind)):
        # A lone letter for a length of time would turn every "3 d" and "5 m" into one.
        words = {word for word in spellings[unit] if not re.fullmatch(r"[a-gi-z]\.?", word) or "duration" not in unit}
        if "duration" in unit and locale.startswith("de"):
            words |= {word + "n" for word in words if word.endswith("e")}  # CLDR's dative is not in Babel.
        words |= {_SQUARED[key] for key in map(unit_key, words) if key in _SQUARED}
        for word in words:
            known.setdefault(unit_key(word), frozenset(words))
    return known


def _counted(patterns: dict[str, str]) -> list[str]:
    return [plain(text[3:]).strip() for count, text in patterns.items() if count != "per" and text.startswith("{0}")]
