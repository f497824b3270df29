"""Words as they are printed. Only their place on the page tells them from other words, so none are found here."""

from fieldmark.extraction.values.value_type import ValueType

TEXT = ValueType(
    label="Text",
    about="A name, an address or other words.",
    read=lambda field, text, conventions: text,
    expects=lambda field, conventions: "text",
    identity=str.casefold,
    trim=lambda text: text.lstrip(":： ") or text,
)
