"""Other processes that do the slow and the risky work. One that dies costs only the call that it was in."""

import faulthandler
import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, ParamSpec, TypeVar, cast

from fieldmark.extraction.errors import FieldmarkError

P = ParamSpec("P")
T = TypeVar("T")

MOST_WORKERS = 16
JOBS_A_WORKER = 3
"""Under way at once, so that no worker stands idle while results are written."""
BYTES_A_READER = 900 << 20
"""OCR's caches level off below this. A reader that a huge picture has left larger makes way for a new one."""
_OBJECTS_A_SWEEP = 50_000
"""Words and candidates are made by the thousand. At Python's own pace, they would be swept again and again."""
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_QUIET_HUB = ("HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_XET", "HF_HUB_DISABLE_SYMLINKS_WARNING")
"""huggingface_hub reads these as it is imported. Its Xet client has logs and telemetry of its own; HTTPS will do."""
_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(int(sys.argv[1]))"
_READY = b"The worker is ready.\n"

_to_caller: "ContextVar[_Pipes]" = ContextVar("to caller")

logger = logging.getLogger(__name__)


class WorkerError(Exception):
    """A call failed through no fault that a user can mend."""


class WorkerDiedError(WorkerError):
    """The process crashed, ran past its time limit or was ended."""


class NoWorkerError(FieldmarkError):
    """No process can be started, for which no document is to blame."""

    def __init__(self) -> None:
        super().__init__("Fieldmark cannot start the processes that do its work. Close other programs and try again.")


@dataclass(frozen=True, eq=False)
class Parcel:
    """A first argument that many calls have in common. Each process is sent it once, and keeps the latest."""

    folders: Mapping[str, Path]
    """What the calls read from the disk. A worker on another machine is given copies."""


def cores() -> int:
    usable = os.cpu_count() or 1
    if sys.platform == "linux":
        usable = len(os.sched_getaffinity(0))
    return min(usable, MOST_WORKERS)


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
    with Path(os.devnull).open("wb") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


@dataclass(frozen=True)
class _Pipes:
    """To and from the other process."""

    incoming: IO[bytes]
    outgoing: IO[bytes]

    def send(self, *message: object) -> None:
        pickled = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        try:
            self.outgoing.write(pickled)
            self.outgoing.flush()
        except (OSError, ValueError):  # The latter when another thread has closed them.
            raise WorkerDiedError from None

    def receive(self) -> tuple[Any, ...]:
        try:
            return tuple(pickle.load(self.incoming))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise WorkerDiedError from None

    def close(self) -> None:
        self.incoming.close()
        with suppress(OSError):
            self.outgoing.close()


def _command() -> list[str]:
    """`multiprocessing` would run the caller's script again in each worker, and lets no daemon process start one."""
    if getattr(sys, "frozen", False):
        return [sys.executable, "--worker", str(os.getpid())]
    return [sys.executable, "-P", "-c", _START, str(os.getpid()), *map(str, sys.path)]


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
        self._running: tuple[subprocess.Popen[bytes], _Pipes] | None = None
        self._parcel: Parcel | None = None
        self._closed = False

    def call(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits for the result. Only one thread may call."""
        pipes = self._started() or self._started()
        if pipes is None:
            raise NoWorkerError
        try:
            pipes.send(*self._lightened(function, args), kwargs)
            while len(answer := pipes.receive()) == 1:
                self._hear(*answer)
            result, error, size = answer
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

    def _started(self) -> _Pipes | None:
        """None if a new process did not get as far as saying that it is ready."""
        if (running := self._running) and running[0].poll() is None:
            return running[1]
        self._end()
        with suppress(OSError, ValueError, WorkerDiedError):
            pipes = self._start()
            if any(line.endswith(_READY) for line in pipes.incoming):  # A site's start-up code may print before it.
                pipes.send(self._low_priority, self._all_cores)
                return pipes
        self._end()
        if self._closed:
            raise WorkerDiedError
        return None

    def _start(self) -> _Pipes:
        with self._lock:
            if self._closed:
                raise WorkerDiedError
            process = subprocess.Popen(_command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert process.stdin and process.stdout
            pipes = _Pipes(process.stdout, process.stdin)
            self._running, self._parcel = (process, pipes), None
            return pipes

    def _end(self) -> None:
        with self._lock:
            if self._running:
                (process, pipes), self._running = self._running, None
                process.kill()
                process.wait()
                pipes.close()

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
    _to_caller.get().send(news)


def serve(caller: int) -> None:
    """A worker's whole life. `caller` is the id of the process that started it, with pipes as its input and output."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches all of a terminal's processes. The caller answers it.
    pipes = _Pipes(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    for standard in 0, 1:  # Some libraries print, and the programs that they start would inherit the pipes.
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    _to_caller.set(pipes)
    import psutil

    threading.Thread(target=_end_with, args=[caller], daemon=True).start()
    with suppress(WorkerDiedError, OSError):  # The caller is gone.
        pipes.outgoing.write(_READY)
        pipes.outgoing.flush()
        _settle_in(*pipes.receive())
        while True:
            pipes.send(*_answer(*pipes.receive()), psutil.Process().memory_info().rss)
    os._exit(0)


def _settle_in(low_priority: bool, all_cores: bool) -> None:
    """These are set in workers alone, since the calling process may be somebody else's program."""
    import psutil

    if all_cores:  # A core's second thread only slows matrix products down. A limit that the user has set holds.
        os.environ.setdefault("OMP_NUM_THREADS", str(min(cores(), psutil.cpu_count(logical=False) or cores())))
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
    else:
        os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    os.environ.update(dict.fromkeys(_QUIET_HUB, "1"))
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    gc.set_threshold(_OBJECTS_A_SWEEP)
    if low_priority:
        _lower_priority()


def _answer(function: Callable[..., object], args: Any, kwargs: Any) -> tuple[object, Exception | None]:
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


def _end_with(caller: int) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(caller)
        # `wait` would go on waiting for one that is dead and has not been collected by its own parent.
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)  # noqa: TID251
