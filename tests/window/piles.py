"""Projects whose documents are read, and hold the predictions that a test needs."""

import pymupdf

from fieldmark.extraction import values
from fieldmark.extraction.answers import Extraction, Prediction, TablePrediction, Value
from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.review.adding.adding import add_files
from fieldmark.review.project import Project
from tests.window.clerk import span_of

BILL_FIELDS = """
locale = "en_GB"
rules = ["net + tax == total"]
[fields]
supplier = { type = "text" }
number = { type = "code" }
date = { type = "date" }
net = { type = "amount" }
tax = { type = "amount" }
total = { type = "amount" }
"""
BILL = [
    "Alder Timber Ltd",
    "Customer: Birch Paper Company",
    "Invoice INV-4711",
    "Dated 14 March 2026",
    "Due 13/04/2026",
    "Net 100.00",
    "Tax 23.00",
    "Total 123.00",
]
RIGHT = {
    "supplier": "Alder Timber Ltd",
    "number": "INV-4711",
    "date": "14 March 2026",
    "net": "100.00",
    "tax": "23.00",
    "total": "123.00",
}
SURE, UNSURE = 0.995, 0.5


def typeset(path, lines, rotation=0, spacing=24):
    """A line is a text, or a list of the texts in its columns."""
    pdf = pymupdf.open()
    page = pdf.new_page(width=520, height=400)
    for row, line in enumerate(lines):
        for left, text in zip((40, 250, 330, 420), [line] if isinstance(line, str) else line, strict=False):
            page.insert_text((left, 40 + (14 if len(line) > 70 else spacing) * row), text, fontsize=11)
    page.set_rotation(rotation)
    pdf.save(path)
    return path


def make_pile(folder, fields, files):
    (folder / "fields.toml").write_text(fields, encoding="utf-8")
    with Project.create(folder / "pile.fieldmark", read_fields_file(folder / "fields.toml")) as project:
        add_files(project, files)
    return project.path


def predict(path, fields, tables=None, guide=None):
    """The same for every document. A guess is a printed text, or (text, confidence, other texts...)."""
    with Project.open(path) as project:
        schema = project.schema

        def extraction(document):
            def value(field, text):
                canonical = values.parse(field, text, values.conventions(schema.locale))
                return Value(canonical, text, document.places([span_of(document, text)]))

            def guess(field, given):
                text, confidence, *others = given if isinstance(given, tuple) else (given, SURE)
                answer = (value(field, text),) if text else ()
                return Prediction(
                    answer, confidence, tuple(value(field, other) for other in others), ("A reason.",), guide
                )

            def table(columns, rows):
                cells = (dict(zip(columns, map(guess, columns.values(), row), strict=True)) for row in rows)
                return TablePrediction(tuple(cells), UNSURE)

            return Extraction(
                {name: guess(field, fields.get(name, (None, UNSURE))) for name, field in schema.fields.items()},
                {name: table(columns, (tables or {}).get(name, ())) for name, columns in schema.tables.items()},
            )

        ids = project.queue.ids()
        project.predictions.keep({id: extraction(project.documents.words(id)) for id in ids}, project.lessons.latest)
    return path
