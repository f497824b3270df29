"""The commands in the manual that a test cannot run, each with the reason and with what is checked instead."""

import re
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from itertools import dropwhile
from pathlib import Path

from fieldmark.app.cli import commands
from tests.docs.pages import ROOT


def _fieldmark(words):
    if len(words) > 1:
        commands.commands[words[1]].make_context(words[1], words[2:])


def _run_py(words):
    if words[2:3] == ["test"]:
        assert all((ROOT / path).exists() for path in words[3:])
    else:
        _fieldmark(words[1:])


def _pip(words):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for word in words:
        assert not word.endswith(".txt") or (ROOT / word).is_file()
        assert "==" not in word or word in project["dependencies"]
        assert set(re.findall(r"\[(.+)\]", word)) <= project["optional-dependencies"].keys()
    # pip reads the options in their order, and does nothing once it comes to --help.
    subprocess.run([sys.executable, "-m", *words, "--help"], check=True, capture_output=True)


def script_has_options(words):
    """By its text, since a script may load gigabytes before it looks at them."""
    source = (ROOT / words[1]).read_text(encoding="utf-8")
    for option in re.findall(r"--[a-z][\w-]*", " ".join(words)):
        assert f'"{option}"' in source, f"{words[1]} has no {option}"


def _dask(words):
    import_module(f"distributed.cli.dask_{words[1]}").main.make_context(words[1], words[2:])


def _openssl(words):
    if shutil.which("openssl"):
        subprocess.run(words, check=True, capture_output=True)
        assert all(Path(words[words.index(option) + 1]).is_file() for option in ("-keyout", "-out"))


UNRUN = {
    # It installs gigabytes, or runs these very tests. tests/demo runs the demo.
    r"python run\.py": _run_py,
    # It changes the environment that the tests run in.
    r"pip ": _pip,
    # They take minutes, and most need corpora that are not ours to hand on.
    r"python benchmarks/": script_has_options,
    # The desktop build takes minutes, and installs gigabytes.
    r"\S*python packaging/": script_has_options,
    # It replaces the manual's pictures, which somebody must then look at.
    r"python docs/screenshots\.py": script_has_options,
    # They name other machines. tests/cluster runs the same on this one.
    r"fieldmark .* --cluster ": _fieldmark,
    r"dask ": _dask,
    # Windows seldom has it, so it is run only where it is installed.
    r"openssl ": _openssl,
}


def checked_instead(words):
    """Whether the command is on the list. It may have settings of the environment before it."""
    words = list(dropwhile(lambda word: "=" in word, words))
    check = next((check for start, check in UNRUN.items() if re.match(start, " ".join(words))), None)
    if check:
        check(words)
    return bool(check)
