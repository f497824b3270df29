import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.clauses.chapters import ChapterGroups
from fieldmark.extraction.clauses.checking import check
from fieldmark.extraction.clauses.contract import Contract, Part, Role
from fieldmark.extraction.clauses.masking import find_names, mask
from fieldmark.extraction.clauses.structure.outline import read_contract
from fieldmark.extraction.document import Document, Page, Word
from fieldmark.extraction.geometry import Box
from tests.clauses.drafts import contract, document, lease_text, reference

SUPPLY = """\
SUPPLY AGREEMENT
This Agreement is made between Quillon Mills, Inc. (the "Seller") and Dr. Ada Abara (the "Buyer").
ARTICLE I DELIVERY
1.1 Place. The Seller shall deliver the flour to the bakery of the Buyer. The Buyer shall unload it there at once.
1.2 The Buyer may refuse any sack of flour that is:
(a) torn or wet when it arrives at the bakery; or
(b) lighter than its label says that it is.
ARTICLE II PAYMENT
2.1 The Buyer shall pay for the flour within thirty (30) days. Late payments bear interest at the usual rate.
ANNEX A
The flour is milled from winter wheat and is sold in sacks."""


def sentences(read):
    return [passage for passage in read.passages if passage.role == Role.SENTENCE]


def test_a_contract_falls_into_preamble_chapters_clauses_and_annexes():
    read = contract(SUPPLY)
    assert [
        (read.chapters[clause.chapter].part, read.chapters[clause.chapter].heading, clause.number, each.text[:21])
        for each in sentences(read)
        for clause in [read.clauses[each.clause]]
    ] == [
        (Part.PREAMBLE, "", "", "This Agreement is mad"),
        (Part.BODY, "DELIVERY", "1.1", "The Seller shall deli"),
        (Part.BODY, "DELIVERY", "1.1", "The Buyer shall unloa"),
        (Part.BODY, "DELIVERY", "1.2", "The Buyer may refuse "),
        (Part.BODY, "DELIVERY", "(a)", "torn or wet when it a"),
        (Part.BODY, "DELIVERY", "(b)", "lighter than its labe"),
        (Part.BODY, "PAYMENT", "2.1", "The Buyer shall pay f"),
        (Part.BODY, "PAYMENT", "2.1", "Late payments bear in"),
        (Part.ANNEX, "ANNEX A", "", "The flour is milled f"),
    ]
    assert read.heading_of(sentences(read)[2]) == "Place"


@pytest.mark.parametrize(("width", "lines"), [(50, 5), (61, 7), (70, 4), (84, 3), (95, 9)])
def test_page_breaks_headers_and_footers_change_no_sentence(width, lines):
    broken = contract(lease_text(0), width=width, lines=lines, header="Lease to Ada Abara")
    whole = contract(lease_text(0))
    assert [each.text for each in broken.passages] == [each.text for each in whole.passages]
    assert broken.digest == whole.digest


def test_a_sentence_keeps_its_boxes_on_both_pages():
    read = document(lease_text(0), width=50, lines=5, header="Lease")
    passages = read_contract(read).passages
    assert any(len({place.page for place in each.places()}) == 2 for each in passages)
    for each in passages:
        assert " ".join(read.words[index].text for index in read.words_at(each.places())) == each.text


def test_a_word_cut_off_by_a_wide_space_goes_back_into_its_line():
    lines = [
        ("An action may be brought in any", 0.1, 0.4, 0.10),
        ("court that is located", 0.1, 0.36, 0.12),
        ("Wales.", 0.1, 0.2, 0.14),
        ("in", 0.38, 0.4, 0.12),
    ]
    words = tuple(
        Word(word, Box(x0, y, x1, y + 0.015), line, line // 3)
        for line, (text, x0, x1, y) in enumerate(lines)
        for word in text.split()
    )
    [passage] = read_contract(Document("", (Page(600, 600, words),))).passages
    assert passage.text == "An action may be brought in any court that is located in Wales."


def test_a_cross_reference_at_the_top_of_a_page_is_no_clause_number():
    text = "The Buyer shall pay for all the flour that is delivered to it, except as provided in SECTION 4 ABOVE."
    assert [each.text for each in contract(text, width=44, lines=2).passages] == [text]


def test_a_kept_contract_is_the_same():
    assert vars(Contract.from_bytes(contract(SUPPLY).to_bytes())) == vars(contract(SUPPLY))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("It is signed by Quillon Mills, Inc. and Mr. John Q. Abara.", "it is signed by _ and mr _"),
        ("It ends on the 3rd day of May, 2024 or on 01/02/2025.", "it ends on the _ or on _"),
        ("It costs $1,200.50 or 1.100,00 EUR.", "it costs _ or _"),
        ("Write to 12 Mill Road, Suite 4, Flint, MI 48504 or to ada@example.org.", "write to _ or to _"),
        ("Sie wohnt in der Gartenstraße 5, 80333 München.", "sie wohnt in der _"),
        ("See Sections 4.2(a) and 7, and (b) the Plan.", "see Sections _ and the Plan"),
        ("The Buyer may wait thirty (30) days.", "the Buyer may wait thirty 30 days"),
    ],
)
def test_particulars_are_masked_and_terms_are_not(text, masked):
    words = [token.word for token in mask(text, find_names([text], 1))]
    assert " ".join(words).casefold() == masked.casefold()


def test_headings_that_are_alike_are_one_group():
    groups = ChapterGroups(["Governing Law", "Governing Law", "Notices", "GOVERNING LAWS."])
    assert groups.names == ["Governing Law", "Notices"]
    assert [groups.group(each) for each in ("Law Governing", "Notice", "Rent", "")] == [0, 1, -1, -1]


PIECES = st.sampled_from(
    ["1.", "(a)", "§", "Article", "IV", "-", "the", "Tenant", "shall", "pay.", "Inc.", "___", "。"]
)
LINES = st.lists(st.lists(PIECES | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), max_size=9))


@settings(max_examples=120, deadline=None, derandomize=True)
@given(LINES)
def test_any_words_can_be_read_and_checked(lines):
    words = tuple(
        Word(text, Box(index / 10, line / 80 % 1, (index + 0.9) / 10, line / 80 % 1 + 0.01), line, line // 3)
        for line, texts in enumerate(lines)
        for index, text in enumerate(texts)
    )
    read = read_contract(Document("", (Page(600, 800, words),)))
    assert all(each.places() for each in read.passages)
    assert check(read, reference([read])).too_few
