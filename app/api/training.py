"""Downloading pretrained models, training them, and going back."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from fieldmark.app.api.arguments import PathLike, one_of
from fieldmark.app.api.extracting import finish_reading
from fieldmark.app.api.job import Job
from fieldmark.extraction.errors import WrongCallError
from fieldmark.extraction.neural.hub import DeniedError, Found, OfflineError
from fieldmark.extraction.neural.kinds import DEVICES, FEWEST, KINDS, ROLES, ModelError, kinds_with
from fieldmark.review.documents.models_folder import ModelsFolder
from fieldmark.review.learning.model_choices import Choices, understood
from fieldmark.review.training import wording
from fieldmark.review.training.coach import Coach, Step
from fieldmark.review.training.pile import Pile
from fieldmark.review.translation import counted


@contextmanager
def _coached(job: Job) -> Iterator[Coach]:
    def show(step: Step) -> None:
        job.show(wording.doing(step), int(100 * (step.share or 0)), None if step.share is None else 100)

    coach = Coach(job.project, show)
    try:
        with closing(coach):
            yield coach
    except KeyboardInterrupt:
        coach.pause()
        raise


class _Fetching:
    """Says each size before its download, and only once that there is no network."""

    def __init__(self, job: Job, coach: Coach) -> None:
        self._job, self._coach = job, coach
        self.offline = False

    def sources(self, kind: str) -> list[Found] | None:
        job, coach, names = self._job, self._coach, self._coach.choices.names(kind)
        try:
            if self.offline and not all(map(coach.here, names.values())):
                return None
            found = coach.look_up(names)
            for one in found.values():
                state = "is on this computer:" if one.folder else "is being downloaded:"
                job.say(f"The {wording.title(kind)} {state} {one.name}, {wording.size(one.size)}.")
            return list(coach.fetch(found).values())
        except OfflineError as error:
            self.offline = True
            job.say(str(error))
        except ModelError as error:
            # An office's proxy that bars the default models is one more way of having no network.
            barred = isinstance(error, DeniedError) and all(ROLES[role].default == names[role] for role in names)
            (job.say if barred else job.refuse)(str(error))
        return None


def models_for(job: Job, back: str | None, forward: str | None, given: Mapping[str, PathLike | None]) -> int:
    """`given` has the models to choose, by role."""
    typed = {
        one_of(ROLES, role, "model to choose as"): os.fspath(name) for role, name in given.items() if name is not None
    }
    if bool(back) + bool(forward) + bool(typed) > 1:
        raise WrongCallError("Give --back or --forward by itself.")
    if kind := back or forward:
        _step(job, one_of(KINDS, kind, "kind of model"), 1 if back else -1)
    else:
        _get(job, {role: understood(name) for role, name in typed.items()})
    return 0


def _get(job: Job, chosen: Mapping[str, str | None]) -> None:
    with _coached(job) as coach:
        coach.choose(chosen)
        wanted, fetching = {*(Pile(job.project).kinds() or KINDS), *kinds_with(chosen)}, _Fetching(job, coach)
        for kind in (kind for kind in KINDS if kind in wanted):
            sources = fetching.sources(kind)
            if sources and not KINDS[kind].trained:
                coach.take_up(kind, sources)
            if (shelf := coach.folder.shelf(kind)).versions:
                job.say(f"  {wording.standing(shelf)}")
            elif sources:
                job.say("  It is used once `fieldmark train` has trained it on confirmed documents.")
        for name in filter(None, chosen.values()) if fetching.offline else ():
            if not coach.here(name):
                job.say(f"{name} is no folder here, and is remembered unchecked as a name on the hub.")


def _step(job: Job, kind: str, steps_back: int) -> None:
    folder, title = ModelsFolder(job.project.store), wording.title(kind)
    if folder.step(kind, steps_back):
        job.say(f"The {title} went {'back' if steps_back > 0 else 'forward'}. {wording.standing(folder.shelf(kind))}")
    else:
        job.say(f"There is no {title} to go {'back from' if steps_back > 0 else 'forward to'}.")


def train_in(job: Job, device: str | None) -> int:
    if device:
        Choices(job.project).choose_device(one_of(DEVICES, device, "device"))
    finish_reading(job)
    with _coached(job) as coach:
        teachers, fetching = coach.teachers(), _Fetching(job, coach)
        kinds = [kind for kind, ids in teachers.items() if len(ids) >= FEWEST]
        if not kinds:
            job.say(f"{wording.too_few(max(map(len, teachers.values())))} Until then Fieldmark learns without it.")
            return 0
        with coach.folder.training():
            ready = {kind: sources for kind in kinds if (sources := fetching.sources(kind))}
            if ready and coach.choices.device not in coach.devices():
                job.say(wording.missing_device(coach.choices.device))
            for kind, sources in ready.items():
                _train(job, coach, kind, sources, len(teachers[kind]))
    return len({id for kind in ready for id in teachers[kind]})


def _train(job: Job, coach: Coach, kind: str, sources: list[Found], confirmed: int) -> None:
    doing = "Going on with training" if coach.resumes(kind) else "Training"
    job.say(f"{doing} the {wording.title(kind)}, with {counted(confirmed, 'confirmed document')}.")
    verdict = coach.train(kind, sources)
    job.say(f"{wording.before_and_after(verdict)} {wording.decision(verdict)}")
    if verdict.better:
        job.files.append(coach.folder.of(coach.folder.shelf(kind).versions[0]))
        job.say(f"It lies in {job.files[-1]}.")
