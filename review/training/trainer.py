"""Models behind an open window: what is offered, what is under way, and what came of it. No call here waits."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.neural.hub import Found
from fieldmark.extraction.neural.kinds import FEWEST, KINDS, ROLES, ModelError
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.notice import Notice
from fieldmark.review.documents.models_folder import BusyError, ModelsFolder, Shelf
from fieldmark.review.learning.model_choices import Choices
from fieldmark.review.training import wording
from fieldmark.review.training.coach import Coach, Step
from fieldmark.review.training.offers import Offers
from fieldmark.review.training.pile import Pile
from fieldmark.review.translation import _
from fieldmark.review.workers.errand import failure


@dataclass(frozen=True)
class Note:
    """It stays until she answers or closes it."""

    text: str
    go_on: str = ""
    agreed: Callable[[], None] | None = None
    offered: str | None = None
    """The kind that is not offered again soon if she closes it."""
    trouble: bool = False


@dataclass(frozen=True)
class Survey:
    kinds: list[str]
    """Those that suit the pile."""
    confirmed: Mapping[str, int]
    here: Mapping[str, Found | None]
    """By name, the pretrained models that are on this computer."""


class Trainer:
    """Its state belongs to the window's thread, where `post` runs what it is given."""

    def __init__(self, desk: Desk, post: Callable[[Callable[[], object]], None]) -> None:
        self._desk, self._project, self._post = desk, desk.project, post
        self.choices, self.folder = Choices(desk.project), ModelsFolder(desk.project.store)
        self._pile = Pile(desk.project)
        self._offers = Offers(desk.project, self._pile)
        self._jobs, self._looks = ThreadPoolExecutor(1, "training"), ThreadPoolExecutor(1, "offers")
        self._coach: Coach | None = None
        self._asked = Coach(desk.project, lambda step: None)
        self._cancelled = self._closed = self._looking = False

        self.step: Step | None = None
        """None while nothing is under way."""
        self.note: Note | None = None
        self.survey: Survey | None = None
        self.devices: dict[str, str] = {}
        self.changed: Notice[[]] = Notice()
        self._looks.submit(self._find_unfinished)

    def close(self) -> None:
        """An unfinished training goes on when the project is opened again."""
        self._closed = self._pile.closed = True
        for coach in filter(None, (self._coach, self._asked)):
            coach.close()
        for executor in (self._jobs, self._looks):
            executor.shutdown(cancel_futures=True)

    def look_for_offer(self) -> None:
        if not (self.step or self.note or self._looking):
            self._looking = True
            self._looks.submit(self._find_offer)

    def make_survey(self) -> None:
        self._looks.submit(self._quietly, self._survey)

    def start(self, kind: str, *, train: bool = True) -> None:
        """A download is asked about first."""
        self._begin(partial(self._prepare, kind, train and KINDS[kind].trained))

    def choose(self, kind: str, names: Mapping[str, str | None]) -> None:
        def work(coach: Coach) -> Note | None:
            coach.choose(names)
            return self._prepare(kind, False, coach)

        self._begin(work)

    def cancel(self) -> None:
        if self._coach:
            self._cancelled = True
            self._coach.close()

    def dismiss(self) -> None:
        if self.note and self.note.offered:
            self._looks.submit(self._quietly, partial(self._offers.decline, self.note.offered))
        self._set(note=None)

    def go(self, kind: str, steps_back: int) -> None:
        def stepped() -> None:
            self._desk.background.relearn()
            self._set(note=None)

        def work() -> None:
            try:
                self.folder.step(kind, steps_back)
            except FieldmarkError as error:
                self._post(partial(self._set, note=Note(str(error), trouble=True)))
            else:
                self._post(stepped)

        self._desk.background.run(work)

    def _set(self, **state: object) -> None:
        vars(self).update(state)
        self.changed.send()

    def _begin(self, work: Callable[[Coach], Note | None]) -> None:
        if not self.step:
            self._coach = Coach(self._project, lambda step: self._post(partial(self._set, step=step)))
            self._cancelled = False
            self._set(step=Step("preparing"), note=None)
            self._jobs.submit(self._run, self._coach, work)

    def _run(self, coach: Coach, work: Callable[[Coach], Note | None]) -> None:
        note = None
        try:
            with closing(coach):
                note = work(coach)
        except Exception as error:
            if self._cancelled and (kind := coach.pause()):
                self._quietly(partial(self._offers.decline, kind))
                note = Note(_("Training has stopped. Under Learning you can have it go on from here."))
            elif not (self._cancelled or self._closed):
                note = Note(failure(error).message, trouble=True)
        self._post(partial(self._finished, note))

    def _finished(self, note: Note | None) -> None:
        self._desk.background.relearn()
        if self.survey:
            self.make_survey()
        self._set(step=None, note=note)

    def _prepare(self, kind: str, train: bool, coach: Coach) -> Note | None:
        if train and (count := len(coach.teachers()[kind])) < FEWEST:
            return Note(wording.too_few(count), offered=kind)
        found = coach.look_up(coach.choices.names(kind))
        work = partial(self._carry_out, kind, train, found)
        if lacking := [one for one in found.values() if not one.folder]:
            go_on = _("Download and train") if train else _("Download")
            return Note(wording.download(lacking), go_on, partial(self._begin, work), kind)
        return work(coach)

    def _carry_out(self, kind: str, train: bool, found: Mapping[str, Found], coach: Coach) -> Note | None:
        sources = coach.fetch(found).values()
        if not KINDS[kind].trained:
            coach.take_up(kind, sources)
            return Note(_("The {model} is now in use.").format(model=wording.title(kind)))
        if not train:
            return None
        with coach.folder.training():
            verdict = coach.train(kind, sources)
        return Note(f"{_('Training has finished.')} {wording.before_and_after(verdict)} {wording.decision(verdict)}")

    def _find_unfinished(self) -> None:
        with suppress(FieldmarkError):
            shelves = self.folder.shelves()
            for kind in KINDS:
                if (unfinished := shelves.get(kind, Shelf()).unfinished) and not unfinished.paused:
                    self._post(partial(self._begin, partial(self._resume, kind)))
                    return

    def _resume(self, kind: str, coach: Coach) -> Note | None:
        """It may be at work elsewhere, or have begun on another computer, with a model that this one lacks."""
        with suppress(BusyError):
            with coach.folder.training():
                here = all(map(coach.here, coach.choices.names(kind).values()))
            return self._prepare(kind, True, coach) if here else None
        return None

    def _find_offer(self) -> None:
        note = None
        with suppress(FieldmarkError):
            if offer := self._offers.take():
                go_on = _("Train") if KINDS[offer.kind].trained else _("Get it…")
                note = Note(wording.offer(*offer), go_on, partial(self.start, offer.kind), offer.kind)

        def found() -> None:
            self._looking = False
            if note and not (self.step or self.note):
                self._set(note=note)

        self._post(found)

    def _survey(self) -> None:
        """A process of its own answers, since only torch knows the devices."""
        with closing(coach := Coach(self._project, lambda step: None)):
            self._asked = coach
            if self._closed:
                return
            here: dict[str, Found | None] = {}
            for name in filter(None, map(self.choices.name, ROLES)):
                with suppress(ModelError):
                    here[name] = coach.here(name)
            confirmed = {name: self._offers.confirmed(name) for name, kind in KINDS.items() if kind.trained}
            self._post(partial(self._set, survey=Survey(self._pile.kinds() or list(KINDS), confirmed, here)))
            if not self.devices:
                self._post(partial(self._set, devices=coach.devices()))

    def _quietly(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            if not self._closed:
                self._post(partial(self._set, note=Note(failure(error).message, trouble=True)))
