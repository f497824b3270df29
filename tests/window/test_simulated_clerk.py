import json
import subprocess
import sys

from tests.demo.corpus import ROOT
from tests.window.piles import typeset

FIELDS = """
locale = "en_GB"
[fields]
supplier = { type = "text" }
number = { type = "code" }
date = { type = "date" }
[tables.items]
description = { type = "text" }
amount = { type = "amount" }
"""
TRUTH = """file,supplier,number,date
a.pdf,ALDER TIMBER LTD.,Zé-9,?
b.pdf,Alder Timbre Ltd,,no date
"""
ITEMS = """file,row,description,amount
a.pdf,1,Oak boards,42
a.pdf,2,Wood glue,69.70
b.pdf,1,?,42.00
"""


def test_the_simulated_clerk_fixes_what_she_can_and_is_scored_on_the_export(tmp_path):
    lines = ["Alder Timber Ltd", "Invoice INV-4711", "Dated 14 March 2026", ["Description", "Amount"]]
    (tmp_path / "documents").mkdir()
    for name in "ab":
        typeset(tmp_path / f"documents/{name}.pdf", [*lines, ["Oak boards", "42.00"], ["Wood glue", "69.70"], name])
    for name, text in {"fields.toml": FIELDS, "truth.csv": TRUTH, "truth.items.csv": ITEMS}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    command = [sys.executable, ROOT / "benchmarks/clerk.py", tmp_path, "--thinking", "0"]
    figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])
    # The window takes no date such as "no date", so that is the one value of nine that she cannot put right.
    assert (figures["wrong_left"], figures["wrong_by_field"]) == (round(1 / 9, 4), {"date": 1})
    assert figures["typed_per_document"] == (18 + 5 + 11 + 3 + 10 + 6 + 17 + 1 + 8) / 2
    assert figures["actions_by_way"]["typing"] == len("Zé-9\n") / 2
    assert figures["actions_per_document"] == sum(figures["actions_by_way"].values())
