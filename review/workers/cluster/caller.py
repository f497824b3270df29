"""A Dask cluster as an executor. Dask's own would wait for ever once the workers are gone."""

import asyncio
import logging
import pickle
import re
import time
import uuid
import warnings
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar, cast

from distributed import Client, KilledWorker, WorkerPlugin

from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.review.workers.cluster.connecting import ClusterError
from fieldmark.review.workers.cluster.visit import Delivery, Job, Sweeper, Visit, build, other_build
from fieldmark.review.workers.processes import Parcel, WorkerDiedError, WorkerError

P = ParamSpec("P")
T = TypeVar("T")

SECONDS_TO_CONNECT = SECONDS_TO_A_WORKER = 10.0
"""For the scheduler to answer, and then for it to have a worker."""
SECONDS_SILENT = SECONDS_UNMANNED = 60.0
"""Later on, it may be silent or without workers for so long."""

_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-f:]+\]):\d{1,5}", re.IGNORECASE)
_GO_ON = "What was finished is kept. Run the command again to go on, with or without --cluster."


class Cluster(Executor):
    """One thread may submit. Trouble with the cluster fails each call with a `ClusterError`."""

    def __init__(self, address: str, bytes_each: int, most_bytes: int | None) -> None:
        self._address, self._name = address, f"fieldmark-{uuid.uuid4().hex}"
        self._client = _connected(address)
        self._parcel: Parcel | None = None
        self._loop = self._client.loop.asyncio_loop
        self._trouble = asyncio.run_coroutine_threadsafe(self._start_watching(), self._loop).result()
        try:
            self.size = self._soon(lambda: self._begin(Visit(self._name, bytes_each, most_bytes))).result()
            """How many calls can run at once."""
        except BaseException:
            self.shutdown()
            raise

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        parcel = args[0] if args and isinstance(args[0], Parcel) else None
        if parcel and parcel is not self._parcel:
            delivery = Delivery(self._name, parcel)
            self._soon(lambda: self._hand_out(delivery)).result()
            self._parcel = parcel
        job = Job(self._name, (fn, args[1:] if parcel else args, kwargs), with_parcel=bool(parcel))
        return cast(Future[T], self._soon(lambda: self._run(job)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Calls that are under way are not waited for."""
        self._loop.call_soon_threadsafe(self._trouble.cancel)
        with suppress(OSError):
            self._client.close(timeout=SECONDS_TO_CONNECT)

    async def _begin(self, visit: Visit) -> int:
        client, ours = self._client, build()
        try:
            await client.wait_for_workers(1, timeout=SECONDS_TO_A_WORKER)
        except TimeoutError:
            raise ClusterError(
                f"The scheduler at {self._address} has no workers. Start one with `dask worker {self._address}`."
            ) from None
        [theirs] = await asyncio.gather(client.run_on_scheduler(build), return_exceptions=True)
        if theirs != ours:
            raise other_build(f"The scheduler at {self._address}")
        for worker, theirs in (await client.run(build, on_error="return")).items():
            if theirs != ours and not isinstance(theirs, OSError):  # That is one which has just gone.
                raise other_build(f"The worker at {worker}")
        await client.register_plugin(Sweeper(self._name, client.id))
        await self._hand_out(visit)
        return max(1, sum((await client.nthreads()).values()))

    async def _hand_out(self, plugin: WorkerPlugin) -> None:
        try:
            await self._client.register_plugin(plugin)
        except OSError:  # A worker died as it was its turn. By now the scheduler knows.
            await self._client.register_plugin(plugin)

    async def _run(self, job: Job) -> object:
        try:
            result, error = pickle.loads(await self._client.submit(job, key=f"fieldmark-{uuid.uuid4().hex}"))
        except KilledWorker:  # Dask has tried it on several workers, and each one died.
            raise WorkerDiedError from None
        if error:
            raise error
        return result

    def _soon(self, work: Callable[[], Awaitable[T]]) -> Future[T]:
        """Does it in the client's own thread, for as long as the cluster is there."""

        async def started() -> T:
            return await work()

        async def guarded() -> T:
            task = asyncio.create_task(started())
            await asyncio.wait([task, self._trouble], return_when=asyncio.FIRST_COMPLETED)
            if task.cancel():
                raise self._trouble.result()
            try:
                return task.result()
            except (FieldmarkError, WorkerError):
                raise
            except Exception as error:
                raise self._lost() from error

        return asyncio.run_coroutine_threadsafe(guarded(), self._loop)

    async def _start_watching(self) -> asyncio.Task[ClusterError]:
        return asyncio.create_task(self._watch())

    async def _watch(self) -> ClusterError:
        manned = time.monotonic()
        while time.monotonic() - manned < SECONDS_UNMANNED:
            await asyncio.sleep(1)
            try:
                if await asyncio.wait_for(self._client.nthreads(), SECONDS_SILENT):
                    manned = time.monotonic()
            except Exception:
                return self._lost()
        return ClusterError(f"The scheduler at {self._address} has no workers left. {_GO_ON}")

    def _lost(self) -> ClusterError:
        return ClusterError(f"The connection to the cluster at {self._address} was lost. {_GO_ON}")


class _Client(Client):
    def start(self, **kwargs: object) -> None:
        try:
            super().start(**kwargs)  # type: ignore[no-untyped-call]
        except BaseException:  # Left open, as after a fault in the TLS settings, it would hold up the program's end.
            self.close()  # type: ignore[no-untyped-call]
            raise


def _connected(address: str) -> Any:
    if not _ADDRESS.fullmatch(address):
        raise WrongCallError(f'"{address}" is not the address of a scheduler, such as tls://10.0.0.5:8786.')
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)  # Our messages say what their tracebacks would.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        options = {"timeout": SECONDS_TO_CONNECT, "set_as_default": False, "direct_to_workers": False}
        return _Client(address, **options)  # type: ignore[no-untyped-call]
    except (OSError, RuntimeError, TypeError, ValueError, OverflowError) as error:
        raise ClusterError(
            f"No Dask scheduler could be reached at {address} ({error.__cause__ or error}). Check the address, that "
            "`dask scheduler` runs there, and the certificates if it uses TLS."
        ) from error
