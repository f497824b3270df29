import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.answers import Value
from fieldmark.extraction.fields import FieldsError
from fieldmark.extraction.fields_file import check_schema
from fieldmark.extraction.rules import check, parse_rules

FIELDS = {
    "net": {"type": "amount", "label": "Net total"},
    "tax": {"type": "amount"},
    "total": {"type": "amount"},
    "fees": {"type": "amount", "many": True},
    "from": {"type": "date"},
    "due date": {"type": "date"},
    "currency": {"type": "choice", "choices": ["EUR", "USD"]},
    "land": {"type": "measure", "units": ["m²", "ha"]},
    "floor": {"type": "measure", "units": ["m²", "ha"]},
}
TABLES = {"items": {"count": {"type": "number"}, "price": {"type": "amount"}, "line": {"type": "amount"}}}


def schema(*rules, locale="en_US", **fields):
    return check_schema({"locale": locale, "rules": list(rules), "fields": FIELDS | fields, "tables": TABLES}, "f.toml")


def answers(values):
    return {name: tuple(Value(part) for part in text.split("|") if part) for name, text in values.items()}


def items(*rows):
    return {"items": [answers(dict(zip(("count", "price", "line"), row, strict=False))) for row in rows]}


def messages(rules, values, tables=None):
    return [failure.message for failure in check(rules, answers(values), tables or {})]


@pytest.mark.parametrize(
    ("rule", "values", "holds"),
    [
        ("net + tax == total", {"net": "0.10", "tax": "0.20", "total": "0.30"}, True),
        ("net + tax == total", {"net": "100.00", "tax": "19.00", "total": "119.01"}, True),
        ("net + tax == total", {"net": "100.00", "tax": "19.00", "total": "119.02"}, False),
        ("net + tax == total", {"net": "100.00", "tax": "", "total": "119.00"}, None),
        ("net + tax == total", {"net": "100.00", "total": "119.00"}, None),
        ("net == total", {"net": "100.00", "total": "100.01"}, False),
        ("net × 19% = tax", {"net": "858.75", "tax": "163.16"}, True),
        ("tax / net == 0.19", {"net": "858.75", "tax": "163.16"}, True),
        ("tax / net == 0.19", {"net": "0.00", "tax": "0.00"}, None),
        ("net - tax * 2 == (total + 1) / 2", {"net": "10.00", "tax": "2.00", "total": "11.00"}, True),
        ("round(net + tax, 0.05) == total", {"net": "9.40", "tax": "0.57", "total": "9.95"}, True),
        ("abs(total) == -total", {"total": "-5.00"}, True),
        ("0 <= tax <= net", {"net": "1.00", "tax": "2.00"}, False),
        ("net == total or net + tax == total", {"net": "1.00", "tax": "2.00", "total": "3.00"}, True),
        ("net == total or net + tax == total", {"net": "1.00", "total": "3.00"}, None),
        ("sum(fees) == total", {"fees": "1.00|2.00", "total": "3.00"}, True),
        ("count(fees) < 2", {"fees": "1.00|2.00"}, False),
        ("from <= [due date]", {"from": "2027-02-01", "due date": "2027-01-31"}, False),
        ("[due date] == from + 30", {"from": "2027-02-01", "due date": "2027-03-03"}, True),
        ("[due date] - from <= 29", {"from": "2027-02-01", "due date": "2027-03-03"}, False),
        ("from >= 2020-01-01", {"from": "2019-12-31"}, False),
        ("currency == 'EUR' or tax == 0", {"currency": "USD", "tax": "1.00"}, False),
        ("floor <= land", {"floor": "90 m²", "land": "80 m²"}, False),
        ("floor <= land", {"floor": "90 m²", "land": "1 ha"}, None),
    ],
)
def test_a_formula_holds_fails_or_lacks_an_operand(rule, values, holds):
    assert parse_rules(schema(rule))[0].holds(answers(values), {}) is holds
    assert len(messages(schema(rule), values)) == (holds is False)


def test_rounding_is_to_the_locales_smallest_coin():
    values = {"net": "1235.00", "tax": "123.00"}
    assert not messages(schema("net * 10% == tax", locale="ja_JP"), values)
    assert messages(schema("net * 10% == tax"), values) == ["Net total × 10% is 123.50, but Tax is 123.00"]


def test_a_sum_passes_over_empty_cells_but_not_over_unknown_ones():
    (rule,) = parse_rules(schema("sum(items.line) == net"))
    net = answers({"net": "5.00"})
    assert rule.holds(net, items(("1", "", "5.00"), ("1", "", ""))) is True
    assert rule.holds(net, items(("1", "", "5.00"), ("1", ""))) is None
    assert rule.holds(net, items(("1", "", ""))) is None
    assert rule.holds(net, items()) is None


