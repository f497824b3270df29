import random

import pymupdf
import pytest

from fieldmark.extraction.document import Page, Word
from fieldmark.extraction.geometry import Box
from fieldmark.review.background.learner import Learner
from fieldmark.review.desk.printed import Print
from fieldmark.review.documents import long_documents
from fieldmark.review.documents.documents import Packed
from fieldmark.review.documents.long_documents import LONG, to_look_at
from fieldmark.review.storage.packing import pack_page
from fieldmark.review.storage.store import StorageError
from tests.project.piles import page_of
from tests.window.piles import BILL_FIELDS, make_pile

AWKWARD = ['"text":', ',"text":', "[", "true", "false]", "電力", "a"]


def packed(pages):
    return Packed("key", [pack_page(page) for page in pages], StorageError("damaged"))


@pytest.mark.parametrize("seed", range(5))
def test_a_long_document_has_the_same_words_as_one_that_is_unpacked_whole(seed):
    chance = random.Random(seed)

    def page():
        words = (
            Word(chance.choice(AWKWARD), Box(0, 0, chance.random(), 1), number // 3, 0, tight=chance.random() < 0.3)
            for number in range(chance.choice([0, 1, 7]))
        )
        return Page(chance.uniform(9, 900), 800, tuple(words), chance.random() < 0.5, chance.choice([0, 90]))

    stored = packed(page() for _ in range(LONG + 5))
    lazy, whole = to_look_at(stored), stored.unpacked()
    assert lazy.page_of == whole.page_of
    assert [lazy.words[n] for n in range(-len(whole.words), len(whole.words))] == 2 * whole.words
    assert (lazy.words[3:40:2], list(lazy.words), lazy.text) == (whole.words[3:40:2], whole.words, whole.text)
    assert [(page.width, page.scanned, page.angle) for page in lazy.pages] == [
        (page.width, page.scanned, page.angle) for page in whole.pages
    ]
    with pytest.raises(IndexError):
        lazy.words[len(whole.words)]


def test_a_damaged_page_far_into_a_long_document_is_told_at_once():
    stored = packed([page_of("Total 1.00")] * LONG)
    stored.pages[-1] = stored.pages[-1][:-5]
    with pytest.raises(StorageError):
        to_look_at(stored)


def test_a_sentence_is_found_across_any_page_break_of_a_long_document():
    chance = random.Random(0)

    def words(count):
        return " ".join("".join(chance.choices("aeilmnorst", k=6)) for _ in range(count))

    pages = [page_of(f"{words(12)} ends.", f"It {words(12)}") for _ in range(40)]
    printed = Print(to_look_at(packed(pages)), "en_GB")
    for page in (1, 11, 12, 13, 24, 39):
        first = printed.document.page_of.index(page)
        assert printed.prose.sentence(first) == list(range(first - 13, first + 13))


def test_the_window_unpacks_and_draws_only_the_pages_near_those_in_view(sit, tmp_path, monkeypatch):
    pdf = pymupdf.open()
    for number in range(60):
        pdf.new_page().insert_text((50, 60), f"Sheet {number}")
    pdf.save(tmp_path / "long.pdf")
    path, unpacked, unpack = make_pile(tmp_path, BILL_FIELDS, [tmp_path / "long.pdf"]), [], long_documents.unpack_page
    monkeypatch.setattr(Learner, "_step", lambda self: False)
    monkeypatch.setattr("fieldmark.app.window.splitting.cuts.Cuts.look", lambda self: None)
    monkeypatch.setattr(long_documents, "unpack_page", lambda page: unpacked.append(page) or unpack(page))
    clerk = sit(path)
    pictures, bar = clerk.bench.pictures, clerk.bench.pages.verticalScrollBar()

    def drawn():
        return {view.page for view in pictures._images}

    clerk.wait(lambda: 0 in drawn())
    bar.setValue(bar.maximum())
    clerk.wait(lambda: 59 in drawn())
    assert drawn() <= {0, 1, 58, 59}
    assert 0 < len(unpacked) < 15
