import shutil

import pytest

from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.review.adding.adding import add_files
from fieldmark.review.project import Project
from tests.samples import make_pdf

FIELDS = """
locale = "de_DE"
[fields]
number = { type = "code", label = "Invoice number" }
date = { type = "date" }
seller = { type = "text" }
total = { type = "amount" }
party = { type = "text", many = true }
area = { type = "measure", units = ["m²", "ha"] }
currency = { type = "choice", choices = ["EUR", "USD"] }
paid = { type = "checkbox" }
[tables.items]
name = { type = "text" }
count = { type = "number" }
price = { type = "amount" }
"""
PAGES = {
    "a.pdf": [
        "Müller Söhne GmbH",
        "Rechnung 00471 vom 3. April 2027",
        "Anna Berg und Carl Dorn, 64,02 m²",
        "2 Schrauben 1.200,00",
        "1,125 Leim 34,50",
        "Summe 1.234,50 EUR",
        "Bezahlt: ja",
    ],
    "b.pdf": ["Birke AG", "Gutschrift B-7 vom 25.04.2027", "Summe -1.250,00 EUR"],
    "=c.pdf": ["Ohne Inhalt"],
}


@pytest.fixture(scope="session")
def _bills_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bills")
    (folder / "fields.toml").write_text(FIELDS, encoding="utf-8")
    with Project.create(folder / "bills.fieldmark", read_fields_file(folder / "fields.toml")) as project:
        add_files(project, [make_pdf(folder / name, lines) for name, lines in PAGES.items()])
    return project.path


@pytest.fixture(scope="session")
def open_bills(tmp_path_factory, _bills_file):
    """Opens a fresh copy of a project with three documents that are read, and nothing else."""
    return lambda: Project.open(shutil.copy(_bills_file, tmp_path_factory.mktemp("copy") / "bills.fieldmark"))


@pytest.fixture
def bills(open_bills):
    with open_bills() as project:
        yield project
