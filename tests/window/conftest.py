import shutil

import pytest
from PySide6.QtCore import QSettings

from fieldmark.app.window.start import prepare
from fieldmark.review.desk import sheet
from tests.window.clerk import Clerk
from tests.window.piles import BILL, BILL_FIELDS, RIGHT, make_pile, predict, typeset


def pytest_itemcollected(item):
    """Any other warning from Qt fails its test. These come from having no screen."""
    item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support", extend=True))


@pytest.fixture
def sit(qtbot, qapp, home, monkeypatch):
    """Opens a window. Spot checks are off, so that Enter stops only where a test has put a doubt."""
    monkeypatch.setattr(sheet, "SPOT_CHECKS", 0)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    prepare(qapp)
    clerks = []

    def sit(path=None):
        clerks.append(Clerk(qtbot, path))
        return clerks[-1]

    yield sit
    for clerk in clerks:
        clerk.window.close()
        clerk.window.deleteLater()


@pytest.fixture(scope="session")
def _bills(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bills")
    files = [typeset(folder / f"{name}.pdf", [*BILL, f"Copy {name}"]) for name in "abc"]
    return make_pile(folder, BILL_FIELDS, files)


@pytest.fixture
def bills(_bills, tmp_path):
    """A project of a.pdf, b.pdf and c.pdf. Its predictions are right and sure, but for those given."""
    return lambda guide=None, **guesses: predict(
        shutil.copy(_bills, tmp_path / _bills.name), RIGHT | guesses, guide=guide
    )
