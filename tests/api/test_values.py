import csv
import datetime
import pickle
import shutil
from dataclasses import asdict, replace
from decimal import Decimal
from pathlib import Path

import pytest

import fieldmark
from fieldmark.extraction.answers import Extraction, Prediction
from fieldmark.extraction.answers import Value as Found
from fieldmark.review.planning.changing import change_fields
from fieldmark.review.planning.from_project import plan_of
from fieldmark.review.project import Project
from tests.samples import make_pdf

FIELDS = {
    "locale": "en_GB",
    "rules": ["sum(items.price) == total"],
    "fields": {
        "number": {"type": "code"},
        "day": {"type": "date"},
        "total": {"type": "amount"},
        "area": {"type": "measure", "units": ["m²"]},
        "paid": {"type": "checkbox"},
        "owners": {"type": "text", "many": True},
        "remark": {"type": "text"},
    },
    "tables": {"items": {"name": {"type": "text"}, "price": {"type": "amount"}}},
}
PAGES = [
    ["Number 007", "Day 31/01/2027", "Area 64.02 m²"],
    ["Ana Lima", "Rui Costa", "Nails 1,200.00", "Total 1,234.50"],
]
KEYED = """file,number,day,total,area,area_unit,paid,owners,remark
whole.pdf,007,2027-01-31,1234.50,64.02,m²,no,Ana Lima | Rui Costa,
part.pdf,?,?,,?,?,yes,?,=1+1
"""


@pytest.fixture(scope="module")
def _deeds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deeds")
    (folder / "keyed.csv").write_text(KEYED, encoding="utf-8")
    (folder / "keyed.items.csv").write_text("file,row,name,price\nwhole.pdf,1,Nails,1200.00\npart.pdf,1,?,?\n")
    with fieldmark.new(folder / "deeds.fieldmark", fields=FIELDS) as project:
        project.add(make_pdf(folder / name, PAGES) for name in ("whole.pdf", "part.pdf"))
        project.import_values(folder / "keyed.csv")
    return project.path


@pytest.fixture
def deeds(_deeds, tmp_path):
    with fieldmark.open(shutil.copy(_deeds, tmp_path)) as project:
        yield project


def predict(project, name, **fields):
    with Project.open(project.path) as file:
        file.predictions.keep({file.queue.named(name).id: Extraction(fields)}, file.lessons.latest)


def test_values_come_in_pythons_own_types(deeds):
    assert {name: one.value for name, one in deeds.document("whole.pdf").values.items()} == {
        "number": "007",
        "day": datetime.date(2027, 1, 31),
        "total": Decimal("1234.50"),
        "area": fieldmark.Measure(Decimal("64.02"), "m²"),
        "paid": False,
        "owners": ("Ana Lima", "Rui Costa"),
        "remark": None,
    }


def test_a_value_has_its_evidence_and_its_box_lies_on_its_words(deeds):
    values = deeds.document("whole.pdf").values
    total = values["total"]
    assert (total.text, total.printed, total.confidence, total.how) == ("1234.50", "1,234.50", 1, "imported")
    [word] = [word for word in deeds.pages("whole.pdf")[1].words if word.text == "1,234.50"]
    assert (total.page, total.places) == (2, (fieldmark.Place(2, word.box),))
    assert [(one.value, len(one.places)) for one in values["owners"].parts] == [("Ana Lima", 1), ("Rui Costa", 1)]
    assert values["owners"].text == "Ana Lima | Rui Costa"


def test_absent_is_told_from_not_known_and_from_no(deeds):
    whole, part = deeds.documents()
    three = part.values["total"], part.values["day"], whole.values["paid"]
    assert [(one.value, one.known, one.absent) for one in three] == [
        (None, True, True),
        (None, False, False),
        (False, True, False),
    ]
    assert (part.tables["items"], whole.tables["items"][0]["price"].value) == (None, Decimal("1200.00"))
    [row] = deeds.rows(status="to review", confidence=True)
    assert [row[name] for name in ("total", "total_confidence", "day", "day_confidence")] == [None, 1, None, None]


