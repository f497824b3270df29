"""What a name, an address or any other text looks like, and where it begins and ends."""

import numpy as np

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.captions import COLON
from fieldmark.extraction.engines.ranker.signs.scene import Scene, Signs
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.tokens import LOWER, NUMBER, Flags, Tokens, split
from fieldmark.extraction.values.characters import fold

_QUOTE = frozenset('“”"«»')
_BRACKET = frozenset("(（")


def text_signs(scene: Scene) -> Signs:
    tokens, candidates, label = scene.study.tokens, scene.candidates, scene.label
    first, last = candidates.first, candidates.last
    opens, closes = tokens.opening[first], tokens.closing[last + tokens.among(frozenset(",;."))[last + 1]]
    address = label.means(vocabulary.ADDRESS)
    issuer = not address and label.means(vocabulary.SELLER)
    party = issuer or (not address and label.names_a_party)
    return (
        _edges(scene, opens, closes, address=address, party=party)
        | _contents(scene, address=address, party=party)
        | _names(scene, opens * closes, address=address, party=party)
        | _addresses(scene, address=address)
        | (_titles(scene) if _asks_for_a_title(scene) else {})
        | {"heads the page": (4.0 if issuer else 2.0 if address else 0.0, np.exp(-tokens.row[first] / 4))}
    )


def _edges(scene: Scene, opens: Floats, closes: Floats, *, address: bool, party: bool) -> Signs:
    tokens, candidates = scene.study.tokens, scene.candidates
    first, last = candidates.first, candidates.last
    colon, bracket, capital = tokens.among(COLON), tokens.among(_BRACKET), tokens.kind > LOWER
    long_words = np.cumsum(np.append(0, (tokens.length > 3) & tokens.lettered))
    nothing_follows = long_words[tokens.line_last[last] + 1] == long_words[last + 1]
    numbered = (bracket[last + 1] | (tokens.kind[last + 1] == NUMBER)) & nothing_follows
    lines = 1 + candidates.total(tokens.closing) - tokens.closing[last]
    comma, near = tokens.among(frozenset(",")), scene.study.neighbours
    goes_on = comma[tokens.line_last[last]] & (last + 1 >= tokens.line_last[last]) & (near.below[last] >= 0)
    went_before = comma[first - 1] & (first == tokens.line_first[first])
    return {
        "bias": (-1.5, np.ones(len(first))),
        "opens": (1.5, np.maximum(opens, colon[first - 1])),
        "closes": (2.0, closes),
        "splits a name": (-1.0, (capital[first - 1] & capital[first]) * (1 - opens) + capital[last + 1] * (1 - closes)),
        "closes but for a number": (1.5 if party else 0.5, numbered * (1 - closes)),
        "leaves a bracket open": (-2.5, candidates.total(bracket) != candidates.total(tokens.among(frozenset(")）")))),
        "lines": (0.9 if address else -2.0, np.minimum(lines - 1, 3 if address else 1.5)),
        "breaks off at a line's comma": (-1.5 if address else 0.0, goes_on.astype(float) + went_before),
        "many lines": (-1.0, np.maximum(lines - 4, 0)),
        "crosses blocks": (-1.0, (tokens.block[first] != tokens.block[last]) & (tokens.row[first] != tokens.row[last])),
        "is a label": (-3.0, colon[last + 1]),
    }


