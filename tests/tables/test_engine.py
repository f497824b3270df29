import random

import pytest

from fieldmark.extraction.answers import SURE, Example, Value
from fieldmark.extraction.document import Document, Page, Word
from fieldmark.extraction.engines.tables.engine import TableEngine
from fieldmark.extraction.engines.tables.sheet import Sheet
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.geometry import Box
from fieldmark.extraction.values import TYPES
from tests.tables.printing import (
    HOUSEHOLD,
    ORDER,
    STATEMENT,
    Printer,
    example,
    household,
    located,
    order,
    printed,
    schema_of,
    statement,
    values,
)

POLISH = ("Towar", "Ilosc", "Cena", "Wartosc")


def taught(schema, *samples, passed=False):
    engine = TableEngine(schema, "items")
    engine.learn([example(schema, *sample, passed) for sample in samples])
    return engine


def confidences(table):
    return [cell.confidence for row in table.rows for cell in row.values()]


@pytest.fixture(scope="module")
def orders():
    return [order(seed) for seed in range(30)]


@pytest.mark.parametrize("options", [{}, {"headings": POLISH}, {"length": 45}])
def test_with_nothing_confirmed_items_are_read_whole_and_subtotals_are_left_out(options):
    document, rows = order(1, **options)
    assert values(taught(ORDER).predict(document)) == rows


def test_with_nothing_confirmed_empty_cells_stay_empty():
    document, rows = statement(1)
    assert values(taught(STATEMENT).predict(document)) == rows


def test_with_nothing_confirmed_blocks_are_read_by_their_keys():
    people = [("Anna Rossi", "1980-02-20", "Partner"), ("Hugo Rossi", "2011-05-17", "Son")]
    lines = [
        line
        for name, born, relation in people
        for line in ([(40, "Name:"), (130, name), (300, "Born:"), (390, born)], [(40, "Relation:"), (130, relation)])
    ]
    assert values(taught(HOUSEHOLD).predict(printed(*lines))) == people


def test_a_receipt_photographed_askew_keeps_each_price_with_its_item():
    rows = [("Lemon tea", "2", "", "7.00"), ("Apple pie", "1", "", "4.25"), ("Soup of the day", "3", "", "18.60")]
    printer = Printer()
    for name, quantity, _, amount in rows:
        printer.line((40, quantity), (65, name), (-260, amount), advance=16, slope=0.05)
    printer.line((65, "Total"), (-260, "29.85"), slope=0.05)
    assert values(taught(ORDER).predict(printer.document())) == rows


@pytest.mark.parametrize(
    ("schema", "make", "options"),
    [
        (ORDER, order, {"headings": POLISH}),
        (ORDER, order, {"two_rows": True}),
        (STATEMENT, statement, {"headings": ("Pvm", "Selite", "Otto", "Pano", "Saldo")}),
        (HOUSEHOLD, household, {}),
    ],
)
def test_one_confirmed_document_teaches_its_layout(schema, make, options):
    engine = taught(schema, make(0, **options))
    for length in (1, 4, 16):
        document, rows = make(length, length, **options)
        assert values(engine.predict(document)) == rows


def test_one_confirmed_document_does_not_spoil_another_layout():
    document, rows = order(3, headings=POLISH)
    receipt = printed([(40, "Tea"), (-200, "2.50")], [(40, "Cake"), (-200, "3.10")], [(40, "Total"), (-200, "5.60")])
    engine = taught(ORDER, (receipt, [("Tea", "", "", "2.50"), ("Cake", "", "", "3.10")]))
    assert values(engine.predict(document)) == rows


def test_credits_are_not_read_as_debits_when_only_debits_were_confirmed():
    headings = ("Pvm", "Selite", "Otto", "Pano", "Saldo")
    document, rows = statement(2, headings=headings)
    assert values(taught(STATEMENT, statement(0, 1, headings)).predict(document)) == rows


def test_unknown_cells_do_not_teach_that_a_column_is_empty():
    document, rows = order(0)
    engine = taught(ORDER, (document, [(text, "?", price, amount) for text, _, price, amount in rows]))
    document, rows = order(2)
    assert values(engine.predict(document)) == rows


def test_every_value_lies_on_the_words_that_it_was_read_from():
    document, _ = order(4, 45)
    found = [value for row in taught(ORDER).predict(document).rows for cell in row.values() for value in cell.answer]
    assert {place.page for value in found for place in value.places} == {0, 1}
    for value in found:
        assert " ".join(document.words[word].text for word in document.words_at(value.places)) == value.printed


