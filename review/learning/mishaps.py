"""What goes wrong in predicting, told in the same way by the window and by `extract`."""

from collections.abc import Iterable

from fieldmark.extraction.answers import Extraction
from fieldmark.review.events import Refused, Report, Warned
from fieldmark.review.project import Project


class Mishaps:
    def __init__(self, project: Project, report: Report) -> None:
        self._project, self._report = project, report
        self._warned: set[str] = set()

    def warn(self, warnings: Iterable[str]) -> None:
        """Of each only once, although a pupil repeats them with every answer."""
        for warning in sorted(set(warnings) - self._warned):
            self._warned.add(warning)
            self._report(Warned(warning))

    def give_up_on(self, id: int, lesson: int) -> list[int]:
        """A document that predicting failed on twice gets no values, and so comes to a person with every field open."""
        for entry in self._project.queue.entries([id]):
            message = f"No values could be predicted for {entry.name}. Mark or type them in the window."
            self._report(Refused(message, id))
        return self._project.predictions.keep({id: Extraction({})}, lesson)
