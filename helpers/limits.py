"""Run a reader's code within limits of time, memory and output.

On Linux it runs in a forked copy of the kernel, which can be ended whatever it is
doing. Elsewhere it runs in the kernel, and is interrupted between calls to C.
"""

import _thread
import contextvars
import ctypes
import gc
import inspect
import itertools
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing import Pipe
from typing import Any
from unittest.mock import patch

import psutil
from IPython import get_ipython
from IPython.display import display, publish_display_data
from tqdm.std import TqdmDefaultWriteLock

PATIENCE = 10.0  # seconds for one step, and twice that for them all
MEMORY = 850e6  # bytes, the kernel's included: what 1 GB leaves after a late look
SPARE = 200e6  # bytes that the steps may take, however large the kernel is
LINES, CHARACTERS, FIGURES = 30, 3000, 3  # how much of their output is shown
TICK = 0.005  # seconds between looks at the clock and the memory


def run(steps: Iterable[Any]) -> tuple[list[Any], BaseException | None]:
    """Return the values that `steps` yields, and the error that cut it short, or None.

    The start of what it printed or drew is shown, even if you interrupt it.
    """
    log = _Log()
    try:
        (_in_a_copy if _can_fork() else _in_the_kernel)(steps, log)
    finally:
        _show(log)
    if isinstance(log.error, KeyboardInterrupt):
        raise log.error
    return log.values, log.error


