"""Projects of real files in which people have settled values, and the labels that come of them."""

import json

import pymupdf

from fieldmark.extraction.answers import Value
from fieldmark.extraction.reading.files import READER_VERSION, read_file
from fieldmark.review.documents.files import Incoming
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.labels.writing import write_labels
from fieldmark.review.storage.packing import pack_page
from tests.window.clerk import span_of


def make_contract(path):
    """A sentence, and a name in it, run over the foot of the first page."""
    pdf = pymupdf.open()
    for number, text in enumerate(
        [
            "They have met. This agreement is made on the day below between Birch Paper and Alder",
            "Timber Holdings, a company of good standing in the town. It binds both of them.",
        ]
    ):
        page = pdf.new_page(width=520, height=130)
        page.insert_text((30, 60), text, fontsize=11)
        page.insert_text((230, 115), f"Page {number + 1} of 2", fontsize=9)
    pdf.save(path)
    return path


def put(project, path, name=None, password=None):
    """Reads the file in this process, which is quicker than starting a worker. Gives the document's id."""
    data = path.read_bytes()
    id = project.files.keep(Incoming(name or path.name, data)).document
    pages, (file, _) = read_file(data, path.name, password=password), project.files.of(id)
    project.files.keep_pages(file, len(pages), dict(enumerate(map(pack_page, pages))), READER_VERSION, None)
    project.files.finish(file)
    return id


def printed(project, id, *stretches, canonical=None):
    """An answer of one value, which is printed in these stretches."""
    document = project.documents.words(id)
    spans = [span_of(document, stretch) for stretch in stretches]
    return (Value(canonical or " ".join(stretches), " ".join(stretches), document.places(spans)),)


def settle(project, id, confirm=False, tables=None, **fields):
    """A field is given its printed text, or an answer."""
    answers = {name: printed(project, id, one) if isinstance(one, str) else one for name, one in fields.items()}
    project.decisions.decide(project.record(id), answers, tables or {}, confirm)


def write(project, folder, password=None, progress=lambda done, total: None):
    return write_labels(project, folder, Passwords(password), progress)


def lines(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def tagged(page):
    return [(word, tag) for word, tag in zip(page["words"], page["tags"], strict=True) if tag not in ("O", "?")]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
