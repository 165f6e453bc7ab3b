"""The outputs that a committed notebook keeps: the text, which nbval compares."""

import copy

from nbformat import NotebookNode

from scripts import markup, notebooks
from scripts.execute import kernel


def text_only(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Leave out the images, which are never compared, and the sliders."""
    outputs = kernel.joined(outputs)
    for output in outputs:
        if "data" in output:
            output.metadata = {}
            output.data = {
                kind: value
                for kind, value in output.data.items()
                if kind.startswith("text/") and not value.startswith(markup.SLIDERS)
            }
    return outputs


def with_text_of(run: NotebookNode, notebook: NotebookNode) -> NotebookNode:
    """Return a copy of `notebook` that stores the text and the counts of `run`."""
    result = copy.deepcopy(notebook)
    for cell, ran in zip(*map(notebooks.code_cells, (result, run)), strict=True):
        cell.execution_count, cell.outputs = ran.execution_count, text_only(ran.outputs)
    return result
