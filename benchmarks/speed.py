"""Times every command and every action in the window, beside the alternatives, and prints the tables of docs/speed.md.

    python benchmarks/speed.py [PART...] [--keep FOLDER] [--corpora FOLDER]

The parts are start, commands, window, long and reading. Without any, all but reading are run. Reading needs --corpora,
a folder that holds receipts/, ndas/ and adbuys/. With --keep, the generated files and projects serve again next time.
"""

import argparse
import compileall
import importlib
import os
import sys
import tempfile
import time
from pathlib import Path

from timing import trials
from timing.piles import Piles
from timing.tables import Report

PARTS = ("start", "commands", "window", "long", "reading")


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=PARTS[:-1])
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--corpora", type=Path, metavar="FOLDER")
    parser.add_argument("--commands", type=int, nargs=2, default=(1000, 10_000), metavar="N", help="documents")
    parser.add_argument("--window", type=int, nargs=2, default=(100, 100_000), metavar="N", help="documents")
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--receipts", type=int, default=100)
    parser.add_argument("--letters", type=int, default=20)
    parser.add_argument("--adbuys", type=int, help="all, unless given")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"There is no part {min(unknown)}. The parts are {', '.join(PARTS)}.")
    if "reading" in given.parts and not given.corpora:
        parser.error("Reading needs --corpora.")
    return given


def main() -> None:
    given, report = options(), Report()
    for package in ("app", "extraction", "resources", "review"):  # As installing does.
        compileall.compile_dir(importlib.import_module(f"fieldmark.{package}").__path__[0], quiet=2)
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            os.environ[name] = str(scratch / "home")
        os.environ.update(HF_HOME=str(scratch / "models"), HF_HUB_OFFLINE="1")
        piles = Piles((given.keep or scratch / "piles").resolve())
        parts = {
            "start": lambda: trials.start(report, piles, scratch),
            "commands": lambda: trials.commands(report, piles, scratch, given.commands),
            "window": lambda: trials.window(report, piles, scratch, given.window),
            "long": lambda: trials.long_document(report, piles, scratch, given.pages),
            "reading": lambda: trials.reading(report, given.corpora, given.receipts, given.letters, given.adbuys),
        }
        try:
            for part in given.parts:
                began = time.monotonic()
                parts[part]()
                print(f"{part} took {time.monotonic() - began:.0f} s", file=sys.stderr)
        finally:
            print(report.markdown())


if __name__ == "__main__":
    main()
