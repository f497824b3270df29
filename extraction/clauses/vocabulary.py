"""The small words of English, German, French, Spanish, Italian, Portuguese and Dutch, and a few of other languages."""

from functools import cache, lru_cache

from fieldmark.extraction.values.characters import bare
from fieldmark.extraction.values.number_words import spelled_numbers


def _words(text: str) -> frozenset[str]:
    return frozenset(text.casefold().split())


NEGATIONS = _words(
    "not no non never neither nor none nothing cannot without nicht kein keine keinen keinem keiner "
    "keines nie niemals weder ohne ne pas aucun aucune jamais ni sans nunca ningún ninguna ninguno sin "
    "mai nessun nessuna senza não nenhum nenhuma sem nem niet geen nooit zonder inte ikke ej не нет ни "
    "без 不 无 未 非 否 禁"
)
MODALS = _words(
    "shall must may will should can might muss müssen darf dürfen kann können soll sollen verpflichtet "
    "berechtigt doit doivent devra peut peuvent pourra debe deben deberá puede pueden podrá deve devono "
    "dovrà può possono potrà deverá pode poderá moet moeten mag zal zullen должен обязан может вправе 应 须 "
    "可"
)
DUTIES = _words("shall will must")
"""Modals that a drafter takes for each other."""
RECITALS = _words("whereas considérant attendu considerando premesso overwegende")
SCOPES = _words(
    "and or all any only solely except unless including excluding before after prior more less least most "
    "minimum maximum exclusive written oral best reasonable mutual sole jointly severally und oder alle "
    "nur außer vor nach mindestens höchstens schriftlich et ou tous toutes seulement sauf avant après "
    "écrit y todos todas sólo salvo antes después escrito tutti solo prima dopo scritto somente exceto "
    "depois alleen behalve voor na schriftelijk и или только кроме 和 或"
)
"""With `NEGATIONS` and `MODALS`, the words on which a sentence's meaning turns."""
OPPOSITES = _words("un in im ir il non dis des de ex on не")
"""Prefixes."""
PRONOUNS = _words(
    "he she it they him her them his hers its their himself herself itself er sie ihn ihm ihr sein seine ihre il elle"
)
BOILERPLATE = _words(
    "agreement agreements contract party parties section clause including provided pursuant respect vertrag vertrages "
    "partei parteien contrat partie contrato parte partes"
)
"""In contracts of every kind."""
PERIODS = _words(
    "day days week weeks month months year years hours business calendar working tag tage tagen wochen "
    "monat monate monaten jahr jahre jahren jours semaines mois an ans días meses años giorni mesi anni "
    "dias anos dagen weken maanden jaar"
)
LINKS = _words("of and the for de la le du des del da do di van von der den und et y e s")
"""May stand inside a name."""
PARTICLES = _words("de la le du del da di van von der den")
"""May begin a surname."""
STOP_WORDS = _words(
    "a an the of to in on at by for with from as and or nor but if then than that this these those such "
    "which who whom whose what when where whether it its he his him she her hers they their them we our "
    "us you your i me my s is are was were be been being has have had having do does did shall will would "
    "may might must can could should not no any all each other either neither both so also only under "
    "upon into within without between hereby herein hereof hereto hereunder thereof thereto therein there "
    "der die das den dem des ein eine einer eines einem einen und oder zu zur zum im ist sind wird werden "
    "von vom mit für auf aus bei nach nicht sich dass als auch dieser dieses diesem diese hat haben kann "
    "durch über sie er es le la les l d un une de du au aux et ou en dans par pour sur que qui ne pas est "
    "sont ce cette ces se son sa ses il elle sera avec tout toute el los las del al y o una por para con "
    "su sus lo este esta será gli i di della dei delle e che non per è da dal nel alla os do dos das em "
    "na ao com não um uma pelo pela het een van of te op voor met aan dat deze niet zijn door bij wordt "
    "zal"
)
LEGAL_FORMS = _words(
    "inc incorporated corp corporation co llc llp lllp lp ltd limited plc pty pte gmbh mbh ag kg ohg gbr "
    "ug sa sas sarl srl spa sl ltda lda bv nv ab oy aps kk bhd ооо"
)
TITLES = _words("mr mrs ms miss dr prof herr herrn frau mme mlle monsieur madame sr sra señor señora sig dhr mevrouw")
STREETS = _words(
    "street st avenue ave road rd boulevard blvd drive dr lane ln way place plaza parkway pkwy court square highway "
    "circle terrace center centre"
)
STREETS_FIRST = _words("rue avenue boulevard chemin allée quai calle avenida paseo via viale piazza corso rua praça")
DIVISIONS = _words(
    "section sections article articles clause clauses paragraph paragraphs subsection subparagraph "
    "chapter part art sec abschnitt artikel ziffer absatz abs teil kapitel chapitre titre alinéa artículo "
    "cláusula capítulo articolo artigo hoofdstuk статья раздел пункт"
)
ANNEXES = _words(
    "annex annexure appendix attachment exhibit schedule addendum rider anlage anhang annexe anexo "
    "apéndice allegato bijlage приложение 附件"
)
PAGES = _words("page pg p seite página pagina pág pag blad bladzijde strona стр страница")
TURNING = NEGATIONS | MODALS | SCOPES

_ALSO_WORDS = _words("due once un une una uno um uma ein eine einer eines einem einen een sei")


@cache
def _number_words() -> dict[str, int]:
    numbers = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
    for locale in "de", "fr", "es", "it", "pt", "nl":
        numbers |= spelled_numbers(locale)
    return {word: number for word, number in numbers.items() if word not in _ALSO_WORDS}


@lru_cache(1 << 12)
def whole_number(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) < 10 else _number_words().get(bare(word))


def is_number(word: str) -> bool:
    return word[0].isdigit() or whole_number(word) is not None
