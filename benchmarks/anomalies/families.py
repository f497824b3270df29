"""A company's own paper: PDFs made from one real contract, some with an anomaly planted in them."""

import calendar
import re
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from random import Random

from made_up.paper import A4, GREY, LETTER, Paper, font

from fieldmark.extraction.document import Document

KINDS = ("words deleted", "words inserted", "meaning turned", "sentence from elsewhere", "sentence deleted")
FACES = (("tiro", "tibo"), ("helv", "hebo"), ("cour", "cobo"), ("notos", "notosbo"), ("figo", "figbo"))
NUMBERINGS = ("{}.", "{})", "Section {}.", "§ {}", "Article {}", "{}.1", "({})")
FIRST = ("Ada", "Bruno", "Carmen", "Dmitri", "Elif", "Farid", "Greta", "Hiro", "Imani", "Keiko", "Noor", "Will")
LAST = ("Abara", "Berg", "Castillo", "Dunn", "Eriksen", "Fontaine", "Gupta", "Ito", "Kowalski", "Long", "Young")
TRADES = ("Logistics", "Foods", "Systems", "Medical Devices", "& Sons", "Energy Partners", "Labs", "Trading")
FORMS = (", Inc.", " LLC", " Ltd.", " GmbH", " Corporation", " Group", "")
MONTHS = calendar.month_name[1:]
OPTIONAL = (
    "Publicity. Neither side shall issue a press release about these arrangements unless the other has approved it.",
    "Audit. On ten days' notice, an independent auditor may inspect the records kept under this document. The side "
    "that asks for the audit bears its cost.",
    "Export Control. No technical data may be exported in breach of the export regulations that apply to it.",
)
INSERTIONS = (
    "at its sole discretion", "unless otherwise agreed", "to the extent practicable", "and its affiliates", "knowingly",
    "without any liability", "except in an emergency", "materially", "for a reasonable fee", "or any successor",
)  # fmt: skip
TURNS = (
    (r"\b(shall|will|may|does|is) not\b", r"\1"),
    (r"\b(shall|will) (?!not)", r"\1 not "),
    (r"\bshall\b(?! not)", "may"),
    (r"\bwithout\b", "with"),
    (r"\band\b", "or"),
    (r"\bprior to\b", "after"),
    (r"\b(?:\w+ \(\d+\)|\d+|one|two|three) (days|months|years)", r"ninety-nine (99) \1"),
)
_DATE = re.compile(rf"(?:{'|'.join(MONTHS)}) \d\d?, ?\d{{4}}|\d\d?(?:st|nd|rd|th) day of \w+,? \d{{4}}")
_NUMBER = re.compile(r"(?:Section )?\d\d?(?:\.\d\d?)*\.? (?=[A-Z])")
_SENTENCE_END = re.compile(r"(?<=[a-z)”\"]{2}\.) (?=[A-Z“])(?<!Mr\. )(?<!Inc\. )(?<!No\. )")


@dataclass
class Anomaly:
    kind: str
    before: str
    """Empty for a sentence from elsewhere."""
    after: str
    """Empty for a deleted sentence."""


@dataclass
class Member:
    pdf: bytes
    anomalies: list[Anomaly] = field(default_factory=list)


def clauses_of(document: Document) -> list[tuple[bool, list[str]]]:
    """Whether each is numbered, and its sentences. By rules of its own, so that the product does not set its test."""
    texts: list[str] = []
    for page in document.pages:
        for _, block in groupby(page.words, lambda word: word.block):
            text = "".join(word.text + " " * (not word.tight) for word in block).strip()
            if texts and (text[0].islower() or _NUMBER.fullmatch(texts[-1] + " A", 0, len(texts[-1]) + 1)):
                texts[-1] += " " + text
            elif not re.fullmatch(r"[-\s]*\d+[-\s]*", text):
                texts.append(text)
    starts = [_NUMBER.match(text) for text in texts[1:]]
    return [
        (bool(start), _SENTENCE_END.split(text[start.end() if start else 0 :]))
        for text, start in zip(texts[1:], starts, strict=True)
    ]


def whole_sentences(clauses: list[tuple[bool, list[str]]]) -> list[tuple[int, int]]:
    return [
        (clause, index)
        for clause, (_, sentences) in enumerate(clauses)
        for index, text in enumerate(sentences)
        if len(text.split()) >= 10 and text[0].isupper() and text.endswith(".")
    ]