def test_a_prediction_is_marked_never_rounded_up_and_never_hides_a_decision(deeds):
    predict(deeds, "part.pdf", number=Prediction((Found("7"),), 0.97999), total=Prediction((Found("5.00"),), 0.5))
    values = deeds.document("part.pdf").values
    assert (values["number"].value, values["number"].how, values["number"].confidence) == ("7", "predicted", 0.9799)
    assert values["total"].absent


def test_a_document_tells_its_failed_rules_and_what_it_duplicates(deeds):
    whole, part = deeds.documents()
    assert (whole.status, whole.page_count, part.duplicate_of, part.failed_rules) == ("confirmed", 2, "whole.pdf", ())
    assert ["1234.50" in sentence for sentence in whole.failed_rules] == [True]


def test_rows_have_an_exports_columns_but_none_of_its_escapes(deeds, tmp_path):
    files = deeds.export(tmp_path / "out.csv", all=True, confidence=True).files
    for path, table in zip(files, (None, "items"), strict=True):
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            assert list(next(deeds.rows(table, confidence=True))) == next(csv.reader(file))
    whole, part = deeds.rows()
    assert (whole["area"], whole["area_unit"], part["remark"], part["paid"]) == (Decimal("64.02"), "m²", "=1+1", True)
    assert list(deeds.rows("Items")) == [{"file": "whole.pdf", "row": 1, "name": "Nails", "price": Decimal("1200.00")}]


def test_what_is_handed_out_holds_no_internal_type_and_outlasts_the_project(deeds):
    handed = [list(deeds.documents()), list(deeds.rows()), deeds.pages("whole.pdf")]
    deeds.close()
    pickled = pickle.dumps(handed)
    assert pickle.loads(pickled) == handed
    assert b"fieldmark.review" not in pickled and b"fieldmark.extraction" not in pickled
    assert asdict(handed[0][0])["values"]["number"]["text"] == "007"
    assert repr(handed[0][1]) == "<Document 'part.pdf', to review: paid='yes', remark='=1+1'>"


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda project: project.rows("lines"), "Use one of items"),
        (lambda project: project.documents(status="done"), "confirmed"),
        (lambda project: project.document("scans/whole.pdf"), "without its folder"),
        (lambda project: project.add(""), "is empty"),
        (lambda project: project.train(device="gpu"), "cuda"),
        (lambda project: project.models(back="lilt"), "layout"),
        (lambda project: project.models(bert="some/name"), "seq2seq"),
        (lambda project: project.export("out.csv", all=True, new=True), "only one"),
    ],
)
def test_a_wrong_call_is_refused_at_once_with_the_remedy(deeds, call, remedy):
    with pytest.raises(fieldmark.WrongCallError, match=remedy):
        call(deeds)


def test_rows_that_are_gone_through_after_closing_say_so(deeds):
    rows = deeds.rows()
    assert repr(deeds) == "<Project 'deeds.fieldmark', 1 to review, 1 confirmed>"
    deeds.close()
    for call in (lambda: next(rows), deeds.extract):
        with pytest.raises(fieldmark.WrongCallError, match="is closed"):
            call()


def test_reading_holds_no_lock_and_follows_what_the_window_does_meanwhile(deeds):
    documents, confirmed = deeds.documents(), deeds.documents(status="confirmed")
    next(documents)
    with Project.open(deeds.path) as window:
        window.decisions.reopen(window.record(1))
        window.decisions.set_aside(window.record(2), "Ask the notary")
    assert [(one.status, one.note) for one in documents] == [("set aside", "Ask the notary")]
    assert list(confirmed) == []


def test_a_change_of_fields_stops_a_pass_under_way_and_the_next_has_the_new_names(deeds):
    rows = deeds.rows()
    with Project.open(deeds.path) as window:
        plan = plan_of(window)
    plan.slots[0].field = replace(plan.slots[0].field, name="deed")
    change_fields(deeds.path, plan)
    with pytest.raises(fieldmark.FieldmarkError, match="fields of deeds"):
        next(rows)
    assert next(deeds.rows())["deed"] == "007"
