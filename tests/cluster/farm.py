"""A real `dask scheduler` and real workers on loopback, which stand in for other machines."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

FENCE = """
import os, sys

def fence(event, args):
    if event in ("open", "sqlite3.connect", "os.scandir", "os.listdir") and isinstance(args[0], (str, os.PathLike)):
        path = os.fspath(args[0])
        if event == "sqlite3.connect" or (path.startswith({theirs!r}) and not path.startswith({own!r})):
            raise PermissionError("That is on another machine.")
    if event in ("socket.connect", "socket.bind") and args[1][0] != "127.0.0.1":
        raise PermissionError("Only loopback is to be used.")

sys.addaudithook(fence)
"""
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Farm:
    """Its processes can open no database, and no file of any test but those in its own folder."""

    def __init__(self, tmp_path_factory):
        self.folder, self.workers = tmp_path_factory.mktemp("farm"), []
        fence = FENCE.format(theirs=str(tmp_path_factory.getbasetemp()), own=str(self.folder))
        (self.folder / "sitecustomize.py").write_text(fence)
        self.log = self.folder / "log"
        self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.address = until(self._address)

    def _address(self):
        with suppress(OSError, ValueError):
            return json.loads((self.folder / "scheduler.json").read_text())["address"]

    def _dask(self, *words):
        paths = [str(self.folder), str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
        environment |= dict.fromkeys(("HOME", "DASK_TEMPORARY_DIRECTORY"), str(self.folder))
        environment = {name: value for name, value in environment.items() if not name.startswith(("XDG_", "WIN_PD"))}
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
        with self.log.open("a") as log:
            return psutil.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=subprocess.STDOUT)

    def hire(self, *options):
        before = self.log.read_text().count("Registered to")
        self.workers.append(self._dask("worker", self.address, *(options or ("--no-nanny", "--nthreads", "1"))))
        until(lambda: self.log.read_text().count("Registered to") > before)
        return self.workers[-1]

    def close(self):
        for process in (*self.workers, self.scheduler):
            with suppress(psutil.NoSuchProcess):
                for one in (process, *process.children(recursive=True)):
                    with suppress(psutil.NoSuchProcess):
                        one.kill()
            process.wait()
