"""Make a corpus of filled-in, made-up application forms, to measure how well a form is learned from one example.

The applicant, the spouse and a representative have the same keys. Parts and values may be left out, long values push
the rest down, and the stays abroad repeat up to nine times, onto a second page. The first document of each form is
filled in completely, like the "golden" one in Or and Urbach's paper on extraction by diff.
"""

import argparse
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random

from paper import A4, GREY, LETTER, Paper, Sample, scan, scanned_file, write_corpus

GIVEN = "Alma,Bruno,Chidi,Dana,Emil,Farah,Goran,Hana,Ines,Jun,Kofi,Lena,Mary Ann,Nils,Omar,Priya,Rosa,Jean-Luc,May"
FAMILY = "Abara,Berg,Costa,de la Vega,Eriksen,Fontaine,Gill,Haddad,Ito,Kowal,Lindqvist,Mensah,Novak,O'Dea,van Dijk,Day"
STREETS = "Alder Road,Mill Lane,Old Harbour Street,Station Approach,Kiln Close,Upper Orchard Terrace,Weavers Row"
TOWNS = "Eastmere,Norbury Cross,Port Ansel,Kelderby,Saint Orla,Wexcombe"
JOBS = "Nurse,Welder,Bus driver,Research assistant,Cook,Primary school teacher,Accountant,Student,Software tester,Baker"
COUNTRIES = "Canada,Ghana,New Zealand,Peru,Japan,United Arab Emirates,Norway,South Africa,India,Costa Rica,Italy,Chile"
PURPOSES = "Holiday,Conference,Family visit,Seasonal work,Language course,Medical care"
REASONS = (
    "I have been offered a permanent post.",
    "My course starts in the autumn and lasts three years.",
    "We wish to live near my parents, who need daily care.",
    "My employer is moving our whole team to its new office.",
    "The date on my present permit has nearly passed.",
    "I have already found a flat and a school for the children.",
)
PERMITS = ("Work", "Study", "Family")
SPOUSE = ("given_name", "family_name", "born", "job")
NOTICE = (
    "Answer every question that applies to you. Give each name as it stands in the passport, and each date as day, "
    "month and year. A form without a signature is sent back to the address given below."
)


@dataclass(frozen=True)
class Form:
    office: str
    faces: tuple[str, str, str]
    """For the printed keys, the headings and the values."""
    sheet: tuple[int, int]
    style: str
    """Values stand in a column "beside" their keys, "under" them in cells, or "after" them on a dotted line."""
    dates: str
    parts: dict[str, str]
    """The headings, in this form's order."""
    keys: dict[str, str]


def pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split(";"))


FORMS = (
    Form(
        "Eastmere Residence Office", ("helv", "hebo", "cour"), A4, "beside", "%d/%m/%Y",
        pairs("applicant=Personal details;spouse=Spouse details;agent=Representative;request=Your application;"
              "stays=Countries visited"),
        pairs("case_number=Our ref.;given_name=First name;family_name=Last name;born=Born on;address=Address;"
              "phone=Telephone;job=Occupation;income=Annual earnings;permit=Permit for;reason=Grounds;signed=Date;"
              "applied_before=This is not my first application;interpreter=I need an interpreter;"
              "country=Country;arrived=Date visited;days=Length (days);purpose=Purpose"),
    ),
    Form(
        "Port Ansel Migration Service", ("helv", "hebo", "tiro"), LETTER, "under", "%Y-%m-%d",
        pairs("request=Part A. Request;applicant=Part B. Applicant;agent=Part C. Agent;spouse=Part D. Partner;"
              "stays=Part E. Travel history"),
        pairs("case_number=File no.;given_name=Forenames;family_name=Surname;born=Date of birth;"
              "address=Place of residence;phone=Daytime number;job=Profession;income=Gross pay per year;"
              "permit=Category;reason=Supporting statement;signed=Dated;applied_before=Renewal;"
              "interpreter=Language help wanted;country=Destination;arrived=Date of entry;days=Nights;purpose=Reason"),
    ),
    Form(
        "Borough of Kelderby", ("tiro", "tibo", "helv"), A4, "after", "%d %b %Y",
        pairs("applicant=About you;stays=Time spent abroad;spouse=About your husband or wife;request=What you ask for;"
              "agent=Person who helped you"),
        pairs("case_number=Number;given_name=Name;family_name=Family name;born=Birth date;address=Living at;"
              "phone=Tel.;job=Employed as;income=Income;permit=Type;reason=Why you apply;signed=Signed on;"
              "applied_before=Known to this office;interpreter=Translator to attend;"
              "country=State;arrived=From;days=Days;purpose=Kind of stay"),
    ),
)  # fmt: skip