def member(base: Document, parties: list[str], elsewhere: list[str], kinds: list[str], random: Random) -> Member:
    """With one anomaly of each of the `kinds`, each in a sentence of its own."""
    clauses, names = _filled_in(clauses_of(base), parties, random)
    spots, anomalies = whole_sentences(clauses), []
    own = [clauses[clause][1][index] for clause, index in spots]
    for kind in kinds:
        clause, index = spots.pop(random.randrange(len(spots)))
        while kind == "meaning turned" and not any(re.search(old, clauses[clause][1][index]) for old, _ in TURNS):
            clause, index = spots.pop(random.randrange(len(spots)))
        before = clauses[clause][1][index]
        if kind == "sentence from elsewhere":
            # As in the paper, some come from another chapter of the same contract.
            others = [text for text in own if text not in clauses[clause][1]] if random.random() < 0.3 else elsewhere
            anomalies.append(Anomaly(kind, "", random.choice(others or elsewhere)))
            clauses[clause][1][index] = f"{before} {anomalies[-1].after}"
        else:
            anomalies.append(Anomaly(kind, before, _altered(before, kind, random)))
            clauses[clause][1][index] = anomalies[-1].after
    if random.random() < 0.4:
        sentences = OPTIONAL[len(clauses) % len(OPTIONAL)]
        clauses.insert(whole_sentences(clauses)[-5][0], (True, [sentences]))
    return Member(_typeset(clauses, names[0], random), anomalies)


def _altered(text: str, kind: str, random: Random) -> str:
    words = text.split()
    if kind == "words deleted":
        at = random.randrange(1, len(words) - 4)
        return " ".join(words[:at] + words[at + random.randint(1, 4) :])
    if kind == "words inserted":
        at = random.randrange(1, len(words) - 1)
        return " ".join([*words[:at], random.choice(INSERTIONS), *words[at:]])
    if kind == "meaning turned":
        old, new = random.choice([turn for turn in TURNS if re.search(turn[0], text)])
        return re.sub(old, new, text, count=1)
    return ""


def _filled_in(clauses, parties: list[str], random: Random):
    """Other parties, by their full and short names, and other dates and amounts."""
    names, swaps = [], []
    for party in parties:
        if re.search(r"(?i)\b(inc|llc|ltd|corp\w*|co|company|l\.?p|limited|plc)\b", party):
            short = random.choice(LAST) + random.choice(("", "field", "ton", "wood"))
            name = f"{short} {random.choice(TRADES)}{random.choice(FORMS)}"
        else:
            short = random.choice(LAST)
            name = f"{random.choice(FIRST)} {random.choice(('', '', 'J. '))}{short}"
        names.append(name)
        words = party.replace(",", "").replace(".", "").split()
        swaps.append((r"(?i)\b" + r"[.,]* ".join(map(re.escape, words)) + r"\b", name.rstrip(".")))
        swaps.append((rf"\b{re.escape(words[0] if name.startswith(short) else words[-1])}\b", short))
    day, month, year = random.randint(1, 28), random.choice(MONTHS), random.randint(2015, 2026)
    swaps.append((_DATE, random.choice((f"{month} {day}, {year}", f"{day} {month} {year}", f"{day}/3/{year}"))))
    swaps.append((r"\$[\d,]*\d", f"${random.randint(1, 900) * 500:,}"))
    swaps.append((r"_{4,}", f"{random.choice(FIRST)} {random.choice(LAST)}"))

    def filled(text: str) -> str:
        for old, new in swaps:
            text = re.sub(old, new, text)
        return text

    return [(numbered, list(map(filled, sentences))) for numbered, sentences in clauses], names


@cache
def _width(word: str, face: str) -> float:
    return font(face).text_length(word + " ", 1)


def _wrapped(text: str, face: str, width: float) -> list[str]:
    """`Paper.wrap` measures the whole line at each word, which is too slow for contracts."""
    lines, left = [], 0.0
    for word in text.split():
        if _width(word, face) > left:
            lines.append([])
            left = width
        lines[-1].append(word)
        left -= _width(word, face)
    return list(map(" ".join, lines))


def _typeset(clauses, party: str, random: Random) -> bytes:
    regular, bold = random.choice(FACES)
    paper = Paper(regular, bold, random.choice((9, 10, 11, 12)), random.choice((A4, LETTER)))
    margin, numbering, leading = random.randint(50, 85), random.choice(NUMBERINGS), random.uniform(1.2, 1.5)
    footer = random.choice(("{}", "Page {}", "- {} -", f"{party} | Confidential | Page {{}}", "Initials: ____   {}"))
    header, hanging = random.choice(("", "CONFIDENTIAL", f"Agreement with {party}")), random.choice((0, 0, 70))
    y, number = 80.0, 0

    def frame() -> None:
        paper.text(margin, 40, header, 8, colour=GREY)
        paper.text(paper.width / 2, paper.height - 36, footer.format(len(paper.document)), 8, align="^")

    frame()
    for numbered, sentences in clauses:
        text = " ".join(filter(None, sentences))
        number += numbered
        label, indent = numbering.format(number) if numbered else "", hanging * numbered
        lines = _wrapped(
            text if indent else f"{label} {text}", regular, (paper.width - 2 * margin - indent) / paper.size
        )
        for index, line in enumerate(lines):
            if y > paper.height - 75:
                paper.turn_page()
                frame()
                y = 80.0
            if indent and not index:
                paper.text(margin, y, label, min(paper.size, 9), bold=True)
            paper.text(margin + indent, y, line)
            y += paper.size * leading
        y += paper.size * 0.8
    return paper.pdf()
