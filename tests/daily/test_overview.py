from PySide6.QtCore import Qt

from fieldmark.app.window.daily.overview import Overview
from fieldmark.review.overview import MOST_BARS, learning_curve
from fieldmark.review.project import Project
from fieldmark.review.records import Imported
from fieldmark.review.spreadsheets.exporting import export_values
from tests.project.piles import SCHEMA, answer, predicted, put


def overview(clerk):
    clerk.press("Ctrl+T")
    view = clerk.bench.findChild(Overview)
    clerk.wait(lambda: view.count.text())
    return view


def column(view, number, role=Qt.ItemDataRole.DisplayRole):
    return [view.values.index(row, number).data(role) for row in range(view.values.rowCount())]


def test_the_table_shows_each_value_with_its_state_and_enter_opens_it_there(sit, bills):
    clerk = sit(bills(total=("100.00", 0.5)))
    clerk.tab_to("total")
    clerk.type("123")
    clerk.press("Ctrl+Return")
    view = overview(clerk)
    assert clerk.name is None
    told = column(view, view.values.names.index("total"), Qt.ItemDataRole.AccessibleTextRole)
    assert told[0] == "123.00. Confirmed"
    assert told[1].startswith("100.00. Fails a rule")
    view.table.setCurrentIndex(view.values.index(1, view.values.names.index("number")))
    clerk.press("Down", "Right", "Return")
    assert (clerk.name, clerk.at) == ("c.pdf", "date")
    assert clerk.bench.queue.isVisible()


def test_documents_are_sorted_by_size_and_those_that_changed_after_export_are_flagged(sit, bills, tmp_path):
    path = bills()
    with Project.open(path) as project:
        for id, total in ((1, "9.00"), (2, "1000.00")):
            project.decisions.decide(project.record(id), {"total": answer(total)}, confirm=True)
        export_values(project, tmp_path / "out.csv", kind="new")
        project.decisions.decide(project.record(2), {"total": answer("2000.00")})
    clerk = sit(path)
    view = overview(clerk)
    total = view.values.names.index("total")
    assert column(view, 1) == ["Batch 1", "Batch 1, changed", ""]
    view.table.setCurrentIndex(view.values.index(0, total))
    for expected in (["9.00", "123.00", "2000.00"], ["2000.00", "123.00", "9.00"]):
        clerk.press("Space")
        clerk.wait(lambda expected=expected: column(view, total) == expected)
    view.flagged.click()
    clerk.wait(lambda: view.values.ids == [2])
    clerk.press("Return")
    assert "Total went out as 1000.00, and is now 2000.00" in clerk.bench.sent_note.text.text()
    assert clerk.bench.sent_note.isVisible()


def test_only_the_rows_in_view_are_loaded(sit, tmp_path):
    with Project.create(tmp_path / "big.fieldmark", SCHEMA) as project, project.store.writing():
        for n in range(150):
            project.decisions.decide(predicted(project, put(project, f"{n}.pdf")), confirm=True)
    clerk = sit(project.path)
    view = overview(clerk)
    view.table.repaint()
    clerk.press("Ctrl+End")
    view.table.repaint()
    assert view.values.rowCount() == 150
    assert 10 < view.values.row_of.cache_info().currsize < 60
    assert len(view.chart.bars.curve.bars) <= MOST_BARS


def test_the_chart_counts_her_fixes_by_field_in_the_order_in_which_she_confirmed(sit, orders):
    orders.decisions.decide(orders.record(4), {"total": answer("1.00"), "number": answer("B")}, confirm=True)
    imported = {"total": answer("2.00"), "number": answer("C")}
    orders.decisions.import_values([Imported(put(orders, "keyed.pdf"), imported, {"items": ()})])
    orders.decisions.decide(orders.record(3), {"total": answer("1.00")}, confirm=True)
    assert [(bar.rate(None), bar.rate("number")) for bar in learning_curve(orders).bars] == [
        (0, 0),
        (0, 0),
        (2, 1),
        (1, 0),
    ]
    clerk = sit(orders.path)
    chart = overview(clerk).chart
    chart.fields.setFocus()
    clerk.press("Down")
    chart.repaint()
    assert "Number" in chart.title.text()
    assert [line.text(2)[0] for line in chart.lines] == ["1", "0", "1", "0"]
    assert "Documents 3," in chart.bars.accessibleDescription()


def test_an_empty_project_says_what_to_do_in_both_views(sit, project):
    clerk = sit(project.path)
    assert "Drop some here" in overview(clerk).empty.text()
    clerk.press("Ctrl+L")
    view = clerk.bench.views.currentWidget()
    clerk.wait(lambda: view.headline.text() == "No documents yet")
    clerk.press("Tab", "F4", "F8", "F2", "Down", "Left", "Ctrl+1", "Ctrl+Z", "PgDown", "Esc")
    assert clerk.bench.views.currentWidget() is clerk.bench.blank
