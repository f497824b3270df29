"""A user's folder as the manual imagines it, filled with the made-up samples."""

import csv
import shutil

import pytest

import fieldmark as api
from fieldmark.resources import SAMPLES
from tests.cli.conftest import fieldmark
from tests.training.conftest import _keyed, hub, keyed, without_torch

__all__ = ["_keyed", "fieldmark", "hub", "keyed", "without_torch"]

INVOICES, CONTRACTS = SAMPLES / "invoices", SAMPLES / "contracts"
KEYED = ("0314 Northmoor.pdf", "0317 Fernleigh.pdf", "0403 Northmoor.pdf")
UNSEEN = ("0322 Fernleigh.pdf", "0501 Northmoor.pdf")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def users_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    (folder / "scans").mkdir()
    for name in (*KEYED, *UNSEEN):
        shutil.copy(INVOICES / "documents" / name, folder / "scans")
    for ending in (".csv", ".items.csv"):
        heading, *lines = (INVOICES / f"truth{ending}").read_text(encoding="utf-8").splitlines(keepends=True)
        known = [line for line in lines if line.startswith(KEYED)]
        (folder / f"keyed{ending}").write_text("".join([heading, *known]), encoding="utf-8")
    shutil.copy(INVOICES / "fields.toml", folder)
    shutil.copy(INVOICES / "documents" / KEYED[0], folder / "invoice.pdf")
    shutil.copytree(CONTRACTS / "documents", folder / "signed")
    shutil.copy(next((CONTRACTS / "reference").iterdir()), folder / "template.pdf")
    with api.new(folder / "march.fieldmark", fields=folder / "fields.toml") as project:
        project.add(folder / "scans")
        project.import_values(folder / "keyed.csv")
    return folder
