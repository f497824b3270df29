"""Make the demo's made-up property records and their true values: python benchmarks/made_up/deeds.py FOLDER

Every person, place and registry in them is invented. The demo's FOLDER is resources/samples/property.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from babel.dates import format_date
from babel.numbers import format_decimal
from paper import GREY, Paper, Sample, write_corpus

PILE = ("pt", "pt", "en", "en", "pt", "en", "pt", "en", "pt", "en")
"""Each language soon comes again, so that a visitor sees what one confirmed record teaches."""
WITH_HISTORY = {4, 5}
"""These begin with earlier entries, which push the property's description over the foot of the page."""
WITHOUT_COMMON_AREA = {6, 7}
LEFT, RIGHT, TOP, FOOT, LEADING = 72, 523, 84, 730, 19

NAMES = {
    "pt": {
        "people": "Helena Varzim Couto;Otávio Brandão Serpa;Iracema Toledo Pádua;Caetano Louzada Reis;Marília Quental "
        "Nobre;Anselmo Tavira Gouveia;Jandira Mourão Teles;Baltazar Viegas Lobo;Cecília Arantes Fontoura;Davi Outeiro",
        "streets": "Rua das Quaresmeiras;Avenida Serra Clara;Rua Ipê Dourado;Alameda dos Sabiás;Travessa do Moinho",
        "cities": "Vale Sereno;Santa Brisa;Porto das Garças;Campo Lindo do Sul;Monte Orvalho",
    },
    "en": {
        "people": "Imogen Thackwell;Rufus Penhallow;Odette Marchbank;Silas Underhay;Beatrix Fallowell;Corin Ashgrove;"
        "Tamsin Holloway Reed;Edmund Larkspur;Winifred Oakhurst;Jasper Nettlecombe",
        "streets": "Larkfield Road;Old Cooperage Lane;Heron Quay;Saltmarsh Avenue;Bellfounder Street",
        "cities": "Portwick;Eastmere;Upper Dunlow;Harrowgate Bay;Wexcombe",
    },
}


@dataclass
class Record:
    number: int
    made: date
    owner: str
    seller: str
    street: str
    house: int
    city: str
    flat: int
    private: Decimal
    common: Decimal | None
    price: Decimal


def portuguese(record: Record, random: Random) -> tuple[list[str], list[str], str]:
    """The heading, the paragraphs, and the record's number as it is printed."""
    unit = random.choice(("metros quadrados", "metros quadrados", "m²"))

    def area(size: Decimal) -> str:
        return f"{format_decimal(size, '#,##0.000', 'pt_BR')} {unit}"

    number, made = format_decimal(record.number, locale="pt_BR"), record.made
    areas = f"a área privativa de {area(record.private)}"
    if record.common:
        areas += f" e a área comum de {area(record.common)}, perfazendo a área total de "
        areas += area(record.private + record.common)
    title = format_date(made - timedelta(random.randint(20, 60)), "long", "pt_BR")
    paragraphs = [
        f"Aos {made.day} dias do mês de {format_date(made, 'MMMM', 'pt_BR')} do ano de {made.year}, faço o presente "
        f"registro na matrícula nº {number}, do Livro 2 desta serventia, à vista dos documentos que ficam arquivados.",
        f"O imóvel é o apartamento {record.flat}, do edifício situado na {record.street}, número {record.house}, na "
        f"cidade de {record.city}, com {areas}, cabendo-lhe uma vaga indeterminada na garagem coletiva.",
        f"Consta como proprietária {record.owner}, de nacionalidade brasileira, que o adquiriu de {record.seller} "
        f"pelo preço de R$ {format_decimal(record.price, '#,##0.00', 'pt_BR')}, conforme escritura pública de {title}. "
        f"O imposto de transmissão, de R$ {format_decimal(record.price / 50, '#,##0.00', 'pt_BR')}, foi recolhido.",
        "Não constam ônus, ações reais ou pessoais reipersecutórias sobre o imóvel. O referido é verdade e dou fé.",
    ]
    return ["Registro de Imóveis de Lugar Nenhum", "Certidão de inteiro teor"], paragraphs, number


