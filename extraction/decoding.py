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

_NOT_WESTERN = re.compile(rb"[^\x00-\x7f\x85\x96\x97\xa0]{6}|\xc3[\xa1-\xbf]")
"""A word in another alphabet, or rows in UTF-8 among the others. cp1252 would turn either into nonsense."""


def decoded(data: bytes, locale: str = "en") -> str:
    """Unicode, or else the locale's code page: a few names are too little to tell other pages apart.

    Raises `UnicodeError` for anything else.
    """
    import chardet

    parts = locale.split("_")
    own = CODE_PAGES.get("_".join(parts[:2])) or CODE_PAGES.get(parts[0], "cp1252")
    found = chardet.detect(
        data, include_encodings=[*UNICODE, own], no_match_encoding=own, max_bytes=len(data) + 1, compat_names=False
    )
    if found["encoding"] == "cp1252" and _NOT_WESTERN.search(data):
        raise UnicodeError("not Western European text")
    return data.decode(found["encoding"] or "utf-8")
