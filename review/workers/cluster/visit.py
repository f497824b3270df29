"""What one command leaves on a cluster while it runs. Dask hands these plugins also to workers that join later."""

import asyncio
import hashlib
import pickle
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import distributed
from distributed import Scheduler, SchedulerPlugin, WorkerPlugin

import fieldmark.extraction
import fieldmark.review
from fieldmark.review.workers.cluster.connecting import ClusterError
from fieldmark.review.workers.processes import NoWorkerError, Parcel, Pool, room_for


def build() -> str:
    """Stands for the code that does the work, which changes more often than the version number."""
    folders = (Path(package.__path__[0]) for package in (fieldmark.extraction, fieldmark.review))
    sources = sorted(path.read_text(encoding="utf-8") for folder in folders for path in folder.rglob("*.py"))
    return hashlib.sha256("".join(sources).encode()).hexdigest()


def other_build(machine: str) -> ClusterError:
    return ClusterError(
        f"{machine} has another version of Fieldmark, or none. Install the one of this computer there, and start it "
        "again."
    )


class Visit(WorkerPlugin):
    """A pool on each worker. Dask's own threads would not do for PyMuPDF, and one crash would end them all."""

    def __init__(self, name: str, bytes_each: int, most_bytes: int | None) -> None:
        self.name, self._bytes_each, self._most_bytes, self._build = name, bytes_each, most_bytes, build()

    def setup(self, worker: distributed.Worker) -> None:
        self.fits = self._build == build()
        self.pool = Pool(min(worker.state.nthreads, room_for(self._bytes_each)), most_bytes=self._most_bytes)

    def teardown(self, worker: distributed.Worker) -> None:
        self.pool.shutdown()


class Delivery(WorkerPlugin):
    """A parcel, and the files in its folders. The next one takes its place."""

    parcel: Parcel | None = None

    def __init__(self, visit: str, parcel: Parcel) -> None:
        self.name = f"{visit}-parcel"
        self._files = {
            f"{name}/{path.relative_to(folder).as_posix()}": path.read_bytes()
            for name, folder in parcel.folders.items()
            for path in folder.rglob("*")
            if path.is_file()
        }
        self._pickled = pickle.dumps(replace(parcel, folders={}))
        self._names = list(parcel.folders)

    def setup(self, worker: distributed.Worker) -> None:
        with suppress(OSError):  # The jobs that need it say so.
            self._copies = TemporaryDirectory(dir=worker.local_directory, ignore_cleanup_errors=True)
            top = Path(self._copies.name)
            while self._files:
                name, data = self._files.popitem()
                (top / name).parent.mkdir(parents=True, exist_ok=True)
                (top / name).write_bytes(data)
            self.parcel = replace(pickle.loads(self._pickled), folders={name: top / name for name in self._names})

    def teardown(self, worker: distributed.Worker) -> None:
        self._copies.cleanup()


class Sweeper(SchedulerPlugin):
    """Clears the visit away when its command ends, even if that was killed."""

    def __init__(self, visit: str, client: str) -> None:
        self.name, self._client = visit, client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client:
            self._sweeping = asyncio.create_task(self._sweep(scheduler))

    async def _sweep(self, scheduler: Scheduler) -> None:
        names = [name for name in scheduler.worker_plugins if name.startswith(self.name)]
        await asyncio.gather(
            *(scheduler.unregister_worker_plugin(None, name) for name in names), return_exceptions=True
        )
        scheduler.remove_plugin(self.name)


class Job:
    """A call. It and its outcome are bytes to Dask, whose logs would quote the arguments and the errors of a task."""

    def __init__(self, visit: str, call: tuple[object, ...], with_parcel: bool) -> None:
        self._visit, self._call, self._with_parcel = visit, pickle.dumps(call), with_parcel

    def __call__(self) -> bytes:
        try:
            return pickle.dumps((self._result(distributed.get_worker()), None))
        except Exception as error:
            return pickle.dumps((None, error))

    def _result(self, worker: distributed.Worker) -> object:
        visit, delivery = worker.plugins[self._visit], worker.plugins.get(f"{self._visit}-parcel")
        machine = f"The worker at {worker.address}"
        if not (isinstance(visit, Visit) and visit.fits):
            raise other_build(machine)
        function, args, kwargs = pickle.loads(self._call)
        if self._with_parcel:
            if not (isinstance(delivery, Delivery) and delivery.parcel):
                raise ClusterError(f"{machine} could not store the project's models. Free some space on its disk.")
            args = (delivery.parcel, *args)
        try:
            return visit.pool.submit(function, *args, **kwargs).result()
        except NoWorkerError:
            raise ClusterError(f"{machine} cannot start a process. Check its memory, and start it again.") from None