def english(record: Record, random: Random) -> tuple[list[str], list[str], str]:
    unit = random.choice(("square feet", "square feet", "sq ft"))
    number, made = f"NW{record.number}", record.made
    day = f"{made.day}{'th' if 10 < made.day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(made.day % 10, 'th')}"
    areas = f"a private area of {record.private:,} {unit}"
    if record.common:
        areas += f" and a share in the common area of {record.common:,} {unit}, making a total area of "
        areas += f"{record.private + record.common:,} {unit}"
    title = format_date(made - timedelta(random.randint(20, 60)), "long", "en_GB")
    paragraphs = [
        f"This record is made on the {day} day of {format_date(made, 'MMMM', 'en_GB')} in the year {made.year} under "
        f"title number {number}, upon sight of the papers that are kept on file at this registry.",
        f"The property is flat {record.flat} in the building at number {record.house}, situated on {record.street}, in "
        f"the city of {record.city}, having {areas}, together with the right to park one car in the yard.",
        f"The registered owner is {record.owner}, who bought it from {record.seller} for the price of "
        f"£{record.price:,.2f} by a transfer of {title}. Duty of £{record.price / 50:,.2f} has been paid.",
        "No charge, caution or restriction is entered against the property. This is a true copy of the register.",
    ]
    return ["Land Registry of Nowhere", "Certificate of title"], paragraphs, number


WORDING = {"pt": portuguese, "en": english}
HISTORY = {
    "pt": "Av-{}. Averba-se, a requerimento dos interessados, que a convenção de condomínio foi alterada em assembleia "
    "geral, ficando arquivada nesta serventia a respectiva ata, sem prejuízo dos direitos de terceiros.",
    "en": "Note {}. At the request of the residents it is noted that the rules of the building were amended in general "
    "meeting, and that the minutes are kept at this registry, without prejudice to the rights of others.",
}
FOOTERS = {
    "pt": ("Documento fictício, criado para a demonstração do Fieldmark", "Página {}"),
    "en": ("A made-up document, for the Fieldmark demo", "Page {}"),
}


def invent(language: str, place: int, random: Random) -> Record:
    turn, names = PILE[:place].count(language), {kind: text.split(";") for kind, text in NAMES[language].items()}
    if language == "pt":
        private, common = Decimal(random.randint(4500, 14000)) / 100, Decimal(random.randint(1200, 4400)) / 100
    else:
        private, common = Decimal(random.randint(520, 1500)), Decimal(random.randint(90, 400))
    return Record(
        random.randint(10_000, 99_999),
        date(2020, 1, 1) + timedelta(random.randrange(1800)),
        *names["people"][2 * turn : 2 * turn + 2],
        names["streets"][turn],
        random.randint(3, 980),
        names["cities"][turn],
        10 * random.randint(1, 12) + random.randint(1, 4),
        private,
        None if place in WITHOUT_COMMON_AREA else common,
        Decimal(500 * random.randint(360, 1700)),
    )


def typeset(language: str, heading: list[str], paragraphs: list[str]) -> bytes:
    paper, middle = Paper("tiro", "tibo", 11.5), (LEFT + RIGHT) / 2

    def foot() -> None:
        note, number = FOOTERS[language]
        paper.rule(LEFT, RIGHT, 786, GREY)
        paper.text(LEFT, 800, note, 8.5, colour=GREY)
        paper.text(RIGHT, 800, number.format(len(paper.document)), 8.5, colour=GREY, align=">")

    paper.text(middle, TOP, heading[0].upper(), 15, bold=True, align="^")
    paper.text(middle, TOP + 22, heading[1], 12, align="^")
    paper.rule(LEFT, RIGHT, TOP + 36)
    y = TOP + 70
    for paragraph in paragraphs:
        for line in paper.wrap(paragraph, RIGHT - LEFT):
            if y > FOOT:
                foot()
                paper.turn_page()
                y = TOP
            paper.text(LEFT, y, line)
            y += LEADING
        y += 14
    foot()
    return paper.pdf()


def samples(seed: int) -> Iterator[Sample]:
    random = Random(seed)
    for place, language in enumerate(PILE):
        record = invent(language, place, random)
        heading, paragraphs, number = WORDING[language](record, random)
        if place in WITH_HISTORY:
            paragraphs[1:1] = (HISTORY[language].format(entry) for entry in range(1, 8))
        unit = "m²" if language == "pt" else "ft²"
        values = {
            "record_number": number,
            "record_date": record.made,
            "owner": record.owner,
            "street": record.street,
            "house_number": record.house,
            "city": record.city,
            "private_area": record.private,
            "private_area_unit": unit,
            "common_area": record.common or "",
            "common_area_unit": unit if record.common else "",
            "price": f"{record.price:.2f}",
        }
        name = f"{place + 1:02} {'matricula' if language == 'pt' else 'title'}.pdf"
        yield Sample(name, typeset(language, heading, paragraphs), values, [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    fields = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    write_corpus(options.folder, fields, "", samples(options.seed))


if __name__ == "__main__":
    main()
