from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import Lesson
from fieldmark.extraction.engines.passages.cutting import LONGEST, Passages, passages_of
from fieldmark.extraction.engines.passages.ranking import Ranking, best_few
from fieldmark.extraction.fields import Field
from fieldmark.extraction.reading.files import read_file
from fieldmark.extraction.study import phrases
from fieldmark.extraction.study.prose import is_prose
from fieldmark.extraction.study.study import Studies
from fieldmark.resources.presets import load_preset
from tests.engines.pages import example, read, schema_of, taught, typeset
from tests.prose.deeds import FILLER, lessons, prose

SAMPLES = Path(__file__).parents[2] / "resources" / "samples"
TERM = Field("validity", "measure", units=("years",))
SCHEMA = schema_of(TERM)


def sample(kind):
    paths = sorted((SAMPLES / kind / "documents").glob("*.pdf"))[:4]
    return [Document(path.name, tuple(read_file(path.read_bytes(), path.name))) for path in paths]


@pytest.mark.parametrize(("kind", "wanted"), [("property", True), ("contracts", True), ("invoices", False)])
def test_deeds_and_contracts_are_prose_and_invoices_are_not(kind, wanted):
    assert {is_prose(document) for document in sample(kind)} == {wanted}


def test_small_print_does_not_make_an_order_prose():
    rows = "\n".join(f"Spot {n}  30 s  Monday  {n}.00  Channel 4  paid" for n in range(35))
    assert is_prose(typeset("\n".join(FILLER * 20)))
    assert not is_prose(typeset("\n".join([rows, *FILLER * 20])))


def test_a_form_with_long_instructions_is_not_prose():
    assert not is_prose(typeset("\n".join([*FILLER * 8, "☒ New", "☐ Changed", "☐ Withdrawn"])))
    assert not is_prose(typeset(""))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["and", "Acme,", "Inc.", "shall;", "The", "ends.", "2011,", "("]), max_size=300))
def test_every_word_is_in_one_passage_of_a_bounded_length(words):
    passages = Passages(document := prose(*words))
    assert " ".join(map(passages.text, range(len(passages)))).split() == [word.text for word in document.words]
    assert all(0 < count <= LONGEST for count in passages.words)


@pytest.mark.parametrize("lead", range(LONGEST - 8, LONGEST + 1))
def test_a_long_sentence_is_not_cut_within_a_name_or_a_date(lead):
    passages = Passages(prose("word " * lead, "Acme, Inc. on May 16, 2011", "word " * 40))
    texts = [passages.text(one) for one in range(len(passages))]
    assert len(texts) > 1
    assert any("Acme, Inc. on May 16, 2011" in text for text in texts)


def test_a_sentence_that_a_footer_cuts_is_one_passage_and_each_letter_keeps_its_place():
    texts = "All of this deed is governed by the laws of the\n\nPage 1 of 2", "Isle of Man. It ends.\n\nPage 2 of 2"
    passages = Passages(document := Document("", tuple(typeset(text).pages[0] for text in texts)))
    wanted = ["All of this deed is governed by the laws of the Isle of Man.", "It ends.", "Page 2 of 2"]
    assert [passages.text(one) for one in range(len(passages))] == wanted
    assert "".join(document.text[at] for at in passages.offsets(0)).replace("\n", " ") == wanted[0] + " "


def test_a_name_is_found_in_the_middle_of_a_very_long_document(monkeypatch):
    for name, size in {"_HEAD": 50, "_TAIL": 50, "_MOST_BETWEEN": 5}.items():
        monkeypatch.setattr(phrases, name, size)
    document = prose(*FILLER * 20, "It is governed by the laws of New South Wales and no other.", *FILLER * 20)
    candidates = Studies("en_GB")(document).candidates(Field("law", "text"))
    assert "newsouthwales" in candidates.by_key
    assert ((candidates.first >= 50) & (candidates.first < candidates.last.max() - 50)).sum() == 5


def test_the_presets_title_is_the_contracts_and_not_that_of_someone_who_signs():
    text = "\n".join(
        ["      SUPPLY AND LICENCE", "      AGREEMENT", "", *FILLER * 3, "", "Name: Ann Lee", "Title: Director"]
    )
    assert read(taught(load_preset("contract")), typeset(text))["title"] == "SUPPLY AND LICENCE AGREEMENT"
    assert read(taught(schema_of(title="text")), typeset(text))["title"] == "Director"


def test_with_nothing_confirmed_the_preset_gives_no_stray_party_end_date_or_price():
    opening = "This Agreement is made as of 4 May 2021 between Acme Holdings, Inc. and Brandt Timber Ltd for good."
    terms = "Section 4.40 says that the Company may deal with the Company as it did before.", *FILLER * 3
    extractor = taught(load_preset("contract", "en_GB"))
    found = read(extractor, prose(opening, *terms))
    assert [found[name] for name in ("end_date", "price")] == ["", ""]
    assert found["party"] == "Acme Holdings, Inc. | Brandt Timber Ltd"
    found = read(extractor, prose(opening, *terms, "It shall expire on 3 May 2024, and the price is £12.50."))
    assert [found[name] for name in ("end_date", "price")] == ["2024-05-03", "12.50"]


def contract(number, before=30):
    """Nothing in the sentence that counts hints at the field's name, while another sentence names it."""
    years = 2 + number % 5
    telling = f"These promises bind the buyer through {years} years."
    document = prose("The validity of a guarantee is 9 years.", *FILLER * before, telling, *FILLER[: number % 4])
    return example(SCHEMA, document, validity=f"{years} years")


def best(ranking, document):
    study = Studies("en_GB")(document)
    return passages_of(study).text(int(ranking.chances(study, TERM).argmax()))


def test_the_ranking_starts_from_the_label_and_learns_from_confirmed_sentences_far_into_a_document():
    ranking, unseen = Ranking([TERM], Studies("en_GB")), contract(9).document
    assert "guarantee" in best(ranking, unseen)
    ranking.learn(lessons([contract(number, 2) for number in range(6)]))
    assert best(ranking, unseen) == "These promises bind the buyer through 6 years."
    ranking.learn([])
    assert "guarantee" in best(ranking, unseen)


def test_a_confirmed_document_is_ranked_as_if_it_were_unseen():
    ranking, confirmed = Ranking([TERM], Studies("en_GB")), [contract(number, 2) for number in range(6)]
    ranking.learn([Lesson(one, 0) for one in confirmed])
    assert "guarantee" in best(ranking, confirmed[0].document)
    assert "promises" in best(ranking, contract(0, 2).document)


def test_a_confirmed_document_without_words_teaches_nothing_and_does_no_harm():
    ranking, blank = Ranking([TERM], Studies("en_GB")), example(SCHEMA, typeset(""), validity="3 years")
    ranking.learn(lessons([blank, *(contract(number, 2) for number in range(6))]))
    assert "promises" in best(ranking, contract(9, 2).document)


def test_only_passages_that_could_hold_the_value_are_read():
    study = Studies("en_GB")(contract(0, 2).document)
    passages, chances = passages_of(study), Ranking([TERM], Studies("en_GB")).chances(study, TERM)
    assert [passages.text(one).split()[-1] for one in best_few(chances, passages.words, 1000)] == ["years."] * 2
    assert len(best_few(chances, passages.words, 1)) == 1
    assert best_few(np.zeros(3), np.ones(3), 1000) == []
