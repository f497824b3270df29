import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from fieldmark.review.spreadsheets import replacing
from fieldmark.review.spreadsheets.notation import SpreadsheetError

NAMES = ("out.csv", "out.items.csv", "out.taxes.csv")
KILLED = f"""
import itertools, os, sys
from pathlib import Path
from fieldmark.review.spreadsheets.replacing import replacing
replace, calls = Path.replace, itertools.count()
Path.replace = lambda *paths: os._exit(9) if next(calls) == int(sys.argv[1]) else replace(*paths)
with replacing([Path(name) for name in {NAMES}], Path(os.devnull)) as drafts:
    for draft in drafts:
        draft.write_text("new")
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, names=NAMES):
    with replacing.replacing([Path(name) for name in names], Path(__file__)) as drafts:
        for draft in drafts:
            draft.write_text(text)


def contents():
    return {path.name: path.read_text() for path in Path().iterdir()}


def killed_at(rename):
    return subprocess.run([sys.executable, "-c", KILLED, str(rename)], check=False).returncode == 9


def test_no_kill_leaves_a_main_file_beside_another_exports_tables_or_litter_that_stays():
    for rename in count():
        write("old")
        assert contents() == dict.fromkeys(NAMES, "old")
        if not killed_at(rename):
            break
        assert NAMES[0] not in contents() or {contents().get(name) for name in NAMES} == {"old"}
    assert rename >= len(NAMES)
    assert contents() == dict.fromkeys(NAMES, "new")


@pytest.mark.parametrize("failing", range(2 * len(NAMES)))
def test_a_file_that_cannot_be_renamed_leaves_all_of_the_earlier_export(monkeypatch, failing):
    def replace(*paths, replace=Path.replace, calls=count()):  # noqa: B008
        if next(calls) == failing:
            raise PermissionError
        return replace(*paths)

    write("old")
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(SpreadsheetError, match="open in another program"):
        write("new")
    assert contents() == dict.fromkeys(NAMES, "old")


def test_the_drafts_for_another_name_are_cleared_away_only_when_they_are_stale(monkeypatch):
    assert killed_at(0)
    write("other", ["other.csv"])
    assert len(contents()) == 1 + len(NAMES)
    monkeypatch.setattr(replacing, "STALE_SECONDS", -1)
    write("other", ["other.csv"])
    assert contents() == {"other.csv": "other"}
