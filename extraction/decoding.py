"""Turns the bytes of a text file that a person saved into text."""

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
_LATIN = {"cp1250", "cp1252", "cp1254", "cp1257", "cp1258"}


def decoded(data: bytes, locale: str = "en") -> str:
    """A few names tell one alphabet from another, but not two code pages of one. The locale settles that.

    Raises `UnicodeError` for bytes that fit none.
    """
    import chardet

    parts = locale.split("_")
    own = CODE_PAGES.get("_".join(parts[:2])) or CODE_PAGES.get(parts[0], "cp1252")
    others = set(CODE_PAGES.values()) - _LATIN if own in _LATIN else {"cp1252"}
    found = chardet.detect(
        data,
        include_encodings=[*UNICODE, own, *others],
        no_match_encoding=own,
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    return data.decode(found["encoding"] or "utf-8")
