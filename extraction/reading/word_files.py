"""Word files become PDFs through LibreOffice."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from fieldmark.extraction.reading.refusals import UnreadableError

MOST_SECONDS = 90

_PLACES = (r"C:\Program Files\LibreOffice\program", "/Applications/LibreOffice.app/Contents/MacOS")
_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
# A document can link to pictures and text on the web or on the disk, which LibreOffice would fetch.
_NO_LINKS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
</item></oor:items>"""


def libreoffice() -> str | None:
    return shutil.which("soffice", path=os.pathsep.join([os.environ.get("PATH", ""), *_PLACES]))


def to_pdf(data: bytes, name: str, suffix: str) -> bytes:
    # LibreOffice would typeset any other bytes as plain text.
    if not data.startswith(_STARTS):
        raise UnreadableError(f"{name} is not a Word file, despite its name. Save or print it as a PDF.")
    program = libreoffice()
    if not program:
        raise UnreadableError(f"{name} is a Word file. Save it as a PDF, or install LibreOffice, which converts it.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        source = folder / f"document{suffix}"
        source.write_bytes(data)
        # With a profile of its own, it also runs beside the user's open LibreOffice and beside other workers.
        settings = folder / "profile" / "user" / "registrymodifications.xcu"
        settings.parent.mkdir(parents=True)
        settings.write_text(_NO_LINKS, encoding="utf-8")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [program, profile, "--headless", "--convert-to", "pdf", "--outdir", temporary, str(source)]
        try:
            _run(command)
            return source.with_suffix(".pdf").read_bytes()
        except (OSError, psutil.Error) as error:
            raise UnreadableError(
                f"LibreOffice could not convert {name}, which may be damaged or have a password. Save it as a PDF."
            ) from error


def _run(command: list[str]) -> None:
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # On Windows.
    quiet = subprocess.DEVNULL
    with psutil.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, creationflags=no_console) as launcher:
        try:
            if launcher.wait(MOST_SECONDS):
                raise ChildProcessError
        except psutil.TimeoutExpired:
            # `soffice` only starts the program that does the work, which would go on without it.
            for process in (*launcher.children(recursive=True), launcher):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            raise
