"""Made-up contracts, printed as PDFs and read like any other file."""

import textwrap
from functools import cache
from random import Random

import pymupdf

from fieldmark.extraction.clauses.checking import check
from fieldmark.extraction.clauses.reference import Reference
from fieldmark.extraction.clauses.structure.outline import read_contract
from fieldmark.extraction.document import Document
from fieldmark.extraction.reading.files import read_file

LEASE = """\
This Lease is made on {date} between Quillon Estates Ltd (the "Landlord") and {tenant} (the "Tenant").
# Premises. The Landlord lets the flat at {address} to the Tenant for a term of {years} years. {tenant} may use it for {use} and for nothing else.
# Rent. The Tenant shall pay a rent of {rent} on the first day of each month. Rent that is late bears interest after fourteen (14) days.
# Repairs. The Landlord shall keep the roof and the outer walls in good repair. The Tenant shall report any damage to the flat without delay.
# Subletting. The Tenant shall not sublet the flat or any part of it. Guests may stay for short visits including weekends and holidays.
# Insurance. The Landlord shall insure the building against fire and flood. {tenant} shall insure all furniture and personal belongings.
# Notice. Either party may end this Lease by giving written notice to the other. The keys must be handed back on the last day of the term.
# Law. This Lease is governed by the laws of Scotland and by no other laws."""  # noqa: E501
MIETVERTRAG = """\
Dieser Mietvertrag wird am {date} zwischen der Quillon Wohnbau GmbH und {tenant} geschlossen.
# Mietsache. Der Vermieter vermietet dem Mieter die Wohnung im zweiten Stock. Die Wohnung wird frisch gestrichen übergeben.
# Miete. Die Miete beträgt monatlich {rent} und ist im Voraus zu zahlen. Die Nebenkosten werden einmal im Jahr abgerechnet.
# Untervermietung. Der Mieter darf die Wohnung nicht an Dritte untervermieten. Besucher dürfen für kurze Zeit aufgenommen werden.
# Kündigung. Jede Partei kann den Vertrag mit einer Frist von drei Monaten kündigen. Die Schlüssel sind am letzten Tag zurückzugeben."""  # noqa: E501
TENANTS = (
    "Ada Abara", "Berg & Sons Ltd", "Carmen Long", "Dunn Foods, Inc.", "Elif Eriksen", "Will Young", "Greta van Hale",
    "Ito Labs LLC", "Noor Novak", "Oskar Moreau", "Priya Gupta", "Jonas Jansen",
)  # fmt: skip
USES = ("living in", "storing books", "teaching the piano", "painting portraits", "office work", "sewing")
NUMBERINGS = ("{}.", "Article {}", "({})", "§ {}", "{}.1")

SUBJECTS = (
    ("The seller shall deliver the goods to the warehouse of the buyer.",
     "Delivery of the goods takes place at the buyer's warehouse.",
     "All goods ordered are to be delivered by the seller during business hours.",
     "The seller agrees that goods will be delivered promptly after each order."),
    ("The buyer shall pay each invoice within a month of its receipt.",
     "Payment of the price is due when the buyer receives the invoice.",
     "Invoices for the goods are to be paid by bank transfer to the seller.",
     "The price stated in the order will be paid against a proper invoice."),
    ("The seller warrants that the goods are free from defects.",
     "Goods with defects will be replaced under the seller's warranty.",
     "A warranty against defects applies to every order of goods.",
     "The buyer may reject any goods that show defects on inspection."),
    ("Either party may terminate this agreement by written notice.",
     "Notice of termination has to be given to the other party in writing.",
     "This agreement continues until a party terminates it with notice.",
     "On a serious breach the other party can terminate at once by notice."),
    ("Title to the goods passes to the buyer once the price is paid.",
     "The seller keeps title until payment of the whole price.",
     "Risk and title in each order pass on delivery to the buyer.",
     "Until they are paid for, title to delivered goods stays with the seller."),
    ("Neither party is liable for delay caused by events beyond its control.",
     "A party is excused from any delay that it could not control.",
     "No liability arises where delivery suffers delay through war or strikes.",
     "The seller is not liable for indirect loss from a delay in delivery."),
    ("This agreement is governed by the laws of Scotland.",
     "Every order shall be governed by the laws of England.",
     "These terms are governed by and construed under the laws of Ireland.",
     "The parties agree to be governed by the laws of Malta."),
)  # fmt: skip


def pdf(text, *, width=88, lines=60, font="helv", header=""):
    """A line of the text is a paragraph."""
    file, rows = pymupdf.open(), []
    for paragraph in text.splitlines():
        rows += [*textwrap.wrap(paragraph, width, break_on_hyphens=False), ""]
    for start in range(0, len(rows), lines):
        page = file.new_page()
        page.insert_text((60, 35), header, fontsize=8)
        page.insert_text((60, 90), rows[start : start + lines], fontsize=9, fontname=font, lineheight=1.25)
        page.insert_text((280, 810), f"Page {len(file)}", fontsize=8)
    return file.tobytes()


@cache
def document(text, **layout):
    return Document("", tuple(read_file(pdf(text, **layout), "contract.pdf")))


@cache
def contract(text, **layout):
    return read_contract(document(text, **layout))


def lease_text(index, *edits, paper=LEASE):
    """Each has other particulars and numbering. An edit is some words of the paper, and what replaces them."""
    for old, new in edits:
        assert old in paper
        paper = paper.replace(old, new)
    text = paper.format(
        date=(f"{index + 1} March 2024", f"May {index + 1}, 2025", f"{index + 1}.02.2023")[index % 3],
        tenant=TENANTS[index],
        address=(f"{index + 2} Mill Road", f"{index + 2} Weaver Row, Hollin")[index % 2],
        years=("two", "three", "five")[index % 3],
        use=USES[index % len(USES)],
        rent=(f"${index + 7}00", f"1.{index}50,00 EUR")[index % 2],
    )
    first, *clauses = text.split("# ")
    return first + "".join(f"{NUMBERINGS[index % 5].format(number)} {each}" for number, each in enumerate(clauses, 1))


def lease(index, *edits, paper=LEASE):
    layout = {"width": 60 + 7 * (index % 5), "lines": (11, 60, 16)[index % 3], "font": ("helv", "cour")[index % 2]}
    return contract(lease_text(index, *edits, paper=paper), header=f"Lease to {TENANTS[index]}", **layout)


def sale(index, *, without=None, extra=""):
    """Each words the same subjects in its own way."""
    random = Random(index)
    sentences = [random.choice(wordings) for wordings in SUBJECTS]
    sentences = [sentence for subject, sentence in enumerate(sentences) if subject != without]
    random.shuffle(sentences)
    sentences[2] += f" {extra}"
    return contract("\n".join(f"{number}. {sentence}" for number, sentence in enumerate(sentences, 1)))


def reference(contracts, approved=()):
    made = Reference()
    for number, each in enumerate([*contracts, *approved]):
        made.add(number, each, approved=number >= len(contracts))
    return made


def shown(checked_contract, others, approved=()):
    """It is in the reference too, as it would be in a project."""
    checked = check(checked_contract, reference([*others, checked_contract], approved))
    assert not checked.too_few
    return [finding for finding in checked.findings if finding.shown]
