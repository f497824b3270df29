import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.review.documents import search
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from tests.project.piles import SCHEMA, put

LINES = [
    "Müller Straße Łódź CAFÉ",
    "Summe 1.234,50 €",
    "Total 98 765,10",
    "Invoice INV-0042 No77",
    "IBAN DE89 3704 0044 0532 0130 00",
    "東京電力株式会社 請求書 ＡＢＣ５５１９",
    "삼성전자 세금계산서",
    "ООО Ромашка",
    "चालान संख्या ६८६८",
    "Order 20268811/B",
]


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
    with Project.create(tmp_path_factory.mktemp("search") / "pile.fieldmark", SCHEMA) as project:
        put(project, "a", *LINES)
        put(project, "z", "Nothing here")
        yield project


def found(pile, typed):
    text = pile.documents.words(1).text
    return pile.queue.ids(Selection(search=typed)), [text[start:end] for start, end in search.hits(text, typed)]


@pytest.mark.parametrize(
    ("typed", "hit"),
    [
        ("muller", "Müller"),
        ("MUELLER", "Müller"),
        ("mu\u0308l", "Müller"),
        ("strasse lodz", "Straße Łódź"),
        ("cafe", "CAFÉ"),
        ("1234.50", "1.234,50"),
        ("1,234.5", "1.234,50"),
        ("1 234,50", "1.234,50"),
        ("234,50", "1.234,50"),
        ("98765.10", "98 765,10"),
        ("inv-42", "INV-0042"),
        ("inv0042", "INV-0042"),
        ("0042", "0042"),
        ("no 77", "No77"),
        ("DE89370400440532013000", "DE89 3704 0044 0532 0130 00"),
        ("de89 3704", "DE89 3704 0044 0532 0130 00"),
        ("8811", "20268811"),
        ("8811/b", "20268811/B"),
        ("電力", "電力"),
        ("請", "請"),
        ("abc5519", "ＡＢＣ５５１９"),
        ("전자", "전자"),
        ("ромашка", "Ромашка"),
        ("संख्या", "संख्या"),
        ("6868", "६८६८"),
    ],
)
def test_what_a_clerk_types_finds_the_document_and_the_place(pile, typed, hit):
    assert found(pile, typed) == ([1], [hit])


@pytest.mark.parametrize("typed", ["ller", "1234.60", "inv-43", "電会", "m", "muller nothing"])
def test_what_is_not_printed_is_not_found(pile, typed):
    assert pile.queue.ids(Selection(search=typed)) == []


def test_signs_alone_ask_for_nothing(pile):
    assert found(pile, '€ "*') == ([1, 2], [])


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(LINES), st.integers(0, 30), st.integers(1, 12))
def test_a_document_that_is_found_by_its_words_has_a_hit_to_show(pile, line, start, length):
    ids, hits = found(pile, typed := line[start : start + length])
    assert bool(hits) == (1 in ids) or " " in typed or not search.query(typed) or typed in "aA"
