"""The first code that the desktop build runs, in the window's process and in every worker."""

import os
import sys

from fieldmark.app.cli import main

# A windowed program on Windows has no standard streams, and libraries write to them without looking.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

if sys.platform == "linux":
    # PyInstaller has pointed this at the bundled libraries, which would break LibreOffice and Tesseract. This process
    # has read it already, and a worker sets it anew because it is told to start afresh.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

main()
