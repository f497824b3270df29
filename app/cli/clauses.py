"""Checking clauses, and the marked copies."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import islice
from pathlib import Path

from fieldmark.app.cli.jobs import finish_reading, named
from fieldmark.app.cli.terminal import counted, progress_bar, say
from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.extraction.reading.refusals import PasswordError
from fieldmark.review.clauses.copies import begin_copy, copy_names, save_copy
from fieldmark.review.clauses.reporting import Findings, write_findings
from fieldmark.review.project import Project
from fieldmark.review.workers.processes import BYTES_A_READER, Pool, readers


def check_clauses(project: Project, out: Path, folder: Path | None = None, password: str | None = None) -> int:
    if folder and folder.exists() and not folder.is_dir():
        raise WrongCallError(f"{folder} is a file. Give --marked a folder, which is made if it does not exist.")
    code = finish_reading(project)
    findings = write_and_tell(project, out)
    refused = _save_copies(project, findings, folder, password) if folder else 0
    return max(code, int(bool(findings.failed or refused)))


def write_and_tell(project: Project, out: Path) -> Findings:
    with progress_bar() as show:
        findings = write_findings(project, out, show)
    kinds = Counter(point.finding.kind for points in findings.points.values() for point in points)
    each = f" ({', '.join(f'{count:,} {kind}' for kind, count in sorted(kinds.items()))})" if kinds else ""
    checked = len(findings.points) + len(findings.unread) - findings.unchecked
    say(f"Checked {counted(checked, 'contract')}, and wrote {counted(kinds.total(), 'finding')}{each} to {out}.")
    if findings.too_few:
        remedy = "Add more of their kind, or an approved one with `fieldmark add --reference`."
        say(f"Not checked, since too few contracts are like them: {named(findings.too_few)}. {remedy}")
    if findings.no_contracts:
        say(f"Not checked, since they have too few sentences to be contracts: {named(findings.no_contracts)}.")
    if findings.failed:
        say(f"Not checked, since Fieldmark failed on their clauses: {named(findings.failed)}. Read them yourself.")
    if findings.unread:
        say(f"Not checked, since they could not be read: {named(findings.unread)}. Add them again to see why.")
    return findings


def _save_copies(project: Project, findings: Findings, folder: Path, password: str | None) -> int:
    """Gives how many could not be made."""
    # Named from all contracts, so that a copy keeps its name whichever others have findings.
    names = dict(zip(findings.points, copy_names(entry.name for entry in findings.points), strict=True))
    marked, refused = [entry for entry, points in findings.points.items() if points], 0
    folder.mkdir(parents=True, exist_ok=True)
    with Pool(readers(), most_bytes=BYTES_A_READER) as pool, progress_bar() as show:
        begun = (begin_copy(project, pool, entry.id, findings.points[entry], password) for entry in marked)
        for done, (entry, copy) in enumerate(zip(marked, _ahead(begun, 2 * readers()), strict=True), 1):
            try:
                save_copy(project, copy, folder / names[entry])
            except FieldmarkError as error:
                refused += 1
                say(str(error) + " The option for that is --password." * isinstance(error, PasswordError))
            show("Marking", done, len(marked))
    say(f"Saved marked copies of {counted(len(marked) - refused, 'contract')} in {folder}.")
    return refused


def _ahead(copies: Iterator[Future[bytes]], count: int) -> Iterator[Future[bytes]]:
    """Keeps the workers busy, with only a few copies in memory."""
    under_way = list(islice(copies, count))
    while under_way:
        yield under_way.pop(0)
        under_way += islice(copies, 1)