def test_many_rows_do_not_excuse_a_large_difference():
    rows = items(*[("1", "", "1.00")] * 100)
    assert not messages(schema("sum(line) == net"), {"net": "100.05"}, rows)
    assert messages(schema("sum(line) == net"), {"net": "100.10"}, rows) == [
        "The sum of Line is 100.00, but Net total is 100.10"
    ]


def test_a_rule_within_a_row_names_the_cells_that_fail():
    rows = items(("3", "3.33", "10.00"), ("2", "4.00", "9.00"), ("", "1.00", "7.00"))
    (failure,) = check(schema("items.count * items.price == items.line"), {}, rows)
    assert failure.message == "Row 2: Count × Price is 8.00, but Line is 9.00"
    assert failure.cells == (("items", 1, "count"), ("items", 1, "price"), ("items", 1, "line"))


def test_a_failure_is_put_in_a_clerks_words():
    dates = {"from": "2027-02-01", "due date": "2027-01-31", "tax": "-1.00"}
    assert messages(schema("from <= [due date]", "0 <= tax"), dates) == [
        "From is 2027-02-01, but should not be after Due date, which is 2027-01-31",
        "Tax is -1.00, but should be at least 0",
    ]


@pytest.mark.parametrize(
    ("keys", "good", "bad", "message"),
    [
        ({"type": "code", "required": True}, "1", "", "Own is required"),
        ({"type": "code", "pattern": "A[0-9]+"}, "A12", "A12B", "Own does not have the form A[0-9]+"),
        ({"type": "amount", "min": 0}, "0.00", "-0.01", "Own is less than 0"),
        ({"type": "number", "max": 100}, "100", "100.5", "Own is more than 100"),
        ({"type": "date", "min": "2020-01-01"}, "2020-01-01", "2019-12-31", "Own is before 2020-01-01"),
        ({"type": "code", "checksum": "iban"}, "DE89 3704 0044 0532 0130 00", "DE89370400440532013001", "IBAN"),
        ({"type": "code", "checksum": "vat"}, "DE136695976", "DE136695977", "VAT"),
        ({"type": "code", "checksum": "br.vat"}, "16.727.230/0001-97", "16.727.230/0001-98", "VAT"),
        ({"type": "code", "checksum": "CPF"}, "390.533.447-05", "390.533.447-06", "CPF"),
        ({"type": "code", "checksum": "cnpj"}, "16.727.230/0001-97", "16.727.230/0001-98", "CNPJ"),
    ],
)
def test_a_field_can_make_demands_of_its_own_value(keys, good, bad, message):
    rules = schema(own=keys)
    assert messages(rules, {"own": good}) == messages(rules, {}) == []
    (complaint,) = messages(rules, {"own": bad})
    assert message in complaint


@pytest.mark.parametrize(
    ("rule", "remedy"),
    [
        ("net + tx == total", 'Did you mean "tax"?'),
        ("sum(items.lines) == net", 'Did you mean "items.line"?'),
        ("net + tax", "needs a comparison"),
        ("net + == total", 'after "+" it needs a field\'s name or a number, not "=="'),
        ("(net + tax == total", 'needs ")"'),
        ("from + [due date] == from", "From is a date"),
        ("from == net", "Compare like with like"),
        ("fees == net", "sum(fees)"),
        ("round(net, 2) == total", "Write 0.01"),
        ("net > 0 and tax > 0", "two rules"),
        ("1 == 1", "names no field"),
        ("__import__('os').getcwd() == net", 'no function "__import__"'),
        ("(" * 5000 + "net", "too long"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_rule_is_refused_with_its_place_and_remedy(rule, remedy):
    with pytest.raises(FieldsError, match=r"f\.toml, rule 2") as refusal:
        schema("net >= 0", rule)
    assert remedy in str(refusal.value)


TERMS = st.recursive(
    st.sampled_from([*FIELDS, "[due date]", "items.line", "price", "0", "2.5", "9999999999", "2027-01-02", "'x'", ")"]),
    lambda term: (
        st.builds("{} {} {}".format, term, st.sampled_from("+-*/"), term)
        | st.builds(str.format, st.sampled_from(["sum({})", "count({})", "abs({})", "round({}, 1)", "-{}"]), term)
    ),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.builds("{} {} {}".format, TERMS, st.sampled_from(["==", "<", ">=", "!="]), TERMS) | st.text(max_size=20))
def test_any_rule_is_either_refused_or_can_be_checked(rule):
    values = {"net": "0.00", "tax": "9" * 22 + ".99", "from": "2027-01-02", "fees": "1.00|2.00", "land": "1 ha"}
    with contextlib.suppress(FieldsError):
        rules = schema(rule)
        rows = items(("1", "2.00", "3.00"), ("", ""))
        assert bool(messages(rules, values, rows)) == (parse_rules(rules)[0].holds(answers(values), rows) is False)
