"""Small made-up documents for tests."""

from io import BytesIO

import pymupdf
from PIL import Image

FIELDS = """
name = "Invoices"
locale = "en_GB"

[fields.invoice_number]
type = "code"

[fields.date]
type = "date"

[fields.supplier]
type = "text"

[fields.total]
type = "amount"
"""

SUPPLIERS = ("Alder Timber Ltd", "Birch Paper Company", "Cedar Office Supplies")


def invoice_values(n):
    """The canonical values of the nth invoice."""
    return {
        "invoice_number": f"INV-{4700 + 13 * n}",
        "date": f"2026-{n % 12 + 1:02}-{n % 15 + 13}",
        "supplier": SUPPLIERS[n % len(SUPPLIERS)],
        "total": f"{120 + 37 * n}.50",
    }


def invoice_lines(n):
    values = invoice_values(n)
    year, month, day = values["date"].split("-")
    return [
        values["supplier"],
        "12 Harbour Road, Portwick",
        f"Invoice number: {values['invoice_number']}",
        f"Date: {day}/{month}/{year}",
        f"Goods {110 + 37 * n}.25",
        "Delivery 10.25",
        f"Total {values['total']}",
    ]


def _typeset(lines):
    pdf = pymupdf.open()
    for page_lines in [lines] if isinstance(lines[0], str) else lines:
        page = pdf.new_page(width=420, height=300)
        for row, line in enumerate(page_lines):
            page.insert_text((40, 50 + 30 * row), line, fontsize=13)
    return pdf


def make_pdf(path, lines, password=None):
    """`lines` are those of one page, or a list of them for each page. The same lines give the same bytes."""
    encryption = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_typeset(lines).tobytes(no_new_id=True, **encryption))
    return path


def make_scan(path, lines):
    """A picture in the format that the suffix names. TIFF and PDF take several pages."""
    first, *others = (Image.open(BytesIO(page.get_pixmap(dpi=150).tobytes())) for page in _typeset(lines))
    first.save(path, dpi=(150, 150), **({"save_all": True, "append_images": others} if others else {}))
    return path
