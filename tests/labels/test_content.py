from types import SimpleNamespace

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Span
from fieldmark.extraction.fields import Field, Schema
from fieldmark.review.labels.facts import facts_of, spans_of
from fieldmark.review.project import Project
from fieldmark.review.records import Entry, Imported, Record, Settled, SettledTable
from tests.engines.pages import typeset
from tests.labels.settled import lines, make_contract, printed, put, settle, tagged, write
from tests.samples import make_pdf

SCHEMA = Schema(
    fields={
        "number": Field("number", "code", question="Which number?"),
        "address": Field("address", "text"),
        "town": Field("town", "text"),
        "party": Field("party", "text", many=True),
        "ledger": Field("ledger", "code", keyed=True),
    },
    tables={"items": {"what": Field("what", "text"), "price": Field("price", "amount")}},
)
BILL = ["Ref:4711/47", "12 Harbour Road, Portwick", "Wood glue 4.00", "Nails 6.00", "Thank you"]
HOSTILE = "../..\\CON:<b>\n“é”.pdf"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """One set of labels with a document for each case, since every writing starts a process."""
    folder = tmp_path_factory.mktemp("content")
    bill = make_pdf(folder / "bill.pdf", BILL)
    with pymupdf.open(bill) as pdf:
        pdf[0].set_rotation(90)
        pdf.save(folder / "sideways.pdf")
    with Project.create(folder / "pile.fieldmark", SCHEMA) as project:

        def rows(id, *cells):
            named = (zip(("what", "price"), row, strict=False) for row in cells)
            return tuple(
                {column: Settled(printed(project, id, text), "checked") for column, text in row} for row in named
            )

        settle(project, put(project, bill, "typed.pdf"), True, number=(Value("X-1", source="typed"),))
        whole = put(project, bill, "whole.pdf")
        items = {"items": SettledTable(rows(whole, ("Wood glue", "4.00"), ("Nails", "6.00")), whole=True)}
        address = {"address": "12 Harbour Road, Portwick", "town": "Portwick"}
        settle(project, whole, True, items, number="4711", ledger=(Value("8", source="typed"),), **address)
        begun = put(project, bill, "begun.pdf")
        settle(project, begun, False, {"items": SettledTable(rows(begun, ("Wood glue", "4.00")))}, town="Portwick")
        imported = put(project, bill, "imported.pdf")
        keyed = {"items": ({"price": printed(project, imported, "4.00")},)}
        project.decisions.import_values([Imported(imported, {"town": ()}, keyed)])
        put(project, bill, "untouched.pdf")
        aside = put(project, bill, "aside.pdf")
        settle(project, aside, town="Portwick")
        project.decisions.set_aside(project.record(aside), "")
        copy = make_pdf(folder / "copy.pdf", [*BILL, "Copy"])
        for name, path in {HOSTILE: bill, "turned.pdf": copy, "sideways.pdf": folder / "sideways.pdf"}.items():
            settle(project, put(project, path, name), town="Portwick")
        project.turning.turn(project.queue.named("turned.pdf").id, 0, 1)
        stack = put(project, make_pdf(folder / "stack.pdf", [["First"], ["Second"], ["Third in Portwick"]]))
        settle(project, project.splitting.split(stack, [1])[1], town="Portwick")
        deal = put(project, make_contract(folder / "deal.pdf"))
        parties = printed(project, deal, "Birch Paper") + printed(project, deal, "Alder", "Timber Holdings")
        settle(project, deal, True, party=parties)
        write(project, folder / "labels")
    found = SimpleNamespace(folder=folder / "labels", pages={}, questions={})
    for page in lines(found.folder / "pages.jsonl"):
        found.pages.setdefault(page["document"], []).append(page)
    for asked in lines(found.folder / "questions.jsonl"):
        found.questions.setdefault(asked["document"], {})[asked["field"]] = asked
    return found


def values(page):
    return {(value["label"], value["row"]): value for value in page["values"]}


def test_words_are_tagged_with_their_field_or_cell_and_its_state(written):
    [page] = written.pages["whole.pdf"]
    found = dict(zip(page["words"], zip(page["tags"], page["rows"], page["states"], strict=True), strict=True))
    assert found["Harbour"] == ("I-address", 0, "fixed")
    assert found["Wood"] == ("B-items.what", 1, "checked")
    assert found["6.00"] == ("B-items.price", 2, "checked")
    assert found["Thank"] == ("O", 0, "")
    assert page["known"] == ["number", "address", "town", "party", "items.what", "items.price"]
    assert (values(page)["party", 0]["source"], values(page)["party", 0]["state"]) == ("absent", "passed")


def test_a_value_that_is_part_of_a_word_has_its_characters(written):
    [page] = written.pages["whole.pdf"]
    number = values(page)["number", 0]
    [word] = number["words"]
    assert (page["words"][word], page["tags"][word], number["start"], number["end"]) == (
        "Ref:4711/47",
        "B-number",
        4,
        8,
    )


def test_a_word_in_two_fields_has_the_longer_ones_tag_and_is_listed_for_both(written):
    [page] = written.pages["whole.pdf"]
    [word] = values(page)["town", 0]["words"]
    assert page["tags"][word] == "I-address" and word in values(page)["address", 0]["words"]


def test_no_word_is_called_no_value_while_a_field_or_a_row_is_open(written):
    [begun], [imported] = written.pages["begun.pdf"], written.pages["imported.pdf"]
    assert [tag for _, tag in tagged(begun)] == ["B-town", "B-items.what", "I-items.what", "B-items.price"]
    assert (begun["known"], imported["known"]) == (["town"], ["town", "items.price"])
    assert "O" not in begun["tags"] + imported["tags"]
    assert list(written.questions["begun.pdf"]) == ["town"]


