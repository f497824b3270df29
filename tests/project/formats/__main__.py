"""Makes the kept file of the current format: `python -m tests.project.formats`."""

import os
import shutil
import tempfile
from pathlib import Path

from fieldmark.extraction.answers import Value
from fieldmark.review.adding.adding import add_files, store_files
from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.decisions.table_edits import Grid
from fieldmark.review.project import Project
from fieldmark.review.records import Imported
from fieldmark.review.spreadsheets.arrangement import Arrangement
from fieldmark.review.spreadsheets.exporting import export_values
from fieldmark.review.spreadsheets.notation import Marks
from fieldmark.review.storage.store import FORMAT
from tests.project.formats import FLAG, kept_file
from tests.project.piles import SCHEMA, answer, predicted
from tests.samples import make_pdf

NAMES = ["confirmed", "imported", "aside", "begun", "sampled", "accepted"]


def fill(project, folder):
    add_files(project, [make_pdf(folder / f"{name}.pdf", [[f"Order {name}"], ["Total 10.00"]]) for name in NAMES])
    add_files(project, [make_pdf(folder / "approved.pdf", ["Order approved"])], reference=True)
    list(store_files(project, [make_pdf(folder / "unread.pdf", ["Order unread"])]))
    project.rulings.give(3, FLAG, {})
    decisions = project.decisions
    typed = (Value("B-7", source="typed"),)
    decisions.decide(predicted(project, 1), {"number": typed, "total": answer("10.00")}, confirm=True)
    decisions.import_values([Imported(2, {"number": answer("C9")}, {"items": ({"what": answer("Tape")},)})])
    decisions.set_aside(predicted(project, 3), "Ask the buyer")
    record = predicted(project, 4)
    table = Grid(record, "items", SCHEMA.tables["items"]).set_cell(0, "price", answer("5.00"))
    record = decisions.decide(record, tables={"items": table})
    decisions.decide(record, {"number": answer("")})
    project.history.undo()
    decisions.save_draft(4, "total", "11,")
    project.settings.set("id", "0" * 32)
    project.settings.set(ACCEPT, True)
    for id in (5, 6):
        predicted(project, id, confidence=0.99)
    export_values(project, folder / "posted.csv", kind="new", arrangement=Arrangement(marks=Marks(";", ",")))
    project.batches.placed(1, Path("posted.csv"))
    project.store.rows("VACUUM")


os.environ["LOGNAME"] = "clerk"
with tempfile.TemporaryDirectory() as scratch:
    with Project.create(Path(scratch, "kept.fieldmark"), SCHEMA) as made:
        fill(made, Path(scratch))
    shutil.copy(made.path, kept_file(FORMAT))
