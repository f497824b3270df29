import pytest
from click.testing import CliRunner

from fieldmark.app.cli import commands
from fieldmark.extraction.answers import Example, Value
from fieldmark.extraction.document import Document, Page
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.extraction.locating import locate
from fieldmark.extraction.reading.files import read_file
from fieldmark.resources import SAMPLES
from fieldmark.review.demo import DEMOS, make_demo, note_own_files
from fieldmark.review.documents.files import Incoming
from fieldmark.review.project import Project
from fieldmark.review.storage.packing import pack_page
from tests.demo.corpus import generate, rows

INVOICES, PROPERTY = SAMPLES / "invoices", SAMPLES / "property"
SCHEMA = read_fields_file(INVOICES / "fields.toml")
TRUTH = rows(INVOICES / "truth.csv")


def examples_of(folder):
    """The text PDFs, as a clerk would confirm them."""
    schema, examples = read_fields_file(folder / "fields.toml"), []
    for row in rows(folder / "truth.csv"):
        name = row["file"]
        if "scan" not in name:
            pages = read_file((folder / "documents" / name).read_bytes(), name, locale=schema.locale)
            document = Document(name, tuple(pages))
            texts = {field: f"{row[field]} {row.get(f'{field}_unit', '')}".strip() for field in schema.fields}
            typed = {field: (Value(text),) if text else () for field, text in texts.items()}
            examples.append(Example(document, locate(document, schema, typed)))
    return examples


@pytest.fixture(scope="module")
def pile():
    return examples_of(INVOICES)


def fixes(extractor, example):
    predicted = extractor.predict(example.document).fields
    return sum(
        [value.canonical for value in predicted[name].answer] != [value.canonical for value in answer]
        for name, answer in example.fields.items()
    )


def test_every_true_value_is_on_its_page(pile):
    values = [value for example in pile for answer in example.fields.values() for value in answer]
    assert len(values) > 100
    assert [value for value in values if not value.places] == []


def test_the_demo_starts_mostly_right_and_gets_better_as_it_is_confirmed(pile):
    documents, extractor = [example.document for example in pile], Extractor(SCHEMA)
    confirmed, waiting = pile[:-5], pile[-5:]
    extractor.learn([], documents)
    before = sum(fixes(extractor, example) for example in waiting)
    extractor.learn(confirmed, documents[-5:])
    after = sum(fixes(extractor, example) for example in waiting)
    assert 0 < before < len(waiting) * len(SCHEMA.fields) / 2
    assert after <= before / 4


def test_the_demo_holds_the_samples_in_their_order():
    with Project.open(make_demo()) as project:
        names = [entry.name for entry in project.queue.entries(project.queue.ids())]
    assert names == [row["file"] for row in TRUTH]


def test_a_second_demo_leaves_the_first_and_its_exports_alone():
    first = make_demo()
    first.write_bytes(b"a day's work")
    second = make_demo()
    assert first.read_bytes() == b"a day's work"
    assert second.parent != first.parent


def test_a_demo_that_nobody_worked_in_serves_again():
    first = make_demo()
    first.with_suffix(".csv").write_text("predictions")
    with Project.open(first) as project:
        note_own_files(project)
    assert make_demo() == first


@pytest.mark.parametrize(
    "work",
    [
        lambda project: project.path.with_suffix(".csv").write_text("her own"),
        lambda project: project.files.keep(Incoming("hers.pdf", b"%PDF")),
        lambda project: project.decisions.decide(_read(project), {"gross_total": ()}),
    ],
    ids=["a file beside it", "a document", "a decision"],
)
def test_a_demo_that_was_worked_in_is_left_as_it_is(work):
    first = make_demo()
    with Project.open(first) as project:
        work(project)
    assert make_demo() != first


def _read(project):
    project.files.keep_pages(1, 1, {0: pack_page(Page(600, 800, ()))}, 1, None)
    return project.record(*project.files.finish(1))


@pytest.mark.parametrize(("script", "shipped"), [("invoices.py", INVOICES), ("deeds.py", PROPERTY)])
def test_the_shipped_samples_are_the_generators(tmp_path, script, shipped):
    made, kept = (
        {file.name: file.read_text(encoding="utf-8") for file in folder.glob("*.*")}
        for folder in (generate(script, tmp_path), shipped)
    )
    assert made == kept and "truth.csv" in made


@pytest.fixture(scope="module")
def records():
    return examples_of(PROPERTY)


@pytest.mark.parametrize(("confirmed", "most_fixes"), [(0, 7), (1, 1), (2, 1)])
def test_the_property_records_are_read_in_both_languages(records, confirmed, most_fixes):
    extractor, waiting = Extractor(read_fields_file(PROPERTY / "fields.toml")), records[confirmed:]
    extractor.learn(records[:confirmed], [example.document for example in waiting])
    assert all(value.places for example in records for answer in example.fields.values() for value in answer)
    assert sum(fixes(extractor, example) for example in waiting) <= most_fixes


def test_each_property_record_says_that_it_is_made_up(records):
    assert all("made-up" in one.document.text or "fictício" in one.document.text for one in records)


def test_each_demo_serves_again_whichever_was_opened_last():
    made = {name: make_demo(name) for name in DEMOS}
    assert len({path.parent for path in made.values()}) == len(DEMOS)
    assert {name: make_demo(name) for name in DEMOS} == made


def test_without_a_display_a_named_demo_prints_its_values():
    result = CliRunner().invoke(commands, ["demo", "property"], catch_exceptions=False)
    assert result.exit_code == 0
    assert "108.11 m²" in result.stdout and "1451 ft²" in result.stdout and "2020-03-23" in result.stdout


def test_a_misspelled_demo_is_a_wrong_call():
    result = CliRunner().invoke(commands, ["demo", "proprety"], catch_exceptions=False)
    assert result.exit_code == 2 and 'Did you mean "property"?' in result.stderr
