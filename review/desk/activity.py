"""What the background is doing, and what the desk makes of its reports."""

from fieldmark.review import events
from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.desk import tables
from fieldmark.review.desk.desk import Desk, Message
from fieldmark.review.records import READ
from fieldmark.review.translation import _, ngettext

MOST_NAMES = 5
FEWEST_VALUES = 10
"""A share of fewer values says nothing."""


def _learned_from(learned: events.Learned) -> str:
    if not learned.confirmed:
        text = ngettext("Learned from part of {n} document", "Learned from parts of {n} documents", learned.begun)
        return text if learned.begun else ""
    text = ngettext("Learned from {n} document", "Learned from {n} documents", learned.confirmed)
    more = ngettext("and part of {n} more", "and parts of {n} more", learned.begun)
    return f"{text} {more}" if learned.begun else text


class Activity:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.read, self.to_read = 0, 0
        self.learning = False
        self.learned = events.Learned(0, 0)

    def hear(self, event: events.Event) -> None:
        """Call it on the window's thread."""
        desk = self.desk
        match event:
            case events.Listed(listing):
                desk.lineup.take(listing)
                if not (desk.entry or desk.away or desk.lineup.browsing) and desk.lineup.following(None, 1):
                    desk.open_next()
                return
            case events.Added():
                self._added(event)
            case events.Read(documents, done, total):
                self.read, self.to_read = (done, total) if done < total else (0, 0)
                if desk.entry and desk.entry.id in documents:
                    desk.open(desk.entry.id)
                elif not (desk.entry or desk.away or desk.lineup.browsing):
                    desk.open_next()
            case events.Refused():
                self._refused(event)
            case events.Warned(message):
                desk.say(message, trouble=True)
            case events.Learning():
                self.learning = True
            case events.Learned():
                self.learning, self.learned = False, event
            case events.Predicted():
                self._first_prediction()
            case events.RowsFollowed():
                tables.rows_followed(desk, event)
            case events.ChangedElsewhere():
                self._changed_elsewhere()
            case events.Failed(message):
                self.learning = False
                desk.say(message, trouble=True)
        desk.queue_changed.send()

    def _refused(self, event: events.Refused) -> None:
        desk, text = self.desk, event.message
        entries = desk.project.queue.entries([event.document] if event.document else [])
        held_up = next((entry for entry in entries if entry.state not in READ), None)
        if held_up and event.needs_password:
            text = _("{name} needs its password. Choose it in the list, and type it.").format(name=held_up.name)
        on_screen = desk.entry is not None and desk.entry.id == event.document
        if not (on_screen and event.needs_password):
            desk.said.send(Message(text, trouble=True, held_up=held_up.id if held_up else None))
        if on_screen:
            desk.open(event.document)

    def _added(self, event: events.Added) -> None:
        self.to_read += len(event.documents)
        if event.replaced:
            shown = self.desk.entry
            self.desk.lineup.drop(set(event.replaced))
            self._changed_elsewhere()
            if shown and shown.id in event.replaced:
                self.desk.say(_("{name} has grown in the watched folder, and is read again.").format(name=shown.name))
        if event.already:
            self.desk.say(ngettext("{n} file was here already.", "{n} files were here already.", len(event.already)))
        if event.approved and self.desk.entry:
            self.desk.open(self.desk.entry.id, self.desk.spot_name)
        for old, new in event.renamed:
            self.desk.say(_("Another {old} was here already, so this one is called {new}.").format(old=old, new=new))
        if event.skipped:
            text = _("Left out, as they are neither PDFs nor pictures: {names}")
            names = ", ".join(event.skipped[:MOST_NAMES]) + ", …" * (len(event.skipped) > MOST_NAMES)
            self.desk.say(text.format(names=names), trouble=True)

    def _first_prediction(self) -> None:
        """A document that she opened before it had any is the only one on screen that a prediction changes."""
        desk, sheet = self.desk, self.desk.sheet
        if not sheet or sheet.record.prediction:
            return
        record = desk.project.record(sheet.record.entry.id)
        if record.prediction and desk.typing and desk.typing.touched:
            desk.stored(record)
            desk.go_to(desk.spot)
        elif record.prediction:
            desk.open(record.entry.id)

    def _changed_elsewhere(self) -> None:
        desk = self.desk
        desk.earlier.cache_clear()
        desk.printed.cache_clear()
        if desk.away:
            return
        if not desk.entry or not desk.project.queue.entries([desk.entry.id]):
            desk.typing = None
            desk.open_next()
        elif not desk.sheet:
            if desk.project.queue.entry(desk.entry.id).state in READ:
                desk.open(desk.entry.id)
        elif desk.project.record(desk.entry.id).revision != desk.sheet.record.revision:
            desk.open(desk.entry.id, desk.spot_name)
            desk.say(_("This document was changed in another window, and is now shown as it stands."), trouble=True)
        else:
            self._first_prediction()

    def summary(self) -> list[str]:
        """The parts of the status line."""
        project, parts = self.desk.project, []
        if unread := project.queue.count("unread"):
            total = max(self.to_read, self.read + unread)
            parts.append(_("Reading {done} of {total}").format(done=total - unread + 1, total=total))
        if references := project.queue.count_references():
            parts.append(ngettext("{n} reference contract", "{n} reference contracts", references))
        # Learning rests while nothing is to review, so its count would lag behind that of the list.
        if (learned := _learned_from(self.learned)) and project.queue.next_to_review(None):
            parts.append(learned)
        elif self.learning and project.queue.count("confirmed"):
            parts.append(_("Learning"))
        figures = project.history.figures()
        if figures.recent_values >= FEWEST_VALUES:
            share = 100 * (figures.recent_values - figures.recent_fixes) // figures.recent_values
            parts.append(_("{share}% of recent fields needed no fix").format(share=share))
        if figures.sample_values:
            found = _("Sample of accepted documents: {wrong} of {values} values wrong ({share:.1%})")
            wrong, values = figures.sample_wrong, figures.sample_values
            parts.append(found.format(wrong=wrong, values=values, share=wrong / values))
        elif project.settings.get(ACCEPT):
            parts.append(_("Accepting sure documents, none checked yet"))
        return parts
