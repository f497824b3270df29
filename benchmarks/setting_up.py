"""Times a supplier list and a change of fields, on made-up names and documents. Prints JSON, in CPU time."""

import argparse
import csv
import json
import random
import tempfile
import time
from pathlib import Path

import pymupdf

from fieldmark.extraction.answers import Value
from fieldmark.extraction.fields import Field, Schema
from fieldmark.review.adding.adding import add_files
from fieldmark.review.desk.printed import Print
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.desk.typing import Typing
from fieldmark.review.lists.listing import Listing
from fieldmark.review.planning.backing import back
from fieldmark.review.planning.changing import change_fields
from fieldmark.review.planning.from_project import plan_of
from fieldmark.review.project import Project
from fieldmark.review.records import Imported
from fieldmark.review.spreadsheets.headed import read_sheets

SYLLABLES = (
    "al",
    "der",
    "bir",
    "ced",
    "mar",
    "low",
    "moor",
    "fern",
    "well",
    "fal",
    "ken",
    "ton",
    "ham",
    "wick",
    "berg",
)


def timed(work):
    start = time.process_time()
    result = work()
    return result, round(1000 * (time.process_time() - start), 1)


def made_up_names(count, chance):
    names = {}
    while len(names) < count:
        words = ("".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(2))
        names[f"{' '.join(words)} {chance.choice(('Ltd', 'GmbH', '& Co'))}"] = None
    return list(names)


def confirmed_project(folder, names):
    fields = [Field("supplier", "text"), Field("total", "text"), Field("ledger", "code", keyed=True)]
    for number, name in enumerate(names):
        pdf = pymupdf.open()
        pdf.new_page().insert_text((50, 50), f"{name}\nTotal {number}.50")
        pdf.save(folder / f"{number}.pdf")
    with Project.create(folder / "a.fieldmark", Schema(fields={field.name: field for field in fields})) as project:
        add_files(project, sorted(folder.glob("*.pdf")))
        answers = {"supplier": (Value(names[0]),), "total": (Value("1.50", "1.50"),), "ledger": ()}
        project.decisions.import_values(Imported(id, answers, {}) for id in project.queue.ids())
    return project.path


def changed(path, edit):
    with Project.open(path) as project:
        plan = plan_of(project)
    edit(plan)
    return timed(lambda: change_fields(path, plan))[1]


def read_list(path):
    [sheet] = read_sheets(path, "en_GB")
    headed = sheet.under(sheet.heading_row)
    return Listing.of(path.name, headed.headings, headed.rows, "Name")


def measure(folder, rows, documents):
    chance = random.Random(0)
    names = made_up_names(rows, chance)
    path = confirmed_project(folder, names[:documents])
    figures = {
        "rename_ms": changed(path, lambda plan: plan.relabel(plan.slots[1], "Gross")),
        "retype_ms": changed(path, lambda plan: plan.retype(plan.slots[1], "amount")),
        "add_ms": changed(path, lambda plan: plan.add(Field("due", "date"))),
    }
    with (folder / "list.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("Name", "Ledger"), *((name, chance.randrange(9999)) for name in names)])
    listing, figures["read_list_ms"] = timed(lambda: read_list(folder / "list.csv"))
    changed(path, lambda plan: back(plan, plan.slots[0], listing, {"Ledger": plan.slots[2]}))
    with Project.open(path) as project:
        figures["load_list_ms"] = timed(project.lists.load)[1]
        sheet = Sheet(project.schema, project.record(1), Print(project.documents.words(1), "en_GB"))
        typing, sample = Typing(sheet, Spot("supplier"), (), project.lists), chance.sample(names, 100)
        slips = [name[:at] + "x" + name[at + 1 :] for name in sample for at in [chance.randrange(6)]]
        texts = [text[:length] for text in sample[:20] + slips[:20] for length in range(1, 12)]
        keys = sorted(timed(lambda text=text: typing.type(text))[1] for text in texts)
        found, spent = timed(lambda: [project.lists.match("supplier", slip) for slip in slips])
    matched = [match.name == name for match, name in zip(found, sample, strict=True) if match]
    figures |= {"key_ms_p95": keys[len(keys) * 95 // 100], "match_ms": round(spent / len(slips), 1)}
    return figures | {"slips_matched": sum(matched), "slips_mismatched": len(matched) - sum(matched)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--documents", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch), options.rows, options.documents)))
