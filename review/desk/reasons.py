"""In a clerk's words: why a value was chosen or doubted, what a field expects, and where a document stands."""

from fieldmark.extraction import values
from fieldmark.extraction.answers import Answer, Prediction
from fieldmark.extraction.fields import Field, Schema
from fieldmark.review.desk.sheet import Mark, Sheet, Spot
from fieldmark.review.desk.typing import Typing
from fieldmark.review.project import Project
from fieldmark.review.records import CLAUSE, Entry, How, Ruling, Settled, State
from fieldmark.review.translation import _, ngettext


def shown(answer: Answer) -> str:
    return " | ".join(value.canonical for value in answer)


def absence(spot: Spot) -> str:
    return _("Empty") if spot.in_table else _("Not on this document")


def table_label(name: str) -> str:
    return Field(name, "text").label


def name_label(schema: Schema, name: str) -> str:
    if name.startswith(CLAUSE):
        return _("Clause")
    return schema.fields[name].label if name in schema.fields else table_label(name)


def reversed_steps(project: Project, *, redo: bool) -> str:
    """What the next undo or redo is about. It may lie on another document, or further back than she thinks."""
    places = list(project.history.next_steps(undone=redo).values())
    if not places:
        return _("There is nothing to redo.") if redo else _("There is nothing to undo.")
    what = name_label(project.schema, places[0].name) if places[0].name else _("the last step")
    where = ngettext("{n} document", "{n} documents", len(places))
    if len(places) == 1:
        where = project.queue.entry(places[0].document).name
    return (_("Redone: {what} on {where}.") if redo else _("Undone: {what} on {where}.")).format(what=what, where=where)


def spot_label(sheet: Sheet, spot: Spot) -> str:
    label = sheet.field(spot).label
    if sheet.is_end(spot):
        return _("{column} of a new row").format(column=label)
    return _("{column}, row {row}").format(column=label, row=spot.row + 1) if spot.in_table else label


def mark_name(mark: Mark) -> str:
    return {
        "doubtful": _("Needs a look"),
        "sure": _("Sure"),
        "confirmed": _("Confirmed"),
        "accepted": _("Accepted by the machine"),
        "failing": _("Fails a rule"),
    }[mark]


def state_name(state: State) -> str:
    return {
        "unread": _("Waiting to be read"),
        "locked": _("Needs a password"),
        "unreadable": _("Cannot be read"),
        "to review": _("To review"),
        "set aside": _("Set aside"),
        "accepted": _("Accepted by the machine"),
        "confirmed": _("Confirmed"),
        "reference": _("Reference contract"),
    }[state]


def how_name(how: How) -> str:
    return {
        "fixed": _("Fixed"),
        "checked": _("Checked"),
        "imported": _("Imported"),
        "passed": _("Confirmed with its document"),
        "accepted": _("Accepted by the machine"),
    }[how]


def standing(entry: Entry) -> str:
    """A document's state in the queue, with what is left to do on it."""
    if entry.duplicate_of and entry.state in ("confirmed", "accepted"):
        return _("{state}, likely twice").format(state=state_name(entry.state))
    if entry.state != "to review":
        return (
            f"{state_name(entry.state)}: {entry.note}"
            if entry.note and entry.state != "locked"
            else state_name(entry.state)
        )
    if entry.duplicate_of:
        return _("Likely a duplicate")
    if entry.sampled:
        return _("Sure, and drawn for a check")
    if entry.failures:
        return ngettext("{n} rule fails", "{n} rules fail", entry.failures)
    if entry.doubts is None:
        return _("Looking for values…")
    return ngettext("{n} doubt", "{n} doubts", entry.doubts) if entry.doubts else _("All sure")


def about_duplicates(project: Project, entry: Entry) -> str:
    """Empty unless another document is likely the same."""
    if not (twins := project.queue.twins(entry.id, 2)):
        return ""
    other, same_file = twins[0]
    opening = (
        _("Likely a duplicate of {name} ({state}).")
        if entry.duplicate_of
        else _("{name} ({state}) is likely a duplicate of this.")
    )
    # Until both are finished, the values may be wrong predictions.
    finished = {entry.state, other.state} <= {"confirmed", "accepted"}
    alike = _("Both have the same {fields}.") if finished else _("Both seem to have the same {fields}.")
    keys = ", ".join(field.label for field in project.schema.fields.values() if field.key)
    sentences = [
        opening.format(name=other.name, state=state_name(other.state).lower()),
        _("It is the very same file.") if same_file else alike.format(fields=keys),
        *[_("There are more like it.")] * (len(twins) > 1),
    ]
    return " ".join(sentences)


