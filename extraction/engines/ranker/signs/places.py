"""Whether a candidate stands in the place that the field's own label leaves for it, or in another's."""

import numpy as np

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.captions import Caption, captions
from fieldmark.extraction.engines.ranker.signs.scene import Scene, Signs
from fieldmark.extraction.study.tokens import LOWER, MARK, Flags

FILLS = "fills the label's place"
_TIE = 0.1
_SENTENCE = 12
"""A line of so many tokens goes on to other things."""


def caption_signs(scene: Scene) -> Signs:
    tokens, candidates, name = scene.study.tokens, scene.candidates, scene.field.name
    text, box = scene.field.type == "text", tokens.among(frozenset((TICKED, UNTICKED)))
    opens, fills, trails = np.zeros((3, len(candidates)))
    labels, others = np.zeros((2, tokens.count))
    empty = 0.0
    for caption in captions(scene.study, scene.label):
        own, best = (_strength(fit) for fit in (caption.fits[name], max(caption.fits.values())))
        labels[caption.words.first : caption.words.last + 1] = caption.clear
        if scene.label.means(vocabulary.LAW) and caption.lines and np.ptp(caption.lines[0]) > _SENTENCE:
            continue
        if not caption.lines:
            empty = max(empty, own * (own >= best and caption.clear))
            continue
        first, last = caption.lines[0]
        if own < best - _TIE:
            others[first : (last if last - first < _SENTENCE else first) + 1] = best - own
        elif not box[first : last + 1].any():
            # Two fields that fit alike, as with a key that occurs twice, are told apart by other signs.
            within = (candidates.first >= first) & (candidates.first <= (first if text else last))
            if within.any():
                opens = np.maximum(opens, own * (within & (candidates.first == candidates.first[within].min())))
                fills = np.maximum(fills, own * _fills(scene, caption, within))
                trails = np.maximum(trails, own * within * caption.trails)
    placed = opens.max(initial=0)
    # The label of a party may head a whole block, and a till prints several totals. Other signs know those better.
    party = scene.label.names_a_party and not scene.label.means(vocabulary.ADDRESS)
    total = scene.field.type == "amount" and scene.label.means(vocabulary.TOTAL)
    trust = 0.0 if total else 0.3 if party else 1.0
    return {
        "opens the label's place": (2.0 * trust, opens),
        FILLS: ((5.0 if text else 2.0) * trust, fills),
        "label comes after": (4.0, trails),
        "in another's place": (-4.0, others[candidates.first]),
        "holds a printed label": (-3.0, candidates.total(labels) > 0),
        "the label's place is empty": (
            0.0 if scene.field.type == "checkbox" else -0.5,
            np.full(len(candidates), empty * (not placed)),
        ),
    }


def _strength(fit: float) -> float:
    """A label that shares only a plain word such as "number" says next to nothing."""
    return min(max(fit - 0.25, 0) / 0.6, 1)


def _fills(scene: Scene, caption: Caption, within: Flags) -> Flags:
    """Of the candidates that begin in a label's place: all of its text, or the first value in it at its longest."""
    tokens, candidates = scene.study.tokens, scene.candidates
    if scene.field.type != "text":
        opening: Flags = within & (candidates.start == candidates.start[within].min())
        return np.asarray(opening & (candidates.end == candidates.end[opening].max()))
    lines = caption.lines
    # Notes and addresses go on for several lines. What stands under a name is mostly its address.
    kinds = np.concatenate([tokens.kind[first : last + 1] for first, last in lines])
    if not scene.label.means(vocabulary.ADDRESS) and (kinds == LOWER).sum() < (kinds > LOWER).sum() / 2:
        lines = lines[:1]
    end, whole = lines[-1].last, sum(line.last - line.first + 1 for line in lines)
    stop = (candidates.last == end - 1) & (tokens.kind[end] == MARK)
    return np.asarray(
        within & (candidates.last + stop == end) & (candidates.total(np.ones(tokens.count)) + stop == whole)
    )
