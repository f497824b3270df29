"""Translation of what the clerk reads, through gettext. No catalogue has been made yet, so all is in English.

One is taken up from `resources/translations/LANGUAGE/LC_MESSAGES/fieldmark.mo`.
"""

import gettext
from collections.abc import Sequence
from pathlib import Path

import fieldmark.resources

_catalogue = gettext.NullTranslations()


def speak(languages: Sequence[str]) -> None:
    """Call it before the window is imported, since tables of words are translated as they are made."""
    global _catalogue
    folder = Path(fieldmark.resources.__file__).with_name("translations")
    _catalogue = gettext.translation("fieldmark", folder, languages, fallback=True)


def _(text: str) -> str:
    return _catalogue.gettext(text)


def ngettext(one: str, several: str, count: int) -> str:
    """The wording that suits the count, with `{n}` filled in."""
    return _catalogue.ngettext(one, several, count).replace("{n}", str(count))


def counted(count: int, noun: str) -> str:
    """For the messages of commands, which are not translated."""
    return f"{count} {noun}" if count == 1 else f"{count:,} {noun}s"
