import pytest

from fieldmark.review.events import Refused, Warned, Watching
from fieldmark.review.watching.intake import Intake
from tests.window.conftest import pytest_itemcollected, sit

__all__ = ["pytest_itemcollected", "sit"]


class Tray:
    """A watched folder, on a clock that only the test moves."""

    def __init__(self, project, folder):
        self.project, self.folder = project, folder
        self.now, self.events = 0.0, []
        self.reopen()

    def reopen(self):
        self.intake = Intake(self.project, self.folder, self.events.append, clock=lambda: self.now)

    def wait(self, seconds=5):
        """Gives the names of the project's documents."""
        for _ in range(seconds):
            self.intake.step()
            self.now += 1
        return self.project.store.column("SELECT name FROM documents ORDER BY id")

    def put(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def stored(self, name):
        return self.project.files.source(self.project.files.of(self.project.queue.named(name).id)[0]).data

    @property
    def told(self):
        return [event.message for event in self.events if isinstance(event, Refused | Warned)]

    @property
    def state(self):
        return [event for event in self.events if isinstance(event, Watching)][-1]


@pytest.fixture
def tray(project, tmp_path):
    (tmp_path / "Scans").mkdir()
    return Tray(project, tmp_path / "Scans")


@pytest.fixture
def pdfs(invoices):
    return [path.read_bytes() for path in invoices]
