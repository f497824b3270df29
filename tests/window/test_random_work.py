import random

from PySide6.QtCore import QPointF, Qt

from tests.window.piles import UNSURE, make_pile, predict, typeset
from tests.window.test_line_items import FIELDS, ROWS

KEYS = """Return Return Tab Tab Tab Shift+Backtab Up Down Left Right Shift+Right Esc Backspace Home Space F2 F4 F5
    Shift+F5 F6 Shift+F6 Shift+Return Ctrl+Return Ctrl+1 Ctrl+2 Ctrl+Z Ctrl+Y Ctrl+R Ctrl+G Ctrl+PgDown Ctrl+PgUp
    Ctrl+= Ctrl+- PgDown"""
WORDS = ["Invoice", "Oak", "boards", "hinges", "3.50", "69.70", "16", "Total"]


def test_after_any_keys_and_clicks_what_is_shown_as_settled_is_what_is_stored(sit, tmp_path):
    fields = FIELDS.replace("[fields]", "[fields]\nnames = { type = 'text', many = true }")
    files = [typeset(tmp_path / f"{name}.pdf", [f"Invoice {name}", *ROWS, "Total 131.70"]) for name in "ab"]
    guesses = {"total": ("131.70", UNSURE, "42.00")}
    clerk, draw = sit(predict(make_pile(tmp_path, fields, files), guesses, {"items": ROWS[:2]})), random.Random(0)
    for _ in range(150):
        lot = draw.random() if clerk.desk.sheet else 1
        if lot < 0.12:
            clerk.click(
                draw.choice(WORDS), draw.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier])
            )
        elif lot < 0.2:
            clerk.drag(*(QPointF(draw.uniform(0, 760), draw.uniform(0, 260)) for _ in range(2)))
        elif lot < 0.3:
            clerk.type(draw.choice(["1", "oa", "4.1", "x ", "-"]))
        else:
            clerk.press(draw.choice(KEYS.split()))
        assert not clerk.bench.trouble.messages
        if sheet := clerk.desk.sheet:
            stored = clerk.stored()
            assert (sheet.record.fields, sheet.record.tables) == (stored.fields, stored.tables)
            assert sheet.record.entry.state == stored.entry.state
