import os
import shutil
import socket
import tempfile

import pytest

from fieldmark.extraction.fields_file import read_fields_file
from tests.samples import FIELDS, invoice_lines, make_pdf

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# Hugging Face's libraries read these as they are imported, which may be while the tests are collected.
_closed_port, _hub_home = socket.socket(), tempfile.TemporaryDirectory()
_closed_port.bind(("127.0.0.1", 0))
for _name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_", "HUGGING_FACE_"))]:
    del os.environ[_name]
os.environ.update(
    HF_HOME=_hub_home.name,
    HF_ENDPOINT=f"http://127.0.0.1:{_closed_port.getsockname()[1]}",
    HF_HUB_OFFLINE="1",
    no_proxy="127.0.0.1",
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps tests out of the user's own settings and data folders, in this process and in those that it starts."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(folder / name.lower()))
    for name in ("APPDATA", "LOCAL_APPDATA"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(folder / name.lower()))
    monkeypatch.setenv("HF_HOME", str(folder / "huggingface"))
    return folder


@pytest.fixture(scope="session")
def fields_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("fields") / "fields.toml"
    path.write_text(FIELDS, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def invoices(tmp_path_factory):
    """Six PDFs, invoice-0.pdf and so on, with the values of `samples.invoice_values`. Do not change them."""
    folder = tmp_path_factory.mktemp("invoices")
    return [make_pdf(folder / f"invoice-{n}.pdf", invoice_lines(n)) for n in range(6)]


@pytest.fixture
def project(tmp_path, fields_file):
    from fieldmark.review.project import Project

    with Project.create(tmp_path / "pile.fieldmark", read_fields_file(fields_file)) as project:
        yield project


@pytest.fixture(scope="session")
def _read_project_file(tmp_path_factory, fields_file, invoices):
    from fieldmark.review.adding.adding import add_files
    from fieldmark.review.project import Project

    with Project.create(tmp_path_factory.mktemp("read") / "pile.fieldmark", read_fields_file(fields_file)) as project:
        add_files(project, invoices)
    return project.path


@pytest.fixture
def read_project(tmp_path, _read_project_file):
    """The six invoices, read but not predicted. The nth has the id n + 1."""
    from fieldmark.review.project import Project

    with Project.open(shutil.copy(_read_project_file, tmp_path / "pile.fieldmark")) as project:
        yield project
