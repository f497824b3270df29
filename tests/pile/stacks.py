"""Files of several pages with made-up words, and answers on them."""

from fieldmark.extraction.answers import Value
from fieldmark.extraction.geometry import Box, Place
from fieldmark.review.documents.files import Incoming
from fieldmark.review.records import Settled, SettledTable
from fieldmark.review.storage.packing import pack_page
from tests.project.piles import page_of


def put_pages(project, name="scan.pdf", count=4):
    pages = {number: pack_page(page_of(f"sheet{'abcdefghijkl'[number] * 3}")) for number in range(count)}
    document = project.files.keep(Incoming(name, f"{name} {count}".encode())).document
    file, _ = project.files.of(document)
    project.files.keep_pages(file, count, pages, 1, None)
    project.files.finish(file)
    return document


def on(page, text):
    places = () if page is None else (Place(page, Box(0.1, 0.1, 0.5, 0.15)),)
    return (Value(text, text, places, "page" if places else "typed"),)


def items(*pages_and_texts, whole=True):
    rows = ({"what": Settled(on(page, text), "fixed")} for page, text in pages_and_texts)
    return {"items": SettledTable(tuple(rows), whole=whole)}


def standing(project):
    """For each document, its fields and rows as `text@page`."""

    def told(answer):
        return " ".join(one.canonical + "".join(f"@{place.page}" for place in one.places) for one in answer)

    return {
        record.entry.name: {
            **{name: told(one.answer) for name, one in record.fields.items()},
            **{name: [told(row["what"]) for row in table.answers] for name, table in record.tables.items()},
        }
        for record in project.records(project.queue.ids())
    }
