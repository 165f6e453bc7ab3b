"""Slow, endless, huge and noisy answers, in a real kernel, which must stay well."""

import os
import sys
import textwrap
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from scripts import notebooks

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they need a fork")

SETUP = """
import ctypes, itertools, logging, os, sys, threading, time, warnings
import ipywidgets, matplotlib.pyplot as plt, numpy as np, psutil, torch
from tqdm import tqdm
from helpers import data, exercises, limits, perceptron

def libraries():
    w = torch.ones(400, 400, requires_grad=True)
    (w @ w).tanh().sum().backward()
    np.linalg.inv(np.eye(400) @ np.eye(400))
    perceptron.train(*data.sphere(50, 3, gap=0.2))

warnings.simplefilter("always")
logging.basicConfig()
libraries()
list(tqdm(range(3)))
can_fork, factor = limits._can_fork, 2
cases = [exercises.Case((1,), 2, "Double it."), exercises.Case((3,), 6, "Think big.")]
"""
CHECK = "exercises.check('f', cases)"
CUT = "... (the rest of your function's output is cut)"
TIME, MEMORY = "TimeoutError: no answer in", "MemoryError: out of memory"
CRASH = "made Python quit or crash"


class Kernel:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client
        self.process = psutil.Process(manager.provisioner.pid)

    def run(self, code):
        """Return the cell's text, and keep the kinds of its other outputs."""
        messages = []
        self.client.execute_interactive(
            code, output_hook=messages.append, timeout=120, stop_on_error=False
        )
        kinds = [message["msg_type"] for message in messages]
        self.others = [
            k for k in kinds if k not in {"status", "execute_input", "stream"}
        ]
        return "".join(message["content"].get("text", "") for message in messages)

    def answer(self, body, patience=60, fork=True):
        """Define an answer that passes the first case, and runs `body` in the next."""
        self.run(
            f"limits.PATIENCE = {patience}\n"
            f"limits._can_fork = {'can_fork' if fork else 'lambda: False'}\n"
            f"def f(x):\n    if x > 1:\n{textwrap.indent(body, ' ' * 8)}\n"
            "    return factor * x"
        )

    def assert_well(self, fork=True):
        self.answer("pass", fork=fork)
        text = self.run(f"time.sleep(0.15); list(tqdm([], delay=9)); {CHECK}")
        assert (text, self.others) == ("f: passed all 2 cases.\n", [])
        assert not self.process.children()
        assert "watch" not in self.run("print(threading.enumerate())")


@contextmanager
def started():
    environment = {**os.environ, "OMP_NUM_THREADS": "2"}
    manager, client = start_new_kernel(env=environment, cwd=notebooks.ROOT)
    try:
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def kernel():
    with started() as kernel:
        kernel.run(SETUP)
        assert "error" not in kernel.others
        yield kernel


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


EVERYWHERE = [
    ("while True: print(x)", TIME),
    ("while True: print(x, file=sys.stderr, flush=True)", TIME),
    ("while True: warnings.warn('Look.'); logging.error('Look.')", TIME),
    ("while True: display(x, clear=True)", TIME),
    ("while True: plt.figure(figsize=(1, 1)); time.sleep(0.01)", TIME),
    ("while True:\n  try: time.sleep(0.01)\n  except Exception: pass", TIME),
    ("rows = []\nwhile True: rows.append(np.ones(1000))", MEMORY),
    ("input()", "cannot type an input"),
    ("sys.exit()", "SystemExit"),
]
WITH_A_FORK = [
    ("while True: os.write(1, b'noise')", TIME),
    ("while True: display(ipywidgets.IntSlider())", TIME),
    ("while True: list(tqdm(range(2)))", TIME),
    ("while True:\n  try: time.sleep(9)\n  except BaseException: pass", TIME),
    ("10**10**10", TIME),
    ("sum(range(10**12))", TIME),
    ("return type('Slow', (), {'__repr__': lambda _: sum(range(10**12))})()", TIME),
    ("list(itertools.product((-1, 1), repeat=42))", MEMORY),
    ("np.ones(2 * 10**8)", MEMORY),
    ("torch.ones(4 * 10**8)", MEMORY),
    ("os._exit(0)", CRASH),
    ("ctypes.string_at(0)", CRASH),
    ("globals()['factor'] = 3; exit()", "returned: 9"),
]


@pytest.mark.parametrize(
    "body, words, fork",
    [(*row, True) for row in EVERYWHERE + WITH_A_FORK]
    + [(*row, False) for row in EVERYWHERE],
)
def test_a_short_reply_and_a_well_kernel(kernel, body, words, fork):
    kernel.answer(body, 0.4 if words == TIME else 60, fork)
    text = kernel.run(CHECK)
    assert words in text and "input:    x=3" in text
    assert len(text) < 3500 and text.count("\n") < 40 and not kernel.others
    if words in (TIME, MEMORY):
        assert text.endswith("hint:     Think big.\n")
    kernel.assert_well(fork)


@pytest.mark.parametrize("fork", [True, False])
def test_threaded_libraries_work_and_nothing_warns(kernel, fork):
    kernel.answer("libraries()", fork=fork)
    assert kernel.run(CHECK) == "f: passed all 2 cases.\n"


