"""Six made-up suppliers: what each sells, and how its invoices look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from paper import GREY, INK, WHITE, Paper

BUYER = ("Larkfield Hotel Ltd", "4 Quay Parade", "Ballyorran", "Co. Wexford")
NOTICE = "A made-up sample for Fieldmark. The companies and numbers on it are not real."


class Item(NamedTuple):
    description: str
    quantity: int
    unit_price: Decimal
    line_total: Decimal
    code: str


@dataclass(frozen=True)
class Invoice:
    supplier: str
    number: str
    issued: date
    due: date
    order: str
    items: list[Item]
    rate: Decimal
    net: Decimal
    tax: Decimal
    gross: Decimal
    previous: Decimal
    """The total of the supplier's last invoice."""


@dataclass(frozen=True)
class Supplier:
    name: str
    layout: Callable[[Invoice], Paper]
    numbering: str
    rate: str
    days_to_pay: int
    most: int
    """The largest quantity that is ordered."""
    goods: str
    quotes_order: bool = True


def euros(amount: Decimal) -> str:
    return f"€{amount:,.2f}"


def spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def cells(paper: Paper, y: float, columns: str, texts: Sequence[object], size=None, **style) -> None:
    """Prints a row at columns such as "<50 >540", each an alignment and a position."""
    for column, text in zip(columns.split(), texts, strict=True):
        paper.text(float(column[1:]), y, str(text), size, align=column[0], **style)


def northmoor(invoice: Invoice) -> Paper:
    paper, blue, columns = Paper("ubuntu", "ubuntubo"), "17407a", "<54 <118 >388 >466 >541"

    def heading(y: float) -> float:
        paper.box(46, y, 549, y + 22, fill=blue)
        cells(paper, y + 14.5, columns, ["Code", "Description", "Qty", "Unit price", "Amount"], bold=True, colour=WHITE)
        return y + 22

    def footer() -> None:
        paper.rule(46, 549, 790, "c9d3e3")
        paper.text(46, 803, "Registered in Ireland no. 000417. VAT no. IE0004170X.", 7.5, colour=GREY)
        paper.text(549, 803, f"Page {len(paper.document)}", 7.5, colour=GREY, align=">")
        paper.text(46, 814, NOTICE, 6.5, colour=GREY)

    paper.box(0, 0, 595, 9, fill=blue)
    paper.path((46, 78), (64, 44), (82, 78), fill=blue)
    paper.path((66, 78), (79, 55), (92, 78), fill="4fa3e3")
    paper.text(102, 69, invoice.supplier, 16, bold=True, colour=blue)
    paper.text(549, 71, "INVOICE", 24, colour="4fa3e3", align=">")
    paper.text(102, 83, "Unit 12, Tollgate Business Park, Kilmarra  |  accounts@northmoor.example", 8, colour=GREY)
    for x, title, lines in (46, "Bill to", BUYER), (196, "Deliver to", ("Front office", *BUYER[1:])):
        paper.text(x, 140, title, bold=True, colour=blue)
        paper.lines(x, 156, lines)
    paper.box(346, 124, 549, 218, fill="eef3fa", corner=4)
    paper.lines(
        358, 142, ["Invoice number", "Invoice date", "Order number", "Customer number", "Due date"], leading=1.7
    )
    facts = [invoice.number, spelled(invoice.issued), invoice.order, "C-20418", spelled(invoice.due)]
    paper.lines(537, 142, facts, leading=1.7, bold=True, align=">")
    y = heading(246)
    for index, item in enumerate(invoice.items):
        if y > 740:
            paper.text(541, y + 18, "Continued overleaf", 8.5, colour=GREY, align=">")
            footer()
            paper.turn_page()
            paper.box(0, 0, 595, 9, fill=blue)
            paper.text(46, 60, f"Invoice {invoice.number}, continued", 11, bold=True, colour=blue)
            y = heading(80)
        if index % 2:
            paper.box(46, y, 549, y + 25, fill="f4f7fb")
        cells(paper, y + 16, columns, [item.code, *item[:2], euros(item.unit_price), euros(item.line_total)])
        y += 25
    paper.rule(46, 549, y, blue)
    cells(paper, y + 24, "<380 >541", ["Subtotal", euros(invoice.net)])
    cells(paper, y + 42, "<380 >541", [f"VAT at {invoice.rate}%", euros(invoice.tax)])
    paper.box(370, y + 52, 549, y + 78, fill=blue, corner=3)
    cells(paper, y + 69, "<380 >541", ["Total due", euros(invoice.gross)], 11.5, bold=True, colour=WHITE)
    paper.text(46, y + 120, "How to pay", bold=True, colour=blue)
    terms = "Payment is due within 30 days. Please quote the invoice number with your transfer."
    paper.lines(46, y + 135, [terms, "Kilmarra Savings Bank, IBAN IE00 KMSB 0000 0041 7288 10"], 8.5)
    footer()
    return paper


