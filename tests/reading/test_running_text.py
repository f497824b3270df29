from dataclasses import replace

import pytest

from fieldmark.extraction.document import Document
from fieldmark.extraction.reading.running_text import RunningText
from fieldmark.review.desk.prose import Prose
from tests.engines.pages import typeset

BREAKS_OFF = "The buyer shall pay the whole of the price within thirty days to the"


def pages(*texts):
    return Document("", tuple(typeset(text).pages[0] for text in texts))


def sentence_of(document, text, find):
    word = [word.text for word in document.words].index(text)
    return " ".join(document.words[index].text for index in find(word))


@pytest.mark.parametrize(
    ("foot", "head"),
    [("", ""), ("- 1 -", ""), ("Page 1 of 2", ""), ("Página 1", ""), ("A-1", ""), ("", "Acme Ltd\nMarch 2027\nPage 2")],
)
def test_a_sentence_goes_on_past_a_page_number_and_what_stands_with_it(foot, head):
    document = pages(f"{BREAKS_OFF}\n\n{foot}", f"{head}\n\nSeller in full. Nothing else is owed.")
    assert sentence_of(document, "buyer", RunningText(document).sentence) == f"{BREAKS_OFF} Seller in full."


@pytest.mark.parametrize(
    ("end", "beginning"),
    [
        (f"{BREAKS_OFF} end.", "Seller agrees."),
        (BREAKS_OFF, "12. Seller agrees."),
        ("Signed Ana Reis", "Seller agrees."),
    ],
)
def test_a_new_sentence_a_new_clause_or_a_signature_is_not_joined(end, beginning):
    document = pages(f"{end}\n\n1", f"{beginning}\n\n2")
    assert sentence_of(document, "Seller", RunningText(document).sentence) == beginning


@pytest.mark.parametrize(
    ("text", "is_prose"),
    [
        (f"{BREAKS_OFF} seller.\nThe laws of Wales apply.", True),
        ("THIS AGREEMENT SHALL BE GOVERNED IN ALL RESPECTS BY THE LAWS OF\nWales AND OF NO OTHER PLACE.", True),
        ("Alder Timber Holdings Ltd\nUnit 4, Harbour Road Estate\nPortwick, Wales PW1 4AB.", False),
    ],
)
def test_a_short_sentence_or_one_in_capitals_is_prose_and_an_address_is_not(text, is_prose):
    document = pages(text)
    assert bool(sentence_of(document, "Wales", Prose(document).sentence)) == is_prose


@pytest.mark.parametrize("short", ["Ph.D. (the “Executive”)", "Esq. (“Counsel”)", "under Treas. Reg. 1.409A-1"])
def test_a_degree_or_a_regulation_ends_no_sentence(short):
    text = f"It binds Ann Lee, {short} and Acme."
    document = pages(f"{text} It is final.")
    assert sentence_of(document, "binds", RunningText(document).sentence) == text


def test_a_bold_heading_is_no_part_of_the_sentence_under_it():
    [page] = pages("9. Choice of Law\nThe laws of Wales apply.").pages
    document = Document("", (replace(page, words=[word._replace(bold=word.line == 1) for word in page.words]),))
    assert sentence_of(document, "Wales", RunningText(document).sentence) == "The laws of Wales apply."
