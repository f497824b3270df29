"""Turns the bytes of a text file that a person saved into text."""

import re

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")
CODE_PAGES = {
    language: page
    for page, languages in {
        "cp1250": "bs cs hr hu pl ro sk sl sq sr_Latn",
        "cp1251": "be bg kk mk ru sr uk",
        "cp1253": "el",
        "cp1254": "az tr",
        "cp1255": "he",
        "cp1256": "ar fa ur",
        "cp1257": "et lt lv",
        "cp1258": "vi",
        "cp874": "th",
        "cp932": "ja",
        "cp949": "ko",
        "gb18030": "zh",
        "cp950": "zh_Hant zh_TW zh_HK",
    }.items()
    for language in languages.split()
}
"""What Excel saves a plain CSV in, for each language that does not use cp1252."""

_OTHER_ALPHABET = re.compile(rb"[^\x00-\x7f\x85\x96\x97\xa0]{6}")
"""No Western European word has so many accents in a row."""
_UTF_8_LETTER = re.compile(rb"\xc3[\xa1-\xbf]")
"""From rows in UTF-8 among the others, which cp1252 would turn into nonsense."""


def decoded(data: bytes, locale: str = "en") -> str:
    """Unicode, or else the locale's code page. Raises `UnicodeError` where that would give nonsense.

    A few accents are too little to tell the pages apart, but a word in another alphabet is enough.
    """
    import chardet

    parts = locale.split("_")
    own = CODE_PAGES.get("_".join(parts[:2])) or CODE_PAGES.get(parts[0], "cp1252")
    others = sorted(set(CODE_PAGES.values())) if own == "cp1252" and _OTHER_ALPHABET.search(data) else []
    allowed = [*UNICODE, own, *others]
    found = chardet.detect(
        data, include_encodings=allowed, no_match_encoding=own, max_bytes=len(data) + 1, compat_names=False
    )
    if found["encoding"] == "cp1252" and (others or _UTF_8_LETTER.search(data)):
        raise UnicodeError("not Western European text")
    return data.decode(found["encoding"] or "utf-8")
