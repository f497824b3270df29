import pytest

from fieldmark.app.window.planning.lists import ListScreen
from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import Field
from fieldmark.review.learning.extracting import extract
from fieldmark.review.lists.listing import Listing
from fieldmark.review.planning.backing import back
from fieldmark.review.planning.changing import change_fields, create
from fieldmark.review.planning.from_project import plan_of
from fieldmark.review.planning.plan import Plan
from fieldmark.review.project import Project
from tests.starting.screens import choose, file, keys, through
from tests.starting.spreadsheets import text_file, workbook
from tests.window.clerk import pressing
from tests.window.piles import RIGHT, UNSURE, predict

HEADINGS = ("No.", "Name", "Ledger code", "Invoice")
ROWS = [
    ("1", "ALDER TIMBER LTD.", "0400", "INV-4711"),
    ("2", "Birch Papers Company", "0510", "INV-9"),
    ("3", "Alpine Tools", "0620", ""),
    ("4", "Twice Ltd", "0700", ""),
    ("5", "Twice Ltd", "0701", ""),
]


def with_list(path, fills=("ledger",), rows=ROWS):
    with Project.open(path) as project:
        plan = plan_of(project)
    named = {"ledger": plan.add(Field("ledger", "code", keyed=True)), "number": plan.slots[1]}
    headings = {"ledger": "Ledger code", "number": "Invoice"}
    back(plan, plan.slots[0], Listing.of("a.csv", HEADINGS, rows, "Name"), {headings[n]: named[n] for n in fills})
    change_fields(path, plan)
    return path


@pytest.fixture
def clerk(sit, bills):
    return sit(predict(with_list(bills()), RIGHT | {"supplier": (None, UNSURE)}))


def test_a_list_is_added_and_later_replaced(sit, bills, tmp_path):
    def link(screen):
        assert (screen.field.currentText(), screen.column.currentText()) == ("Supplier", "Name")
        choose(screen.fills["Ledger code"], "A new field")
        keys("Ctrl+Return")()

    def ledger():
        clerk.wait_for_values()
        clerk.tab_to("supplier")
        clerk.type("alp")
        clerk.press("Tab")
        return clerk.values()["ledger_code"][0]

    clerk = sit(bills())
    first = workbook(tmp_path / "suppliers.xlsx", [["Our suppliers"], [], HEADINGS, *ROWS])
    through(clerk, "list", file(first), (ListScreen, link))
    first.unlink()
    assert clerk.desk.project.schema.fields["ledger_code"].keyed
    assert ledger() == "0620"
    newer = text_file(tmp_path / "new.csv", "Ledger code;Name\r\n0999;Alpine Tööls\r\n", "cp1252")
    replace = pressing("Replace it with a newer file…")
    through(clerk, "list", (ListScreen, replace), file(newer), (ListScreen, keys("Ctrl+Return")))
    assert clerk.values()["ledger_code"][0] == "0620"
    assert ledger() == "0999"


def test_a_lists_dates_and_amounts_are_read_the_way_that_its_other_rows_spell_them(tmp_path):
    fields = [Field("supplier", "text"), Field("since", "date", keyed=True), Field("limit", "amount", keyed=True)]
    rows = [("Alder", "03/04/2021", "12.500"), ("Birch", "11/25/2019", "1.500,50")]
    listing = Listing.of("a.csv", ("Name", "Since", "Limit"), rows, "Name")
    plan = Plan("", "en_GB")
    supplier, since, limit = map(plan.add, fields)
    back(plan, supplier, listing, {"Since": since, "Limit": limit})
    create(tmp_path / "p.fieldmark", plan)
    with Project.open(tmp_path / "p.fieldmark") as project:
        filled = project.lists.going_with("supplier", (Value("Alder"),), Document("1", ()))
    assert [value.canonical for [value] in filled.values()] == ["2021-03-04", "12500.00"]


