"""Whether a file is fully written, as far as its locks and its bytes can tell."""

import sys
import warnings
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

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
        import fcntl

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
        return _has_all_pages(data)
    if data.startswith(b"BM"):
        return len(data) >= max(16, int.from_bytes(data[2:6], "little"))
    if data.startswith(b"RIFF"):
        return len(data) >= 8 + int.from_bytes(data[4:8], "little")
    if data.startswith(b"GIF8"):
        return len(data) >= 32 and data.endswith(b"\0;")
    if data.startswith(b"{\\rtf"):
        return data.count(b"{") == data.count(b"}")
    return len(data) >= 16 and any(data[:16])


def _has_all_pages(tiff: bytes) -> bool:
    from PIL import ImageSequence, TiffImagePlugin

    with suppress(Exception), warnings.catch_warnings(action="ignore"):  # A cut file fails in many ways.
        for page in ImageSequence.Iterator(TiffImagePlugin.TiffImageFile(BytesIO(tiff))):
            tags = page.tag_v2  # type: ignore[attr-defined]
            starts, lengths = (tags[tag] for tag in (_STRIPS if _STRIPS[0] in tags else _TILES))
            if max(map(sum, zip(starts, lengths, strict=True))) > len(tiff):
                return False
        return True
    return False
