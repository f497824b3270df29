import random
from dataclasses import replace

import pytest

from fieldmark.extraction.answers import Value
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Box, Place
from fieldmark.extraction.values import conventions, parse_typed
from fieldmark.review.decisions.log import FieldsChangedError
from fieldmark.review.planning.changing import change_fields, foresee
from fieldmark.review.planning.from_project import plan_of
from fieldmark.review.planning.plan import TABLE
from fieldmark.review.planning.rereading import reread
from fieldmark.review.project import Project
from fieldmark.review.records import Settled, SettledTable
from fieldmark.review.spreadsheets.arrangement import Arrangement, Choice, remember, remembered
from fieldmark.review.spreadsheets.exporting import export_values
from tests.window.piles import RIGHT, predict


def change(path, edit):
    """`edit` is given the plan, and its slots by label."""
    with Project.open(path) as project:
        plan = plan_of(project)
        edit(plan, {slot.field.label: slot for slot in plan.everything()})
        foreseen = foresee(project, plan)
    assert change_fields(path, plan) == foreseen
    return foreseen


def record(path, id=1):
    with Project.open(path) as project:
        return project.record(id)


def texts(cells):
    return {name: " | ".join(value.canonical for value in cell.answer) for name, cell in cells.items()}


def rows(path):
    return [texts(row) for table in record(path).tables.values() for row in table.rows]


@pytest.fixture
def confirmed(bills):
    """a.pdf is confirmed, with a table of two rows."""

    def add_table(plan, slots):
        table = plan.add(Field("items", TABLE))
        for name in ("what", "count"):
            plan.add(Field(name, "text"), table)

    change(path := bills(), add_table)
    cells = [{"what": "Planks", "count": "12"}, {"what": "Nails", "count": "a box"}]
    table = tuple(
        {name: Settled((Value(text, source="typed"),), "fixed") for name, text in row.items()} for row in cells
    )
    with Project.open(predict(path, RIGHT)) as project:
        project.decisions.decide(project.record(1), tables={"items": SettledTable(table, whole=True)}, confirm=True)
    return path


def test_a_value_is_read_again_from_its_print_and_keeps_its_place(confirmed):
    before = record(confirmed).fields["date"]
    change(confirmed, lambda plan, slots: plan.retype(slots["Date"], "text"))
    [value] = record(confirmed).fields["date"].answer
    assert (value.canonical, value.places) == ("14 March 2026", before.answer[0].places)
    change(confirmed, lambda plan, slots: plan.retype(slots["Date"], "date"))
    assert (record(confirmed).fields["date"], record(confirmed).entry.state) == (before, "confirmed")


def test_a_value_that_does_not_fit_is_not_exported_and_returns_with_its_type(confirmed, tmp_path):
    before = record(confirmed)
    outcome = change(confirmed, lambda plan, slots: plan.retype(slots["Supplier"], "amount"))
    assert (outcome.unfit, outcome.to_review, "supplier" in record(confirmed).fields) == (1, 1, False)
    with Project.open(confirmed) as project:
        assert export_values(project, tmp_path / "out.csv").documents == 0
        assert before.fields["supplier"] in [change.before for change in project.history.of(1)]
        assert list(project.lessons.teachers(9)) == [1]
        assert project.history.undo() is None
    change(confirmed, lambda plan, slots: plan.retype(slots["Supplier"], "text"))
    assert (record(confirmed).fields, record(confirmed).entry.state) == (before.fields, "confirmed")


def test_cells_of_a_retyped_or_removed_column_find_their_rows_again(confirmed):
    change(confirmed, lambda plan, slots: plan.retype(slots["Count"], "number"))
    assert (rows(confirmed), record(confirmed).entry.state) == (
        [{"what": "Planks", "count": "12"}, {"what": "Nails"}],
        "to review",
    )
    change(confirmed, lambda plan, slots: (plan.remove(slots["Count"]), plan.relabel(slots["What"], "Goods")))
    assert (rows(confirmed), record(confirmed).entry.state) == ([{"goods": "Planks"}, {"goods": "Nails"}], "confirmed")
    with Project.open(confirmed) as project:
        shown = project.record(1)
        project.decisions.decide(
            shown, tables={"items": replace(shown.tables["items"], rows=shown.tables["items"].rows[::-1])}
        )
    change(confirmed, lambda plan, slots: plan.add(Field("count", "text"), slots["Items"]))
    assert rows(confirmed) == [{"goods": "Nails", "count": "a box"}, {"goods": "Planks", "count": "12"}]


def test_a_field_that_takes_the_name_of_a_removed_one_keeps_its_own_values(confirmed):
    change(confirmed, lambda plan, slots: plan.remove(slots["Total"]))
    change(confirmed, lambda plan, slots: plan.relabel(slots["Net"], "Total"))
    assert texts(record(confirmed).fields)["total"] == "100.00"
    change(confirmed, lambda plan, slots: plan.restore(next(slot for slot in plan.slots if slot.removed)))
    assert [texts(record(confirmed).fields)[name] for name in ("total", "total_2")] == ["100.00", "123.00"]


def test_two_fields_swap_names_with_their_drafts_and_history(confirmed):
    def swap(plan, slots):
        slots["Net"].field, slots["Tax"].field = slots["Tax"].field, slots["Net"].field

    with Project.open(confirmed) as project:
        project.decisions.save_draft(2, "net", "99")
    change(confirmed, swap)
    assert (texts(record(confirmed).fields)["tax"], record(confirmed, 2).drafts) == ("100.00", {"tax": "99"})
    with Project.open(confirmed) as project:
        project.history.undo()
        project.history.redo()
        assert project.history.earlier_values("tax") == ["100.00"]