def _contents(scene: Scene, *, address: bool, party: bool) -> Signs:
    tokens, candidates, label = scene.study.tokens, scene.candidates, scene.label
    before_colon = tokens.among(COLON)[scene.study.neighbours.right]
    street = label.means(vocabulary.STREET_NAME)
    contact = bool(vocabulary.CONTACT.intersection(label.terms)) or label.means(vocabulary.NUMBER)
    rival = (scene.matches[:, -1] > 0) & ~tokens.among(vocabulary.ORGANISATION)

    def holds(flags: Flags) -> Flags:
        return candidates.total(flags) > 0

    return {
        "holds a quote": (-3.0, holds(tokens.among(_QUOTE))),
        "holds a date": (-3.0, holds(scene.dated())),
        "holds a colon": (-3.0, np.minimum(candidates.total(before_colon) - before_colon[candidates.last], 2)),
        "holds the label": (
            -1.0 if party or address or street else -2.5,
            holds(scene.matches[:, :-2].max(1, initial=0) > 0.85),
        ),
        "holds another label": (0.0 if address else -2.5, holds(rival)),
        "holds a contact": (0.0 if contact else -3.5, holds(tokens.among(vocabulary.CONTACT))),
        "holds a heading": (-2.5, holds(_ending_in(scene, vocabulary.HEADING))),
        "lower case": (0.0 if contact else -1.5, np.minimum(candidates.total(_lower(scene)), 4) / 2),
        "few letters": (-2.5, np.array([len(key) < 4 for key in candidates.keys])),
        "no letters": (0.0 if contact else -4.0, ~holds(tokens.lettered)),
        "numbers": (
            0.0 if address else -2.0 if party else -0.7,
            np.minimum(candidates.total(tokens.kind == NUMBER), 3) / 2,
        ),
    }


def _names(scene: Scene, alone: Floats, *, address: bool, party: bool) -> Signs:
    tokens, candidates, label = scene.study.tokens, scene.candidates, scene.label
    first, last, before = candidates.first, candidates.last, scene.study.neighbours.word_before
    firm, comma, capital = tokens.among(vocabulary.ORGANISATION), tokens.among(frozenset(",")), tokens.kind > LOWER
    words, lower, firms = (candidates.total(flags) for flags in (tokens.lettered, _lower(scene), firm))
    joined = candidates.total(tokens.each(lambda word: any(form in word for form in vocabulary.JOINED_FIRMS))) > 0
    ends_firm = firm[last] | (firm[last - 1] & ~tokens.lettered[last] & (last > first))
    proper = capital[first] & (tokens.kind[first - 1] == LOWER) & ~capital[last + 1] & (lower <= 1) & (alone < 0.5)
    link = name_links(tokens)
    whole = proper & ~link[first - 1] & ~link[last + 1] & capital[last] & (lower == 0)
    whole &= candidates.total(tokens.kind == NUMBER) + candidates.total(comma) == 0
    filler = tokens.among(vocabulary.FILLERS - vocabulary.AND | {"to", "as", "be", "will", "em", "na", "no"})
    cue = before[first]
    for _ in range(3):
        cue = np.where(filler[cue], before[cue], cue)
    territory = tokens.among(vocabulary.TERRITORY)
    named_place = (
        proper & territory[before[before[first]]] & tokens.among(vocabulary.OF)[first - 1] & (words == last - first + 1)
    )
    named_place &= (words <= 3) & (lower == 0) & (candidates.total(territory) == 0)
    introduced = tokens.among(vocabulary.PARTY | vocabulary.AND)[first - 1]
    # As in: Acme Ltd (the "Seller"), or: Acme Ltd, a company of Wales.
    ahead = np.minimum(last[:, None] + np.arange(1, 4), tokens.count)
    defined = tokens.among(_BRACKET)[ahead[:, 0]] & tokens.among(_QUOTE)[ahead].any(axis=1)
    article = tokens.among(frozenset(("a", "an"))) & (tokens.kind == LOWER)
    described = comma[ahead[:, 0]] & article[ahead[:, 1]]
    return {
        "is then defined": (
            2.5 if label.means(vocabulary.PARTY) else 0.0,
            proper & (defined | described) & (words > 1),
        ),
        "describes a firm": (-5.0 if party else 0.0, article[first - 1] & (firms > 0)),
        "proper name in prose": (2.0, proper),
        "whole name in prose": (0.0, whole),
        "name after its label": (
            0.0 if party or label.means(vocabulary.LAW) else 6.0,
            whole * scene.closeness[cue],
        ),
        "cuts a name at its link": (-2.0, link[first - 1] | link[last + 1]),
        "names a territory": (7.0 if label.means(vocabulary.LAW) else 0.0, named_place),
        "introduced as a party": (2.0 if label.means(vocabulary.PARTY) else 0.0, proper & introduced & (words > 1)),
        "runs past a comma": (-2.0 if party else 0.0, candidates.total(comma[:-1] & ~firm[1:]) > 0),
        "stops short of a firm": (-1.5, firm[last + 1] | (comma[last + 1] & firm[np.minimum(last + 2, tokens.count)])),
        "names a firm": (3.0 if party else -3.0 if address else 0.5, ((firms > 0) & (words > firms)) | joined),
        "ends as a firm": (1.5 if party else 0.0, ends_firm & (words > firms)),
    }


