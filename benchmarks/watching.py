"""What it costs to watch a folder that is full of old files: python benchmarks/watching.py [--files N]"""

import argparse
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from fieldmark.resources.presets import load_preset
from fieldmark.review.project import Project
from fieldmark.review.watching.intake import Intake
from fieldmark.review.watching.seen import Seen
from fieldmark.review.watching.survey import Survey


@contextmanager
def timed(what):
    start = time.process_time()
    yield
    print(f"{what}: {1000 * (time.process_time() - start):.1f} ms of processor time")


def measure(project, folder):
    survey, size = Survey(folder), project.path.stat().st_size
    with timed("leaving the old files"):
        Seen(project.store).leave(survey.changes(thorough=True))
    print(f"the project grows by {(project.path.stat().st_size - size) / 1e6:.1f} MB")
    with timed("the first look after opening"):
        Intake(project, folder, lambda event: None).step()
    with timed("a look that finds nothing"):
        survey.changes(thorough=False)
    (folder / "new.pdf").touch()
    with timed("a look that finds a new name"):
        survey.changes(thorough=False)
    with timed("a look at every file"):
        survey.changes(thorough=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=50_000)
    count = parser.parse_args().files
    with tempfile.TemporaryDirectory() as scratch:
        scans = Path(scratch, "Scans")
        scans.mkdir()
        for number in range(count):
            (scans / f"scan {number:06}.pdf").touch()
        with Project.create(Path(scratch, "pile.fieldmark"), load_preset("invoice")) as pile:
            measure(pile, scans)