def test_an_accepted_document_is_left_to_the_machine_again(bills):
    with Project.open(path := bills()) as project:
        project.settings.set("accept", True)
    predict(path, RIGHT)
    accepted = next(id for id in (1, 2, 3) if record(path, id).entry.state == "accepted")
    change(path, lambda plan, slots: plan.add(Field("due", "date")))
    assert (record(path, accepted).entry.state, record(path, accepted).fields) == ("to review", {})
    predict(path, RIGHT | {"due": "13/04/2026"})
    assert record(path, accepted).entry.state == "accepted"


def test_what_went_out_stays_so_and_her_export_keeps_its_columns(confirmed, tmp_path):
    with Project.open(confirmed) as project:
        remember(project, Arrangement({"": (Choice("total", "Brutto"), Choice("net", "net"))}))
        export_values(project, tmp_path / "day.csv", kind="new")

    def edit(plan, slots):
        for old, new in (("Total", "Gross"), ("Net", "Base"), ("What", "Goods")):
            plan.relabel(slots[old], new)
        plan.retype(slots["Date"], "text")
        plan.add(Field("due", "date"))

    change(confirmed, edit)
    with Project.open(confirmed) as project:
        assert (project.batches.flagged(), project.batches.new()) == ({}, [])
        assert remembered(project).sheets[""][:2] == (Choice("gross", "Brutto"), Choice("base", "base"))


def test_a_change_that_fails_half_way_leaves_all_as_it_was(confirmed):
    def fail(done, total):
        if done == 2:
            raise OSError

    before = record(confirmed)
    with Project.open(confirmed) as project:
        plan = plan_of(project)
    plan.relabel(plan.slots[0], "Vendor")
    plan.retype(plan.slots[0], "date")
    with pytest.raises(OSError):
        change_fields(confirmed, plan, fail)
    assert record(confirmed) == before


def test_a_command_that_began_with_the_old_fields_stops_and_writes_nothing(confirmed, tmp_path):
    with Project.open(confirmed) as stale:
        shown, plan = stale.record(2), plan_of(stale)
        change(confirmed, lambda plan, slots: plan.relabel(slots["Net"], "Base"))
        for work in (
            lambda: stale.decisions.decide(shown, confirm=True),
            lambda: stale.predictions.keep({2: shown.prediction}, 1),
            lambda: export_values(stale, tmp_path / "out.csv"),
            lambda: change_fields(confirmed, plan),
        ):
            with pytest.raises(FieldsChangedError, match="were changed"):
                work()
    assert not (tmp_path / "out.csv").exists()
    assert "base" in record(confirmed, 2).prediction.fields


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_the_first_fields_bring_back_the_first_values(confirmed, seed):
    chance, before = random.Random(seed), record(confirmed)
    with Project.open(confirmed) as project:
        first = {slot.field.label: slot.field for slot in plan_of(project).everything()}

    def edit(plan, slots):
        plan.rules = []
        for slot in chance.sample(list(slots.values()), 3):
            if slot.removed:
                plan.restore(slot)
            elif slot.field.label != "What" and chance.random() < 0.4:
                plan.remove(slot)
            elif not slot.is_table and chance.random() < 0.6:
                plan.retype(slot, chance.choice(["text", "code", "date", "checkbox", first[slot.field.label].type]))
            elif not slot.is_table:
                slot.field = replace(slot.field, name=f"name_{chance.getrandbits(20)}")

    def put_back(plan, slots):
        for label, slot in slots.items():
            slot.removed, slot.field = False, first[label]

    for _ in range(6):
        change(confirmed, edit)
        with Project.open(confirmed) as project:
            for name, one in project.record(1).fields.items():
                assert parse_typed(project.schema.fields[name], one.answer[0].canonical, conventions("en_GB"))
    change(confirmed, put_back)
    after = record(confirmed)
    assert (after.fields, after.tables, after.entry.state) == (before.fields, before.tables, "confirmed")


PLACE = (Place(0, Box(0, 0, 1, 1)),)


@pytest.mark.parametrize(
    ("old", "value", "new", "canonical"),
    [
        ("text", Value("Summe 1.234,50 €", "Summe 1.234,50 €", PLACE), "amount", "1234.50"),
        ("text", Value("3.4.2027", source="typed"), "date", "2027-04-03"),
        ("text", Value("12,50", "I2,5O", PLACE, "typed"), "amount", "12.50"),
        ("amount", Value("-12.50", "12,50-", PLACE), "number", "-12.5"),
        ("number", Value("1.25", source="typed"), "amount", "1.25"),
        ("number", Value("1.25", source="typed"), "text", "1,25"),
        ("number", Value("42", "0042", PLACE), "code", "0042"),
        ("amount", Value("99.00", "89,00", PLACE), "text", "99,00"),
        ("code", Value("INV-0042", "INV-0042", PLACE), "number", None),
        ("text", Value("INV-0042", "INV-0042", PLACE), "number", None),
        ("text", Value("Hauptstraße 12", "Hauptstraße 12", PLACE), "amount", None),
        ("measure", Value("12 kg", "12 kg", PLACE), "number", None),
        ("checkbox", Value("yes", "☒", PLACE), "text", "yes"),
    ],
)
def test_a_value_takes_its_new_form_or_none(old, value, new, canonical):
    fitted = reread(Settled((value,), "fixed"), Field("a", old), Field("a", new), lambda: conventions("de_DE"))
    assert (fitted and fitted.answer[0].canonical) == canonical


def test_several_values_do_not_fit_a_field_of_one():
    both = Settled((Value("a"), Value("b")), "fixed")
    assert reread(both, Field("a", "text", many=True), Field("a", "text"), lambda: conventions("en")) is None
