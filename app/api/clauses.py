"""Checking clauses, and the marked copies."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import islice
from pathlib import Path

from fieldmark.app.api.extracting import finish_reading
from fieldmark.app.api.job import Job, named
from fieldmark.app.api.pages import places_of
from fieldmark.app.api.reports import Finding
from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.extraction.reading.refusals import PasswordError
from fieldmark.review.clauses.copies import begin_copy, copy_names, save_copy
from fieldmark.review.clauses.reporting import Findings, check_all, write_findings
from fieldmark.review.translation import counted
from fieldmark.review.workers.processes import BYTES_A_READER, Pool, readers


def check_clauses(job: Job, out: Path | None, folder: Path | None, password: str | None) -> int:
    if folder and folder.exists() and not folder.is_dir():
        raise WrongCallError(f"{folder} is a file. Give --marked a folder, which is made if it does not exist.")
    finish_reading(job)
    findings = write_findings(job.project, out, job.show) if out else check_all(job.project, job.show)
    job.files += [out] if out else []
    job.findings += _each(findings)
    kinds = Counter(one.kind for one in job.findings)
    each = f" ({', '.join(f'{count:,} {kind}' for kind, count in sorted(kinds.items()))})" if kinds else ""
    checked = len(findings.points) + len(findings.unread) - findings.unchecked
    found = f"{counted(kinds.total(), 'finding')}{each}"
    job.say(f"Checked {counted(checked, 'contract')}, and {f'wrote {found} to {out}' if out else f'made {found}'}.")
    _tell_unchecked(job, findings)
    if folder:
        _save_copies(job, findings, folder, password)
    return checked


def _each(findings: Findings) -> Iterator[Finding]:
    for entry, points in findings.points.items():
        for one in (point.finding for point in points):
            about = entry.name, one.page + 1, one.kind.value, round(float(one.score), 3)
            yield Finding(*about, one.text, one.suggestion, one.reason, places_of(one.places))


def _tell_unchecked(job: Job, findings: Findings) -> None:
    if findings.too_few:
        remedy = "Add more of their kind, or an approved one with `fieldmark add --reference`."
        job.say(f"Not checked, since too few contracts are like them: {named(findings.too_few)}. {remedy}")
    if findings.no_contracts:
        job.say(f"Not checked, since they have too few sentences to be contracts: {named(findings.no_contracts)}.")
    if findings.failed:
        failed = named(findings.failed)
        job.refuse(f"Not checked, since Fieldmark failed on their clauses: {failed}. Read them yourself.")
    if findings.unread:
        job.say(f"Not checked, since they could not be read: {named(findings.unread)}. Add them again to see why.")


def _save_copies(job: Job, findings: Findings, folder: Path, password: str | None) -> None:
    # Named from all contracts, so that a copy keeps its name whichever others have findings.
    names = dict(zip(findings.points, copy_names(entry.name for entry in findings.points), strict=True))
    marked, saved = [entry for entry, points in findings.points.items() if points], []
    folder.mkdir(parents=True, exist_ok=True)
    with Pool(readers(), most_bytes=BYTES_A_READER) as pool:
        begun = (begin_copy(job.project, pool, entry.id, findings.points[entry], password) for entry in marked)
        for done, (entry, copy) in enumerate(zip(marked, _ahead(begun, 2 * readers()), strict=True), 1):
            try:
                save_copy(job.project, copy, folder / names[entry])
                saved.append(folder / names[entry])
            except FieldmarkError as error:
                job.refuse(str(error), isinstance(error, PasswordError))
            job.show("Marking", done, len(marked))
    job.files += saved
    job.say(f"Saved marked copies of {counted(len(saved), 'contract')} in {folder}.")


def _ahead(copies: Iterator[Future[bytes]], count: int) -> Iterator[Future[bytes]]:
    """Keeps the workers busy, with only a few copies in memory."""
    under_way = list(islice(copies, count))
    while under_way:
        yield under_way.pop(0)
        under_way += islice(copies, 1)
