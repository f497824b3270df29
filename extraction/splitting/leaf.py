"""What one page says about its place in a document: its number, its head, its title and how it ends."""

import re
from itertools import groupby
from typing import NamedTuple

from fieldmark.extraction.document import Page
from fieldmark.extraction.values.characters import fold

HEAD, PARTICULARS, FOOT = 0.3, 0.45, 0.85
"""In shares of the page's height. Title, number and date often stand below the letterhead and the address."""
BLANK = 12
"""A page with fewer letters and digits holds only specks, or a page number."""
COVER = 15
"""A page with a title and no more words than this is the cover of what follows."""
MOST_PAGES = 200

_PAGE = (
    r"page|pg|pag|pagina|seite|blatt|blz|side|sida|sivu|strona|strana|str|oldal|sayfa|folha|hoja|foglio|feuillet|sheet"
    r"|halaman|trang|страница|стр|лист|σελιδα|페이지"
)
_OF = r"of|von|van|de|di|sur|af|av|ze|z|od|din|dari|из|απο|/|\||\("
_NUMBERINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![^\W\d])(?:{_PAGE})[ .:#]*(?P<number>\d{{1,3}})(?: ?(?:{_OF}) ?(?P<count>\d{{1,3}}))?(?![.,/-]?\d)",
        r"第 ?(?P<number>\d{1,3}) ?[页頁](?:\W*共 ?(?P<count>\d{1,3}))?",
        r"(?<!\d)(?P<number>\d{1,3}) ?(?:/ ?(?P<count>\d{1,3}) ?)?(?:ページ|頁|페이지|쪽)",
    )
]
_AT_THE_EDGE = re.compile(rf"[-–(\[ ]*(?P<number>\d{{1,2}})(?: ?(?:{_OF}) ?(?P<count>\d{{1,2}}))?[-–)\] ]*")
_TITLE = re.compile(
    r"\b(invoice|receipt|statement|credit note|order|quotation|delivery note|contract|agreement|deed|application"
    r"|certificate|rechnung|gutschrift|lieferschein|angebot|mahnung|vertrag|facture|avoir|devis|contrat|factura|fatura"
    r"|fattura|factuur|faktura|lasku|recibo|nota fiscal|contrato|счет)\b"
    r"|請求書|領収書|納品書|发票|發票|세금계산서|청구서"
)
_GREETING = re.compile(r"^(dear |sehr geehrte|madame|monsieur|estimad|prezad|gentile |geachte )", re.MULTILINE)
_ENDING = re.compile(
    r"\b(grand total|total due|amount due|balance due|net due|invoice total|net total|totals?|thank you"
    r"|gesamtbetrag|rechnungsbetrag|endbetrag|zahlbetrag|bruttosumme|gesamtsumme"
    r"|net a payer|totale|totaal|a pagar|att betala|razem|итого)\b|合計|合计|합계"
)
_SIGNED = re.compile(
    r"/s/|_{8}|\b(by|name|title) ?:|^(signature|signed|unterschrift|firma|assinatura)\b|in witness|sincerely|yours"
    r"|regards|freundlichen|salutations|atentamente",
    re.MULTILINE,
)
_GOES_ON = re.compile(
    r"\b(carried forward|brought forward|continued|cont'd|continuation|ubertrag|fortsetzung|a reporter|suma y sigue"
    r"|a riportare|a transportar|vervolg|please turn over|bitte wenden)\b|次ページ|続く"
)
_BELONGS = re.compile(
    r"(exhibit|annex|appendix|attachment|schedule|anlage|anhang|annexe|anexo|allegato|bijlage) ([a-z]|\d\d?)( |$)"
    r"|([2-9]|\d\d)\. [^\W\d]{2,}(\.|( [^\W\d]+){1,4}\.)( |$)"
)
"""An annex, or a later clause with its heading."""
_DATE = re.compile(
    r"\d{1,4}[./年-]\d{1,2}[./月-]\d{1,4}|\b(?:\d{1,2}\.?[ -][^\W\d]{3,9}|[^\W\d]{3,9}\.? \d{1,2})[,.]?[ -]20\d\d\b"
)
_REFERENCE = re.compile(r"(?<![\w.,/$-])[a-z]{0,6}[-/]?\d[\w/-]{3,}(?![\w.,/-]*[.,]\d)")
_LABEL = re.compile(r"#|\b(no|nr|n°|nº|number|nummer|numero|ref)\b|nummer\b|番号|号码|번호")
_WORD = re.compile(r"[^\W\d_]{2,}")


class Numbering(NamedTuple):
    number: int
    total: int | None


