import json
import subprocess
import sys
from pathlib import Path

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "kills.py"


def test_a_kill_during_each_kind_of_work_loses_nothing_and_leaves_no_worker():
    done = subprocess.run([sys.executable, BENCHMARK, "--kills", "4"], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["faults"] == {}
