"""Other processes that do the slow and the risky work. One that dies costs only the call that it was in."""

import faulthandler
import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from fieldmark.extraction.errors import FieldmarkError

P = ParamSpec("P")
T = TypeVar("T")

MOST_WORKERS = 16
BYTES_A_READER = 900 << 20
"""OCR's caches level off below this. A reader that a huge picture has left larger makes way for a new one."""
_OBJECTS_A_SWEEP = 50_000
"""Words and candidates are made by the thousand. At Python's own pace, they would be swept again and again."""
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

_to_caller: ContextVar[Connection] = ContextVar("to caller")

logger = logging.getLogger(__name__)


class WorkerError(Exception):
    """A call failed through no fault that a user can mend."""


class WorkerDiedError(WorkerError):
    """The process crashed, ran past its time limit or was ended."""


class NoWorkerError(FieldmarkError):
    """No process can be started, for which no document is to blame."""

    def __init__(self) -> None:
        super().__init__(
            "Fieldmark cannot start the processes that do its work. Close other programs and try again. In a Python "
            'script, put the calls under `if __name__ == "__main__":`.'
        )


@dataclass(frozen=True, eq=False)
class Parcel:
    """A first argument that many calls have in common. Each process is sent it once, and keeps the latest."""

    folders: Mapping[str, Path]
    """What the calls read from the disk. A worker on another machine is given copies."""


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, MOST_WORKERS)


def readers() -> int:
    return room_for(BYTES_A_READER)


def room_for(bytes_each: int) -> int:
    """So many workers have a core each, and together take no more than half of the computer's memory."""
    import psutil

    return max(1, min(cores(), int(psutil.virtual_memory().total) // (2 * bytes_each)))


def trace(error: BaseException) -> str:
    """Where an error arose. Its message is left out, since that may quote a document."""
    kind = repr(error) if isinstance(error, ImportError) else type(error).__name__
    return "".join(traceback.format_tb(error.__traceback__)) + kind


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Ends this process when the time is up. Unlike a thread or a signal, it also stops a loop inside a C library."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


class Worker:
    """A process that starts with the first call, and again with the next call after it has died."""

    def __init__(
        self,
        low_priority: bool = False,
        most_bytes: int | None = None,
        all_cores: bool = False,
        hear: Callable[[object], None] = lambda news: None,
    ) -> None:
        """`hear` is given what a call `tell`s on its way. If it raises an error, the call is ended."""
        self._low_priority, self._most_bytes, self._all_cores, self._hear = low_priority, most_bytes, all_cores, hear
        self._lock = threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._parcel: Parcel | None = None
        self._closed = False

    def call(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits for the result. Only one thread may call."""
        pipe = self._started() or self._started()
        if pipe is None:
            raise NoWorkerError
        try:
            pipe.send((*self._lightened(function, args), kwargs))
            while len(answer := pipe.recv()) == 1:
                self._hear(*answer)
            result, error, size = answer
        except (EOFError, OSError):
            self._end()
            raise WorkerDiedError from None
        except BaseException:
            self._end()
            raise
        if self._most_bytes and size > self._most_bytes:
            self._end()
        if isinstance(error, WorkerError):
            logger.error("%s", error)
        if error:
            raise error
        return cast(T, result)

    def _lightened(self, function: Callable[..., object], args: tuple[Any, ...]) -> tuple[object, tuple[Any, ...]]:
        if not args or not isinstance(args[0], Parcel):
            return function, args
        held, self._parcel = self._parcel, args[0]
        return _with_parcel, (None if args[0] is held else args[0], function, *args[1:])

    def _started(self) -> Connection | None:
        """None if a new process did not get as far as saying that it is ready."""
        try:
            with self._lock:
                if self._closed:
                    raise WorkerDiedError
                if self._running and self._running[0].is_alive():
                    return self._running[1]
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(
                    target=_serve, args=(theirs, self._low_priority, self._all_cores), daemon=True
                )
                process.start()
                theirs.close()
                self._running, self._parcel = (process, ours), None
            ours.recv()
        except (EOFError, OSError):
            self._end()
            return None
        return ours

    def _end(self) -> None:
        with self._lock:
            if self._running:
                self._running[0].kill()
                self._running[0].join()
                self._running = None

    def close(self) -> None:
        """Any thread may end it at any time: a worker never writes to the project."""
        self._closed = True
        self._end()


class Pool(ThreadPoolExecutor):
    """An executor of workers. In `ProcessPoolExecutor`, one dead process would fail the calls of all."""

    def __init__(self, size: int, low_priority: bool = False, most_bytes: int | None = None) -> None:
        self.size = size
        self._workers = [Worker(low_priority, most_bytes) for _ in range(size)]
        self._own = threading.local()
        idle = list(self._workers)
        super().__init__(size, "worker", lambda: setattr(self._own, "worker", idle.pop()))

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return super().submit(lambda: cast(Worker, self._own.worker).call(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Calls that are under way are not waited for, but fail."""
        super().shutdown(wait=False, cancel_futures=cancel_futures)
        for worker in self._workers:
            worker.close()
        super().shutdown(wait)


def tell(news: object) -> None:
    """Sends word of how a call is getting on, from its worker to the caller."""
    _to_caller.get().send((news,))


def _serve(pipe: Connection, low_priority: bool, all_cores: bool) -> None:
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches all of a terminal's processes. The parent answers it.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Standard output is for results, and some libraries print there.
    if all_cores:  # A core's second thread only slows matrix products down. A limit that the user has set holds.
        os.environ.setdefault("OMP_NUM_THREADS", str(min(cores(), psutil.cpu_count(logical=False) or cores())))
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
    else:
        os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    _to_caller.set(pipe)
    gc.set_threshold(_OBJECTS_A_SWEEP)
    if low_priority:
        _lower_priority()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        pipe.send("ready")
        while True:
            pipe.send((*_answer(pipe), psutil.Process().memory_info().rss))
    except (EOFError, OSError):
        os._exit(0)


def _answer(pipe: Connection) -> tuple[object, Exception | None]:
    function, args, kwargs = pipe.recv()
    try:
        return function(*args, **kwargs), None
    except FieldmarkError as error:
        return None, error
    except Exception as error:
        return None, WorkerError(trace(error))


_held: list[Parcel] = []


def _with_parcel(new: Parcel | None, function: Callable[..., T], /, *args: object, **kwargs: object) -> T:
    if new:
        _held[:] = [new]
    return function(_held[0], *args, **kwargs)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)