def _rows(page: Page) -> list[tuple[float, list[str]]]:
    """The lines that stand side by side, from top to bottom, with how far down the upright page they are."""
    lines = []
    for _, group in groupby(page.words, lambda word: word.line):
        words = list(group)
        (x, y), box = words[0].box.centre, words[0].box
        across, down = ((x, y), (y, 1 - x), (1 - x, 1 - y), (1 - y, x))[page.quarter_turns]
        text = "".join(word.text + ("" if word.tight else " ") for word in words).strip()
        lines.append((down, across, box.width if page.quarter_turns % 2 else box.height, fold(text)))
    rows: list[tuple[float, list[tuple[float, str]]]] = []
    for down, across, height, text in sorted(lines):
        if not rows or down - rows[-1][0] > height / 2:
            rows.append((down, []))
        rows[-1][1].append((across, text))
    return [(down, [text for _, text in sorted(row)]) for down, row in rows]


def _numbering(rows: list[tuple[float, list[str]]]) -> Numbering | None:
    found = [match for _, lines in rows for way in _NUMBERINGS for match in way.finditer(" ".join(lines))]
    # In the middle of a page, "see page 4" is no numbering.
    edges = [" ".join(lines) for down, lines in rows if not HEAD < down < FOOT]
    found = [match for match in found if match["count"] or (match.string in edges and _stands_alone(match, rows))]
    for down, lines in (*rows[:1], *rows[-2:]):
        if not 1 - FOOT < down < FOOT:
            bare = [match for line in lines if (match := _AT_THE_EDGE.fullmatch(line))]
            found += [match for match in bare if match["count"] or len(lines) == 1]
    numberings = [Numbering(int(match["number"]), int(match["count"] or 0) or None) for match in found]
    likely = [one for one in numberings if 1 <= one.number <= (one.total or MOST_PAGES)]
    return min(likely, key=lambda one: one.total is None, default=None)


def _stands_alone(match: re.Match[str], rows: list[tuple[float, list[str]]]) -> bool:
    lines = next(lines for _, lines in rows if " ".join(lines) == match.string)
    return not any(match[0] in line and len(line.split()) > 8 and not line.endswith(match[0]) for line in lines)


def _words(text: str) -> frozenset[str]:
    return frozenset(word[:7] for word in _WORD.findall(text))


class Leaf:
    def __init__(self, page: Page) -> None:
        rows = _rows(page)
        texts = [(down, " ".join(lines)) for down, lines in rows]
        whole = "\n".join(text for _, text in texts)
        head = [lines for down, lines in rows if down < HEAD] or [lines for _, lines in rows[:3]]
        top = "\n".join(" ".join(lines) for lines in head)
        self.blank = sum(map(str.isalnum, whole)) < BLANK
        self.shape = min(page.width, page.height), max(page.width, page.height)
        self.numbering = _numbering(rows)
        self.head, self.words = _words(top), _words(whole)
        early = [lines for down, lines in rows if down < PARTICULARS] or head
        particulars = "\n".join(" ".join(lines) for lines in early)
        self.references = frozenset(_REFERENCE.findall(_DATE.sub(" ", particulars)))
        """Numbers in the head that may name the document, but also telephone numbers and postcodes."""
        self.labelled = frozenset(
            one
            for text in particulars.splitlines()
            for label in _LABEL.finditer(text)
            for one in _REFERENCE.findall(text[label.end() : label.end() + 24].lstrip(" .:#"))[:1]
            if one in self.references
        )
        self.numbers = frozenset(_REFERENCE.findall(_DATE.sub(" ", whole)))
        self.dates = frozenset(_DATE.findall(particulars))
        self.titled = any(len(line.split()) <= 6 and _TITLE.search(line) for lines in early for line in lines)
        lines = (" ".join(word.text for word in line) for _, line in groupby(page.words[:80], lambda word: word.line))
        self.titled |= any(line.isupper() and len(line.split()) <= 14 and _TITLE.search(fold(line)) for line in lines)
        self.signed = bool(_SIGNED.search("\n".join(text for _, text in texts[-12:])))
        self.greets = bool(_GREETING.search("\n".join(line for _, lines in rows for line in lines)))
        self.ends = bool(_ENDING.search("\n".join(text for _, text in texts[len(texts) // 3 :])))
        self.goes_on = bool(_GOES_ON.search("\n".join(text for _, text in texts[-8:] if len(text.split()) < 12)))
        self.went_on = any(_GOES_ON.search(line) for lines in head for line in lines if len(line.split()) < 8)
        self.opens_a_part = bool(texts and _BELONGS.match(texts[0][1]))
        self.is_a_cover = len(page.words) <= COVER and bool(_TITLE.search(whole)) and not (self.ends or self.dates)
        opening = [word.text for word in page.words[:12]]
        self.opens_mid_sentence = len(opening) == 12 and opening[0].islower() and sum(map(str.islower, opening)) > 7
