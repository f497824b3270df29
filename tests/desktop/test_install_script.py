"""install.sh, with a stand-in for the frozen program. packaging/trial.py tries the real one."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fieldmark.resources import ICON

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the script")

LINUX = Path(__file__).parents[2] / "packaging" / "linux"


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / 'Ana "A" d\'Ávila & $co'
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    for name in "XDG_DATA_HOME", "XDG_CONFIG_HOME":
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def download(tmp_path):
    folder = tmp_path / "my downloads" / "Fieldmark"
    shutil.copytree(LINUX, folder / "desktop")
    shutil.copy(ICON, folder / "desktop")
    shutil.copy(LINUX / "install.sh", folder)
    (folder / "_internal").mkdir()
    (folder / "fieldmark").touch(0o755)
    (folder / "fieldmark").write_text('#!/bin/sh\nprintf "opened %s" "$1"', encoding="utf-8")
    return folder


def run(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=60).stdout


@pytest.mark.skipif(
    not all(map(shutil.which, ["gio", "update-mime-database", "update-desktop-database"])), reason="Needs a desktop"
)
def test_a_project_opens_in_the_installed_program_after_the_download_is_deleted(download, home, project):
    run(download / "install.sh")
    shutil.rmtree(download)
    run("desktop-file-validate", home / ".local/share/applications/fieldmark.desktop")
    path = shutil.copy(project.path, home / "March 2027.fieldmark")
    assert run("gio", "open", path) == f"opened {path}"


def test_installing_again_replaces_the_program_even_from_where_it_is_installed(download, home):
    installed = home / ".local/lib/fieldmark"
    run(download / "install.sh")
    (installed / "_internal" / "outdated.so").touch()
    run(download / "install.sh")
    run(installed / "install.sh")
    assert not any((installed / "_internal").iterdir())
    assert run(home / ".local/bin/fieldmark", "it") == "opened it"


def test_removing_leaves_projects_and_a_fieldmark_from_pip(download, home):
    kept = [home / ".local/bin/fieldmark", home / ".local/share/Fieldmark/Demo invoices.fieldmark"]
    for path in kept:
        path.parent.mkdir(parents=True)
        path.write_bytes(b"mine")
    run(download / "install.sh")
    run(home / ".local/lib/fieldmark/install.sh", "--remove")
    left = home.rglob("*fieldmark*")
    assert sorted(left) == kept
    assert {path.read_bytes() for path in kept} == {b"mine"}


def test_the_script_alone_installs_nothing(home):
    done = subprocess.run([LINUX / "install.sh"], capture_output=True, encoding="utf-8")
    assert (done.returncode, list(home.iterdir())) == (1, [])
    assert "Unpack the whole download" in done.stderr
