from dataclasses import replace

import pytest

from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.extraction.values import conventions
from fieldmark.resources.presets import PRESETS, load_preset
from fieldmark.review.planning import keys, rule_wording
from fieldmark.review.planning.faults import faults
from fieldmark.review.planning.fields_writer import save_fields_file
from fieldmark.review.planning.from_project import plan_from_schema
from fieldmark.review.planning.from_sheet import plan_from_sheet
from fieldmark.review.planning.guessing import guess_field
from fieldmark.review.planning.plan import written
from fieldmark.review.spreadsheets.headed import read_sheets
from fieldmark.review.spreadsheets.notation import SpreadsheetError
from tests.starting.spreadsheets import text_file


def headed(tmp_path, text, encoding="utf-8"):
    [sheet] = read_sheets(text_file(tmp_path / "a.csv", text, encoding), "de_DE")
    return sheet.under(sheet.heading_row)


@pytest.mark.parametrize(
    ("label", "texts", "kind"),
    [
        ("Rechnungsnummer", [], "code"),
        ("Total due", [], "amount"),
        ("Due", [], "date"),
        ("Account name", [], "text"),
        ("VAT number", [], "code"),
        ("VAT rate", ["19%", "7%"], "number"),
        ("Fläche (m²)", ["64,02"], "measure"),
        ("請求金額", ["12,000"], "amount"),
        ("Konto", ["4000", "4100"], "code"),
        ("Branch", ["007", "120"], "code"),
        ("Brutto", ["1.234,50", "80", "12,00", "offen"], "amount"),
        ("Eingang", ["2.1.27", "13.01.2027"], "date"),
        ("Date", ["46389", "46390"], "date"),
        ("Address", ["12 Harbour Road"], "text"),
        ("Pages", ["1", "0", "1"], "number"),
        ("Währung", ["EUR", "CHF"], "choice"),
    ],
)
def test_the_kind_follows_from_the_heading_and_the_values(label, texts, kind):
    assert guess_field(label, texts, conventions("de_DE")).type == kind


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('Name,Konto\n"Müller, Jan",0400\nBirch,0510\n', "utf-8-sig"),
        ("sep=;\r\nName;Konto\r\nMüller, Jan;0400\r\nBirch;0510\r\n", "cp1252"),
        ("Lieferanten, Stand 2027\n\nName\tKonto\n---\t---\nMüller, Jan\t0400\n\nName\tKonto\nBirch\t0510", "utf-16"),
        (';;\n;Lieferanten;\n;Name;Konto\n;Müller, Jan;="0400"\n; Birch ;0510\n;;\n', "utf-8"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rows(tmp_path, text, encoding):
    found = headed(tmp_path, text, encoding)
    assert (found.headings, found.rows) == (("Name", "Konto"), [("Müller, Jan", "0400"), ("Birch", "0510")])


@pytest.mark.parametrize(("last", "rows"), [("Summe;1.250,50", 2), ("Total;900,00", 3)])
def test_a_row_of_totals_is_left_out_but_not_a_supplier_of_that_name(tmp_path, last, rows):
    assert len(headed(tmp_path, f"Name;Limit\nAlder;1.200,00\nBirch;50,50\n{last}\n").rows) == rows


def test_currencies_are_known_however_they_are_typed():
    assert guess_field("Paid in", ["EUR", "eur", "ＧＢＰ", "Gbp."], conventions("en_GB")).choices == ("EUR", "GBP")


def test_a_row_with_too_many_cells_is_named(tmp_path):
    with pytest.raises(SpreadsheetError, match="row 3 has more cells"):
        headed(tmp_path, "Name,Konto\nAlder,1\nAcme, Inc.,2\nBirch,3\n")


@pytest.mark.parametrize("preset", PRESETS)
def test_a_saved_fields_file_gives_the_same_fields_in_the_same_order(tmp_path, preset):
    schema = load_preset(preset)
    schema = replace(schema, fields={"größe_m²": Field("größe_m²", "text", 'A "b" \\ c'), **schema.fields})
    save_fields_file(schema, tmp_path / "fields.toml")
    assert read_fields_file(tmp_path / "fields.toml").to_json() == schema.to_json()


def test_an_export_of_ours_gives_its_fields_back(tmp_path):
    text = "file,party,area,area_unit,area_confidence,status\na.pdf,A | B,64.02,m²,1,confirmed\n"
    assert plan_from_sheet(headed(tmp_path, text), "", "en_GB").schema().fields == {
        "party": Field("party", "text", many=True),
        "area": Field("area", "measure", units=("m²",)),
    }


def test_any_headings_give_fields_that_can_be_saved(tmp_path):
    plan = plan_from_sheet(headed(tmp_path, f"Status;Row;Total;total;#;a/b [c];{'long ' * 30};or\n"), "", "en_GB")
    assert (len(plan.slots), faults(plan)) == (8, [])


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_and_its_rules_pass_through_the_editor_unchanged(name):
    schema = load_preset(name, "en_GB")
    plan = plan_from_schema(schema)
    assert (plan.schema(), faults(plan)) == (schema, [])
    for rule in plan.rules:
        again = rule_wording.heard(plan, rule_wording.spoken(rule))
        assert [part for part in again if not isinstance(part, str)] == [
            part for part in rule if not isinstance(part, str)
        ]
        assert not rule_wording.fault(plan, again)


def test_labels_in_a_rule_are_found_whole_and_not_inside_quotes():
    fields = [Field("a", "amount", "Sum"), Field("b", "amount", "Sum due"), Field("c d", "text", "Kind")]
    plan = plan_from_schema(Schema(fields={field.name: field for field in fields}))
    assert written(rule_wording.heard(plan, "ABS(sum due) ≤ Sum or kind = 'Sum'")) == "abs(b) ≤ a or [c d] = 'Sum'"


@pytest.mark.parametrize("shape", ["INV-####", "@@ *.#", "/[0-9]{4}/", "", "(a)+"])
def test_a_shape_is_shown_as_she_typed_it(shape):
    assert keys.shape_of(keys.pattern_of(shape)) == shape
