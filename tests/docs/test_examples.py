"""Applies the worked examples in architecture.md to a copy of the code, and uses what they add."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fieldmark as api
from tests.docs.pages import PAGES
from tests.samples import make_pdf


def _apply(diff, code):
    for name, changes in re.findall(r"^--- (\S+)\n((?:(?!--- ).*\n)+)", diff, re.MULTILINE):
        text = (code / name).read_text(encoding="utf-8")
        for hunk in changes.split("@@\n"):
            old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != sign) for sign in "+-")
            assert text.count(old) == 1, f"{name} no longer has these lines, once: {old}"
            text = text.replace(old, new)
        (code / name).write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs a command of the changed copy."""
    page, folder = PAGES["architecture.md"], tmp_path_factory.mktemp("extended")
    code = shutil.copytree(Path(api.__file__).parent, folder / "fieldmark")
    for module in page.fenced("python"):
        (code / module.partition("\n")[0].removeprefix("# ")).write_text(module, encoding="utf-8")
    for diff in page.fenced("diff"):
        _apply(diff, code)

    def run(*words):
        command = [sys.executable, "-m", "fieldmark.app.cli", *map(str, words)]
        done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(folder)}, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return run


def test_the_new_type_is_found_and_goes_out_in_the_new_format(extended, tmp_path):
    project, fields, out = (tmp_path / name for name in ("trains.fieldmark", "fields.toml", "out.jsonl"))
    fields.write_text('[fields.arrival]\ntype = "time"')
    extended("new", project, "--fields", fields)
    extended("add", project, make_pdf(tmp_path / "ticket.pdf", ["Train 12", "Departure: 7:40", "Arrival: 9:05"]))
    extended("extract", project)
    extended("export", project, out, "--all")
    cells = {"file": "ticket.pdf", "arrival": "09:05", "status": "to review"}
    assert json.loads(out.read_text()) == {"table": None, "cells": cells}


def test_the_new_engine_favours_the_code_with_a_known_prefix(extended, tmp_path):
    (tmp_path / "keyed.csv").write_text("file,booking\nfirst.pdf,PO-1001\n")
    with api.new(tmp_path / "notes.fieldmark", fields={"fields": {"booking": {"type": "code"}}}) as project:
        project.add(
            make_pdf(tmp_path / "first.pdf", ["Thank you for your letter", "PO-1001"]),
            make_pdf(tmp_path / "second.pdf", ["ZX-5555", "PO-2002", "QR-7777"]),
        )
        project.import_values(tmp_path / "keyed.csv")
        project.extract()
        before = [row["booking"] for row in project.rows()]
        extended("extract", project.path)
        assert before != [row["booking"] for row in project.rows()] == ["PO-1001", "PO-2002"]