@pytest.mark.parametrize("fork", [True, False])
def test_the_first_figures_are_shown(kernel, fork):
    kernel.answer("for _ in range(5): plt.plot([0, x]); plt.show()", fork=fork)
    assert kernel.run(CHECK) == f"{CUT}\nf: passed all 2 cases.\n"
    assert kernel.others == ["display_data"] * 3


@pytest.mark.parametrize("fork", [True, False])
def test_a_figure_needs_no_call_of_show(kernel, fork):
    kernel.answer("plt.plot([0, x])", fork=fork)
    assert kernel.run(CHECK) == "f: passed all 2 cases.\n"
    assert kernel.others == ["display_data"]


def test_what_was_printed_before_a_crash_is_shown(kernel):
    kernel.answer("print('so far', x); ctypes.string_at(0)")
    assert kernel.run(f"print('before'); {CHECK}").startswith(
        "before\nso far 3\nf: not"
    )


def test_a_late_memory_error_leaves_no_interrupt_behind(kernel):
    body = "list(itertools.chain(map(time.sleep, [0.5]), map(bytes, [10**15])))"
    kernel.answer(body, patience=0.1, fork=False)
    assert TIME in kernel.run(CHECK)
    kernel.assert_well(fork=False)


@pytest.mark.parametrize("fork", [True, False])
def test_the_readers_interrupt_ends_the_check(kernel, tmp_path, fork):
    flag = tmp_path / "begun"
    kernel.answer(f"os.mkdir({str(flag)!r})\nwhile True: pass", fork=fork)
    kernel.client.execute(
        f"end = None\ntry: {CHECK}\nexcept KeyboardInterrupt: end = 'interrupted'"
    )
    wait_until(flag.exists)
    kernel.manager.interrupt_kernel()
    assert kernel.run("print(end)") == "interrupted\n"
    kernel.assert_well(fork)


def dead(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_process_that_an_answer_starts_ends_with_the_check(kernel):
    kernel.answer("print(os.spawnlp(os.P_NOWAIT, 'sleep', 'sleep', '100'))")
    pid = int(kernel.run(CHECK).split()[0])
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        wait_until(lambda: dead(process))


def test_an_answer_ends_with_its_kernel(tmp_path):
    flag = tmp_path / "begun"
    with started() as kernel:
        kernel.client.execute(
            "import os\nfrom helpers import exercises\n"
            f"def f(): os.mkdir({str(flag)!r}); sum(range(10**10))\n"
            "exercises.check('f', [exercises.Case((), 0, '')])"
        )
        wait_until(flag.exists)
        (copy,) = kernel.process.children()
        kernel.process.kill()
        wait_until(lambda: dead(copy))


def test_a_right_answer_passes_with_the_debugger_on():
    with started() as kernel:
        for seq, command in enumerate(["initialize", "attach"]):
            request = {"type": "request", "seq": seq, "command": command}
            request["arguments"] = {"adapterID": "python"}
            message = kernel.client.session.msg("debug_request", request)
            kernel.client.control_channel.send(message)
            assert kernel.client.get_control_msg(timeout=60)["content"]["success"]
        text = kernel.run(
            "from helpers import exercises\n"
            "f = abs\nexercises.check('f', [exercises.Case((-1,), 1, '')])"
        )
    assert text == "f: passed all 1 cases.\n"


@pytest.mark.parametrize(
    "name, value", [("sys.platform", "'darwin'"), ("torch.cuda.is_available", "Mock()")]
)
def test_there_is_no_fork_on_a_mac_or_with_a_gpu(kernel, name, value):
    kernel.answer("print(os.getpid())")
    text = kernel.run(
        f"from unittest.mock import Mock, patch\nwith patch({name!r}, {value}): {CHECK}"
    )
    assert text == f"{kernel.process.pid}\nf: passed all 2 cases.\n"


SEARCHES = [
    (
        "5",
        "def subset_kernel(x, v, r):\n"
        "    z = list(x * v)\n"
        "    sets = [A for k in range(r + 1) for A in itertools.combinations(z, k)]\n"
        "    return sum(map(math.prod, sets))",
        [MEMORY, "Do not list the sets."],
    ),
    (
        "13",
        "def missing_labelling(X):\n"
        "    for y in all_labellings(len(X)):\n"
        "        if not separable(data.with_bias(X), y):\n"
        "            return y",
        ["too many to list", "A search takes too long."],
    ),
]


@pytest.mark.parametrize("chapter, answer, words", SEARCHES, ids=["5.5", "13.4"])
def test_a_search_of_all_subsets_gets_its_hint(kernel, chapter, answer, words):
    first, *cells = notebooks.code_cells(notebooks.read(notebooks.find(chapter)))
    name = answer.removeprefix("def ").partition("(")[0]
    kernel.answer("pass")
    for cell in [first, *cells]:
        if cell is first or "definitions" in cell.metadata.get("tags", []):
            kernel.run(cell.source)
    kernel.run(answer)
    (check,) = [cell.source for cell in cells if f'"{name}"' in cell.source]
    text = kernel.run(check)
    assert all(part in text for part in words), text
    kernel.assert_well()
