"""Downloading pretrained models, training them, and going back."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from fieldmark.app.cli.jobs import finish_reading
from fieldmark.app.cli.terminal import counted, say, share_bar
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.neural.hub import Found, OfflineError, RefusedError
from fieldmark.extraction.neural.kinds import FEWEST, KINDS, ROLES, ModelError, kinds_with
from fieldmark.review.project import Project
from fieldmark.review.training import wording
from fieldmark.review.training.choices import Choices, understood
from fieldmark.review.training.coach import Coach
from fieldmark.review.training.folder import ModelsFolder
from fieldmark.review.training.pile import Pile
from fieldmark.review.workers.processes import WorkerError


@contextmanager
def _coached(project: Project) -> Iterator[Coach]:
    with share_bar() as show:
        coach = Coach(project, lambda step: show(wording.doing(step), step.share))
        try:
            with closing(coach):
                yield coach
        except KeyboardInterrupt:
            coach.pause()
            raise
        except WorkerError:
            raise FieldmarkError("The work stopped, perhaps for lack of memory. Close other programs.") from None


class _Fetching:
    """Says each size before its download, and only once that there is no network."""

    def __init__(self, coach: Coach) -> None:
        self._coach = coach
        self.offline = False
        self.code = 0

    def sources(self, kind: str) -> list[Found] | None:
        coach, names = self._coach, self._coach.choices.names(kind)
        try:
            if self.offline and not all(map(coach.here, names.values())):
                return None
            found = coach.look_up(names)
            for one in found.values():
                state = "is on this computer:" if one.folder else "is being downloaded:"
                say(f"The {wording.title(kind)} {state} {one.name}, {wording.size(one.size)}.")
            return list(coach.fetch(found).values())
        except OfflineError as error:
            self.offline = True
            say(str(error))
        except ModelError as error:
            say(str(error))
            # An office's proxy that bars the default models is one more way of having no network.
            barred = isinstance(error, RefusedError) and all(ROLES[role].default == names[role] for role in names)
            self.code = self.code if barred else 1
        return None


def get_models(project: Project, typed: Mapping[str, str]) -> int:
    """`typed` has the models to choose, by role."""
    with _coached(project) as coach:
        chosen = {role: understood(name) for role, name in typed.items()}
        coach.choose(chosen)
        named = kinds_with(chosen)
        suiting, fetching = Pile(project).kinds() or list(KINDS), _Fetching(coach)
        for kind in (kind for kind in KINDS if kind in suiting or kind in named):
            sources = fetching.sources(kind)
            if sources and not KINDS[kind].trained:
                coach.take_up(kind, sources)
            if (shelf := coach.folder.shelf(kind)).versions:
                say(f"  {wording.standing(shelf)}")
            elif sources:
                say("  It is used once `fieldmark train` has trained it on confirmed documents.")
        for name in filter(None, chosen.values()) if fetching.offline else ():
            if not coach.here(name):
                say(f"{name} is no folder here, and is remembered unchecked as a name on the hub.")
    return fetching.code


def step(project: Project, kind: str, steps_back: int) -> None:
    folder, title = ModelsFolder(project.store), wording.title(kind)
    if folder.step(kind, steps_back):
        say(f"The {title} went {'back' if steps_back > 0 else 'forward'}. {wording.standing(folder.shelf(kind))}")
    else:
        say(f"There is no {title} to go {'back from' if steps_back > 0 else 'forward to'}.")


def train_in(project: Project, device: str | None) -> int:
    if device:
        Choices(project).choose_device(device)
    code = finish_reading(project)
    with _coached(project) as coach:
        teachers, fetching = coach.teachers(), _Fetching(coach)
        kinds = [kind for kind, ids in teachers.items() if len(ids) >= FEWEST]
        if not kinds:
            say(f"{wording.too_few(max(map(len, teachers.values())))} Until then Fieldmark learns without it.")
            return code
        with coach.folder.training():
            ready = {kind: sources for kind in kinds if (sources := fetching.sources(kind))}
            if ready and coach.choices.device not in coach.devices():
                say(wording.missing_device(coach.choices.device))
            for kind, sources in ready.items():
                doing = "Going on with training" if coach.resumes(kind) else "Training"
                say(f"{doing} the {wording.title(kind)}, with {counted(len(teachers[kind]), 'confirmed document')}.")
                verdict = coach.train(kind, sources)
                say(f"{wording.before_and_after(verdict)} {wording.decision(verdict)}")
                if verdict.better:
                    say(f"It lies in {coach.folder.of(coach.folder.shelf(kind).versions[0])}.")
    return max(code, fetching.code)
