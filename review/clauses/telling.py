"""In a lawyer's words: what kind of finding it is, what differs, and how a contract stands."""

from collections.abc import Sequence

from fieldmark.extraction.clauses.findings import Change, Checked, Finding, Kind
from fieldmark.review.clauses.points import Point
from fieldmark.review.translation import _, ngettext


def kind_name(finding: Finding) -> str:
    if finding.turns_meaning:
        return _("Meaning changed")
    if not finding.score:
        return _("Sentence")  # Nothing is unusual about it, but she has flagged it.
    return {Kind.UNUSUAL: _("Unusual"), Kind.REWORDED: _("Reworded"), Kind.MISSING: _("Missing")}[finding.kind]


def title(finding: Finding) -> str:
    return " · ".join(filter(None, (kind_name(finding), finding.chapter)))


def _change(change: Change) -> str:
    if change.here and change.usual:
        return _("“{here}” instead of “{usual}”").format(here=change.here, usual=change.usual)
    return (_("adds “{words}”") if change.here else _("leaves out “{words}”")).format(words=change.here or change.usual)


def differences(finding: Finding) -> str:
    """Empty unless the sentence is reworded."""
    text = "; ".join(_change(change) for change in finding.diff if change.differs and finding.kind == Kind.REWORDED)
    return text[:1].upper() + text[1:]


def worded_by(count: int) -> str:
    if not count:
        return _("No other contract words it this way.")
    return ngettext("{n} other contract words it this way.", "{n} other contracts word it this way.", count)


def is_no_contract(checked: Checked) -> bool:
    """A receipt or a blank page is of no kind, and more like it would not help."""
    return checked.too_few and not checked.keywords


def about_the_usual(finding: Finding) -> str:
    usual = finding.usual
    if not usual:
        return _("The usual wording.")
    approved = any(source.approved for source in usual.sources)
    if finding.kind == Kind.MISSING and usual.count == 1 and not approved:
        return _("How one of them words it.")
    lines = [_("The nearest known sentence.") if finding.kind == Kind.UNUSUAL else _("The usual wording.")]
    lines.append(ngettext("{n} contract words it this way.", "{n} contracts word it this way.", usual.count))
    return " ".join(lines + [_("It is approved.")] * approved)


def tally(checked: Checked, points: Sequence[Point]) -> str:
    """A contract's line in the list."""
    left, flagged = (sum(point.verdict == verdict for point in points) for verdict in (None, "flagged"))
    counts = [ngettext("{n} finding", "{n} findings", left)] * bool(left)
    counts += [ngettext("{n} flagged", "{n} flagged", flagged)] * bool(flagged)
    if counts:
        return ", ".join(counts)
    if is_no_contract(checked):
        return _("Too few sentences")
    return _("Too few like it") if checked.too_few else _("All accepted") if points else _("Nothing unusual")


def note_for_a_lawyer(point: Point) -> str:
    """It names no other contract, since the copy leaves the house."""
    finding = point.finding
    lines = [f"{title(finding)}. {finding.reason}".strip()]
    # The reason names the first difference.
    if sum(change.differs for change in finding.diff) > 1 and (changed := differences(finding)):
        lines.append(f"{changed}.")
    if finding.suggestion:
        lines.append(_("Usual wording: {text}").format(text=finding.suggestion))
    if point.verdict:
        lines.insert(0, _("Flagged: {note}").format(note=point.note) if point.note else _("Flagged."))
    return "\n\n".join(lines)
