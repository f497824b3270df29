"""Whether a file is fully written, or an earlier one was not, as far as locks and bytes can tell."""

import hashlib
import re
import sys
import warnings
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_STRIPS, _TILES = (273, 279), (324, 325)
"""The TIFF tags that give where the pieces of a page start, and how long they are."""


def check_unlocked(path: Path) -> None:
    """Raises an `OSError` while another program holds the file."""
    if sys.platform == "win32":
        import _winapi

        only_readers = 1  # FILE_SHARE_READ, which Windows refuses as long as a writer has the file open.
        handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, only_readers, 0, _winapi.OPEN_EXISTING, 0, 0)
        _winapi.CloseHandle(handle)
    else:
        import fcntl  # noqa: TID251

        with path.open("rb") as file:
            for lock in (fcntl.flock, fcntl.lockf):
                try:
                    lock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except OSError as error:
                    if isinstance(error, BlockingIOError | PermissionError):  # Otherwise this share has no locks.
                        raise


def has_its_end(data: bytes) -> bool:
    """True also of a kind of file that does not say."""
    if data.endswith(bytes(4096)):  # A copy may set the size first, and leaves zeros where it has not yet written.
        return False
    if b"%PDF-" in data[:1024]:
        return data[-64:].rstrip(b" \t\r\n\0").endswith(b"%%EOF")
    if data.startswith(b"\xff\xd8"):
        return data.rfind(b"\xff\xd9") > data.rfind(b"\xff\xda") > 0  # The end of the picture, after its last scan.
    if data.startswith(b"\x89PNG"):
        return b"IEND\xaeB`\x82" in data
    if data.startswith(b"PK"):
        return zipfile.is_zipfile(BytesIO(data))
    if data.startswith(_TIFF):
        return not _tiff_pages(data).cut_short
    if data.startswith(b"BM"):
        return len(data) >= max(16, int.from_bytes(data[2:6], "little"))
    if data.startswith(b"RIFF"):
        return len(data) >= 8 + int.from_bytes(data[4:8], "little")
    if data.startswith(b"GIF8"):
        return len(data) >= 32 and data.endswith(b"\0;")
    if data.startswith(b"{\\rtf"):
        return data.count(b"{") == data.count(b"}")
    return len(data) >= 16 and any(data[:16])


def grew_from(whole: bytes, earlier: bytes, *, damaged: bool) -> bool:
    """Whether `earlier` is `whole` as it stood while its writer paused, so that it holds nothing of its own.

    A scanner may use the name again for another document, and a form that is filled in anew is also saved by adding to
    its end. So a file that looked whole counts only if it has gained pages.
    """
    # A copy that sets the size first leaves zeros for the rest.
    continued = whole.startswith(earlier.rstrip(b"\0"))
    if continued and (damaged or not has_its_end(earlier)):
        return True
    if whole.startswith(_TIFF) and earlier.startswith(_TIFF):  # Each new page changes the one before, to link to it.
        before, after = _tiff_pages(earlier).whole, _tiff_pages(whole).whole
        return 0 < len(before) < len(after) and after[: len(before)] == before
    return continued and 0 < _count_pdf_pages(earlier) < _count_pdf_pages(whole)


class _TiffPages(NamedTuple):
    whole: list[bytes]
    """A hash of each page's picture, up to the first that is cut short."""
    cut_short: bool


def _tiff_pages(tiff: bytes) -> _TiffPages:
    from PIL import ImageSequence, TiffImagePlugin

    pages: list[bytes] = []
    with suppress(Exception), warnings.catch_warnings(action="ignore"):  # A cut file fails in many ways.
        for page in ImageSequence.Iterator(TiffImagePlugin.TiffImageFile(BytesIO(tiff))):
            tags = page.tag_v2  # type: ignore[attr-defined]
            starts, lengths = (tags[tag] for tag in (_STRIPS if _STRIPS[0] in tags else _TILES))
            pieces = [(start, start + length) for start, length in zip(starts, lengths, strict=True)]
            if max(end for _, end in pieces) > len(tiff) or sum(lengths) > len(tiff):
                break
            pages.append(hashlib.sha256(b"".join(tiff[start:end] for start, end in pieces)).digest())
        else:
            return _TiffPages(pages, cut_short=False)
    return _TiffPages(pages, cut_short=True)


def _count_pdf_pages(pdf: bytes) -> int:
    """0 where the list of pages is compressed. It runs in the window's process, which loads no PDF library."""
    lists = (one for one in pdf.split(b"endobj") if re.search(rb"/Type\s*/Pages\b", one))
    return max((int(count) for one in lists for count in re.findall(rb"/Count\s+(\d{1,9})", one)), default=0)
