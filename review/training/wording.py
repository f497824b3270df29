"""What the window and the command line both say about models."""

from collections.abc import Sequence
from datetime import datetime

from fieldmark.extraction.neural.hub import Found
from fieldmark.extraction.neural.kinds import FEWEST, KINDS
from fieldmark.review.documents.models_folder import Shelf, Verdict
from fieldmark.review.training.coach import Step
from fieldmark.review.translation import _, ngettext


def title(kind: str) -> str:
    return _(KINDS[kind].title)


def size(count: int) -> str:
    return f"{count / 10**9:.1f} GB" if count >= 995 * 10**6 else f"{max(1, round(count / 10**6))} MB"


def time_left(seconds: float) -> str:
    if seconds < 45:
        return _("less than a minute left")
    if seconds < 5400:
        return ngettext("about {n} minute left", "about {n} minutes left", round(seconds / 60))
    return ngettext("about {n} hour left", "about {n} hours left", round(seconds / 3600))


def doing(step: Step) -> str:
    words = {
        "preparing": _("Getting ready"),
        "downloading": _("Downloading"),
        "training": _("Training on {device}").format(device=step.device),
        "comparing": _("Checking whether the new model helps"),
    }[step.doing]
    return words if step.seconds_left is None else f"{words}, {time_left(step.seconds_left)}"


def too_few(count: int) -> str:
    text = ngettext(
        "Training needs {fewest} confirmed documents of a kind, and there is {n}.",
        "Training needs {fewest} confirmed documents of a kind, and there are {n}.",
        count,
    )
    return text.format(fewest=FEWEST)


def offer(kind: str, confirmed: int) -> str:
    if not KINDS[kind].trained:
        return _("These documents are prose. A ready-made model can find values in their sentences from the start.")
    text = _("With {n} documents confirmed, a trained model may save you fixes. You can keep working meanwhile.")
    return text.format(n=confirmed)


def download(models: Sequence[Found]) -> str:
    text = _("This downloads {size} from the Hugging Face hub: {names}. Your documents stay on this computer.")
    return text.format(size=size(sum(one.size for one in models)), names=", ".join(one.name for one in models))


def before_and_after(verdict: Verdict) -> str:
    text = ngettext(
        "On {n} confirmed document that it had not seen, {before} of {values} values needed a fix before, "
        "and {after} with the new model.",
        "On {n} confirmed documents that it had not seen, {before} of {values} values needed a fix before, "
        "and {after} with the new model.",
        verdict.documents,
    )
    return text.format(before=verdict.wrong_before, values=verdict.values, after=verdict.wrong_after)


def decision(verdict: Verdict) -> str:
    if not verdict.better:
        return _("That is no gain, so it is not used. It may help once more is confirmed.")
    if verdict.wrong_after < verdict.wrong_before:
        return _("It is now in use.")
    return _("It is surer of the right values, and is now in use.")


def day(verdict: Verdict) -> str:
    return f"{datetime.fromisoformat(verdict.at).astimezone():%Y-%m-%d %H:%M}"


def latest(shelf: Shelf) -> str:
    """How the last training came out."""
    if not (verdict := shelf.latest):
        return ""
    if shelf.in_use and shelf.in_use.verdict == verdict:
        return before_and_after(verdict)
    text = _("Last trained {day}.").format(day=day(verdict))
    return " ".join([text, before_and_after(verdict), *[decision(verdict)] * (not verdict.better)])


def standing(shelf: Shelf) -> str:
    """Which model is in use."""
    if not (version := shelf.in_use):
        return _("None is in use.")
    if not version.verdict:
        return _("In use.")
    text = ngettext(
        "In use: the one trained {day}, with {n} document confirmed.",
        "In use: the one trained {day}, with {n} documents confirmed.",
        version.verdict.learned_from,
    )
    return text.format(day=day(version.verdict))


def missing_device(device: str) -> str:
    names = {"cuda": _("NVIDIA graphics card (cuda)"), "mps": _("Apple graphics (mps)")}
    return _("This computer has no {device} that Fieldmark can use, so it takes the best that there is.").format(
        device=names[device]
    )
