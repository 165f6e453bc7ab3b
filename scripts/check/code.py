"""Rules for code cells, their metadata and their stored outputs."""

import difflib
import json
import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode

from scripts import markup, notebooks
from scripts.check import mend
from scripts.check.slips import Book, Page, Slip
from scripts.execute import stored


def lint(page: Page, book: Book) -> Iterator[Slip]:
    content = json.dumps(nbformat.v4.new_notebook() | {"cells": page.cells}).encode()
    report = mend.ruff(
        page.path, content, "check", "--exit-zero", "--output-format=json"
    )
    for found in json.loads(report):
        place = f"{page.place(found['cell'] - 1)}, line {found['location']['row']}"
        fix = found["fix"] or {}
        remedy = fix.get("message") or "Rewrite the line"
        if fix.get("applicability") == "safe":
            remedy += (
                f", or run `.venv/bin/ruff check --fix {notebooks.name(page.path)}`"
            )
        yield Slip(place, f"ruff {found['code']}", f"{found['message']}.", f"{remedy}.")


def marks(page: Page, book: Book) -> Iterator[Slip]:
    numbers = [b.label.number for b in page.boxes if b.label.series == "result"]
    for i, cell in enumerate(page.cells):
        for mark in markup.MARKS:
            if unknown := [n for n in cell.metadata.get(mark, []) if n not in numbers]:
                fault = (
                    f"The cell {mark} {unknown[0]}, which is no result of this chapter."
                )
                remedy = f"Correct `{mark}` in the cell's metadata."
                yield Slip(page.place(i), "mark", fault, remedy)


def figures(page: Page, book: Book) -> Iterator[Slip]:
    for i in page.code:
        texts = [o.get("data", {}).get("text/plain", "") for o in page.cells[i].outputs]
        count = sum(text.startswith("<Figure") for text in texts)
        if count > 1:
            fault = f"The cell draws {count} figures, but can describe only one."
            yield Slip(page.place(i), "figure", fault, "Give each a cell of its own.")
        elif count and not markup.description(page.cells[i]):
            remedy = (
                'Add `"mystnb": {"image": {"alt": "..."}}` to the cell\'s metadata.'
            )
            yield Slip(
                page.place(i), "figure", "The figure has no description.", remedy
            )
        if any(re.match(r"\[?<matplotlib|Text\(", text) for text in texts) or (
            count and page.code[i].endswith(";")  # which hides nothing from nbval
        ):
            fault = "The cell's last line has a value, which is echoed."
            yield Slip(
                page.place(i), "figure", fault, "End the cell with `plt.show()`."
            )


def comparable(page: Page, book: Book) -> Iterator[Slip]:
    """nbval must be able to compare every cell, or at least to see it assert."""
    for i, source in page.code.items():
        cell = page.cells[i]
        loose = {t for t in notebooks.tags(cell) if re.search("nbval|skip|raises", t)}
        if "NBVAL" in source or loose - {"nbval-ignore-output"}:
            fault = "A tag or a comment would let this cell escape nbval."
            remedy = "Remove it. Only the tag `nbval-ignore-output` is allowed."
            yield Slip(page.place(i), "nbval", fault, remedy)
        elif loose and not re.search(r"\bassert", source):
            fault = "nbval ignores this cell's output, and the cell asserts nothing."
            yield Slip(page.place(i), "nbval", fault, "Assert what the text claims.")
        for output in cell.outputs:
            if output.get("name") == "stderr":
                fault = f"The cell writes to stderr: {output.text.strip()[:200]}"
                remedy = f"Remove its cause, and run {page.command('refresh')}."
                yield Slip(page.place(i), "stderr", fault, remedy)


def was_run(notebook: NotebookNode) -> bool:
    """Whether the stored outputs are those of one clean run, from top to bottom."""
    cells = notebooks.code_cells(notebook)
    errors = any(o.output_type == "error" for cell in cells for o in cell.outputs)
    counts = [cell.execution_count for cell in cells]
    return not errors and counts == list(range(1, len(cells) + 1))


def differences(page: Page, run: NotebookNode) -> Iterator[Slip]:
    """The stored text must be what a run of the present code prints."""

    def lines(cell: NotebookNode) -> list[str]:
        outputs = stored.text_only(cell.outputs)
        texts = [o.get("text") or "\n".join(o.data.values()) for o in outputs]
        return "\n".join(text.rstrip("\n") for text in texts).splitlines()

    for i in page.code:
        old, new = lines(page.cells[i]), lines(run.cells[i])
        if old != new and "nbval-ignore-output" not in notebooks.tags(page.cells[i]):
            changed = [line for line in difflib.ndiff(old, new) if line[0] in "+-"]
            fault = "\n".join(
                ["What is stored (-) is not what it prints (+):", *changed[:6]]
            )
            remedy = f"If that is intended, run {page.command('refresh')}."
            yield Slip(page.place(i), "output", fault, remedy)


RULES = [lint, marks, figures, comparable]