def test_one_marked_row_finds_the_rest():
    document, rows = household(5, 6)
    engine, settled = taught(HOUSEHOLD), located(HOUSEHOLD, document, rows)[:1]
    assert values(engine.predict(document)) != rows
    table = engine.predict(document, settled)
    assert values(table) == rows
    assert {name: cell.answer for name, cell in table.rows[0].items()} == settled[0]


def test_a_fixed_row_overrules_what_was_learned_but_is_no_reason_to_be_sure(orders):
    document, rows = order(99, 8)
    swapped = [(text, quantity, amount, price) for text, quantity, price, amount in rows]
    first = located(ORDER, document, rows)[0]
    fixed = {**first, "amount": first["unit_price"], "unit_price": first["amount"]}
    table = taught(ORDER, *orders).predict(document, [fixed])
    assert values(table) == swapped
    assert all(row["amount"].confidence < SURE for row in table.rows[1:])


HEADER = (70, "Description"), (-380, "Qty"), (-470, "Unit price"), (-550, "Amount")
FIGURES = ("2", "4.50", "9.00"), ("3", "1.10", "3.30"), ("4", "2.00", "8.00")


def invoice(*texts, finish=lambda printer: None):
    """Each text is the lines of a description, and each line its pieces."""
    printer = Printer()
    printer.line(*HEADER, advance=18)
    for (first, *further), figures in zip(texts, FIGURES, strict=True):
        printer.line(*first, *zip((-380, -470, -550), figures, strict=True))
        for line in further:
            printer.line(*line)
        printer.y += 5
    printer.line((400, "Net"), (-550, "20.30"))
    finish(printer)
    return printer.document()


def described(*texts):
    return [[[(70, line)] for line in text.split("/")] for text in texts]


def rows_of(*texts):
    return [(text, *figures) for text, figures in zip(texts, FIGURES, strict=True)]


def test_a_colon_in_a_description_neither_cuts_it_nor_sends_its_next_line_to_the_next_row():
    texts = "Design (hours): of a sample/brochure", "Balloons: various colours,/biodegradable", "Helium"
    found = TableEngine(ORDER, "items").predict(invoice(*described(*texts)))
    assert values(found) == rows_of(*(text.replace("/", " ") for text in texts))


def test_an_imprint_that_runs_up_the_margin_is_in_no_row():
    def imprint(printer):
        printer.page.insert_text((30, 140), "Stationery manufactured 2026", fontsize=7, rotate=90)

    texts = "Oak", "Tin", "Ash"
    document = invoice(*described(*texts), finish=imprint)
    assert values(TableEngine(ORDER, "items").predict(document)) == rows_of(*texts)
    sheet = Sheet(document, "en_GB")
    assert {sheet.texts[token] for token in sheet.rows[-1]} == {"Stationery", "manufactured", "2026"}


def test_a_description_goes_on_beside_a_code_that_fills_its_column():
    first = [[(15, "1"), (70, "Artificial grass, green, for outdoor")], [(15, "4012345001"), (70, "pitches")]]
    found = TableEngine(ORDER, "items").predict(invoice(first, *described("Copper pipe", "Steel bolt")))
    assert values(found)[0][0] == "Artificial grass, green, for outdoor pitches"


def test_taking_a_line_that_was_tied_to_the_next_row_does_not_lose_that_row():
    document = invoice([[(70, "Oak panel")], [], [(70, "oiled")]], *described("Copper pipe", "Steel bolt"))
    rows = rows_of("Oak panel oiled", "Copper pipe", "Steel bolt")
    assert values(TableEngine(ORDER, "items").predict(document, located(ORDER, document, rows[:1]))) == rows


def test_leaving_out_the_remark_under_one_item_leaves_out_those_below():
    document = invoice(*described("Oak panel/300 cm x 100 cm", "Copper pipe/from Chile", "Steel bolt/not returnable"))
    rows, engine = rows_of("Oak panel", "Copper pipe", "Steel bolt"), TableEngine(ORDER, "items")
    assert values(engine.predict(document))[1][0] == "Copper pipe from Chile"
    assert values(engine.predict(document, located(ORDER, document, rows[:1]))) == rows


def test_a_typed_row_without_places_comes_back_unchanged():
    row = {"description": (Value("Postage", source="typed"),)}
    table = taught(ORDER).predict(order(1)[0], [row])
    assert table.rows[0]["description"].answer == row["description"]


