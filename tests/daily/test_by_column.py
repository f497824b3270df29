from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from fieldmark.app.window.daily.by_column import ByColumn
from fieldmark.extraction.answers import Extraction, Prediction, Value
from fieldmark.review.background.learner import Learner
from fieldmark.review.desk.reasons import shown
from fieldmark.review.lists.catalogue import Link
from fieldmark.review.lists.listing import Listing
from fieldmark.review.project import Project
from tests.daily.conftest import SLIPS
from tests.project.piles import answer
from tests.window.clerk import span_of


def guesses(project, n, total=None):
    """The later the slip, the less sure its total."""
    document = project.documents.words(n)

    def value(text):
        return Value(text, text, document.places([span_of(document, text)]))

    number = Prediction((value(f"S-{n:02}"),), 0.5 + n / 100)
    totals = Prediction((value(total or f"{100 + n}.00"),), 0.9 - n / 100, (value(f"{200 + n}.00"),))
    return {n: Extraction({"number": number, "total": totals})}


class Column:
    def __init__(self, clerk):
        self.clerk, self.project = clerk, clerk.desk.project
        clerk.press("Ctrl+L")
        self.view = clerk.bench.findChild(ByColumn)
        self.screen = self.view.screenful
        self.look()

    def look(self):
        """Until the screenful is full and every crop is painted."""
        screen = self.screen
        self.clerk.wait(lambda: screen.ahead and (len(screen.sheets) == screen.room or not screen.to_come()))
        self.clerk.wait(lambda: all(map(self.view.tiles.drawn, screen.sheets)))

    def press(self, *keys):
        for key in keys:
            self.clerk.press(key)
            self.look()

    @property
    def ids(self):
        return [sheet.record.entry.id for sheet in self.screen.sheets]

    def settled(self, name):
        records = self.project.records(self.project.queue.ids())
        return {r.entry.id: (shown(r.fields[name].answer), r.fields[name].how) for r in records if name in r.fields}


@pytest.fixture
def predicted(slips, monkeypatch):
    """The predictions stay as they are given, however much she teaches."""
    monkeypatch.setattr(Learner, "_step", lambda self: False)
    with Project.open(slips) as project:
        for n in range(1, SLIPS + 1):
            project.predictions.keep(guesses(project, n), 0)
    return slips


@pytest.fixture
def column(sit, predicted):
    return Column(sit(predicted))


def test_one_key_confirms_the_least_sure_screenful_and_one_takes_it_back(column):
    column.press("Ctrl+PgDown")
    first = column.ids
    assert len(first) >= 9
    assert first == list(range(SLIPS, 0, -1))[: len(first)]
    column.press("Return")
    assert column.settled("total") == {n: (f"{100 + n}.00", "checked") for n in first}
    assert sorted(column.ids + first) == list(range(1, SLIPS + 1))
    column.press("Ctrl+Z")
    assert (column.settled("total"), column.ids) == ({}, first)
    column.press("Ctrl+Y")
    assert list(column.settled("total")) == sorted(first)


def test_a_value_is_typed_chosen_marked_absent_or_skipped_in_its_place(column):
    column.press("Ctrl+PgDown")
    column.clerk.type("21")
    column.press("Return", "Ctrl+1", "F4", "F8")
    assert column.settled("total") == {18: ("218.00", "fixed"), 17: ("217.00", "fixed"), 16: ("", "fixed")}
    assert column.project.record(18).fields["total"].answer[0].places
    column.clerk.type("no amount")
    column.press("Return", "Tab")
    assert "takes" in column.clerk.said
    column.press("Esc", "Return", "Return")
    assert set(range(1, SLIPS + 1)) - column.settled("total").keys() == {15}
    assert column.view.advice.text() == "You skipped 1 document."


def test_documents_are_confirmed_with_their_last_field_unless_a_rule_fails(column):
    column.press("Return", "Return")
    assert (column.view.headline.text(), column.project.queue.counts()["confirmed"]) == ("Number is done", 0)
    column.press("Return")
    column.clerk.type("-1")
    column.press("Return")
    assert column.view.beside.problem.isVisible()
    column.press("Return", "Return")
    assert column.project.queue.counts() == {"confirmed": SLIPS - 1, "to review": 1}
    assert "1 document still needs a look" in column.view.advice.text()
    column.clerk.press("Return")
    assert column.clerk.name == "18.pdf"
    column.clerk.press("Ctrl+Z")
    assert column.project.queue.counts()["to review"] > 2


def test_what_she_saw_is_stored_though_a_newer_prediction_has_come(column):
    column.press("Ctrl+PgDown")
    for n in (18, 1):
        column.project.predictions.keep(guesses(column.project, n, f"{200 + n}.00"), 1)
    column.screen.queue_changed.send()
    column.clerk.wait(
        lambda: "201.00" in [shown(one.answer(column.screen.column)) for one in column.screen.following()]
    )
    column.press("Return", "Return")
    assert [column.settled("total")[n][0] for n in (18, 1)] == ["118.00", "201.00"]


