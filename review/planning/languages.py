"""Languages and countries by their names, in the place of locale codes."""

import datetime
from functools import cache

from babel import Locale
from babel.core import get_global, parse_locale
from babel.dates import format_date
from babel.localedata import locale_identifiers

from fieldmark.extraction.values import conventions
from fieldmark.extraction.values.characters import fold
from fieldmark.review.translation import _


@cache
def _locales() -> dict[str, list[str]]:
    """The locales of each language that name a country."""
    by_language: dict[str, list[str]] = {}
    for locale in locale_identifiers():
        language, country, _script, variant = parse_locale(locale)[:4]
        if country and not variant:
            by_language.setdefault(language, []).append(locale)
    return by_language


def _reader() -> Locale:
    # A translation puts its own language's code here, and so gets the names in that language.
    return Locale.parse(_("en"))


def _in_order(names: dict[str, str]) -> dict[str, str]:
    return dict(sorted(names.items(), key=lambda item: fold(item[1])))


def languages() -> dict[str, str]:
    names = _reader().languages
    return _in_order({code: names[code] for code in _locales() if code in names})


def language_of(locale: str) -> str:
    return parse_locale(locale)[0]


def countries(language: str) -> dict[str, str]:
    """By locale."""
    reader, names = _reader(), {}
    for locale in _locales().get(language, ()):
        _language, country, script = parse_locale(locale)[:3]
        name = reader.territories.get(country, country)
        names[locale] = f"{name} ({reader.scripts.get(script, script)})" if script else name
    return _in_order(names)


def usual_locale(language: str) -> str:
    likely = get_global("likely_subtags").get(language, "")
    known = sorted(_locales()[language])
    return next((one for one in (likely, f"{language}_{likely.rpartition('_')[2]}") if one in known), known[0])


def known_locale(locale: str) -> str:
    """The nearest to a system's locale, which may be one such as "C" or an unusual pair."""
    language = locale.partition("_")[0]
    return (
        "en_US" if language not in _locales() else locale if locale in _locales()[language] else usual_locale(language)
    )


def example(locale: str) -> str:
    """What the choice settles."""
    habits = conventions(locale)
    day = datetime.date(2027, 4, 3) if habits.day_first else datetime.date(2027, 3, 4)
    return _("Unless a document shows otherwise,\n03/04/2027 is {date}, and {number} is a thousand.").format(
        date=format_date(day, "long", _reader()), number="1.000" if habits.decimal == "," else "1,000"
    )
