"""Made-up orders. Their fields' names say nothing about which name or number is meant."""

import random
from dataclasses import replace
from itertools import groupby

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.locating import locate_rows
from fieldmark.extraction.fields import Field
from tests.engines.pages import example, schema_of, typeset

FIRMS = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]
TRADES = ["Timber", "Paper", "Glass", "Metal", "Stone"]
GOODS = ["Nails", "Glue", "Rope", "Tape", "Wire", "Paint"]
WORDS = [*FIRMS, *TRADES, *GOODS, "order", "from", "works", "road", "checked", "paid", "due", "boxed", "note"]
COLUMNS = {"what": Field("what", "text"), "cost": Field("cost", "amount")}
SCHEMA = replace(schema_of(first="text", second="amount"), tables={"lines": COLUMNS})


def order(number, notes=0):
    """The name runs over two lines with other text beside it, so that row by row its words are not neighbours."""
    chance = random.Random(number)
    name, trade = chance.choice(FIRMS), chance.choice(TRADES)
    due, paid = (f"{chance.randrange(10, 99)}.{chance.choice('05')}0" for _ in range(2))
    rows = [(good, f"{chance.randrange(1, 9)}.50") for good in chance.sample(GOODS, chance.randrange(2, 4))]
    lines = [
        "Order",
        *["", ""][: number % 3],
        f"From    {name} {trade}".ljust(50) + "Checked",
        "        Works".ljust(50) + "Note",
    ]
    lines += ["", *(f"    {good}".ljust(40) + f"{cost}\n    Boxed" for good, cost in rows), ""]
    lines += ["Note   Road   Note   Road   Note   Road   Note   Road"] * notes
    lines += chance.sample([f"{'':30}Due     {due}", f"Paid    {paid}"], 2)
    one = example(SCHEMA, typeset("\n".join(lines)), first=f"{name} {trade} Works", second=due)
    table = [{"what": (Value(f"{good} Boxed"),), "cost": (Value(cost),)} for good, cost in rows]
    return replace(one, tables={"lines": locate_rows(one.document, SCHEMA, "lines", table)})


def shuffled(one):
    """The same page, read line by line in any order. The values keep their places."""
    (page,) = one.document.pages
    lines = [list(words) for _, words in groupby(page.words, lambda word: word.line)]
    random.Random(one.document.text).shuffle(lines)
    words = tuple(word._replace(line=number, block=number) for number, line in enumerate(lines) for word in line)
    return replace(one, document=Document(f"{one.document.key} shuffled", (replace(page, words=words),)))