def fernleigh(invoice: Invoice) -> Paper:
    paper, green, columns = Paper("tiro", "tibo", 11), "24572f", ">88 <108 >452 >537"
    paper.circle(297, 58, 21, outline=green, width=1.2)
    paper.path((297, 75), (297, 43), outline=green, width=1)
    for y, reach in (71, 13), (64, 11), (57, 8), (51, 5):
        for side in -reach, reach:
            paper.path((297, y), (297 + side / 2, y - 7), (297 + side, y - 7), (297 + side / 2, y - 1), fill=green)
    paper.text(297, 108, invoice.supplier, 26, bold=True, colour=green, align="^")
    paper.text(297, 125, "Fruiterers and greengrocers since 1931", face="tiit", colour=green, align="^")
    paper.text(297, 140, "Stand 9, The Old Market, Ballyorran  ·  orders@fernleigh.example", 9, align="^")
    paper.rule(50, 545, 151, green, 1.6)
    paper.rule(50, 545, 154, green)
    paper.text(50, 180, "Sold to", face="tiit")
    paper.lines(92, 180, BUYER, leading=1.25)
    paper.text(545, 184, "Sales Invoice", 16, bold=True, align=">")
    facts = {"Account": "LARK01", "Your ref.": invoice.order, "Our ref.": invoice.number}
    facts |= {"Tax point": f"{invoice.issued:%d/%m/%Y}", "Settle by": f"{invoice.due:%d/%m/%Y}"}
    for x, (key, fact) in zip(range(50, 545, 99), facts.items(), strict=True):
        paper.box(x, 242, x + 99, 260, fill="e8f0e4", outline=green)
        paper.box(x, 260, x + 99, 282, outline=green)
        paper.text(x + 49, 255, key, 10, bold=True, colour=green, align="^")
        paper.text(x + 49, 275, fact, align="^")
    paper.box(50, 300, 545, 320, fill="e8f0e4", outline=green)
    cells(paper, 314, columns, ["No.", "Produce", "Each", "Value"], 10, bold=True, colour=green)
    for x0, x1 in (50, 98), (98, 385), (385, 460), (460, 545):
        paper.box(x0, 300, x1, 600, outline=green)
    for index, item in enumerate(invoice.items):
        cells(paper, 339 + 20 * index, columns, [item.quantity, item.description, item.unit_price, item.line_total])
    for y, key, amount in (600, "Goods", invoice.net), (622, "V.A.T.", invoice.tax), (644, "To pay €", invoice.gross):
        paper.box(385, y, 545, y + 22, outline=green)
        cells(paper, y + 15, "<393 >537", [key, f"{amount:,}"], bold=y == 644)
    terms = "Shortages must be reported on the day of delivery. Crates remain our property, and are charged at €4.50 "
    paper.lines(50, 622, paper.wrap(terms + "each if not returned.", 290, 9.5), 9.5, face="tiit")
    paper.text(50, 730, "Received in good order by", 10)
    paper.rule(165, 340, 731, dashes="[1 2] 0")
    paper.text(297, 792, "VAT Reg. IE0019310F  ·  IBAN IE00 BORB 0000 0019 3155 02", 8.5, align="^")
    paper.text(297, 805, NOTICE, 7, colour=GREY, align="^")
    return paper


