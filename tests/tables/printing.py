"""Made-up documents with tables, typeset as PDFs and read by the real reader."""

import random
import textwrap
from datetime import date, timedelta
from itertools import count

import pymupdf

from fieldmark.extraction.answers import Example, Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.locating import locate_rows
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.reading.files import read_file

GOODS = ("steel", "bolt", "washer", "copper", "pipe", "valve", "hinge", "oak", "panel", "cable", "drum", "filter", "M8")
NAMES = ("Anna", "Boris", "Carla", "Elif", "Farid", "Greta", "Moreau", "Novak", "Okafor", "Quinn", "Rossi", "Silva")
_keys = count()


def schema_of(rules=(), **columns):
    fields, table = {"net": Field("net", "amount")}, {name: Field(name, kind) for name, kind in columns.items()}
    return Schema("", "en_GB", tuple(rules), fields, {"items": table})


ORDER = schema_of(description="text", quantity="number", unit_price="amount", amount="amount")
STATEMENT = schema_of(date="date", details="text", debit="amount", credit="amount", balance="amount")
HOUSEHOLD = schema_of(name="text", born="date", relation="text")


class Printer:
    """A negative x is a right edge."""

    def __init__(self):
        self._pdf = pymupdf.open()
        self.new_page()

    def new_page(self):
        self.page, self.y = self._pdf.new_page(), 60

    def line(self, *cells, advance=11, slope=0.0):
        for x, text in cells:
            left = x if x >= 0 else -x - pymupdf.get_text_length(text, fontsize=9)
            self.page.insert_text((left, self.y + slope * left), text, fontsize=9)
        self.y += advance

    def letterhead(self, chance):
        self.line((40, f"{chance.choice(NAMES)} Trading"), (400, "Number"), (-550, str(chance.randint(10000, 99999))))
        self.line((40, f"{chance.randint(1, 99)} Mill Lane"), (400, "Date"), (-550, "14/02/2026"), advance=40)

    def document(self):
        return Document(f"printed-{next(_keys)}", tuple(read_file(self._pdf.tobytes(), "a.pdf", locale="en_GB")))


def printed(*lines):
    printer = Printer()
    for line in lines:
        printer.line(*line, advance=16)
    return printer.document()


def order(seed, length=5, headings=("Description", "Qty", "Unit price", "Amount"), two_rows=False):
    """With wrapped descriptions, subtotals among the items, and a new page under the same header."""
    chance, printer, rows, section = random.Random(seed), Printer(), [], 0
    header = [(40, "#"), *zip((70, -380, -470, -550), headings, strict=True)]
    printer.letterhead(chance)
    printer.line(*header, advance=18)
    for number in range(1, length + 1):
        if printer.y > 740:
            printer.new_page()
            printer.line(*header, advance=18)
        text = " ".join(chance.choices(GOODS, k=chance.choice((2, 3, 5, 11))))
        quantity, price = chance.choice((1, 1, 2, 12)), chance.randint(100, 20000) / 100
        rows.append((text, str(quantity), f"{price:.2f}", f"{quantity * price:.2f}"))
        figures = [(-380, str(quantity)), (-470, f"{price:,.2f}"), (-550, f"{quantity * price:,.2f}")]
        first, *rest = textwrap.wrap(text, 36)
        printer.line((40, str(number)), (70, first), *([] if two_rows else figures))
        for line in [[(70, line)] for line in rest] + [figures] * two_rows:
            printer.line(*line)
        printer.y += 5
        section += quantity * price
        if number % 7 == 3:
            printer.line((70, "Subtotal"), (-550, f"{section:,.2f}"), advance=16)
            section = 0
    net = sum(float(row[3]) for row in rows)
    for name, amount in (("Net", net), ("VAT", net / 5), ("Total", net * 1.2)):
        printer.line((400, name), (-550, f"{amount:,.2f}"), advance=14)
    return printer.document(), rows


def statement(seed, length=12, headings=("Date", "Details", "Debit", "Credit", "Balance")):
    chance, printer, rows, balance = random.Random(seed), Printer(), [], 5000.0
    printer.letterhead(chance)
    printer.line(*zip((40, 120, -400, -470, -550), headings, strict=True), advance=18)
    printer.line((120, "Opening balance"), (-550, "5,000.00"), advance=15)
    for number in range(length):
        day, amount, credit = date(2026, 3, 13) + timedelta(number), chance.randint(100, 40000) / 100, number % 3 == 1
        balance += amount if credit else -amount
        text = " ".join(chance.sample(NAMES, chance.randint(1, 3)))
        rows.append((str(day), text, *(f"{amount:.2f}" * side for side in (not credit, credit)), f"{balance:.2f}"))
        figures = (-470 if credit else -400, f"{amount:.2f}"), (-550, f"{balance:,.2f}")
        printer.line((40, f"{day:%d %b %Y}"), (120, text), *figures, advance=15)
    printer.line((120, "Closing balance"), (-550, f"{balance:,.2f}"))
    return printer.document(), rows


def household(seed, length=3):
    """Blocks of keys and values, in a language that the columns' labels are not in."""
    chance, printer, rows = random.Random(seed), Printer(), []
    printer.letterhead(chance)
    printer.line((40, "Hakija:"), (130, " ".join(chance.sample(NAMES, 2))), advance=30)
    for number in range(length):
        name, born = " ".join(chance.sample(NAMES, 2)), date(chance.randint(1950, 2020), chance.randint(1, 12), 20)
        relation = "" if number == 1 else chance.choice(("Son", "Daughter", "Foster child"))
        rows.append((name, str(born), relation))
        printer.line((40, "Nimi:"), (130, name), (300, "Syntynyt:"), (390, f"{born:%d.%m.%Y}"), advance=15)
        printer.line((40, "Suhde:"), (130, relation), advance=24)
    printer.line((40, "Allekirjoitus:"), (130, chance.choice(NAMES)), (300, "Pvm:"), (390, "14.02.2026"))
    return printer.document(), rows


def located(schema, document, rows):
    """A cell of "?" is not known."""
    cells = (zip(schema.tables["items"], row, strict=True) for row in rows)
    keyed = [{name: (Value(text),) if text else () for name, text in row if text != "?"} for row in cells]
    return locate_rows(document, schema, "items", keyed)


def example(schema, document, rows, passed=False):
    return Example(document, {}, {"items": located(schema, document, rows)}, frozenset(["items"] * passed))


def values(table):
    return [tuple("".join(value.canonical for value in cell.answer) for cell in row.values()) for row in table.rows]
