"""Projects with made-up words and predictions, for tests of storage that need neither a reader nor a model."""

from fieldmark.extraction.answers import Extraction, Prediction, TablePrediction, Value
from fieldmark.extraction.document import Page, Word
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.geometry import Box, Place
from fieldmark.review.documents.files import Incoming
from fieldmark.review.storage.packing import pack_page

SCHEMA = Schema(
    name="Orders",
    rules=("total >= 0",),
    fields={"number": Field("number", "code", key=True), "total": Field("total", "amount")},
    tables={"items": {"what": Field("what", "text"), "price": Field("price", "amount")}},
)


def page_of(*lines):
    words = [
        Word(text, Box(0.1 * (1 + column), 0.1 * (1 + row), 0.1 * (1.9 + column), 0.1 * (1.5 + row)), row, 0)
        for row, line in enumerate(lines)
        for column, text in enumerate(line.split())
    ]
    return Page(600, 800, tuple(words))


def put(project, name, *lines):
    """Gives the id of a new document with these lines."""
    lines = lines or (name,)
    document = project.files.keep(Incoming(name, "\n".join(lines).encode())).document
    file, _ = project.files.of(document)
    project.files.keep_pages(file, 1, {0: pack_page(page_of(*lines))}, 1, None)
    project.files.finish(file)
    return document


def answer(text, row=0):
    return (Value(text, text, (Place(0, Box(0.1, 0.1 * (1 + row), 0.5, 0.1 * (1.5 + row))),)),) if text else ()


def extraction(number="A1", total="10.00", items=(("Nails", "4.00"), ("Glue", "6.00")), confidence=0.5):
    rows = tuple(
        {"what": Prediction(answer(what, row), confidence), "price": Prediction(answer(price, row), confidence)}
        for row, (what, price) in enumerate(items)
    )
    fields = {"number": Prediction(answer(number), confidence), "total": Prediction(answer(total), confidence)}
    return Extraction(fields, {"items": TablePrediction(rows, confidence)})


def predicted(project, id, **values):
    project.predictions.keep({id: extraction(**{"number": f"A{id}", **values})}, project.lessons.latest)
    return project.record(id)


def text_of(answer):
    return " | ".join(value.canonical for value in answer)


def settled(record):
    return {name: (text_of(one.answer), one.how) for name, one in record.fields.items()}


def table_of(record):
    return [tuple(text_of(row.get(column, ())) for column in ("what", "price")) for row in record.rows()["items"]]