def test_the_next_screenful_is_ready_but_is_not_confirmed_before_it_was_seen(column):
    first, pictures = column.ids, column.clerk.bench.pictures
    column.clerk.wait(lambda: column.screen.following() and pictures.has("next screenful"))
    editor = QApplication.focusWidget()
    for _ in range(2):
        QApplication.sendEvent(
            editor, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
        )
    assert len(column.ids) == SLIPS - len(first)
    assert pictures.has("screenful")
    column.look()
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, autorep=True)
    QApplication.sendEvent(editor, held)
    assert list(column.settled("number")) == first


def test_a_smaller_window_confirms_only_the_crops_that_it_shows(column):
    before = len(column.ids)
    column.clerk.window.resize(1100, 560)
    column.clerk.wait(lambda: len(column.ids) < before)
    column.look()
    tiles = column.view.tiles
    visible = [tile for tile in tiles.tiles if tile.isVisible() and tiles.rect().contains(tile.geometry())]
    column.press("Return")
    assert len(column.settled("number")) == len(visible)
    assert column.ids[0] == len(visible) + 1


def test_a_document_that_someone_else_changed_is_left_to_them_and_named(column):
    first = column.ids
    with Project.open(column.project.path) as other:
        other.decisions.decide(other.record(2), {"number": answer("THEIRS")})
    column.press("Return")
    assert column.settled("number")[2] == ("THEIRS", "fixed")
    assert list(column.settled("number")) == first
    assert "02.pdf" in column.clerk.bench.trouble.text.text()


def test_she_opens_a_document_and_comes_back_to_the_same_screenful(column):
    clerk, first = column.clerk, column.ids
    column.press("Right")
    clerk.type("S-9")
    clerk.press("F2")
    assert (clerk.name, clerk.at, clerk.desk.typing.text) == ("02.pdf", "number", "S-9")
    clerk.press("Return")
    column.press("Ctrl+L")
    assert (column.ids, column.screen.entry.id) == (first, 2)
    assert shown(column.screen.sheet.answer(column.screen.column)) == "S-9"
    clerk.press("Ctrl+F")
    assert clerk.name and clerk.bench.queue.search_bar.search.hasFocus()


def make_number(path, **keys):
    with Project.open(path) as project:
        fields = {**project.schema.fields, "number": replace(project.schema.fields["number"], **keys)}
        project.settings.set("fields", replace(project.schema, fields=fields).described())


def test_a_field_with_several_values_gains_and_loses_them_in_its_place(sit, predicted):
    make_number(predicted, many=True)
    column = Column(sit(predicted))
    column.clerk.type("X-1")
    column.press("Return", "Right", "Backspace", "Return")
    assert [column.settled("number")[n][0] for n in (1, 2, 3)] == ["S-01 | X-1", "", "S-03"]


def test_a_name_from_her_list_brings_its_fields_along(sit, predicted):
    with Project.open(predicted) as project:
        listing = Listing.of("list.csv", ("Name", "Fee"), [("K-77", "101.00")], "Name")
        project.lists.replace_all({"number": Link({"total": "Fee"}, listing)})
    column = Column(sit(predicted))
    column.clerk.type("K-7")
    column.press("Return")
    assert (column.settled("number")[1][0], column.settled("total")[1][0]) == ("K-77", "101.00")
    assert "from your list" in column.clerk.said


def test_a_field_that_is_only_keyed_is_never_confirmed_as_absent(sit, predicted):
    make_number(predicted, keyed=True)
    column = Column(sit(predicted))
    column.clerk.type("4400")
    column.press("Return", "Return")
    assert list(column.settled("number").values()) == [("4400", "fixed")]


def test_fixes_in_one_column_teach_the_documents_that_follow(sit, slips):
    clerk = sit(slips)
    project = clerk.desk.project
    clerk.wait(lambda: all(entry.doubts is not None for entry in project.queue.entries(project.queue.ids())))
    column = Column(clerk)
    while column.screen.name != "total":
        column.press("Ctrl+PgDown")
    for n in column.ids[:4]:
        clerk.type(f"{200 + n}")
        clerk.press("Return")

    def learned():
        following = column.screen.following()
        return following and all(shown(one.answer(column.screen.column)).startswith("2") for one in following)

    clerk.wait(learned)
    assert project.queue.counts() == {"to review": SLIPS}


def test_leaving_a_column_returns_to_the_first_stop_and_not_to_the_value_that_was_checked(column):
    column.press("Return")
    column.clerk.press("Esc")
    assert (column.clerk.desk.shown, column.clerk.at) == (1, "total")
