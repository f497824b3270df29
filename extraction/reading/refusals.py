"""What Fieldmark reads, its limits, and the errors for everything else. Light enough for any process to import."""

from fieldmark.extraction.errors import FieldmarkError

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".heic", ".heif", ".webp", ".bmp", ".gif"}
)
WORD_SUFFIXES = frozenset({".docx", ".doc", ".odt", ".rtf"})
SUFFIXES = frozenset({".pdf"}) | IMAGE_SUFFIXES | WORD_SUFFIXES
"""In lower case."""

MOST_BYTES = 500_000_000
MOST_PAGES = 5_000
MOST_PIXELS = 150_000_000
"""In one picture. An A3 sheet scanned at 600 dpi has 70 million."""


class UnreadableError(FieldmarkError):
    """A file that cannot be read."""

    @classmethod
    def damaged(cls, name: str) -> "UnreadableError":
        return cls(f"{name} is damaged or cut short. Download, save or scan it again.")


class PasswordError(UnreadableError):
    """A PDF that needs a password, and was given none or a wrong one."""


def check_size(size: int, name: str) -> None:
    if size == 0:
        raise UnreadableError(f"{name} is empty. Download, save or scan it again.")
    if size > MOST_BYTES:
        raise UnreadableError(
            f"{name} has {size // 10**6:,} MB, and the limit is {MOST_BYTES // 10**6} MB. Split it into smaller files."
        )


def check_pages(count: int, name: str) -> None:
    if count == 0:
        raise UnreadableError.damaged(name)
    if count > MOST_PAGES:
        raise UnreadableError(f"{name} has more pages than the limit of {MOST_PAGES:,}. Split it into smaller files.")


def check_pixels(width: int, height: int, name: str) -> None:
    if width * height > MOST_PIXELS:
        raise UnreadableError(
            f"{name} holds a picture of {width:,} by {height:,} pixels, and the limit is"
            f" {MOST_PIXELS // 10**6} million. Scan or save it at a lower resolution; 300 dpi is enough."
        )
