"""Makes the demo's made-up invoices, with their true values.

python benchmarks/made_up/invoices.py resources/samples/invoices
"""

import argparse
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from random import Random

from paper import Sample, scan, scanned_file, write_corpus
from suppliers import SUPPLIERS, Invoice, Item, Supplier

from fieldmark.resources.presets import PRESETS

# Each layout soon comes again, so that a visitor sees what one confirmed document teaches.
PILE = (
    ("Northmoor", 5), ("Fernleigh", 6), ("Fernleigh", 4), ("Brightwell", 5), ("Brightwell", 7),
    ("Northmoor", 3), ("Kestrel", 5, ".pdf"), ("Kestrel", 3, ".tif"), ("Falkenau", 4), ("Falkenau", 5),
    ("Marlow", 3), ("Fernleigh", 7, ".jpg"), ("Marlow", 4), ("Northmoor", 24), ("Brightwell", 6),
    ("Kestrel", 6, ".png"), ("Falkenau", 3), ("Fernleigh", 5), ("Marlow", 2, ".pdf"), ("Northmoor", 6),
)  # fmt: skip
"""The supplier, the number of line items, and for a scan its kind of file."""


def invent(supplier: Supplier, count: int, issued: date, previous: Decimal, random: Random) -> Invoice:
    items = []
    for goods in random.sample(supplier.goods.split(";"), count):
        description, price = goods.split("=")
        quantity, code = random.randint(1 + supplier.most // 10, supplier.most), Random(goods).randint(10000, 99999)
        items.append(Item(description, quantity, Decimal(price), quantity * Decimal(price), str(code)))
    net, rate = sum(item.line_total for item in items), Decimal(supplier.rate)
    tax = (net * rate / 100).quantize(Decimal("0.01"), ROUND_HALF_UP)
    day = issued.timetuple().tm_yday
    number = supplier.numbering.format(Random(supplier.name).randint(1000, 7000) + 7 * day + random.randrange(7))
    order = f"PO-{4000 + 3 * day + random.randrange(3)}" if supplier.quotes_order else ""
    due = issued + timedelta(supplier.days_to_pay)
    return Invoice(supplier.name, number, issued, due, order, items, rate, net, tax, net + tax, previous)


def samples(seed: int) -> Iterator[Sample]:
    random, received, totals = Random(seed), date(2026, 3, 9), {}
    for name, count, *scanned in PILE:
        received += timedelta(random.randint(2, 5))
        previous = totals.get(name, Decimal(random.randrange(50000, 99999)) / 100)
        invoice = invent(SUPPLIERS[name], count, received - timedelta(2), previous, random)
        totals[name], paper = invoice.gross, SUPPLIERS[name].layout(invoice)
        if scanned:
            stamp = ["RECEIVED", f"{received:%d %b %Y}".upper()]
            paper.stamp(random.uniform(400, 470), random.uniform(705, 720), stamp, random.uniform(-12, 12))
            [suffix] = scanned
            pictures = scan(paper.pdf(), random, *((200, "L") if name == "Kestrel" else (150, "RGB")))
            file, data = f"{received:%m%d} scan{suffix}", scanned_file(pictures, suffix)
        else:
            file, data = f"{received:%m%d} {name}.pdf", paper.pdf()
        values = {
            "supplier": invoice.supplier,
            "invoice_number": invoice.number,
            "invoice_date": invoice.issued,
            "due_date": invoice.due,
            "order_number": invoice.order,
            "net_total": invoice.net,
            "tax_total": invoice.tax,
            "gross_total": invoice.gross,
        }
        yield Sample(file, data, values, [dict(zip(Item._fields[:4], item, strict=False)) for item in invoice.items])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    fields = 'locale = "en_IE"\n' + PRESETS["invoice"].read_text(encoding="utf-8")
    # These invoices have no discounts or shipping, so the demo can also show a rule over a table.
    fields = fields.replace('gross_total",\n', 'gross_total",\n    "sum(items.line_total) == net_total",\n', 1)
    write_corpus(options.folder, fields, "items", samples(options.seed))


if __name__ == "__main__":
    main()
