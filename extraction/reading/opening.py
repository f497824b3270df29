"""A file is opened for what its bytes are, whatever its name says."""

import re
from pathlib import PurePath

import pymupdf

from fieldmark.extraction.reading.images import ImageFile
from fieldmark.extraction.reading.refusals import WORD_SUFFIXES, PasswordError, UnreadableError, check_pages, check_size
from fieldmark.extraction.reading.word_files import to_pdf

_IMAGE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|II[*+]\0|MM\0[*+]|GIF8|BM....\0\0\0\0|RIFF....WEBP|....ftyp(hei|hev|m[is]f)", re.DOTALL
)
_PAGE = re.compile(rb"\s*<(!doctype|html|\?xml|head|body)", re.IGNORECASE)

# MuPDF would print its complaints on standard output, among the results.
pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)


def viewable(data: bytes, name: str) -> bytes | None:
    """The PDF that stands in for a file which cannot be shown as it is."""
    check_size(len(data), name)
    suffix = PurePath(name).suffix.lower()
    if suffix not in WORD_SUFFIXES or data.startswith(b"%PDF-") or _IMAGE.match(data):
        return None
    return to_pdf(data, name, suffix)


def open_file(data: bytes, name: str, password: str | None) -> pymupdf.Document | ImageFile:
    data = viewable(data, name) or data
    if _IMAGE.match(data):
        return ImageFile(data, name)
    if b"%PDF-" in data[:1024]:
        return _open_pdf(data, name, password)
    if _PAGE.match(data.removeprefix(b"\xef\xbb\xbf")):
        raise UnreadableError(f"{name} is a web page, not a document. Download it again, or print it to a PDF.")
    raise UnreadableError(f"{name} is not a PDF, a picture or a Word file. Save or print it as a PDF.")


def _breaks_off(data: bytes) -> bool:
    end = data.rfind(b"%%EOF")
    return end < 0 or data.find(b" obj", end) >= 0


def _open_pdf(data: bytes, name: str, password: str | None) -> pymupdf.Document:
    try:
        pdf = pymupdf.open(stream=data, filetype="pdf")
        if pdf.needs_pass and not pdf.authenticate(password or ""):
            cause = "does not open with this password" if password else "needs a password"
            raise PasswordError(f"{name} {cause}. Give its password, or add a copy that has none.")
        # MuPDF mends many a harmless fault, but also opens the start of a file with the lost pages blank.
        if not pdf.is_pdf or (pdf.is_repaired and _breaks_off(data)):
            raise UnreadableError.damaged(name)
        check_pages(len(pdf), name)
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadableError.damaged(name) from error
    return pdf
