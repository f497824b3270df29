import os
import subprocess
import sys

from tests.samples import invoice_lines, invoice_values, make_scan

WATCH = """
import os, sys

def note(line):
    with open(os.environ["NETWORK_NOTES"], "a") as notes:
        notes.write(line + "\\n")

def watch(event, args):
    if event.startswith(("socket.connect", "socket.send", "socket.getaddr", "socket.gethostby", "urllib.")):
        note(event)
        raise OSError("No network is to be used.")

sys.addaudithook(watch)
note("watching")
"""

WORK = """
import sys, threading
from pathlib import Path
from fieldmark.app.cli import commands
from fieldmark.review.background.background import Background
from fieldmark.review.events import Rendered, View
from fieldmark.review.project import Project

def run(*words):
    assert not commands(words, standalone_mode=False)

run("add", sys.argv[1], *sys.argv[2:])
run("extract", sys.argv[1])
with Project.open(Path(sys.argv[1])) as project:
    drawn = threading.Event()
    background = Background(project, lambda event: isinstance(event, Rendered) and drawn.set())
    background.render([View(1, 0, 300)])
    assert drawn.wait(120)
    project.decisions.decide(project.record(2), confirm=True)
    background.close()
run("export", sys.argv[1], "out.csv")
"""


def test_the_work_opens_no_connection_and_writes_no_document_text_to_any_log(project, invoices, tmp_path, home):
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    notes, scan = tmp_path / "notes", make_scan(tmp_path / "scan.png", invoice_lines(1))
    search_path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": search_path, "NETWORK_NOTES": str(notes)}
    command = [sys.executable, "-c", WORK, project.path, invoices[0], scan]

    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)

    assert done.returncode == 0, done.stderr
    assert invoice_values(1)["date"] in (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    lines = notes.read_text().split()
    assert set(lines) == {"watching"}
    assert len(lines) >= 4, "The processes that read, learn and render are watched too."
    logs = done.stdout + done.stderr + "".join(path.read_text("latin-1") for path in home.rglob("*") if path.is_file())
    assert not [word for word in ("Harbour", "Alder", "Birch", "INV-47") if word in logs]
