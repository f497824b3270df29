import csv
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def generate(script, folder, *options):
    subprocess.run([sys.executable, ROOT / "benchmarks" / "made_up" / script, folder, *options], check=True)
    return folder
