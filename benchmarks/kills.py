"""Kills Fieldmark at random moments of adding, reviewing, importing and exporting, and looks at what is left.

    python benchmarks/kills.py --kills 200

A process works on one project without pause, and says what it has been told is saved. After each kill, all of that must
be in the project, the file must be sound, an export must be whole, and the process's workers must have ended. The last
line is JSON, and the exit code is 1 if anything was amiss.
"""

import argparse
import csv
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

from fieldmark.extraction.answers import Value
from fieldmark.extraction.fields import Field, Schema
from fieldmark.review.adding.adding import add_files
from fieldmark.review.documents.queue import Selection
from fieldmark.review.events import Added, Event
from fieldmark.review.project import Project
from fieldmark.review.records import READ, Settled
from fieldmark.review.spreadsheets.exporting import export_values
from fieldmark.review.spreadsheets.importing import import_values

SCHEMA = Schema(fields={"reference": Field("reference", "code"), "batch": Field("batch", "code")})
FIRST_DOCUMENTS = 20
LONGEST_LIFE = {"adding": 1.5, "reviewing": 0.2, "importing": 0.4, "exporting": 0.2}
"""Seconds from the start of the work to the kill. Adding has to start its workers first."""


def make_pdfs(folder: Path, names: list[str]) -> list[Path]:
    import pymupdf

    for name in names:
        with pymupdf.open() as pdf:
            for page in range(3):
                pdf.new_page().insert_text((50, 80), f"Reference {name} on page {page}")
            pdf.save(folder / name)
    return [folder / name for name in names]


def acknowledge(*saved: object) -> None:
    print(json.dumps(saved), flush=True)


def adding(project: Project, mark: str) -> None:
    def report(event: Event) -> None:
        for entry in project.queue.entries(event.documents) if isinstance(event, Added) else ():
            acknowledge("file", entry.name)

    add_files(project, make_pdfs(project.path.parent, [f"{mark}-{n}.pdf" for n in range(5)]), report)


def reviewing(project: Project, mark: str) -> None:
    dice = random.Random(mark)
    record = project.record(dice.randint(1, FIRST_DOCUMENTS))
    project.decisions.decide(record, {"reference": (Value(mark, source="typed"),)}, confirm=dice.random() < 0.5)
    acknowledge("value", record.entry.id, mark)
    if dice.random() < 0.2:
        project.history.undo()
    if dice.random() < 0.1:
        project.back_up()


def importing(project: Project, mark: str) -> None:
    entries, values = project.queue.entries(range(1, FIRST_DOCUMENTS + 1)), project.path.with_name("values.csv")
    values.write_text("file,batch\n" + "".join(f"{entry.name},{mark}\n" for entry in entries), encoding="utf-8")
    import_values(project, values)
    for entry in entries:
        acknowledge("value", entry.id, mark)


def exporting(project: Project, mark: str) -> None:
    export_values(project, project.path.with_name("out.csv"), everything=True)
    acknowledge("export", len(project.queue.ids(Selection(states=READ))))


WORK = {work.__name__: work for work in (adding, reviewing, importing, exporting)}


def work_until_killed(path: Path, activity: str, life: int) -> None:
    with Project.open(path) as project:
        acknowledge("ready")
        for turn in count():
            WORK[activity](project, f"K{life}T{turn}")


def kill_once(path: Path, activity: str, life: int, seconds: float) -> list[list[object]]:
    """Gives what was acknowledged."""
    command = [sys.executable, __file__, "--victim", str(path), activity, str(life)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as victim:
        assert victim.stdout
        victim.stdout.readline()
        time.sleep(seconds)
        ended_alone = victim.poll() is not None
        victim.kill()
        # The workers share the victim's standard error, so its end is only reached once they have all gone.
        said, errors = victim.communicate(timeout=30)
    if ended_alone:
        raise SystemExit(f"The {activity} process ended before it was killed:\n{errors.decode()}")
    return [json.loads(line) for line in said.split(b"\n")[:-1]]


def faults(path: Path, acknowledged: list[list[object]]) -> Iterator[str]:
    with Project.open(path) as project, closing(sqlite3.connect(path)) as db:
        if (
            db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
            or db.execute("PRAGMA foreign_key_check").fetchall()
        ):
            yield "unsound file"
        logged = set()
        for record in project.records(range(1, FIRST_DOCUMENTS + 1)):
            changes = [change for change in project.history.of(record.entry.id) if change.name]
            if {name: one for name, one in {c.name: c.after for c in changes}.items() if one} != record.fields:
                yield "values that differ from the log"
            answers = (change.after.answer for change in changes if isinstance(change.after, Settled))
            logged |= {(record.entry.id, value.canonical) for answer in answers for value in answer}
        for kind, *what in acknowledged:
            if kind == "value" and tuple(what) not in logged:
                yield "lost decision"
            if kind == "file" and not project.queue.named(str(what[0])):
                yield "lost file"
        exports = [what[0] for kind, *what in acknowledged if kind == "export"]
        if exports:
            with path.with_name("out.csv").open(encoding="utf-8-sig", newline="") as file:
                rows = list(csv.reader(file))
            if len(rows) - 1 != exports[-1] or len(rows[-1]) != len(rows[0]):
                yield "partial export"


def measure(folder: Path, kills: int, seed: int) -> dict[str, object]:
    dice, path = random.Random(seed), folder / "kills.fieldmark"
    with Project.create(path, SCHEMA) as project:
        add_files(project, make_pdfs(folder, [f"first-{n}.pdf" for n in range(FIRST_DOCUMENTS)]))
    found: Counter[str] = Counter()
    saved: Counter[object] = Counter()
    mid_write = 0
    for life in range(kills):
        activity = list(WORK)[life % len(WORK)]
        acknowledged = kill_once(path, activity, life, dice.uniform(0, LONGEST_LIFE[activity]))
        mid_write += path.with_name(f"{path.name}-journal").exists()
        saved.update(kind for kind, *_ in acknowledged)
        found.update(faults(path, acknowledged))
    with Project.open(path) as project:
        add_files(project, [])
        found.update(
            "unread after resuming" for entry in project.queue.entries(project.queue.ids()) if entry.pages != 3
        )
    return {"kills": kills, "in_a_transaction": mid_write, "acknowledged": saved, "faults": found}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--victim", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.victim:
        work_until_killed(Path(options.victim[0]), options.victim[1], int(options.victim[2]))
    with tempfile.TemporaryDirectory() as folder:
        result = measure(Path(folder), options.kills, options.seed)
    print(json.dumps(result))
    return int(bool(result["faults"]))


if __name__ == "__main__":
    sys.exit(main())