def invent(random: Random, complete: bool) -> tuple[dict[str, dict], list[dict]]:
    """The answers by part, and the stays abroad."""

    def pick(words: str) -> str:
        return random.choice(words.split(","))

    def maybe(share: float, value):
        return value if complete or random.random() < share else ""

    def day(first: int, years: int) -> date:
        return date(first, 1, 1) + timedelta(random.randrange(365 * years))

    def person(family: str) -> dict:
        return {"given_name": pick(GIVEN), "family_name": family, "born": day(1955, 48), "job": maybe(0.8, pick(JOBS))}

    def phone() -> str:
        return f"07700 900{random.randrange(1000):03}"

    family = pick(FAMILY)
    flat = random.choice(["", "", f"Flat {random.randint(1, 30)}\n"])
    street = f"{random.randint(1, 240)} {pick(STREETS)}" + random.choice([", ", "\n"])
    parts = {
        "applicant": person(family) | {
            "address": f"{flat}{street}{pick(TOWNS)} {random.randint(10000, 99999)}",
            "phone": maybe(0.7, phone()),
            "income": maybe(0.8, random.randrange(9000, 90000, 50)),
        },
        "spouse": maybe(0.6, person(random.choice([family, pick(FAMILY)]))),
        "agent": random.random() < 0.35 and {"given_name": pick(GIVEN), "family_name": pick(FAMILY), "phone": phone()},
        "request": {
            "case_number": f"{pick('RP,RT,RX')}-{random.randrange(10**6):06}",
            "permit": random.choice(PERMITS),
            "applied_before": pick("yes,no"),
            "interpreter": pick("yes,no,no"),
            "reason": maybe(0.85, " ".join(random.sample(REASONS, random.randint(1, 4)))),
            "signed": day(2026, 1),
        },
    }  # fmt: skip
    stays = [
        {"country": pick(COUNTRIES), "arrived": day(2012, 13), "days": random.randint(2, 180)}
        | {"purpose": maybe(0.8, pick(PURPOSES))}
        for _ in range(3 if complete else random.choice([0, 1, 1, 2, 2, 3, 4, 5, 7, 9]))
    ]
    return parts, stays