def brightwell(invoice: Invoice) -> Paper:
    paper, teal, columns = Paper("notos", "notosbo", 9), "0c6e72", "<200 >432 >490 >555"
    paper.box(0, 0, 172, 842, fill="e3f2f1")
    for radius, colour in (24, teal), (17, "e3f2f1"), (12, "5cc2bb"), (5, "e3f2f1"):
        paper.circle(54, 68, radius, fill=colour)
    paper.text(30, 122, "brightwell", 21, bold=True, colour=teal)
    paper.text(30, 138, "fresh linen, every day", colour=teal)
    facts = {"Bill no.": invoice.number, "Agreement": "LS-77310", "Issued": f"{invoice.issued:%d %b %Y}"}
    facts |= {"Next collection": f"{invoice.issued + (invoice.due - invoice.issued) / 7:%d %b %Y}"}
    for index, (key, fact) in enumerate((facts | {"Collected from your bank": f"{invoice.due:%d %b %Y}"}).items()):
        paper.text(30, 210 + 44 * index, key, 8, colour=teal)
        paper.text(30, 225 + 44 * index, fact, 10.5, bold=True)
    sender = [invoice.supplier, "Millrace Road", "Dunveagh, Co. Carlow", "help@brightwell.example", "VAT IE0077310B"]
    paper.lines(30, 750, sender, 7.5, leading=1.6)
    paper.lines(200, 62, BUYER, 9.5)
    paper.text(200, 168, "Your laundry bill", 22, bold=True, colour=teal)
    for x, key, amount in (200, "Last time (paid, thank you)", invoice.previous), (383, "This time", invoice.gross):
        paper.box(x, 190, x + 172, 250, outline=teal, fill=teal if x > 200 else None, corner=7)
        paper.text(x + 14, 210, key, colour=WHITE if x > 200 else GREY)
        paper.text(x + 14, 236, euros(amount), 19, bold=True, colour=WHITE if x > 200 else GREY)
    cells(paper, 296, columns, ["What we washed", "Pieces", "Rate", "Charge"], bold=True, colour=teal)
    paper.rule(200, 555, y := 304, teal, 1.2)
    for item in invoice.items:
        cells(paper, y + 17, columns, [*item[:2], euros(item.unit_price), euros(item.line_total)])
        paper.rule(200, 555, y := y + 26, "d5dedd")
    cells(paper, y + 24, "<383 >555", ["Our charges", euros(invoice.net)])
    cells(paper, y + 42, "<383 >555", [f"Plus {invoice.rate}% VAT", euros(invoice.tax)])
    cells(paper, y + 64, "<383 >555", ["We will collect", euros(invoice.gross)], 10.5, bold=True)
    paper.box(200, 690, 555, 762, fill="fdf6e3", corner=7)
    paper.text(214, 711, "There is nothing you need to do", bold=True)
    terms = "You pay by direct debit. If anything on this bill looks wrong, tell us within 7 days. A piece that is lost"
    paper.lines(214, 727, paper.wrap(f"{terms} in our care is replaced free, up to €250.00 a year.", 325, 8), 8)
    paper.text(200, 798, NOTICE, 6.5, colour=GREY)
    return paper