def example(field: Field) -> str:
    """What to do with an empty editor."""
    if field.many:
        return _("Click or type to add one")
    return _("Type it") if field.keyed else _("Type it, or click it on the page")


def expected(typing: Typing) -> str:
    wanted = values.expected(typing.field, typing.sheet.printed.conventions)
    return _("{label} takes {wanted}.").format(label=typing.field.label, wanted=wanted)


def problems(typing: Typing) -> list[str]:
    """What is wrong with the editor's value, were she to press Enter now."""
    if typing.answer is None:
        return [expected(typing)]
    failures = typing.sheet.check(typing.spot, typing.answer) if typing.touched else typing.sheet.failures
    return [failure.message for failure in failures.get(typing.spot, ())]


def why(sheet: Sheet, spot: Spot) -> list[str]:
    """How far a value can be trusted, then the reasons."""
    cell = sheet.cell(spot)
    if sheet.is_end(spot):
        if not spot.row:
            return ["", _("Drag across the first row on the page, or click its cells. The others are then found.")]
        # A sum that fails is the best sign that a row is missing.
        cells = sheet.row_of(spot._replace(row=spot.row - 1))
        sums = {one.message: None for cell in cells for one in sheet.failures.get(cell, ()) if one.fields}
        return ["", *sums, _("If a row is missing, drag across it on the page, or click its cells.")]
    if isinstance(cell, Settled):
        if (
            cell.how == "passed"
            and spot.in_table
            and spot not in sheet.owed
            and sheet.record.entry.state != "confirmed"
        ):
            return [_("Stored with its row")]
        return [mark_name("doubtful") if spot in sheet.owed else how_name(cell.how)]
    if not isinstance(cell, Prediction):
        return ["" if sheet.record.prediction else _("Looking for values…")]
    lines = [_("{percent}% sure").format(percent=min(99, int(cell.confidence * 100))), *cell.reasons]
    if spot in sheet.implied:
        others = ", ".join(sheet.schema.fields[name].label for name in sheet.implied[spot])
        lines[:1] = [_("Follows from a rule"), _("It is right if these are: {others}.").format(others=others)]
    if sheet.spot_checked(spot):
        lines.insert(1, _("A spot check: a few sure values are shown, to keep “sure” honest."))
    return lines


def account(sheet: Sheet, spot: Spot) -> list[str]:
    """A value, then all that is known for and against it."""
    answer, guess = sheet.answer(spot), sheet.prediction(spot)
    lines = [f"{spot_label(sheet, spot)}: {shown(answer) or absence(spot)}", *why(sheet, spot)]
    lines += [failure.message for failure in sheet.failures.get(spot, ())]
    lines += [_("Printed as {text}").format(text=v.printed) for v in answer if v.printed not in ("", v.canonical)]
    if guess and isinstance(sheet.cell(spot), Settled) and shown(guess.answer) == shown(answer):
        lines += guess.reasons
    return [line for line in lines if line]


def still_looking() -> str:
    return _("Still looking for this document’s values. You can type or click one meanwhile.")


def what_enter_does(sheet: Sheet, spot: Spot | None) -> str:
    here = sheet.row_of(spot) if spot else []
    stops = sheet.stops()
    if spot and sheet.awaits_values(spot):
        return still_looking()
    if spot and sheet.unheeded(spot):
        return _("A rule fails. Fix the value, or press Enter to let it stand.")
    if spot and sheet.is_end(spot):
        return _("Enter says that no row follows.") if spot.row else _("Enter says that there are no rows.")
    if others := {stop.name for stop in stops if stop not in here}:
        if spot and spot.in_table:
            return _("Enter confirms this row. Shift+Enter confirms all rows.")
        return ngettext("Enter goes on. {n} more needs a look.", "Enter goes on. {n} more need a look.", len(others))
    if sheet.record.entry.state == "confirmed":
        return _("This document is confirmed. You can still fix a value.")
    if stops:
        return _("This is the last to look at. Enter confirms it and the document.")
    return _("Nothing else needs a look.") if spot else _("Nothing needs a look. Enter confirms the document.")


def verdict_name(ruling: Ruling) -> str:
    accepted = _("Accepted on every contract") if ruling.everywhere else _("Accepted")
    name = accepted if ruling.verdict == "accepted" else _("Flagged")
    return f"{name}: {ruling.note}" if ruling.note else name
