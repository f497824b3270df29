"""What is compared with what."""

import json
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from fieldmark.app.cli import commands as command_line
from fieldmark.resources import SAMPLES
from timing.piles import FIELDMARK, Piles
from timing.processes import Run, by_turns, run
from timing.tables import Report, lasting, megabytes

TAUGHT = 20
"""Documents that are imported before `extract`."""
NOT_TIMED = {"models": "a download", "train": "see the benchmarks"}

Figures = dict[str, list[float]]


def _copy(project: Path, scratch: Path) -> Path:
    return Path(shutil.copy(project, tempfile.mkdtemp(dir=scratch)))


def start(report: Report, piles: Piles, scratch: Path) -> None:
    script = shutil.which("fieldmark", path=Path(sys.executable).parent)
    ours, theirs = by_turns([[*([script] if script else FIELDMARK), "--help"], [sys.executable, "-c", "pass"]], 20)
    report.at_most("`fieldmark --help`", "`python -c pass`", ours, theirs, 10)
    launch = [sys.executable, "-m", "timing.launch", _copy(piles.project(100), scratch)]
    ours, theirs = by_turns([launch, [sys.executable, "-m", "timing.bare"]], 7, to_first_line=True)
    report.at_most("the window, start to first page", "a bare PySide6 window", ours, theirs, 3)


def _calls(piles: Piles, folder: Path, count: int) -> dict[str, Sequence[object]]:
    """The arguments of each call, in the order of the work."""
    project, files = folder / "pile.fieldmark", piles.files(count)
    return {
        "new": ["new", project, "--fields", piles.fields],
        "add": ["add", project, files],
        "add, the same again": ["add", project, files],
        f"import, {TAUGHT} documents": ["import", project, piles.values(TAUGHT)],
        "extract": ["extract", project],
        "export --all": ["export", project, folder / "all.csv", "--all"],
        f"labels, {TAUGHT} documents": ["labels", project, folder / "labels"],
        "import, a tenth": ["import", project, piles.values(count, 10)],
        "export": ["export", project, folder / "out.csv"],
        "export, to Excel": ["export", project, folder / "out.xlsx"],
        "batches": ["batches", project],
    }


def commands(report: Report, piles: Piles, scratch: Path, counts: Sequence[int]) -> None:
    calls = [_calls(piles, Path(tempfile.mkdtemp(dir=scratch)), count) for count in counts]
    runs = {name: [run([*FIELDMARK, *one[name]]) for one in calls] for name in calls[0]}
    sizes, beside = [f"{count:,} documents" for count in counts], f"the same on {counts[0]:,}"
    for name in ("add", "extract", "export --all"):
        small, large = runs[name]
        report.at_most(f"`{name}` on {sizes[1]}", beside, large.seconds, small.seconds, 1.1 * counts[1] / counts[0])
        report.at_most("its memory", beside, large.all_mb, small.all_mb, 1.5, megabytes)

    def cell(one: Run) -> str:
        return f"{lasting(one.seconds)}, {megabytes(one.all_mb)}"

    def row(name: str, *cells: str) -> list[str]:
        command, comma, more = name.partition(",")
        return [f"`{command}`{comma}{more}", *cells]

    report.tables["Commands"] = [("command", *sizes), *(row(name, *map(cell, both)) for name, both in runs.items())]
    others = _on_samples(piles, Path(tempfile.mkdtemp(dir=scratch)))
    runs = {name: [run([*FIELDMARK, *call], seen=False)] for name, call in others.items()}
    report.memory("a reading worker, on the sample scans", runs["add, the 20 sample invoices"][0].worker_mb, 1000)
    timed = {call[0] for call in (*calls[0].values(), *others.values())}
    report.tables["Commands on the samples"] = [
        ("command", "time and memory"),
        *(row(name, cell(one)) for name, [one] in runs.items()),
        *(row(name, f"not timed: {NOT_TIMED.get(name, '**new**')}") for name in command_line.commands.keys() - timed),
    ]


def _on_samples(piles: Piles, folder: Path) -> dict[str, Sequence[object]]:
    invoices, contracts = folder / "invoices.fieldmark", folder / "contracts.fieldmark"
    scan = min((SAMPLES / "invoices" / "documents").glob("*scan.pdf"))
    return {
        "text, one page": ["text", min(piles.files(100).iterdir())],
        "text, one scanned page": ["text", scan],
        "new, from a preset": ["new", invoices, "--preset", "invoice"],
        "add, the 20 sample invoices": ["add", invoices, SAMPLES / "invoices" / "documents"],
        "demo, without a display": ["demo"],
        "new --no-fields": ["new", contracts, "--no-fields"],
        "add, the sample contracts": ["add", contracts, SAMPLES / "contracts"],
        "clauses": ["clauses", contracts, folder / "findings.csv"],
        "clauses, a second time": ["clauses", contracts, folder / "findings.csv"],
    }


def _sit(project: Path, scratch: Path, *parts: str) -> tuple[Figures, Run]:
    copy = _copy(project, scratch)
    sitting = run([sys.executable, "-m", "timing.sitting", copy, *parts])
    shutil.rmtree(copy.parent)
    return json.loads(sitting.output), sitting


def _side_by_side(sizes: Sequence[str], small: Figures, large: Figures) -> list[Sequence[str]]:
    rows = ((name, *(lasting(seconds) for one in (small, large) for seconds in one[name])) for name in small)
    return [("action", sizes[0], "longest stall", sizes[1], "longest stall"), *rows]


def window(report: Report, piles: Piles, scratch: Path, counts: Sequence[int]) -> None:
    projects = [piles.project(count) for count in counts]
    (small, _), (large, sitting) = (_sit(one, scratch, "opening", "daily_work", "every_action") for one in projects)
    sizes, beside = [f"{count:,} documents" for count in counts], f"the same with {counts[0]:,}"
    for name in small:
        if name in ("open the project", "next document") or name.endswith("first hits"):
            report.at_most(f"{name}, with {sizes[1]}", beside, large[name][0], small[name][0], 2)
    report.memory(f"the window, through every action on {sizes[1]}", sitting.own_mb, 400)
    report.tables["The window"] = _side_by_side(sizes, small, large)


def long_document(report: Report, piles: Piles, scratch: Path, pages: int) -> None:
    projects = [piles.long_file(count) for count in (1, pages)]
    (small, _), (large, sitting) = (_sit(one, scratch, "opening", "from_the_list") for one in projects)
    name = "open the project"
    report.at_most(f"a {pages:,}-page PDF, first page on screen", "a 1-page PDF", large[name][0], small[name][0], 2)
    report.memory(f"the window, on {pages:,} pages", sitting.own_mb, 400)
    report.tables["A long document"] = _side_by_side(["1 page", f"{pages:,} pages"], small, large)


def reading(report: Report, corpora: Path, receipts: int, letters: int, adbuys: int | None) -> None:
    import ocr

    for row in ocr.rows(corpora.resolve(), receipts, letters, adbuys):
        ratio = row.theirs / row.ours
        result = f"{lasting(row.ours)} to {lasting(row.theirs)}: {ratio:.1f}x as fast. {row.note}".strip()
        report.target(row.work, row.beside, result, f"{row.target:g}x as fast", ratio >= row.target)
