"""Holds a prediction against the lists: a name takes the list's spelling, and brings its other fields along."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from fieldmark.extraction.answers import Answer, Extraction, Prediction, Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.values import same
from fieldmark.review.lists.catalogue import Lists
from fieldmark.review.translation import _

ASKED = 0.5
"""The most confidence in a value that the list does not bear out. Below it, the list overrules the page."""
MOST_OTHERS = 4


def with_lists(
    lists: Lists, schema: Schema, extraction: Extraction, document: Document, settled: Mapping[str, Answer]
) -> Extraction:
    fields = dict(extraction.fields)
    for name in lists.fills:
        if name in fields:
            fields[name] = _matched(lists, name, fields[name], document)
        source = Prediction(settled[name], 1.0) if name in settled else fields.get(name)
        for other, values in lists.going_with(name, source.answer, document).items() if source else ():
            if values and source:
                fields[other] = _filled(schema.fields[other], fields.get(other), values, source)
    return replace(extraction, fields=fields)


def printed_entries(lists: Lists, name: str, document: Document) -> Iterator[Value]:
    """The lines of a document that are entries of the list, whole or after a label."""
    listing, words = lists.listing(name), document.words
    for _line, group in groupby(range(len(words)), lambda word: (document.page_of[word], words[word].line)):
        line = list(group)
        for first in (line[0], *(word + 1 for word in line[:-1] if words[word].text.endswith(":"))):
            spans = [document.span(first, line[-1])]
            if entry := listing.exactly(document.printed(spans)):
                yield Value(entry, document.printed(spans), document.places(spans), "list")


def _matched(lists: Lists, name: str, guess: Prediction, document: Document) -> Prediction:
    def listed(value: Value) -> Value | None:
        match = lists.match(name, value.canonical)
        return replace(value, canonical=match.name, source="list") if match else None

    match = lists.match(name, guess.answer[0].canonical) if guess.answer else None
    found = [*filter(None, map(listed, guess.others)), *printed_entries(lists, name, document)]
    answer, confidence, reason = guess.answer, min(guess.confidence, ASKED), _("It is not in your list.")
    if match:
        answer = (replace(guess.answer[0], canonical=match.name, source="list"),)
        reason = _("It is in your list.") if match.exact else _("It is like this name in your list, but not the same.")
        confidence = guess.confidence if match.exact else confidence
    elif found and (guess.confidence < ASKED or not answer):
        answer, reason = (found[0],), _("It is in your list, and on the page.")
    elif not answer:
        return guess
    firsts = {value.canonical: value for value in answer}
    for value in (*(() if match and match.exact else guess.answer), *found, *guess.others):
        firsts.setdefault(value.canonical, value)
    others = tuple(firsts.values())[1 : MOST_OTHERS + 1]
    return replace(guess, answer=answer, confidence=confidence, others=others, reasons=(reason, *guess.reasons))


def disputes(field: Field, guess: Prediction | None, listed: Value) -> bool:
    """The page seems to say otherwise. A bank account that has changed must be seen, and not be papered over."""
    read = [value for value in guess.answer if value.source != "list"] if guess and guess.confidence >= ASKED else []
    return bool(read) and not same(field, read[0].canonical, listed.canonical)


def _filled(field: Field, guess: Prediction | None, values: list[Value], source: Prediction) -> Prediction:
    entry, read = source.answer[0].canonical, (*guess.answer, *guess.others) if guess else ()
    values = sorted(values, key=lambda value: not value.places)
    if guess and all(disputes(field, guess, value) for value in values):
        reason = _("Your list has {value} for {name}.").format(value=values[0].canonical, name=entry)
        return replace(guess, confidence=ASKED, others=(*values, *guess.others), reasons=(reason, *guess.reasons))
    doubted = len(values) > 1 or not (field.keyed or values[0].places or (guess and not guess.answer))
    reason = _("Your list has more than one for {name}.") if len(values) > 1 else _("From your list, for {name}.")
    others = (*values[1:], *(value for value in read if not same(field, value.canonical, values[0].canonical)))
    confidence = min(source.confidence, ASKED if doubted else 1)
    return Prediction((values[0],), confidence, others[:MOST_OTHERS], (reason.format(name=entry),))
