"""Runs each line of the manual's shell blocks, unless `unrun.py` has a reason not to."""

import json
import shutil
from pathlib import Path

import pytest

import fieldmark as api
from fieldmark.app.cli import commands
from tests.docs.conftest import INVOICES, KEYED, UNSEEN, rows
from tests.docs.pages import PAGES, each
from tests.docs.unrun import checked_instead, script_has_options
from tests.training.conftest import shelf
from tests.training.hub import repository

TRUTH = {row["file"]: row for row in rows(INVOICES / "truth.csv")}


def _documents(given):
    with api.open(given["project"]) as project:
        return {row["file"]: row for row in project.rows()}


def _add(given, result):
    if not given["reference"]:
        files = {file.name for path in map(Path, given["paths"]) for file in (list(path.glob("*")) or [path])}
        assert files <= _documents(given).keys()


def _import(given, result):
    assert {name for name, row in _documents(given).items() if row["status"] == "confirmed"} == set(KEYED)


def _extract(given, result):
    documents = _documents(given)
    assert [str(documents[name]["gross_total"]) for name in UNSEEN] == [TRUTH[name]["gross_total"] for name in UNSEEN]


def _export(given, result):
    out = Path(given["out"])
    if out.suffix != ".csv":
        assert out.stat().st_size
        return
    written = {row["file"]: row for row in rows(out)}
    assert written.keys() == {*KEYED, *(UNSEEN if "--all" in given["words"] else ())}
    assert all(TRUTH[name].items() <= written[name].items() for name in KEYED)


def _batches(given, result):
    with api.open(given["project"]) as project:
        assert len(project.batches()) == len(result.stdout.splitlines()) == (0 if given["take_back"] else 1)


def _labels(given, result):
    lines = Path(given["folder"], "pages.jsonl").read_text(encoding="utf-8").splitlines()
    assert {json.loads(line)["document"] for line in lines} == set(KEYED)


def _clauses(given, result):
    findings = rows(Path(given["out"]))
    assert {row["kind"] for row in findings} == {"unusual", "reworded", "missing"}
    if given["marked"]:
        assert len(list(Path(given["marked"]).glob("*.pdf"))) == len({row["file"] for row in findings})


def _models(given, result):
    if given["back"] or given["forward"]:
        assert f"went {'back' if given['back'] else 'forward'}" in result.stderr
    else:
        chosen = [given[role] for role in ("layout", "text", "seq2seq", "question") if given[role]]
        assert all(Path(name).name in result.stderr for name in chosen or ["layoutlm-base-uncased"])


def _new(given, result):
    assert _documents(given) == {}


def _train(given, result):
    assert shelf(Path(given["project"])).versions


def _text(given, result):
    assert TRUTH[KEYED[0]]["invoice_number"] in result.stdout


def _demo(given, result):
    assert ".pdf" in result.stdout


RESULTS = {
    "add": _add,
    "batches": _batches,
    "clauses": _clauses,
    "demo": _demo,
    "export": _export,
    "extract": _extract,
    "import": _import,
    "labels": _labels,
    "models": _models,
    "new": _new,
    "text": _text,
    "train": _train,
}


def _prepare_training(request, folder):
    """Enough confirmed invoices, a hub on this computer, and no torch: tests/training trains for real."""
    request.getfixturevalue("without_torch")
    Path(request.getfixturevalue("keyed")).replace(folder / "march.fieldmark")
    request.getfixturevalue("hub").repositories["FacebookAI/xlm-roberta-base"] = repository("xlm-roberta")
    for name, kind in {"ptt5-small": "t5", "lilt": "lilt"}.items():
        (folder / "models" / name).mkdir(parents=True)
        for file in ("config.json", "tokenizer.json", "model.safetensors"):
            (folder / "models" / name / file).write_bytes(repository(kind)[file])


@each(page for page in PAGES.values() if page.commands())
def test_the_commands_on_a_page_work_in_their_order(page, users_files, fieldmark, tmp_path, request):
    shutil.copytree(users_files, tmp_path, dirs_exist_ok=True)
    starts = [words[:3] for words in page.commands()]
    if ["fieldmark", "new", "march.fieldmark"] in starts:
        (tmp_path / "march.fieldmark").unlink()
    if any(start[:2] in (["fieldmark", "models"], ["fieldmark", "train"]) for start in starts):
        _prepare_training(request, tmp_path)
    for words in page.commands():
        if not checked_instead(words):
            program, name, *rest = words
            assert program == "fieldmark", f"List {words} in unrun.py, with the reason."
            result = fieldmark(name, *rest)
            RESULTS[name](commands.commands[name].make_context(name, list(rest)).params | {"words": rest}, result)


@each(PAGES.values())
def test_commands_in_the_text_have_the_options_that_they_are_given(page):
    known = {
        name: {flag for param in command.params for flag in param.opts + param.secondary_opts}
        for name, command in commands.commands.items()
    }
    own_only = all(words[0] == "fieldmark" for words in page.commands())
    for code in page.code():
        first, second, *_ = words = [*code.replace("[", " ").replace("]", " ").split(), "", ""]
        options = {word.strip("()") for word in words if word.strip("(").startswith("--")}
        if first == "fieldmark" and second.isalpha() and second.islower():
            assert options <= known[second], code
        elif first == "python" and "/" in second:
            script_has_options(words)
        elif first.startswith("--") and own_only:
            assert options <= {"--help", "--version"}.union(*known.values()), code


def test_a_listed_command_with_an_unknown_option_is_caught():
    for line in ("python benchmarks/learning.py CORPUS --no-such", "fieldmark add p scans --cluster ADDRESS --no-such"):
        with pytest.raises(Exception, match="no-such"):
            checked_instead(line.split())
