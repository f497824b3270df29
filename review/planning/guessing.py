"""Guesses a field from what it is called and from some of its values."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.fields import Field
from fieldmark.extraction.values import Conventions, parse_typed, split_measure
from fieldmark.extraction.values.characters import plain, unaccented
from fieldmark.extraction.values.currencies import currency_spellings
from fieldmark.extraction.values.units import EVERYDAY
from fieldmark.review.planning.plan import name_for

MOST = 0.66
"""So many of a column's cells decide its type. The others may be totals, notes or slips."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CODES = vocabulary.NUMBER | _words(
    "code ref reference iban bic swift account acct konto zip postcode plz cep phone tel telephone fax po sku ean isbn "
    "cpf cnpj siret abn gstin idnr codigo codice ledger"
)
_MONEY = vocabulary.AMOUNT | vocabulary.TOTAL | vocabulary.NET | vocabulary.TAX
_MONEY |= _words("price cost fee balance debit credit preis saldo prix precio preco prezzo prijs € $ £")
_COUNTS = _words("quantity qty rate percent % hours menge anzahl quantite cantidad quantidade aantal 数量")
_DATES = vocabulary.DATE | {"due", "fallig", "echeance", "vencimiento", "vencimento"}
_KEYED = re.compile(
    r"\b(ledger|g/?l|nominal|cost cent\w*|approved by|entered by|notes?|comments?|sachkonto|kostenstelle|"
    r"bemerkung\w*|centre de cout\w*|centro de c[ou]st\w*|grootboek\w*)\b(?! n(o|umber))"
)


def guess_field(label: str, texts: Sequence[str], habits: Conventions) -> Field:
    """`texts` are values as they are typed or printed. Without any, the label decides."""
    values = [part for text in texts for part in text.split(" | ") if part.strip(" -–—?")]
    field = Field(name_for(label), _kind(label, values, habits), label, many=any(" | " in text for text in texts))
    unit = re.search(r"[(\[]\s*([^()\[\]]+?)\s*[)\]]\s*\Z", label)
    if unit and unit[1] in EVERYDAY and unit[1] != "%" and field.type in ("text", "number", "amount"):
        return replace(field, type="measure", units=(unit[1],))
    if field.type == "measure":
        found = filter(None, (parse_typed(field, value, habits) for value in values))
        units = tuple(dict.fromkeys(split_measure(value)[1] for value in found))
        return replace(field, units=units if len(values) > 2 else ())
    codes = {plain(value).upper().rstrip(".") for value in values}
    if field.type == "text" and len(values) > 1 and codes <= currency_spellings(habits.locale).keys():
        return replace(field, type="choice", choices=tuple(sorted(codes)))
    return field


def only_keyed(label: str) -> bool:
    """It sounds like the office's own, which no document prints."""
    return bool(_KEYED.search(unaccented(label.casefold())))


def names_a_field(text: str) -> bool:
    """It holds a word that labels often do, and values seldom."""
    return _says(text, _CODES | _MONEY | _COUNTS | _DATES | vocabulary.NAME | vocabulary.ADDRESS | vocabulary.BUYER)


def _says(label: str, meanings: frozenset[str]) -> bool:
    words = re.findall(r"[^\W_]+|[#№%€$£]", unaccented(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold()))
    # German and Dutch join their words, and Japanese has no spaces. The last part says what the thing is.
    ends = tuple(word for word in meanings if len(word) >= 5 or word == "nr" or word > "\u2e80")
    return any(word in meanings or word.endswith(ends) for word in words)


def _kind(label: str, values: Sequence[str], habits: Conventions) -> str:
    # "VAT 19%" heads an amount, and "VAT %" a rate.
    counted = _says(re.sub(r"\d ?%", "", label), _COUNTS) or bool(re.match(r"(?i)(number|no\.?) of\b", label))
    named = {
        "number": counted,
        "code": _says(label, _CODES),
        "date": _says(label, _DATES),
        "amount": _says(label, _MONEY),
    }
    if named["amount"] and named["date"]:  # "Total due"
        named["date"] = _says(label, vocabulary.DATE)
    named["code"] &= not _says(label, vocabulary.NAME)
    by_label = next((kind for kind, said in named.items() if said), "text")
    if not values:
        return by_label

    def mostly(pattern: str) -> bool:
        return sum(bool(re.search(pattern, value)) for value in values) >= MOST * len(values)

    def read_as(kind: str, **keys: tuple[str, ...]) -> bool:
        field = Field("guess", kind, units=keys.get("units", ()))
        either = (habits, replace(habits, decimal="," if habits.decimal == "." else "."))
        return sum(any(parse_typed(field, value, way) for way in either) for value in values) >= MOST * len(values)

    if read_as("checkbox") and mostly(r"\D"):
        return "checkbox"
    if by_label == "date" and (read_as("date") or mostly(r"\A[345]\d{4}\Z")):
        return "date"
    if read_as("date") and mostly(r"\d+\D+\d+\D+\d|[^\W\d]{3}") and (by_label != "code" or mostly(r"[^\W\d]{3} ")):
        return "date"
    if not mostly(r"\d"):
        return "text"
    if by_label == "code" or any(re.fullmatch(r"0\d+", value) for value in values):
        return "code"
    if mostly("%") and read_as("number"):
        return "number"
    if read_as("measure", units=EVERYDAY):
        return "measure"
    priced = any(re.search(r"[€$£¥₹]|\d[.,]\d\d(?!\d)", value) for value in values)
    if read_as("amount") and by_label != "number" and (priced or by_label == "amount"):
        return "amount"
    if read_as("number") and not mostly(r"\A\d{5,}\Z|[^\W\d]"):
        return "number"
    return "text" if mostly(r"[^\W\d]{3,}.* |\s.*[^\W\d]{3,}") else "code"
