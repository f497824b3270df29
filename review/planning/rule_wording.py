"""Rules as she reads and writes them, with labels, and as they are stored, with names."""

import re
from collections import Counter
from dataclasses import replace

from fieldmark.extraction.fields import Schema
from fieldmark.extraction.rules.parser import FUNCTIONS, parse_formula
from fieldmark.extraction.rules.rule import RuleError
from fieldmark.review.planning.plan import Plan, Slot, Wording, kept
from fieldmark.review.translation import _

_SIGNS = {"==": "=", "<=": "≤", ">=": "≥", "!=": "≠", "*": "×"}
_QUOTED = "\"[^\"]*\"|'[^']*'"


def title(slot: Slot) -> str:
    """Tells a column from a field of the same label."""
    label = slot.field.label.replace("[", "(").replace("]", ")")
    return f"{title(slot.table)}: {label}" if slot.table else label


def spoken(rule: Wording) -> str:
    def typeset(text: str) -> str:
        return re.sub(rf"{_QUOTED}|[=<>!]=|\*", lambda sign: _SIGNS.get(sign[0], sign[0]), text)

    return "".join(f"[{title(part)}]" if isinstance(part, Slot) else typeset(part) for part in rule)


def heard(plan: Plan, text: str, *, by_label: bool = True) -> Wording:
    """Finds the fields in a rule: by name and, as she writes them, by label with or without brackets."""
    meanings = _meanings(plan, by_label)
    words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True))) or "(?!)"
    calls = rf"(?:{'|'.join(FUNCTIONS)})\s*\("
    pattern = rf"(?<!\w)(?P<call>{calls})|(?<!\w)(?P<field>{words})(?!\w)|\[[^\]]*\]|{_QUOTED}"
    parts: list[str | Slot] = []
    done = 0
    for match in re.finditer(pattern, text, re.IGNORECASE):
        if meant := match["call"].lower() if match["call"] else meanings.get((match["field"] or "").lower()):
            parts += text[done : match.start()], meant
            done = match.end()
    return tuple(filter(None, (*parts, text[done:]))) if text.strip() else ()


def _meanings(plan: Plan, by_label: bool) -> dict[str, Slot]:
    """Later entries win: a field over a column, and a label over a name."""
    slots = [slot for slot in plan.everything() if not slot.gone]
    columns = [slot for slot in slots if slot.table]
    short = [(slot.field.name, slot) for slot in columns]
    short += [(slot.field.label, slot) for slot in columns if by_label]
    uses = Counter(words for words, _slot in {(words.lower(), slot) for words, slot in short})
    ways = [(words, slot) for words, slot in short if uses[words.lower()] == 1]
    ways += [(slot.field.name, slot) for slot in slots if not slot.table]
    ways += [
        (f"{table}.{column}", slot)
        for slot in columns
        if slot.table
        for table in (slot.table.field.name, f"[{slot.table.field.name}]")
        for column in (slot.field.name, f"[{slot.field.name}]")
    ]
    ways += [(title(slot), slot) for slot in slots if by_label]
    # The parser's messages write a column so.
    ways += [(title(slot).replace(": ", ".", 1), slot) for slot in columns if by_label]
    bare = {words.lower(): slot for words, slot in ways if not words[0].isdigit() and words.lower() != "or"}
    return {f"[{words.lower()}]": slot for words, slot in ways} | bare


def fault(plan: Plan, rule: Wording) -> str:
    """What is wrong with a rule, with its fields called by their labels. Empty when it is sound."""

    def own(slot: Slot) -> str:
        return title(replace(slot, table=None))

    def labelled(slot: Slot) -> str:
        return f"[{own(slot.table)}].[{own(slot)}]" if slot.table else f"[{own(slot)}]"

    schema = Schema(
        locale=plan.locale,
        fields={own(slot): replace(slot.final, name=own(slot)) for slot in plan.fields()},
        tables={
            own(table): {own(slot): replace(slot.final, name=own(slot)) for slot in kept(table.columns)}
            for table in kept(plan.slots)
            if table.is_table
        },
    )
    try:
        parse_formula("".join(labelled(part) if isinstance(part, Slot) else part for part in rule), schema)
    except RuleError as error:
        text = str(error).replace("net_total + tax_total == gross_total", _("[Net] + [Tax] = [Total]"))
        text = text.replace("== != <= >=", "= ≠ ≤ ≥").replace("==", "=")
        return text[:1].upper() + text[1:] + ("" if text.endswith("?") else ".")
    return ""
