"""Take the place of torch in the training process, to bring about what a real training does only now and then.

They take their orders from files beside the project.
"""

import os
import time

from fieldmark.extraction.neural.kinds import NoMemoryError
from fieldmark.review.training.jobs import Gone
from fieldmark.review.workers.processes import tell


def train(path, lesson, kind, ids, sources, to, device):
    to.mkdir(exist_ok=True)
    with (to / "runs").open("a") as runs:
        runs.write(f"{len(ids)}\n")
    if crash := next(path.parent.glob("crash*"), None):
        crash.unlink()
        os._exit(1)
    while path.with_name("hold").exists():
        tell(Gone(0.4, 300.0, "the processor"))
        time.sleep(0.05)


def compare(path, lesson, kind, new, device):
    if (short := path.with_name("no memory")).exists():
        short.unlink()
        raise NoMemoryError
    return (6, 24, 5, 7, False) if path.with_name("no gain").exists() else (6, 24, 5, 2, True)


def devices():
    return {"auto": "the processor", "cpu": "the processor"}