class Printer:
    """Fills in one form from top to bottom."""

    ROWS = ("given_name family_name", "born job", "address", "phone income", "country arrived", "days purpose")

    def __init__(self, form: Form, random: Random) -> None:
        self.form, self.random = form, random
        self.paper = Paper(*form.faces[:2], sheet=form.sheet)
        self.left, self.right, self.y = 52, self.paper.width - 52, 0.0

    def pdf(self, parts: dict[str, dict], stays: list[dict]) -> bytes:
        request, paper = parts["request"], self.paper
        paper.text(self.left, 62, self.form.office.upper(), 9, colour=GREY)
        paper.text(self.left, 84, "Application for a residence permit", 17, bold=True)
        self.y = 100
        if self.random.random() < 0.5:
            self.y = paper.lines(self.left, 104, paper.wrap(NOTICE, self.right - self.left, 8.5), 8.5)
        self.row({"case_number": request["case_number"], "": ""})
        for part, heading in self.form.parts.items():
            if part == "request":
                self.heading(heading)
                self.request(request)
            elif blocks := stays if part == "stays" else parts[part] and [parts[part]]:
                self.heading(heading)
                for block in blocks:
                    self.block(block)
        self.heading("Declaration")
        paper.text(self.left, self.y + 10, "I declare that the answers on this form are true and complete.")
        self.y += 18
        self.row({"signed": request["signed"], "Signature": ""})
        self.footer()
        return paper.pdf()

    def footer(self) -> None:
        y = self.paper.height - 36
        self.paper.text(self.left, y, "Edition of 01/03/2024. A made-up sample.", 7, colour=GREY)
        self.paper.text(self.right, y, f"Page {len(self.paper.document)}", 7, colour=GREY, align=">")

    def make_room(self, height: float) -> None:
        if self.y + height > self.paper.height - 56:
            self.footer()
            self.paper.turn_page()
            self.paper.text(self.left, 56, "Application for a residence permit (continued)", colour=GREY)
            self.y = 70

    def heading(self, text: str) -> None:
        self.make_room(80)
        self.y += self.random.uniform(6, 14)
        self.paper.box(self.left, self.y, self.right, self.y + 16, fill="e3e6ea")
        self.paper.text(self.left + 4, self.y + 11.5, text, 10, bold=True)
        self.y += 20

    def block(self, answers: dict) -> None:
        for names in self.ROWS:
            if row := {name: answers[name] for name in names.split() if name in answers}:
                self.row(row)
        self.y += 7

    def request(self, answers: dict) -> None:
        self.paper.text(self.left + 4, self.y + 12, self.form.keys["permit"])
        for index, permit in enumerate(PERMITS):
            self.tick_box(self.left + 92 + 90 * index, permit, permit == answers["permit"])
        self.y += 19
        for index, name in enumerate(["applied_before", "interpreter"]):
            self.tick_box(self.left + 4 + 245 * index, self.form.keys[name], answers[name] == "yes")
        self.y += 21
        self.row({"reason": answers["reason"]})

    def tick_box(self, x: float, label: str, ticked: bool) -> None:
        y, pen = self.y + 4, {"outline": "14246e", "width": 1.1}
        self.paper.box(x, y, x + 9, y + 9, outline="000000")
        self.paper.text(x + 15, y + 8, label)
        if ticked and self.form.style == "after":
            self.paper.path((x + 1.5, y + 4.5), (x + 4, y + 8), (x + 9.5, y - 0.5), **pen)
        elif ticked:
            self.paper.path((x + 1.5, y + 1.5), (x + 7.5, y + 7.5), **pen)
            self.paper.path((x + 1.5, y + 7.5), (x + 7.5, y + 1.5), **pen)

    def printed(self, name: str, value: object) -> str:
        if isinstance(value, date):
            return value.strftime(self.form.dates)
        return f"{value:,.2f}" if name == "income" and value else str(value)

    def row(self, answers: dict) -> None:
        paper, style, face = self.paper, self.form.style, self.form.faces[2]
        width = (self.right - self.left) / len(answers)
        cells = [
            [line for part in self.printed(name, value).split("\n") for line in paper.wrap(part, width - 96, face=face)]
            for name, value in answers.items()
        ]
        height = (17 if style == "under" else 7) + 12.8 * max(1, *map(len, cells))
        self.make_room(height)
        for index, (name, lines) in enumerate(zip(answers, cells, strict=True)):
            if not name:
                continue
            x, y, key = self.left + index * width, self.y + 12, self.form.keys.get(name, name)
            if style == "under":
                paper.box(x, self.y, x + width, self.y + height, outline="444444")
                paper.text(x + 4, y - 3, key, 7.5)
                start, y = x + 8, y + 11
            elif style == "after":
                start = paper.text(x + 4, y, f"{key}:") + 6
                paper.rule(start, x + width - 6, self.y + height - 4, GREY, dashes="[1 2] 0")
            else:
                paper.text(x + 4, y, key)
                start = x + 92
            start, y = start + self.random.uniform(0, 2), y + self.random.uniform(-0.8, 0.8)
            paper.lines(start, y, lines, face=face, colour="14246e")
        self.y += height


def sample(number: int, seed: int, forms: int, scanned: bool) -> Sample:
    random = Random(f"{seed} {number}")
    form = FORMS[number] if number < forms else random.choice(FORMS[:forms])
    parts, stays = invent(random, complete=number < forms)
    data = Printer(form, random).pdf(parts, stays)
    values = parts["request"] | parts["applicant"] | {"address": " ".join(parts["applicant"]["address"].split())}
    values["income"] = values["income"] and f"{values['income']:.2f}"
    values |= {f"spouse_{name}": parts["spouse"] and parts["spouse"][name] for name in SPOUSE}
    data = scanned_file(scan(data, random), ".pdf") if scanned else data
    return Sample(f"form-{number + 1:03}.pdf", data, values, stays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=40)
    parser.add_argument("--forms", type=int, choices=[1, 2, 3], default=1, help="how many different forms to mix")
    parser.add_argument("--scans", action="store_true", help="pictures of the pages, with no text layer")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    samples = (sample(number, options.seed, options.forms, options.scans) for number in range(options.documents))
    write_corpus(options.folder, Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"), "stays", samples)


if __name__ == "__main__":
    main()
