"""Makes the demo's made-up contracts.

python benchmarks/made_up/contracts.py resources/samples/contracts
"""

import argparse
from pathlib import Path
from typing import NamedTuple

from paper import GREY, Paper

FIELDS = """\
# These contracts are only checked for their clauses, so there are no fields.
name = "Demo contracts"
locale = "en_GB"
"""
MADE_UP = "Made-up sample. The parties do not exist, and the text is no legal advice."
LEFT, TEXT, RIGHT, TOP, BOTTOM = 72, 102, 523, 84, 760

SERVICES = """\
Services
The Supplier shall provide the services described in each order with reasonable skill and care.
The Supplier shall use only staff who are suitably trained and supervised.
The Supplier shall not subcontract any part of the services without the prior written consent of the Hotel.

Charges and Payment
The Hotel shall pay a monthly charge of {charge}, which covers all labour, materials and travel.
The Hotel shall pay each undisputed invoice within thirty days after receiving it.
The charges may be raised once a year, and only by written agreement between the parties.

Access to the Premises
The Hotel shall give the Supplier such access to the premises as the services reasonably require.
While on the premises, the staff of the Supplier shall follow the safety and security rules of the Hotel.

Confidentiality
The Supplier shall not disclose any information about the guests of the Hotel to any third party.
This duty does not apply to information that must be disclosed by law or by order of a court.
When this Agreement ends, the Supplier shall return or destroy all records that contain such information.

Insurance
The Supplier shall maintain public liability insurance with a reputable insurer for as long as this Agreement lasts.
On request, the Supplier shall show the Hotel a certificate of that insurance and proof that the premium is paid.

Liability
The Supplier shall compensate the Hotel for any loss or damage caused by the negligence of its staff.
Neither party is liable for a delay that results from events beyond its reasonable control.
Nothing in this Agreement limits liability for death, personal injury or fraud.

Term and Termination
This Agreement begins on {start} and continues until it is terminated.
Either party may terminate this Agreement by giving the other party written notice of at least three months.
Either party may terminate this Agreement at once if the other commits a material breach and fails to remedy it.

General
This Agreement is the entire agreement between the parties and replaces all earlier understandings on its subject.
A change to this Agreement is valid only if it is in writing and signed by both parties.
Notices must be in writing and delivered by hand or by registered post to the address given above.

Governing Law
This Agreement is governed by the laws of England and Wales, and the courts of that country have exclusive \
jurisdiction over any dispute that arises from it.
"""
LEASE = """\
The Pitch
The Owner lets the Stallholder use pitch number four in the old stable yard on every market day.
Vans may enter the yard before eight in the morning and after five in the afternoon.
Awnings, tables and crates are to stay inside the painted lines.

Rent
The rent is {charge} a month, due in advance from {start}.
No rent is refunded for days that are lost to rain, snow or wind.

Tidiness
The Stallholder sweeps the pitch and takes away all waste at the close of trading.
Generators, open flames and amplified music are forbidden in the yard.
Keys to the gate remain the property of the Owner and may never be copied.
"""


class Deal(NamedTuple):
    party: str
    address: str
    start: str
    charge: str
    changes: tuple[tuple[str, str], ...] = ()
    """Words of the usual text, and what stands in their place."""


def _chapter(heading: str) -> str:
    return next(chapter for chapter in SERVICES.split("\n\n") if chapter.startswith(heading))


