"""A field's keys as a clerk reads and types them."""

import re
from dataclasses import replace
from typing import Any

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values import TYPES, conventions, parse_typed
from fieldmark.review.planning.plan import TABLE, Slot
from fieldmark.review.translation import _

_WILD = {"#": "[0-9]", "@": "[A-Za-z]", "*": ".*"}


def kinds() -> dict[str, tuple[str, str]]:
    """Each type's name, and what it is for."""
    return {name: (_(kind.label), _(kind.about)) for name, kind in TYPES.items()}


def kind_name(kind: str) -> str:
    return _("Table") if kind == TABLE else kinds()[kind][0]


def checksums() -> dict[str, str]:
    return {
        "": _("Nothing"),
        "iban": _("IBAN (bank account)"),
        "bic": _("BIC (bank)"),
        "vat": _("VAT number with its country's letters"),
        "luhn": _("Card number"),
        "ean": _("Bar code (EAN)"),
        "isbn": _("ISBN (book)"),
        "abn": _("ABN (Australia)"),
        "cnpj": _("CNPJ (Brazil)"),
        "cpf": _("CPF (Brazil)"),
        "fr.siret": _("SIRET (France)"),
        "gstin": _("GSTIN (India)"),
        "jp.cn": _("Corporate number (Japan)"),
        "kr.brn": _("Business number (South Korea)"),
        "us.ein": _("EIN (United States)"),
    }


def remarks(slot: Slot) -> str:
    """What sets a field apart, for its line in the list."""
    field = slot.field
    notes = {
        _("required"): field.required,
        _("several"): field.many,
        _("only typed"): field.keyed,
        _("from a list"): slot.backing,
    }
    return ", ".join(note for note, holds in notes.items() if holds)


def pattern_of(shape: str) -> str:
    """`INV-####` as a regular expression. One that stands between slashes is taken as it is."""
    shape = shape.strip()
    if len(shape) > 2 and shape[0] == shape[-1] == "/":
        return shape[1:-1]
    return "".join(_WILD.get(sign) or re.escape(sign) for sign in re.sub(r"\*+", "*", shape))


def shape_of(pattern: str) -> str:
    shape = pattern
    for sign, expression in _WILD.items():
        shape = shape.replace(expression, sign)
    shape = re.sub(r"\\(.)", r"\1", shape)
    return shape if pattern_of(shape) == pattern else f"/{pattern}/"


def items_of(text: str, separators: str) -> tuple[str, ...]:
    """Choices or units, each once."""
    items = (" ".join(item.split()) for item in re.split(f"[{separators}]", text))
    firsts: dict[str, str] = {}
    for item in filter(None, items):
        firsts.setdefault(item.casefold(), item)
    return tuple(firsts.values())


def limit_field(field: Field) -> Field:
    return Field("limit", "date" if field.type == "date" else "number")


def limit_text(slot: Slot, key: str, locale: str) -> str:
    limit: str = getattr(slot.field, key)
    return slot.unread.get(key, limit.replace(".", conventions(locale).decimal))


def set_limit(slot: Slot, key: str, text: str, locale: str) -> None:
    limit = parse_typed(limit_field(slot.field), text, conventions(locale))
    slot.unread.pop(key, None)
    if limit is None and text.strip():
        slot.unread[key] = text
    set_key(slot, key, limit or "")


def set_key(slot: Slot, key: str, value: Any) -> None:
    slot.field = replace(slot.field, **{key: value})
