"""Turns the bytes of a text file that a person saved into text."""

from charset_normalizer import CharsetMatch, from_bytes

CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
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
}
"""What Windows saves in, for each language that does not use cp1252."""
HEAD_START = 0.3
"""For the locale's own code page: a few names and amounts are often too little text to tell the pages apart."""


def decoded(data: bytes, locale: str = "en") -> str | None:
    """None when it is not text."""
    pages = {language: page for page, languages in CODE_PAGES.items() for language in languages.split()}
    parts = locale.split("_")
    own = pages.get("_".join(parts[:2])) or pages.get(parts[0], "cp1252")

    def oddness(reading: CharsetMatch) -> float:
        # Bytes are never valid UTF-8 by chance, however odd the text looks.
        if reading.encoding == "utf_8" and reading.multi_byte_usage:
            return -1
        return reading.chaos - (HEAD_START if own in reading.could_be_from_charset else 0)

    encodings = ["utf_8", "utf_16", "utf_16_le", "cp1252", *CODE_PAGES]
    readings = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    return str(min(readings, key=oddness)).removeprefix("\ufeff") if readings else None
