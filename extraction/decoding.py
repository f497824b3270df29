"""Turns the bytes of a text file that a person saved into text."""

from charset_normalizer import from_bytes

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
    "cp950": "zh",
}
"""What Windows saves in, for each language. A few names and amounts are too little text to tell among them all."""


def decoded(data: bytes, locale: str = "en") -> str | None:
    """None when it is not text."""
    pages = [page for page, languages in CODE_PAGES.items() if locale.split("_")[0] in languages.split()] or ["cp1252"]
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", *pages], threshold=1).best()
    return None if text is None else str(text).removeprefix("\ufeff")
