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
_OBJECT = re.compile(rb"\d \d+ obj\b")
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


def _breaks_off(pdf: pymupdf.Document, data: bytes) -> bool:
    """MuPDF mends many a harmless fault, but also opens the start of a file: with the lost pages blank, or as it was
    before it was last filled in and saved."""
    end = data.rfind(b"%%EOF")
    return bool(pdf.is_repaired if end < 0 else _OBJECT.search(data, end))


def _refuse_if_only_a_cover(pdf: pymupdf.Document, name: str) -> None:
    """Their one page only asks for Adobe's viewer."""
    if len(pdf) > 1:
        return
    if pdf.xref_get_key(pdf.pdf_catalog(), "Collection")[0] != "null" and pdf.embfile_count():
        raise UnreadableError(f"{name} is a portfolio of other files. Save those from a PDF viewer, and add them.")
    if pdf.xref_get_key(pdf.pdf_catalog(), "NeedsRendering")[1] == "true" and not pdf[0].first_widget:
        raise UnreadableError(f"{name} is an XFA form, which only Adobe Reader shows. Print it to a new PDF there.")


def _open_pdf(data: bytes, name: str, password: str | None) -> pymupdf.Document:
    try:
        pdf = pymupdf.open(stream=data, filetype="pdf")
        if pdf.needs_pass and not pdf.authenticate(password or ""):
            cause = "does not open with this password" if password else "needs a password"
            raise PasswordError(f"{name} {cause}. Give its password, or add a copy that has none.")
        if not pdf.is_pdf or _breaks_off(pdf, data):
            raise UnreadableError.damaged(name)
        check_pages(len(pdf), name)
        _refuse_if_only_a_cover(pdf, name)
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadableError.damaged(name) from error
    return pdf