class _Log:
    """What the steps have produced so far, and what they have left to spend."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.figures: list[Any] = []
        self.text = ""
        self.error: BaseException | None = None
        self.start = self.latest = time.monotonic()
        self.kernel = psutil.Process().memory_info().rss


def _add(log: _Log, kind: str, value: Any) -> None:
    if kind == "text":
        log.text += value
    elif kind == "figure":
        log.figures.append(value)
    elif kind == "end":
        log.error = log.error or value
    elif not log.error:
        log.values.append(value)
        log.latest = time.monotonic()


def _stopped(log: _Log, memory: float) -> bool:
    """Say whether to stop steps that now hold `memory` bytes, and record why."""
    now, room = time.monotonic(), max(MEMORY - log.kernel, SPARE)
    if memory > room:
        why = f"out of memory, at {room / 1e6:.0f} MB. Does it build too much?"
        _add(log, "end", MemoryError(why))
    elif now > log.latest + PATIENCE:
        why = f"no answer in {PATIENCE:g} s. Does every loop end?"
        _add(log, "end", TimeoutError(why))
    elif now > log.start + 2 * PATIENCE:
        why = f"over {2 * PATIENCE:g} s for the cases so far. Can it do less work?"
        _add(log, "end", TimeoutError(why))
    return log.error is not None


def _show(log: _Log) -> None:
    text = "".join(log.text[:CHARACTERS].splitlines(keepends=True)[:LINES])
    if text:
        print(text.removesuffix("\n"))
    for figure in log.figures[:FIGURES]:
        publish_display_data(figure)
    if text != log.text or len(log.figures) > FIGURES:
        print("... (the rest of your function's output is cut)")


@contextmanager
def _diverted(send: Callable[[str, Any], None]) -> Iterator[None]:
    """Keep all output from the cell, and `send` on just more than can be shown."""
    sent = _Log()

    def write(text: str) -> int:
        if part := text[: CHARACTERS + 1 - len(sent.text)]:
            _add(sent, "text", part)
            send("text", part)
        return len(text)

    def publish(data: dict[str, Any], *_: Any, **__: Any) -> None:
        if "image/png" not in data:
            write(data.get("text/plain", "") + "\n")
        elif len(sent.figures) <= FIGURES:
            _add(sent, "figure", data)
            send("figure", data)

    def refuse(prompt: str = "") -> str:
        raise EOFError("a check cannot type an input. Use the function's arguments.")

    with ExitStack() as stack:
        stack.enter_context(patch("builtins.input", refuse))
        for stream in sys.stdout, sys.stderr:  # the objects, which a logger may hold
            stack.enter_context(patch.multiple(stream, write=write, flush=_skip))
        if shell := get_ipython():
            stack.enter_context(patch.object(shell.display_pub, "publish", publish))
            stack.enter_context(patch.object(shell.display_pub, "clear_output", _skip))
        if plt := sys.modules.get("matplotlib.pyplot"):  # or the cell would draw them
            stack.callback(_close_figures, plt, set(plt.get_fignums()))
        yield


def _close_figures(plt: Any, old: set[int]) -> None:
    """Display the first few figures that were left open, and close them all."""
    for count, number in enumerate(sorted(set(plt.get_fignums()) - old)):
        if count <= FIGURES and get_ipython():
            display(plt.figure(number))
        plt.close(number)


def _skip(*_: Any, **__: Any) -> None:
    pass


def _can_fork() -> bool:
    if sys.platform != "linux":  # Windows has no fork, and Apple's libraries crash
        return False
    if not inspect.isbuiltin(os.fork):  # a debugger's, whose copy would wait for it
        return False
    torch = sys.modules.get("torch")  # given a GPU, autograd refuses to run in a copy
    return not (torch and torch.cuda.is_available())


def _in_a_copy(steps: Iterable[Any], log: _Log) -> None:
    ours, theirs = Pipe()
    with ours, theirs:
        # The warning is about the kernel's other threads, which the copy never needs.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pid = os.fork()
        if pid == 0:
            try:
                ours.close()
                _be_the_copy(steps, theirs)
            finally:
                os._exit(1)
        try:
            theirs.close()
            os.setpgid(pid, pid)  # so that whatever it starts can be ended with it
            ours.send("begin")
            _follow(psutil.Process(pid), ours, log)
        except (EOFError, ConnectionError):
            _add(log, "end", SystemExit("your function made Python quit or crash."))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            ours.close()
            os.waitpid(pid, 0)


def _follow(copy: psutil.Process, pipe: Any, log: _Log) -> None:
    """Log what the copy sends, until it ends or has to be stopped."""
    shared, held = log.kernel, 0
    for tick in itertools.count():
        look = time.monotonic() + TICK
        while pipe.poll(look - time.monotonic()):
            kind, value = pipe.recv()
            _add(log, kind, value)
            if kind == "end":
                return
        with suppress(psutil.Error):  # it has just died, as the pipe will tell
            if tick % 40 == 4:  # what it shares with the kernel is slow to count
                memory = copy.memory_full_info()
                shared = memory.rss - memory.uss
            held = copy.memory_info().rss - shared
        if _stopped(log, held):
            return


def _be_the_copy(steps: Iterable[Any], pipe: Any) -> None:
    ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG: die with the kernel
    pipe.recv()
    gc.freeze()  # a collection would touch, and so copy, all of the kernel's objects
    for descriptor in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    if kernel := getattr(get_ipython(), "kernel", None):
        kernel.session.send = _skip  # widgets would write to the kernel's sockets
    # Killed in a progress bar, the copy would keep a lock that the kernel shares.
    TqdmDefaultWriteLock.acquire = TqdmDefaultWriteLock.release = _skip

    def work() -> None:
        for value in steps:
            pipe.send(("value", value))

    with _diverted(lambda *output: pipe.send(output)):
        # A new thread gets a new OpenMP team. This one's did not survive the fork.
        job = ThreadPoolExecutor().submit(contextvars.copy_context().run, work)
        error = job.exception()
    pipe.send(("end", error))


def _in_the_kernel(steps: Iterable[Any], log: _Log) -> None:
    kernel, running = psutil.Process(), threading.Lock()

    def watch() -> None:
        while not running.acquire(timeout=0.1 if log.error else TICK):
            held = kernel.memory_info().rss - log.kernel
            if _stopped(log, held) and running.locked():
                _thread.interrupt_main()  # again and again, in case it is caught

    watcher = threading.Thread(target=watch, daemon=True)
    with _diverted(partial(_add, log)):
        try:
            try:
                with running:  # released in C, where no interrupt can get in the way
                    watcher.start()
                    for value in steps:
                        _add(log, "value", value)
            finally:
                watcher.join()
        except KeyboardInterrupt as interrupt:
            _add(log, "end", interrupt)