def test_a_typed_value_is_listed_without_words_and_is_neither_answered_nor_absent(written):
    [page] = written.pages["typed.pdf"]
    number = values(page)["number", 0]
    assert (number["value"], number["source"], number["words"], tagged(page)) == ("X-1", "typed", [], [])
    assert "number" not in written.questions["typed.pdf"]


def test_documents_that_nobody_settled_or_that_are_set_aside_stay_out(written):
    assert not {"untouched.pdf", "aside.pdf"} & written.pages.keys()


def test_what_the_machine_alone_accepted_is_not_known():
    cell = Settled((Value("1"),), "accepted")
    table = SettledTable(({"what": cell, "price": Settled((), "fixed")},), whole=True, how="accepted")
    entry = Entry(1, "a.pdf", "accepted", "", 1, 0, 0, False, None)
    found = facts_of(Record(entry, 1, None, {"number": cell, "town": Settled((), "fixed")}, {"items": table}), SCHEMA)
    assert ([fact.label for fact in found.facts], found.known, found.complete) == (
        ["town", "items.price"],
        ["town"],
        False,
    )


def test_every_box_lies_on_its_words_ink_however_the_page_is_turned(written):
    for page in (page for pages in written.pages.values() for page in pages):
        with Image.open(written.folder / page["image"]) as image:
            assert image.size == (page["width"], page["height"])
            ink = image.convert("L").point(lambda grey: 255 * (grey < 128))
        for box in page["boxes"]:
            pixels = [round(edge * size / 1000) for edge, size in zip(box, 2 * ink.size, strict=True)]
            assert ink.crop(pixels).getbbox()
            ink.paste(0, (pixels[0] - 2, pixels[1] - 2, pixels[2] + 2, pixels[3] + 2))
        assert ink.getbbox() is None


def test_a_page_is_upright_or_as_she_turned_it(written):
    [plain], [sideways], [turned] = (written.pages[name] for name in ("whole.pdf", "sideways.pdf", "turned.pdf"))
    assert sideways["boxes"] == plain["boxes"] and sideways["width"] > sideways["height"]
    assert turned["boxes"][0][0] == 1000 - plain["boxes"][0][3] and turned["width"] < turned["height"]


def test_a_part_of_a_split_file_has_only_its_own_pages(written):
    [pages] = [pages for name, pages in written.pages.items() if name.startswith("stack")]
    assert [(page["page"], page["words"][0], tagged(page)) for page in pages] == [
        (1, "Second", []),
        (2, "Third", [("Portwick", "B-town")]),
    ]


def test_a_documents_name_stays_text_and_names_no_file(written):
    [page] = written.pages[HOSTILE]
    assert (written.folder / page["image"]).resolve().parent == (written.folder / "images").resolve()
    assert len(list((written.folder / "images").iterdir())) == sum(map(len, written.pages.values()))


def test_a_value_over_a_pages_end_is_tagged_on_both_and_answered_without_the_footer(written):
    first, second = written.pages["deal.pdf"]
    assert tagged(first) == [("Birch", "B-party"), ("Paper", "I-party"), ("Alder", "B-party")]
    assert tagged(second) == [("Timber", "B-party"), ("Holdings,", "I-party")]
    answers = written.questions["deal.pdf"]["party"]["answers"]
    assert answers["text"] == ["Birch Paper", "Alder Timber Holdings"]
    assert answers["sentence"] == 2 * [
        "This agreement is made on the day below between Birch Paper and Alder Timber Holdings, a company of good "
        "standing in the town."
    ]


def test_a_question_has_its_answer_at_its_place_or_is_impossible(written):
    asked = written.questions["whole.pdf"]
    assert (asked["number"]["question"], asked["number"]["answers"]["text"]) == ("Which number?", ["4711"])
    assert (asked["party"]["is_impossible"], asked["party"]["answers"]["text"]) == (True, [])
    for one in (one for fields in written.questions.values() for one in fields.values()):
        for text, start in ("text", "answer_start"), ("sentence", "sentence_start"):
            assert all(map(one["context"].startswith, one["answers"][text], one["answers"][start]))


@pytest.mark.parametrize("name", ["pages", "questions"])
def test_datasets_reads_every_line_as_it_was_written(written, datasets, name):
    file = written.folder / f"{name}.jsonl"
    assert list(datasets.load_dataset(str(written.folder), name, split="train")) == lines(file)
    assert list(datasets.load_dataset("json", data_files=str(file), split="train")) == lines(file)


def test_types_can_be_guessed_from_the_first_lines_though_the_first_document_has_no_value_on_its_page(
    written, datasets
):
    file = written.folder / "pages.jsonl"
    assert list(datasets.load_dataset("json", data_files=str(file), split="train", chunksize=100)) == lines(file)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ab1 ", min_size=1, max_size=20), min_size=1, max_size=4), st.data())
def test_any_stretch_is_found_again_from_its_boxes(rows, data):
    document = typeset("start\n" + "\n".join(" ".join(row.split()) for row in rows))
    letters = [at for at, letter in enumerate(document.text) if not letter.isspace()]
    start, last = sorted(data.draw(st.sampled_from(letters)) for _ in range(2))
    spans = [Span(start, last + 1)]
    assert spans_of(document, Value("", document.printed(spans), document.places(spans))) == spans