def kestrel(invoice: Invoice) -> Paper:
    paper, columns = Paper("fimo", "fimbo", 9.5), "<50 <112 >392 >465 >545"
    paper.path((66, 42), (48, 72), (60, 72), (54, 96), (78, 62), (65, 62), (74, 42), fill=INK)
    paper.text(90, 66, invoice.supplier, 19, face="hebi")
    paper.lines(
        90, 81, ["Trade counter: 31 Foundry Lane, Kilmarra", "Open 7.30 to 17.00, Monday to Friday"], face="helv"
    )
    paper.box(440, 48, 551, 74, outline=INK, width=1.4)
    paper.text(495, 66, "VAT INVOICE", 13, face="hebo", align="^")
    paper.box(44, 122, 290, 214, outline=INK, corner=6)
    paper.lines(54, 142, ["CHARGE TO:", *(line.upper() for line in BUYER)], leading=1.5)
    paper.box(304, 122, 551, 214, outline=INK, corner=6)
    paper.lines(314, 142, ["A/C", "DOCUMENT", "RAISED", "ADVICE NOTE", "CUST O/N"], leading=1.5)
    facts = ["40771", invoice.number, f"{invoice.issued:%d-%b-%y}".upper(), f"D{invoice.items[0].code}", invoice.order]
    paper.lines(410, 142, facts, leading=1.5, bold=True)
    for y in 234, 256, 560:
        paper.rule(44, 551, y, dashes="[4 2] 0")
    cells(paper, 249, columns, ["PART", "DETAILS", "SUPPLIED", "TRADE", "EXTN"], bold=True)
    for index, item in enumerate(invoice.items):
        cells(paper, 276 + 19 * index, columns, [item.code, *item[:4]])
    paper.lines(
        50, 584, ["STRICTLY 30 DAYS. ACCOUNT FALLS", f"OVERDUE AFTER {invoice.due:%d-%b-%y}".upper()], leading=1.5
    )
    paper.lines(380, 584, ["NETT", f"VAT {invoice.rate}%", "GROSS EUR"], leading=2, bold=True)
    paper.lines(545, 584, map(str, [invoice.net, invoice.tax, invoice.gross]), leading=2, align=">", bold=True)
    terms = "Title to the goods does not pass until they are paid for in full. Cut cable cannot be taken back. Other "
    terms += "returns carry a handling charge of 15%. VAT registration IE0040771K. E. & O. E."
    paper.lines(44, 776, [*paper.wrap(terms, 500, 7.5, "helv"), NOTICE], 7.5, face="helv")
    return paper


