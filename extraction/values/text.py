"""Words as they are printed. Only their place on the page tells them from other words, so none are found here."""

from fieldmark.extraction.values.value_type import ValueType

TEXT = ValueType(
    lambda field, text, conventions: text,
    lambda field, conventions: "text",
    identity=str.casefold,
    trim=lambda text: text.lstrip(":： ") or text,
)
