import pytest

from fieldmark.extraction.document import Page, Word
from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.files import read_file
from fieldmark.extraction.splitting.leaf import Leaf
from fieldmark.extraction.splitting.proposals import WEIGHTS, propose
from fieldmark.resources import SAMPLES
from fieldmark.review.desk.page_steps import SIGNS

BLANK = Page(600, 800, ())
PROSE = "Goods remain ours until they are paid for in full"


def page(*head, body=(PROSE,), foot=""):
    lines = [
        *((0.04 * (1 + n), line) for n, line in enumerate(head)),
        *((0.5 + 0.04 * n, line) for n, line in enumerate(body)),
    ]
    words = [
        Word(text, Box(0.07 * column, top, 0.07 * column + 0.06, top + 0.02), row, 0)
        for row, (top, line) in enumerate([*lines, (0.95, foot)])
        for column, text in enumerate(line.split())
    ]
    return Page(600, 800, tuple(words))


def starts(*pages, known=()):
    return [proposal.page for proposal in propose(pages, map(Leaf, known))]


@pytest.mark.parametrize(
    "numbering",
    [
        *("Page {} of 2", "Seite {} von 2", "Page {} sur 2", "Página {} de 2", "Pag. {}/2", "Blz. {} van 2"),
        *("Strona {} z 2", "Sida {} (2)", "Стр. {} из 2", "第{}页 共2页", "{}/2 ページ", "{} / 2", "- {} -"),
    ],
)
def test_page_numbers_tell_the_first_pages_in_many_languages(numbering):
    assert starts(*(page(foot=numbering.format(number)) for number in (1, 2, 1, 2))) == [2]


def test_a_page_that_is_mentioned_or_a_date_is_no_page_number():
    assert Leaf(page(body=["See page 1 for the terms"], foot="01/02/2026")).numbering is None


def test_one_letterhead_goes_on_while_its_number_stays_and_begins_anew_when_it_changes():
    def bill(number, date):
        return page("Alder Timber Ltd", f"Invoice No {number}", date, body=["Planks 12.00"])

    pages = bill(4711, "01/03/2026"), bill(4711, "01/03/2026"), bill(4790, "09/03/2026")
    assert starts(*pages) == [2]


def test_an_annex_a_later_clause_and_the_page_after_a_cover_begin_no_document():
    title, signed = "AGREEMENT ON THE SALE OF TIMBER", page("Minutes", body=[PROSE, "By: ____________"])
    assert starts(signed, page("Exhibit A", title)) == []
    assert starts(page("Minutes"), page("Terms"), BLANK, page("8. General Provisions. The buyer pays")) == []
    assert starts(page("Signed copy of the contract", body=()), page(title), page(foot="2")) == []


def test_a_contract_begins_after_the_signatures_of_another():
    title = "MUTUAL AGREEMENT ON THE SALE OF STANDING TIMBER"
    assert starts(page("Minutes"), page(title)) == []
    assert starts(page("Minutes", body=[PROSE, "By: ____________"]), page(title)) == [1]


def test_a_sum_carried_forward_keeps_the_next_page():
    first = ("Alder Timber Ltd", "Invoice")
    assert starts(page(*first, body=["Total 12.00"]), page(*first)) == [1]
    assert starts(page(*first, body=["Carried forward 12.00"]), page(*first)) == []


def test_blank_pages_part_documents_unless_they_are_the_backs_of_sheets():
    a, b, c, d = (page(body=[f"{word} {word}s {word}ed"]) for word in ("saw", "plank", "nail", "paint"))
    assert starts(a, b, BLANK, c, d) == [3]
    assert starts(a, BLANK, b, BLANK, c, BLANK, d, BLANK) == []
    assert starts(a, BLANK, b, BLANK, BLANK, BLANK, c, BLANK, d) == [6]
    assert starts(BLANK, BLANK) == starts() == []


def test_a_page_like_the_first_of_another_document_is_proposed():
    def form(date):
        return page("Parish of Portwick", "Notice of burial", date, body=["Name of the deceased", "Plot and row"])

    assert starts(page("Minutes"), form("01/03/2026")) == []
    assert starts(page("Minutes"), form("01/03/2026"), known=[form("05/02/2026")]) == [1]


def test_the_sample_invoices_are_told_apart():
    files = [path for path in sorted((SAMPLES / "invoices/documents").glob("*.pdf")) if "scan" not in path.name]
    documents = [read_file(path.read_bytes(), path.name) for path in files]
    pages = [(number, one) for document in documents for number, one in enumerate(document)]
    assert starts(*(one for _, one in pages)) == [at for at, (number, _) in enumerate(pages) if at and not number]


def test_every_sign_that_speaks_for_a_first_page_has_its_words():
    assert SIGNS.keys() == {sign for sign, weight in WEIGHTS.items() if weight > 0}
