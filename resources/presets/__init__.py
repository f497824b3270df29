"""Ready-made fields for common kinds of document. To add one, put its fields file in this folder."""

import ctypes
import os
import re
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

from fieldmark.extraction.fields import Schema
from fieldmark.extraction.fields_file import read_fields_file

PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
"""The fields files by name. They state no locale, since that is the user's to give."""


def preset_title(name: str) -> str:
    return str(tomllib.loads(PRESETS[name].read_text(encoding="utf-8"))["name"])


def load_preset(name: str, locale: str | None = None) -> Schema:
    return replace(read_fields_file(PRESETS[name]), locale=locale or user_locale())


def user_locale() -> str:
    """The way in which this user writes dates and numbers, such as "pt_BR"."""
    import babel

    if sys.platform == "win32":
        buffer = ctypes.create_unicode_buffer(85)
        ctypes.windll.kernel32.GetUserDefaultLocaleName(buffer, len(buffer))
        name = buffer.value.replace("-", "_")
    else:
        name = os.environ.get("LC_ALL") or os.environ.get("LC_TIME") or os.environ.get("LANG", "")
    if sys.platform == "darwin" and not name:  # The Finder starts programs without these variables.
        name = subprocess.run(["defaults", "read", "-g", "AppleLocale"], capture_output=True, encoding="utf-8").stdout
        # A region that is not the language's own is written en_US@rg=gbzzzz.
        name = re.sub(r"_\w+@.*rg=(..).*", r"_\1", name.strip()).replace("-", "_")
    try:
        return str(babel.Locale.parse(name.partition("@")[0])).removesuffix("_POSIX")
    except (ValueError, babel.UnknownLocaleError):
        return "en_US"
