"""The lines of questions.jsonl: each settled field as a question on the document's text, in the shape of SQuAD."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.reading.running_text import RunningText
from fieldmark.review.labels.facts import Facts, spans_of

_COLUMNS = ("text", "answer_start", "value", "page", "sentence", "sentence_start")


def questions(document: Document, facts: Facts, schema: Schema) -> Iterator[dict[str, Any]]:
    """A field is left out unless each of its values is one stretch of the text. It is neither answered nor absent."""
    running = RunningText(document)
    for name, row, settled in facts.facts if document.words else ():
        if not row and (answered := _answered(document, running, settled.answer)):
            field, (context, answers) = schema.fields[name], answered
            yield {
                "field": name,
                "state": settled.how,
                "question": field.question or f"{field.label}?",
                "context": context,
                "is_impossible": not settled.answer,
                "answers": {column: [answer[at] for answer in answers] for at, column in enumerate(_COLUMNS)},
            }


def _answered(document: Document, running: RunningText, answer: Answer) -> tuple[str, list[tuple[Any, ...]]] | None:
    """The text lacks only the headers and footers that would cut an answer's sentence in two."""
    found, cut = [], set[int]()
    for value in answer:
        spans = spans_of(document, value)
        own = [word for span in spans for word in document.words_of(span)]
        if not own or not all(a < b and running.furniture.issuperset(range(a + 1, b)) for a, b in pairwise(own)):
            return None
        sentence = {*own, *(word for words in running.holding(own) for word in words)}
        first, last = min(sentence), max(sentence)
        cut |= set(range(first, last)) - sentence
        found.append((value, own, Span(spans[0].start, spans[-1].end), document.span(first, last)))
    cut -= {word for _, own, _, _ in found for word in own}
    gaps = {at for word in cut for at in range(document.starts[word], document.starts[word + 1])}
    text = "".join(letter for at, letter in enumerate(document.text) if at not in gaps) if gaps else document.text
    context, dropped = text.replace("\n", " "), sorted(gaps)

    def stretch(span: Span) -> tuple[str, int]:
        start, end = (at - bisect_left(dropped, at) for at in span)
        return context[start:end], start

    return context.rstrip(" "), [
        (*stretch(span), value.canonical, document.page_of[own[0]] + 1, *stretch(sentence))
        for value, own, span, sentence in found
    ]
