"""Run a notebook top to bottom in a new kernel, as JupyterLab would."""

import copy
import os
import re
import tempfile
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from scripts import notebooks, threads

TIMEOUT = 300  # seconds, for one cell


class Failed(Exception):
    """A cell raised an error, ran out of time, or killed the kernel."""

    def __init__(self, place: str, cell: int, cause: str) -> None:
        super().__init__(f"{place}: {cause}")
        self.cell, self.cause = cell, cause


def executed(
    notebook: NotebookNode,
    path: Path,
    options: Sequence[str] = (),
    **environment: str,
) -> NotebookNode:
    """Return a copy of `notebook` with new outputs, run in the folder of `path`."""
    threads.limit()
    started: list[int] = []
    client = NotebookClient(
        copy.deepcopy(notebook),
        kernel_name="python3",
        timeout=TIMEOUT,
        record_timing=False,
        shutdown_kernel="immediate",  # tidying up would take a second
        extra_arguments=["--log-level=ERROR", *options],
        on_cell_execute=lambda cell, cell_index: started.append(cell_index),
    )
    # This Python, this folder's helpers, and none of the user's own start-up files.
    manager = client.create_kernel_manager()
    manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    search = filter(None, [str(notebooks.ROOT), os.environ.get("PYTHONPATH")])
    with tempfile.TemporaryDirectory() as profile:
        environment = os.environ | environment
        environment |= {
            "PYTHONPATH": os.pathsep.join(search),
            "IPYTHONDIR": profile,
            "TQDM_DISABLE": "1",  # no progress bars
        }
        try:
            with ThreadPool(1) as aside:  # or nbclient would take Ctrl-C for itself
                settings = {"cwd": path.parent, "env": environment}
                result = aside.apply(client.execute, kwds=settings)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            cell = started[-1]
            place = notebooks.place(path, notebook.cells, cell)
            raise Failed(place, cell, _cause(error, client.nb, cell)) from None
    for code in notebooks.code_cells(result):
        code.outputs = joined(code.outputs)
    return result


def _cause(error: Exception, notebook: NotebookNode, index: int) -> str:
    if isinstance(error, CellTimeoutError):
        return f"the cell was still running after {TIMEOUT} s."
    if isinstance(error, DeadKernelError):
        return "the kernel died, perhaps for lack of memory."
    outputs = notebook.cells[index].outputs
    lines = [line for output in outputs for line in output.get("traceback", [])]
    text = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(lines[1:]) or str(error))
    return f"the cell raised an error.\n{text}"


def joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Join the bursts in which a kernel sends text, which can end in mid-line."""
    result: list[NotebookNode] = []
    for output in map(copy.copy, outputs):
        if result and "name" in output and output.name == result[-1].get("name"):
            result[-1].text += output.text
        else:
            result.append(output)
    return result
