"""What the tests have workers run."""

import os
import re
import time
from pathlib import Path

from fieldmark.review.adding import portions
from fieldmark.review.workers.processes import time_limit


def read_or_misbehave(part):
    if part.name == "crashes.pdf":
        os._exit(70)
    if part.name == "raises.pdf":
        raise ValueError(part.data)
    while part.name == "hangs.pdf":
        with time_limit(0.05):
            re.match(r"(a+)+$", "a" * 99 + "b")  # It holds the interpreter's lock, as a C library would.
    return portions.read_portion(part)


def read_or_wait(part):
    """The first process that is given the fourth invoice stays on it, and says whose process it is."""
    if part.name == "invoice-3.pdf" and not Path("stuck").exists():
        Path("parent").write_text(str(os.getppid()))
        Path("parent").rename("stuck")
        time.sleep(600)
    return portions.read_portion(part)


def linger():
    time.sleep(0.1)
    return os.getppid(), os.getpid()


def files_of(parcel):
    top = parcel.folders["layout"]
    return top, {path.relative_to(top).as_posix(): path.read_bytes() for path in top.rglob("*") if path.is_file()}
