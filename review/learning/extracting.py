"""Learns from all that is confirmed and predicts every other document, on as many cores as pay."""

from collections import deque
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import lru_cache, partial

from fieldmark.extraction.answers import Extraction
from fieldmark.review.documents.queue import Selection
from fieldmark.review.events import Learned, Learning, Predicted, Report
from fieldmark.review.learning.course import Course, teach
from fieldmark.review.learning.material import gather, learn_from, papers, predict_from
from fieldmark.review.learning.mishaps import Mishaps
from fieldmark.review.learning.models_in_use import in_use
from fieldmark.review.project import Project
from fieldmark.review.workers.cluster.connecting import connect
from fieldmark.review.workers.processes import Pool, WorkerError, room_for

DOCUMENTS_A_WORKER = 40
"""Each worker has to learn for itself, which pays only with enough to predict."""
BYTES_A_WORKER, BYTES_WITH_MODELS = 600 << 20, 1500 << 20
BATCH = 8


def extract(project: Project, report: Report = lambda event: None, cluster: str | None = None) -> None:
    ids = project.queue.ids(Selection(states=("to review",)))
    if not ids:
        return
    workers = max(1, len(ids) // DOCUMENTS_A_WORKER)
    size = BYTES_WITH_MODELS if in_use(project).models else BYTES_A_WORKER
    with Pool(min(workers, room_for(size))) if cluster is None else connect(cluster, size) as pool:
        _predict_all(project, ids, pool, min(workers, pool.size), report)


def _predict_all(project: Project, ids: list[int], pool: Executor, workers: int, report: Report) -> None:
    lesson, left, editions = project.lessons.latest, len(ids), project.predictions.editions(ids)
    material = lru_cache(1)(partial(gather, project))
    mishaps = Mishaps(project, report)

    def learn(course: Course) -> None:
        for learning in wait([pool.submit(learn_from, material(course)) for _ in range(workers)]).done:
            mishaps.warn(learning.result())

    report(Learning())
    course = teach(project, Course(lesson), learn, report)
    report(Learned(*project.lessons.count_confirmed_and_begun()))
    waiting = deque((ids[start : start + BATCH], False) for start in range(0, len(ids), BATCH))
    under_way: dict[Future[tuple[dict[int, Extraction], list[str]]], tuple[list[int], bool]] = {}
    while waiting or under_way:
        while waiting and len(under_way) < 2 * workers:
            job = waiting.popleft()
            under_way[pool.submit(predict_from, material(course), papers(project, job[0]))] = job
        for future in wait(under_way, return_when=FIRST_COMPLETED).done:
            batch, second_try = under_way.pop(future)
            try:
                extractions, warnings = future.result()
                mishaps.warn(warnings)
                kept = project.predictions.keep(extractions, lesson, editions)
            except WorkerError:
                if not second_try:
                    waiting.extend(([id], True) for id in batch)
                    continue
                kept = mishaps.give_up_on(batch[0], lesson)
            left -= len(batch)
            report(Predicted(tuple(kept), left))