def name_links(tokens: Tokens) -> Flags:
    """The small words inside a name, as in "Ana van der Berg" or "Juiz de Fora"."""
    small, capital = tokens.among(vocabulary.NAME_LINKS) & (tokens.kind == LOWER), tokens.kind > LOWER
    before, after = (np.roll(capital, step) | (np.roll(small, step) & np.roll(capital, 2 * step)) for step in (1, -1))
    return np.asarray(small & before & after)


def _lower(scene: Scene) -> Flags:
    lower: Flags = (scene.study.tokens.kind == LOWER) & ~name_links(scene.study.tokens)
    return lower


def _addresses(scene: Scene, *, address: bool) -> Signs:
    tokens, candidates = scene.study.tokens, scene.candidates
    street = _ending_in(scene, vocabulary.STREET)
    postal = tokens.each(lambda word: word.isdigit() and 4 <= len(word) <= 6) > 0
    worded = candidates.total(tokens.lettered) > 1
    return {
        "names a street": (
            2.5 if address else 5.0 if scene.label.means(vocabulary.STREET_NAME) else -2.0,
            np.minimum(candidates.total(street), 2) ** 0.5,
        ),
        "opens with a street": (2.0 if address else 0.0, scene.line_has(street)[candidates.first]),
        "has a postcode": (3.0 if address else 0.0, (candidates.total(postal) > 0) & worded),
        "ends after the postcode": (1.0 if address else 0.0, scene.line_has(postal)[candidates.last]),
    }


def _asks_for_a_title(scene: Scene) -> bool:
    """For that of a contract. "Title" alone may as well be a person's."""
    words = {fold(word) for word in split(f"{scene.field.label} {scene.field.question}")}
    return bool(words & vocabulary.TITLE and words & vocabulary.INSTRUMENT)


def _titles(scene: Scene) -> Signs:
    """A contract's title has no caption. What follows "Title:" is the office of someone who signs."""
    tokens, candidates = scene.study.tokens, scene.candidates
    first, last, block = candidates.first, candidates.last, np.append(scene.study.tokens.block, -1)
    heading = (first == tokens.line_first[first]) & (last == tokens.line_last[last])
    heading &= candidates.total(_ending_in(scene, vocabulary.INSTRUMENT)) > 0
    heading &= (candidates.total(_lower(scene)) <= 1) & (candidates.total(tokens.kind == NUMBER) == 0)
    early = heading * np.exp(-tokens.row[first] / 20)
    link, opens = tokens.among(frozenset({"and", "&", ","})), block[first - 1] != block[first]
    return {
        "names the document": (15.0, early),
        "is a whole heading": (4.0, early * opens * (block[last + 1] != block[last])),
        "is the end of a title": (-4.0, link[first] | link[first - 1] | ((first == last) & ~opens)),
        "follows a caption": (-9.0, tokens.among(COLON)[first - 1]),
        "has a firm in its title": (-4.0, candidates.total(tokens.among(vocabulary.ORGANISATION)) > 0),
    }


def _ending_in(scene: Scene, words: frozenset[str]) -> Flags:
    """The words, and compounds of the longer ones, as in "Bahnhofstrasse"."""
    endings = tuple(word for word in words if len(word) > 5)
    return scene.study.tokens.each(lambda token: token in words or token.endswith(endings)) > 0
