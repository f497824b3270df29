"""Made-up invoices by the thousand, and the projects that hold them. Each is made once, and kept in a folder."""

import csv
import random
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

FIELDMARK = (sys.executable, "-m", "fieldmark.app.cli")
SUPPLIERS = 40
SEED = 1000
"""A larger project holds copies of the rows of one of this size."""
FIELDS = """
name = "Made-up invoices"
locale = "en_GB"
rules = ["sum(items.amount) == total"]
fields.supplier = { label = "Supplier", type = "text", key = true }
fields.number = { label = "Invoice number", type = "code", key = true }
fields.date = { label = "Invoice date", type = "date" }
fields.total = { label = "Total", type = "amount" }
tables.items.description = { label = "Description", type = "text" }
tables.items.amount = { label = "Amount", type = "amount" }
"""
_COPIED = {
    "files": {"id": "id + :shift", "sha256": "lower(hex(randomblob(32)))"},
    "originals": {"file_id": "file_id + :shift"},
    "pages": {"file_id": "file_id + :shift"},
    "documents": {
        "id": "id + :shift",
        "file_id": "file_id + :shift",
        "name": "printf('scan %06d.pdf', id + :shift)",
        "file_name": "printf('scan %06d.pdf', id + :shift)",
        "identity": "identity || iif(id % 100, :shift, '')",
    },
    "predictions": {"document_id": "document_id + :shift"},
    "steps": {"id": "id + :shift", "document_id": "document_id + :shift"},
    "decisions": {"id": "id + 10 * :shift", "step_id": "step_id + :shift"},
    "answers": {"document_id": "document_id + :shift", "decision_id": "decision_id + 10 * :shift"},
}
"""By table, the columns that differ in a copy. One document in a hundred keeps its key fields, as a duplicate."""

Line = tuple[float, float, str]


def fieldmark(*arguments: object) -> None:
    subprocess.run([*FIELDMARK, *map(str, arguments)], check=True, capture_output=True)


def _words(chance: random.Random, count: int) -> str:
    return " ".join("".join(chance.choices("aeioubdfgklmnprst", k=chance.randint(4, 8))) for _ in range(count))


def invoice(number: int) -> tuple[list[Line], list[str], list[tuple[str, str]]]:
    """Its lines with their places, its true values, and its true rows."""
    chance, habit = random.Random(number), random.Random(f"supplier {number % SUPPLIERS}")
    supplier, left, top = _words(habit, 2).title() + " Ltd", habit.randint(40, 120), habit.randint(140, 260)
    code, day = f"INV-{700_000 + number}", date(2026, 1, 1) + timedelta(chance.randrange(360))
    items = [(_words(chance, 2).capitalize(), f"{chance.uniform(1, 300):.2f}") for _ in range(3)]
    total = f"{sum(float(amount) for _, amount in items):.2f}"
    pairs = [("Invoice number", code), ("Invoice date", f"{day:%d/%m/%Y}"), ("", ""), ("Description", "Amount")]
    lines: list[Line] = [(left, 60, supplier), (left, 76, f"{habit.randint(1, 99)} {_words(habit, 1).title()} Road")]
    for row, (label, value) in enumerate([*pairs, *items, ("Total", total)]):
        lines += [(left, top + 18 * row, label), (left + 300, top + 18 * row, value)]
    lines += [(left, 700 + 14 * row, _words(habit, 8)) for row in range(3)]
    return lines, [supplier, code, day.isoformat(), total], items


def _pdf(pages: Iterable[list[Line]]) -> bytes:
    import pymupdf

    pdf = pymupdf.open()
    for lines in pages:
        page = pdf.new_page()
        page.insert_text((0, 0), " ")  # It gives the page a font, and a stream to replace.
        shown = (f"BT /helv 10 Tf {x} {842 - y} Td ({text}) Tj ET" for x, y, text in lines)
        pdf.update_stream(page.get_contents()[0], "\n".join(shown).encode())
    return pdf.tobytes()


def _full_page(number: int) -> list[Line]:
    """An invoice with small print, 300 words in all."""
    chance = random.Random(number)
    return invoice(number)[0] + [(60, 420 + 13 * row, _words(chance, 12)) for row in range(20)]


def _name(number: int) -> str:
    return f"scan {number:06}.pdf"


class Piles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.fields = folder / "fields.toml"
        self.fields.write_text(FIELDS)

    def _kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """A folder, which gets its name only once it is whole."""
        path, draft = self._folder / name, self._folder / f"{name}.part"
        if not path.exists():
            print(f"Making {path}", file=sys.stderr)
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            draft.rename(path)
        return path

    def files(self, count: int) -> Path:
        def make(folder: Path) -> None:
            for number in range(1, count + 1):
                (folder / _name(number)).write_bytes(_pdf([invoice(number)[0]]))

        return self._kept(f"files-{count}", make)

    def values(self, count: int, step: int = 1) -> Path:
        """The true values of the first invoices, as `import` reads them."""

        def make(folder: Path) -> None:
            with (folder / "v.csv").open("w", newline="") as one, (folder / "v.items.csv").open("w", newline="") as two:
                values, rows = csv.writer(one), csv.writer(two)
                values.writerow(["file", "supplier", "number", "date", "total"])
                rows.writerow(["file", "row", "description", "amount"])
                for number in range(1, count + 1, step):
                    _, true, items = invoice(number)
                    values.writerow([_name(number), *true])
                    rows.writerows([_name(number), row, *item] for row, item in enumerate(items, 1))

        return self._kept(f"values-{count}-{step}", make) / "v.csv"

    def project(self, count: int) -> Path:
        """A third of its documents are confirmed, and the others predicted."""

        def make(folder: Path) -> None:
            path = folder / "pile.fieldmark"
            if count > SEED:
                shutil.copy(self.project(SEED), path)
                _multiply(path, count)
                return
            fieldmark("new", path, "--fields", self.fields)
            fieldmark("add", path, self.files(count))
            fieldmark("import", path, self.values(count, 3))
            fieldmark("extract", path)

        return self._migrated(self._kept(f"project-{count}", make) / "pile.fieldmark")

    def long_file(self, pages: int) -> Path:
        """A project of one PDF."""

        def make(folder: Path) -> None:
            path, file = folder / "pile.fieldmark", folder / "long.pdf"
            file.write_bytes(_pdf(map(_full_page, range(pages))))
            fieldmark("new", path, "--fields", self.fields)
            fieldmark("add", path, file)

        return self._migrated(self._kept(f"pages-{pages}", make) / "pile.fieldmark")

    @staticmethod
    def _migrated(path: Path) -> Path:
        """An earlier Fieldmark may have made it."""
        fieldmark("batches", path)
        return path


def _multiply(path: Path, count: int) -> None:
    from fieldmark.review.documents import search
    from fieldmark.review.storage.store import Store

    with closing(Store(path)) as store, store.writing():
        store.rows("PRAGMA cache_size = -400000")
        for table, changed in _COPIED.items():
            columns = store.column("SELECT name FROM pragma_table_info(?)", [table])
            store.write(f"CREATE TEMP TABLE seed AS SELECT * FROM {table}")
            copied = ", ".join(changed.get(column, column) for column in columns)
            for shift in range(SEED, count, SEED):
                store.write(f"INSERT INTO {table} SELECT {copied} FROM seed", {"shift": shift})
            store.write("DROP TABLE seed")
        for document in range(SEED + 1, count + 1):
            search.index(store, document)
