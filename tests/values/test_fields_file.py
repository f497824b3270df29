import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.fields import Field, FieldsError, Schema
from fieldmark.extraction.fields_file import check_schema, read_fields_file
from fieldmark.extraction.rules import check

GOOD = """\
name = "Belege"
locale = "de-de"
rules = ["sum(items.price) == total"]

[fields.total]
type = "Amount"
label = "Größe der Summe in €"
threshold = 0.995
min = 0

[fields.issued_on]
type = "date"
min = 2020-01-01

[tables.items.price]
type = "amount"
"""


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "fields.toml"
    path.write_bytes(text.encode(encoding))
    return read_fields_file(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_fields_file_is_read_however_notepad_saved_it(tmp_path, encoding):
    assert load(tmp_path, GOOD.replace("\n", "\r\n"), encoding) == Schema(
        "Belege",
        "de_DE",
        ("sum(items.price) == total",),
        {
            "total": Field("total", "amount", "Größe der Summe in €", threshold=0.995, min="0"),
            "issued_on": Field("issued_on", "date", "Issued on", min="2020-01-01"),
        },
        {"items": {"price": Field("price", "amount")}},
    )


def test_fields_come_back_whole_from_the_project_file(tmp_path):
    schema = load(tmp_path, GOOD)
    assert (
        Schema.from_described(json.loads(schema.to_json())) == schema == check_schema(schema.described(), "The fields")
    )


def test_a_project_may_have_no_fields(tmp_path):
    assert load(tmp_path, 'name = "Contracts"').fields == {}


@pytest.mark.parametrize(
    ("text", "place", "remedy"),
    [
        ('[fields.a]\ntype = "amout"', "fields.a.type", 'Did you mean "amount"?'),
        ('[fields.a]\ntype = "boolean"', "fields.a.type", 'Did you mean "checkbox"?'),
        ('[fields.a]\nlabel = "A"', "fields.a.type", "Use one of text, code, date"),
        ('[fields.a]\ntype = "text"\nlable = "A"', "fields.a.lable", 'Did you mean "label"?'),
        ('[field.a]\ntype = "text"', "field", 'Did you mean "fields"?'),
        ('[fields.a]\ntype = "text"\nrules = []', "fields.a.rules", "Move it to the top"),
        ('[fields.a]\ntype = "text"\nmany = "yes"', "fields.a.many", "many = true"),
        ('[fields.a]\ntype = "text"\nthreshold = 98', "fields.a.threshold", "threshold = 0.98"),
        ('[fields.a]\ntype = "choice"', "fields.a.choices", "choices = ["),
        ('[fields.a]\ntype = "choice"\nchoices = "a, b"', "fields.a.choices", "choices = ["),
        ('[fields.a]\ntype = "text"\nunits = ["kg"]', "fields.a.units", "only for the type measure"),
        ('[fields.a]\ntype = "code"\npattern = "("', "fields.a.pattern", "not a regular expression"),
        ('[fields.a]\ntype = "code"\nchecksum = "ibann"', "fields.a.checksum", 'Did you mean "iban"?'),
        ('[fields.a]\ntype = "date"\nmin = 5', "fields.a.min", "min = 2027-01-31"),
        ('[fields.a]\ntype = "number"\nmin = 5\nmax = 1', "fields.a.min", "Swap"),
        ('[fields.File]\ntype = "text"', "fields.File", "another name"),
        ('[fields.status]\ntype = "text"', "fields.status", "another name"),
        ('[tables.t.row]\ntype = "text"', "tables.t.row", "another name"),
        ('[fields.a]\ntype = "measure"\n[fields.a_unit]\ntype = "text"', "fields.a_unit", "another name"),
        ('[fields.a]\ntype = "text"\n[fields.a_confidence]\ntype = "text"', "fields.a_confidence", "another name"),
        ('[fields.t]\ntype = "text"\n[tables.t.a]\ntype = "text"', "tables.t", "another name"),
        ('[tables."../t".a]\ntype = "text"', "tables.../t", "letters, digits and _"),
        ('[tables.t]\ntype = "text"', "tables.t.type", "[tables.t.NAME]"),
        ('[[fields]]\ntype = "text"', "fields", "[fields.NAME]"),
        ('locale = "en_UX"', "locale", "Did you mean"),
        ("[fields.a]\ntype = text", "line 2", "double quotes"),
    ],
)
def test_a_bad_fields_file_is_refused_with_the_place_and_the_remedy(tmp_path, text, place, remedy):
    with pytest.raises(FieldsError, match=r"fields\.toml") as refusal:
        load(tmp_path, text)
    assert place in str(refusal.value)
    assert remedy in str(refusal.value)


def test_all_faults_are_told_at_once(tmp_path):
    with pytest.raises(FieldsError) as refusal:
        load(tmp_path, '[fields.a]\ntype = "x"\n[fields.b]\ntype = "y"')
    assert len(str(refusal.value).splitlines()) == 2


def test_a_missing_or_binary_file_is_named(tmp_path):
    with pytest.raises(FieldsError, match=r"gone\.toml cannot be opened"):
        read_fields_file(tmp_path / "gone.toml")
    (tmp_path / "scan.png").write_bytes(bytes(range(256)) * 9)
    with pytest.raises(FieldsError, match=r"scan\.png is not"):
        read_fields_file(tmp_path / "scan.png")


KEYS = st.sampled_from(["fields", "tables", "a", "locale", "rules", *vars(Field("a", "text"))])
LEAVES = st.sampled_from(["date", "number", "choice", "iban", "", "(", "de", True, 0, 1.5, float("nan"), [], ["a"], {}])
FIELD = st.builds(lambda kind, keys: {"type": kind} | keys, LEAVES, st.dictionaries(KEYS, LEAVES, max_size=2))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.recursive(LEAVES, lambda inner: st.dictionaries(KEYS, inner, max_size=3)).map(lambda inner: {"tables": inner})
    | st.dictionaries(KEYS, LEAVES, max_size=2)
    | FIELD.map(lambda field: {"fields": {"a": field}})
)
def test_any_description_is_either_refused_or_usable(top):
    with contextlib.suppress(FieldsError):
        schema = check_schema(top, "The fields")
        assert Schema.from_described(json.loads(schema.to_json())) == schema
        assert check(schema, {}, {}) == []