def falkenau(invoice: Invoice) -> Paper:
    paper, brown, columns = Paper("figo", "figbo"), "6b3a1e", "<62 <92 >382 >462 >540"

    def german(amount: Decimal) -> str:
        return f"{amount:,.2f} €".translate(str.maketrans(",.", ".,"))

    paper.circle(514, 66, 26, fill=brown)
    paper.path((502, 54), (522, 54), (520, 73), (504, 73), fill="f6e7d2")
    paper.circle(523, 62, 5, outline="f6e7d2", width=2)
    paper.rule(499, 526, 77, "f6e7d2", 2)
    paper.text(478, 66, "FALKENAU", 22, bold=True, colour=brown, align=">")
    paper.text(478, 81, "Kaffee aus der Trommel", colour="b07a45", align=">")
    paper.rule(62, paper.text(62, 138, f"{invoice.supplier} · Am Speicher 7 · 00731 Falkenau", 7), 141, GREY, 0.4)
    paper.lines(62, 160, [*BUYER, "Irland"], 10)
    paper.lines(370, 160, ["Kunden-Nr.", "Beleg-Nr.", "Belegdatum", "Ihre Bestellung", "Lieferschein"], leading=1.5)
    facts = ["10 552", invoice.number, f"{invoice.issued:%d.%m.%Y}", invoice.order, f"LS {invoice.items[0].code}"]
    paper.lines(540, 160, facts, leading=1.5, align=">")
    paper.text(62, 282, "Rechnung", 18, bold=True, colour=brown)
    paper.text(62, 304, "Vielen Dank für Ihren Auftrag. Wir berechnen Ihnen folgende Lieferung:")
    paper.box(56, 322, 546, y := 342, fill="f6e7d2")
    cells(paper, 335.5, columns, ["Pos.", "Bezeichnung", "Menge", "Einzelpreis", "Gesamt"], bold=True)
    for number, item in enumerate(invoice.items, 1):
        cells(paper, y + 17, columns, [number, "", item.quantity, german(item.unit_price), german(item.line_total)])
        y = paper.lines(92, y + 17, paper.wrap(item.description, 215)) - 4
        paper.rule(56, 546, y, "e2d3bf")
    cells(paper, y + 22, "<350 >540", ["Warenwert", german(invoice.net)])
    cells(paper, y + 39, "<350 >540", [f"zzgl. {invoice.rate} % MwSt.", german(invoice.tax)])
    paper.rule(350, 546, y + 47, brown, 1)
    cells(paper, y + 62, "<350 >540", ["Endbetrag", german(invoice.gross)], 11, bold=True)
    paper.lines(62, y + 104, [f"Zahlbar ohne Abzug bis zum {invoice.due:%d.%m.%Y}.", "", "Mit freundlichen Grüßen"])
    paper.rule(56, 546, 762, brown)
    paper.lines(62, 776, [invoice.supplier, "Am Speicher 7, 00731 Falkenau"], 7.5, colour=GREY)
    paper.lines(230, 776, ["Handelsregister HRB 00552", "USt-IdNr. DE000055210"], 7.5, colour=GREY)
    paper.lines(390, 776, ["Speicherbank Falkenau", "IBAN DE00 0007 3100 0055 2100 00"], 7.5, colour=GREY)
    paper.text(62, 808, NOTICE, 6.5, colour=GREY)
    return paper


def marlow(invoice: Invoice) -> Paper:
    paper, coral, columns = Paper("helv", "hebo", 10), "e4513b", "<64 >392 >458 >531"
    paper.circle(84, 84, 20, fill=coral)
    paper.box(108, 64, 148, 104, fill="f6b73c")
    paper.path((152, 104), (172, 64), (192, 104), fill=INK)
    paper.text(531, 74, invoice.supplier, 15, face="spacembo", align=">")
    paper.lines(531, 90, ["2 Printworks Yard, Dunveagh", "hello@marlow.example"], 8.5, colour=GREY, align=">")
    paper.text(64, 186, f"Invoice {invoice.number}", 28, face="spacembo")
    paper.text(64, 208, spelled(invoice.issued), 11, colour=coral, bold=True)
    paper.text(64, 252, "PREPARED FOR", 7.5, bold=True, colour=GREY)
    paper.lines(64, 268, BUYER)
    paper.text(330, 252, "PROJECT", 7.5, bold=True, colour=GREY)
    paper.lines(330, 268, ["Summer season, job 2611", f"Commissioned under {invoice.order}"])
    cells(paper, 360, columns, ["WORK", "HOURS", "RATE", "FEE"], 7.5, bold=True, colour=GREY)
    paper.rule(64, 531, y := 368, INK, 1.5)
    for item in invoice.items:
        cells(paper, y := y + 25, columns, [*item[:3], f"{item.line_total:,}"])
    paper.rule(64, 531, y + 16, INK, 1.5)
    cells(paper, y + 40, "<330 >531", ["Fees", f"{invoice.net:,}"])
    cells(paper, y + 58, "<330 >531", [f"Value added tax, {invoice.rate}%", f"{invoice.tax:,}"])
    paper.text(
        64, y + 122, f"Please send {euros(invoice.gross)} by {spelled(invoice.due)}.", 16, bold=True, colour=coral
    )
    paper.lines(64, y + 144, ["IBAN IE00 DUNV 0000 0026 1190 44", "It was a pleasure to work with you again."])
    terms = (
        "The rights in our work pass to you on payment. Late payment carries a charge of €40.00. VAT no. IE0026110M."
    )
    paper.lines(64, 790, [terms, NOTICE], 7, colour=GREY)
    return paper


