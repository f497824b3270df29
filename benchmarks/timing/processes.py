"""Runs a command, and takes its time and the memory of its processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

BENCHMARKS = Path(__file__).parents[1]
LOOK_EVERY = 0.1


@dataclass
class Run:
    seconds: float = 0.0
    output: str = ""
    own_mb: float = 0.0
    worker_mb: float = 0.0
    """Of its largest worker."""
    all_mb: float = 0.0
    """The most that it and its workers held together."""


def run(command: Sequence[object], *, seen: bool = True) -> Run:
    """What is not `seen` runs as it would without a display."""
    measured, variables = Run(), os.environ | ({} if seen else {"QT_QPA_PLATFORM": "offscreen"})
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output, tempfile.TemporaryFile("w+") as messages:
        began = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), cwd=BENCHMARKS, env=variables, stdout=output, stderr=messages)
        while not _ends(process):
            with suppress(psutil.Error):
                own, *workers = (one.memory_info().rss / 2**20 for one in (process, *process.children(recursive=True)))
                measured.own_mb, measured.worker_mb = max(measured.own_mb, own), max([measured.worker_mb, *workers])
                measured.all_mb = max(measured.all_mb, own + sum(workers))
        measured.seconds = time.perf_counter() - began
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{messages.read()}")
        measured.output = output.read()
    return measured


def _ends(process: psutil.Popen) -> bool:
    end = time.monotonic() + LOOK_EVERY
    while process.poll() is None and time.monotonic() < end:
        time.sleep(0.005)
    return process.returncode is not None


def by_turns(commands: Sequence[Sequence[object]], times: int, *, to_first_line: bool = False) -> list[float]:
    """The median seconds of each of some short commands. They take turns, so that a busy moment hits them alike."""

    def once(command: Sequence[object]) -> float:
        began = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), cwd=BENCHMARKS, stdout=subprocess.PIPE) as process:
            assert process.stdout
            process.stdout.readline()
            first_line = time.perf_counter()
            process.stdout.read()
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed.")
        return (first_line if to_first_line else time.perf_counter()) - began

    rounds = [[once(command) for command in commands] for _ in range(times + 1)]
    return [median(seconds) for seconds in zip(*rounds[1:], strict=True)]