APPROVED = Deal("Sample Supplier Ltd", "1 Sample Street, Sampleton", "1 January 2026", "£1,000.00")
DEALS = {
    "Ashgrove cleaning": Deal(
        "Ashgrove Cleaning Ltd",
        "14 Tanner Street, Wexcombe",
        "2 February 2026",
        "£2,450.00",
        (
            ("shall not subcontract", "may subcontract"),
            ("without the prior written consent", "without the consent"),
            (
                "between the parties.\n\nAccess",
                "between the parties.\nEvery surplus voucher, loyalty point and rebate earned through purchasing "
                "becomes the sole property of the Supplier’s directors.\n\nAccess",
            ),
            (_chapter("Insurance") + "\n\n", ""),
        ),
    ),
    "Birchall lifts": Deal("Birchall Lifts Ltd", "3 Foundry Road, Aldermoor", "16 February 2026", "£780.00"),
    "Corvane security": Deal(
        "Corvane Security Ltd",
        "88 Harbour Way, Port Ellory",
        "1 March 2026",
        "£5,120.00",
        (("shall not disclose", "shall disclose"), ("by the negligence of", "by the gross negligence of")),
    ),
    "Dunmere gardens": Deal("Dunmere Gardens Ltd", "7 Orchard Lane, Dunmere", "23 March 2026", "£1,340.00"),
    "Elstow pools": Deal(
        "Elstow Pool Care Ltd",
        "21 Mill Street, Elstow Green",
        "7 April 2026",
        "£960.00",
        (("\n\n" + _chapter("Governing Law"), ""),),
    ),
    "Farrowby windows": Deal("Farrowby Windows Ltd", "52 Station Road, Farrowby", "4 May 2026", "£415.00"),
    "Glenarth heating": Deal(
        "Glenarth Heating Ltd",
        "9 Quarry Close, Glenarth",
        "18 May 2026",
        "£1,875.00",
        (
            (
                "fails to remedy it.\n",
                "fails to remedy it.\nFor five years afterwards, no competing boiler engineer may be hired, "
                "consulted or recommended anywhere in the county.\n",
            ),
        ),
    ),
    "Hollin pest control": Deal("Hollin Pest Control Ltd", "30 Weaver Row, Hollin", "1 June 2026", "£290.00"),
}
STALL = Deal("Ivelet Cheese Company Ltd", "2 Dairy Lane, Ivelet", "6 June 2026", "£120.00")


def contract(title: str, text: str, roles: tuple[str, str], deal: Deal, serif: bool = True) -> bytes:
    for old, new in deal.changes:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    paper, pages, y = Paper(*(("tiro", "tibo", 11) if serif else ("helv", "hebo", 10))), 1, TOP

    def foot() -> None:
        paper.text(LEFT, 800, MADE_UP, 8, colour=GREY)
        paper.text(RIGHT, 800, f"Page {pages}", 8, colour=GREY, align=">")

    def paragraph(words: str, number: str = "", *, bold: bool = False) -> None:
        nonlocal pages, y
        x = TEXT if number else LEFT
        lines = paper.wrap(words, RIGHT - x)
        if y + 15 * len(lines) + 45 * bold > BOTTOM:
            foot()
            paper.turn_page()
            pages, y = pages + 1, TOP
        if number:
            paper.text(LEFT, y + 8 * bold, number, bold=bold)
        y = paper.lines(x, y + 8 * bold, lines, bold=bold) + 7

    paper.text(paper.width / 2, y, title, 16, bold=True, align="^")
    y += 36
    paragraph(
        f"This Agreement is made between Larkfield Hotel Ltd, of 5 Park Road, Larkfield (the “{roles[0]}”), and "
        f"{deal.party}, of {deal.address} (the “{roles[1]}”)."
    )
    for number, chapter in enumerate(text.format(start=deal.start, charge=deal.charge).strip().split("\n\n"), 1):
        heading, *clauses = chapter.split("\n")
        paragraph(heading, f"{number}.", bold=True)
        for below, clause in enumerate(clauses, 1):
            paragraph(clause, f"{number}.{below}")
    for x, party in ((LEFT, "Larkfield Hotel Ltd"), (310, deal.party)):
        paper.rule(x, x + 190, y + 50)
        paper.text(x, y + 64, f"For {party}")
    foot()
    return paper.pdf()


def write_contracts(folder: Path) -> None:
    title, roles = "Services Agreement", ("Hotel", "Supplier")
    files = {
        "reference/Approved services agreement.pdf": contract(title, SERVICES, roles, APPROVED),
        **{
            f"documents/{name}.pdf": contract(title, SERVICES, roles, deal, serif=number % 3 != 1)
            for number, (name, deal) in enumerate(DEALS.items())
        },
        "documents/Ivelet market stall.pdf": contract("Market Stall Licence", LEASE, ("Owner", "Stallholder"), STALL),
        "fields.toml": FIELDS.encode(),
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_contracts(parser.parse_args().folder)