def test_cells_are_sure_only_after_enough_checked_documents(orders):
    document, _ = order(99)
    assert max(confidences(taught(ORDER).predict(document))) < SURE
    assert max(confidences(taught(ORDER, orders[0]).predict(document))) < SURE
    assert max(confidences(taught(ORDER, *orders, passed=True).predict(document))) < SURE
    assert max(confidences(taught(ORDER, *orders).predict(document))) >= SURE


def test_what_cannot_be_foreseen_is_never_sure(orders):
    chance = random.Random(0)
    whims = [(document, chance.sample(rows, 3)) for document, rows in orders]
    table = taught(ORDER, *whims).predict(order(99)[0])
    assert table.rows
    assert max(table.confidence, *confidences(table)) < SURE


def test_learning_one_by_one_and_forgetting_match_learning_at_once():
    examples = [example(HOUSEHOLD, *household(seed)) for seed in range(12)]
    engine, (document, rows) = TableEngine(HOUSEHOLD, "items"), household(99, 5)
    blank = engine.predict(document)
    for count in range(1, 13):
        engine.learn(examples[:count])
    assert values(engine.predict(document)) == rows
    engine.learn([])
    assert engine.predict(document) == blank


def test_a_failed_rule_is_named_and_keeps_its_cells_doubtful(orders):
    columns = {name: column.type for name, column in ORDER.tables["items"].items()}
    engine = taught(schema_of(["sum(items.amount) == net"], **columns), *orders)
    table = engine.predict(order(99)[0], fields={"net": (Value("1.00"),)})
    assert table.confidence < SURE
    assert all("but" in row["amount"].reasons[0] and row["amount"].confidence < SURE for row in table.rows)


def test_a_cell_says_why_it_is_trusted(orders):
    engine, document = taught(ORDER, *orders[:5]), order(99)[0]
    assert "The figures of its row multiply out." in engine.predict(document).rows[0]["amount"].reasons


def test_words_that_run_leftward_keep_their_order():
    def row(y, line, first, second, amount):
        boxes = [Box(x, y, x + 0.08, y + 0.012) for x in (0.8, 0.715, 0.2)]
        return [Word(*word, line + (word[0] == amount), 0) for word in zip((first, second, amount), boxes, strict=True)]

    words = (*row(0.2, 0, "לחם", "שחור", "12.50"), *row(0.23, 2, "מיץ", "תפוזים", "8.90"))
    document, rows = Document("hebrew", (Page(595, 842, words),)), [("לחם שחור", "12.50"), ("מיץ תפוזים", "8.90")]
    schema = schema_of(item="text", amount="amount")
    assert [row["item"][0].printed for row in located(schema, document, rows)] == [row[0] for row in rows]
    assert values(taught(schema, (document, rows)).predict(document)) == rows


@pytest.mark.parametrize("seed", range(40))
def test_any_scatter_of_words_gives_placed_values_and_probabilities(seed):
    chance = random.Random(seed)
    texts = [
        "1",
        "2x3.50",
        "7.00",
        "1 000",
        "Total",
        "a:b",
        ":",
        "-",
        "%",
        "12/03/2026",
        "☒",
        "日本",
        "3 kg",
        "9" * 400,
    ]

    def page():
        spots = sorted((chance.randrange(8) / 60, chance.random() * 0.9) for _ in range(chance.choice((0, 1, 2, 40))))
        boxes = (Box(x, y, x + chance.choice((0, 0.05)), y + 0.012) for y, x in spots)
        return Page(595, 842, tuple(Word(chance.choice(texts), box, n // 2, n // 4) for n, box in enumerate(boxes)))

    kinds = chance.choices(list(TYPES), k=chance.randint(1, 5))
    columns = [Field(f"c{n}", kind, choices=("Total",), units=("kg",), keyed=n == 3) for n, kind in enumerate(kinds)]
    engine = TableEngine(Schema(tables={"items": {column.name: column for column in columns}}), "items")
    examples = []
    for number in range(3):
        document = Document(str(number), (page(), page()))
        table = engine.predict(document)
        rows = tuple({name: cell.answer for name, cell in row.items()} for row in table.rows)
        assert all(0 <= one <= 1 for one in (table.confidence, *confidences(table)))
        assert all(value.places for row in rows for answer in row.values() for value in answer)
        assert values(engine.predict(document, rows[:1]))[: len(rows[:1])] == values(table)[:1]
        examples.append(Example(document, {}, {"items": rows}))
        engine.learn(examples)