def test_typing_takes_an_entry_and_its_fields_in_one_undo_step(clerk):
    clerk.type("al")
    assert [offer.value.canonical for offer in clerk.desk.typing.offers][:2] == ["ALDER TIMBER LTD.", "Alpine Tools"]
    clerk.press("Return")
    fields = clerk.stored("a.pdf").fields
    [supplier], [ledger] = fields["supplier"].answer, fields["ledger"].answer
    assert (supplier.source, supplier.printed, len(supplier.places)) == ("list", "Alder Timber Ltd", 1)
    assert (ledger.canonical, ledger.source, clerk.name) == ("0400", "list", "b.pdf")
    clerk.press("Ctrl+Z")
    assert (clerk.name, clerk.values()) == ("a.pdf", {})


def test_a_clicked_name_takes_the_spelling_of_the_list(clerk):
    clerk.click("Timber")
    assert clerk.values("a.pdf")["supplier"][0] == "ALDER TIMBER LTD."
    assert clerk.values("a.pdf")["ledger"][0] == "0400"


def test_a_clicked_name_that_is_only_like_an_entry_waits_for_her(clerk):
    clerk.click("Birch")
    assert clerk.values() == {}
    assert [offer.value.canonical for offer in clerk.desk.typing.offers] == [
        "Birch Papers Company",
        "Birch Paper Company",
    ]
    clerk.press("Return")
    assert clerk.stored("a.pdf").fields["supplier"].answer[0].printed == "Birch Paper Company"
    assert clerk.values("a.pdf")["ledger"][0] == "0510"


def test_a_name_outside_the_list_takes_the_old_ledger_code_away(clerk):
    clerk.type("alpi")
    clerk.press("Tab", "Shift+Tab")
    clerk.type("Newcomer")
    clerk.press("Return")
    assert (clerk.values()["supplier"][0], clerk.values()["ledger"][0], clerk.at) == ("Newcomer", "", "ledger")


def test_a_ledger_code_that_she_typed_is_not_overwritten(clerk):
    clerk.tab_to("ledger")
    clerk.type("777")
    clerk.press("Return")
    clerk.click("Timber")
    assert clerk.values("a.pdf")["ledger"][0] == "777"


def test_a_name_that_is_listed_twice_stops_on_its_codes(clerk):
    clerk.type("twi")
    clerk.press("Return")
    assert clerk.at == "ledger"
    clerk.press("Down", "Return")
    assert clerk.values("a.pdf")["ledger"][0] == "0701"


def test_a_printed_value_that_differs_from_the_list_is_shown_and_not_replaced(sit, bills):
    clerk = sit(predict(with_list(bills(), ("ledger", "number")), RIGHT | {"supplier": (None, UNSURE)}))
    clerk.type("birch papers")
    clerk.press("Return")
    assert (clerk.at, "number" in clerk.values()) == ("number", False)
    assert "your list has INV-9, but the page has INV-4711" in clerk.said


def test_predictions_take_the_entry_and_bring_its_fields(bills):
    with Project.open(with_list(bills(), ("ledger", "number"))) as project:
        extract(project)
        guesses = project.record(1).prediction.fields
    assert [
        (value.canonical, value.source, bool(value.places))
        for name in ("supplier", "ledger", "number")
        for value in guesses[name].answer
    ] == [
        ("ALDER TIMBER LTD.", "list", True),
        ("0400", "list", False),
        ("INV-4711", "list", True),
    ]
    assert guesses["ledger"].confidence == guesses["supplier"].confidence


@pytest.mark.parametrize(
    ("printed", "entry"),
    [
        ("MÜLLER & SÖHNE G.m.b.H.", "Muller and Sohne GmbH"),
        ("Mu1ler & Söhne", "Muller and Sohne GmbH"),
        ("Corner Store 12", "Corner Store 12"),
        ("Corner Store 14", None),
        ("Acme", None),
        ("山田商事株式会社", "山田商事 株式会社"),
        ("...", None),
    ],
)
def test_a_name_matches_one_entry_or_none(printed, entry):
    names = ["Muller and Sohne GmbH", "Corner Store 12", "Acme AG", "Acme GmbH", "山田商事 株式会社"]
    match = Listing.of("a.csv", ("Name",), [(name,) for name in names], "Name").match(printed, slips=True)
    assert (match and match.name) == entry