SUPPLIERS = {
    "Northmoor": Supplier(
        "Northmoor Office Supplies Ltd", northmoor, "INV-2{}", "23", 30, 12,
        "Copy paper A4 80 g, box of 5 reams=24.95;Ballpoint pens, blue, pack of 50=11.40;Toner cartridge, black=68.00;"
        "Lever arch file A4=2.85;Window envelopes DL, box of 500=17.60;Key card wallets, pack of 250=32.50;"
        "Till rolls 80 mm, box of 20=21.75;Sticky notes, pack of 12=6.90;Whiteboard markers, set of 4=5.45;"
        "Laminating pouches A4=13.20;Stapler, full strip=9.95;Desk diary, page a day=8.30;Name badges, 25=19.80;"
        "Luggage tags, box of 100=14.25;Guest register, bound=27.00;Flip chart pad=7.15;Packing tape, clear=1.95;"
        "Batteries AA, pack of 24=15.60;Clipboard A4=3.40;Highlighters, set of 6=4.75;Archive box with lid=2.60;"
        "Address labels, 100 sheets=12.10;Scissors 21 cm=4.20;Cash bags, pack of 100=10.50",
    ),
    "Fernleigh": Supplier(
        "Fernleigh & Daughters", fernleigh, "F/{}", "13.5", 14, 9,
        "Orange juice, fresh, 5 litres=18.50;Fruit salad, prepared, tub=22.00;Potatoes, peeled, 10 kg=14.80;"
        "Table flowers, mixed bunch=7.25;Apple juice, pressed, case=26.40;Herb pots, tray of 6=11.70;"
        "Soup vegetables, diced, 5 kg=12.95;Welcome basket, small=16.00;Smoothie mix, frozen=9.60",
    ),
    "Brightwell": Supplier(
        "Brightwell Linen Services Ltd", brightwell, "7700{}", "13.5", 21, 420,
        "Double sheets=0.92;Pillowcases=0.34;Duvet covers, king size=1.65;Bath towels=0.58;Hand towels=0.31;"
        "Tablecloths, white=1.48;Napkins=0.19;Bathrobes=1.90",
        quotes_order=False,
    ),
    "Kestrel": Supplier(
        "Kestrel Electrical Ltd", kestrel, "K0{}", "23", 30, 20,
        "LED LAMP GU10 5W WARM=2.35;TWIN SOCKET 13A WHITE=4.80;EXIT SIGN, MAINTAINED=28.90;SMOKE ALARM, MAINS=21.45;"
        "CABLE 2.5MM, 50M DRUM=54.20;BATHROOM FAN WITH TIMER=37.60;DIMMER SWITCH 1 GANG=12.75;JUNCTION BOX IP65=3.15",
    ),
    "Falkenau": Supplier(
        "Rösterei Falkenau GmbH", falkenau, "26-{}", "7", 14, 30,
        "Espresso Hausmischung, ganze Bohne, 1 kg=21.90;Filterkaffee Frühstück, gemahlen, 500 g=9.40;"
        "Entkoffeinierter Kaffee aus Peru, schonend geröstet, ganze Bohne, 1 kg=26.50;Trinkschokolade, Dose=12.80;"
        "Rohrzucker in Portionsbeuteln mit Ihrem Aufdruck, Karton zu 1000 Stück=18.20;Mandelgebäck, Karton=24.60",
    ),
    "Marlow": Supplier(
        "Studio Marlow", marlow, "M-{}", "23", 28, 14,
        "Menu design and typesetting=70.00;Photography, rooms and garden=95.00;Website updates=65.00;"
        "Wedding brochure, layout=70.00;Signs for the terrace=60.00;Copywriting=55.00",
    ),
}  # fmt: skip
