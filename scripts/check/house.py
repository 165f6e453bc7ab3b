"""This book's own quotas and style. Breaking them does not stop a publication."""

import os
import re
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager

from scripts import markup, notebooks
from scripts.check import scopes
from scripts.check.slips import Book, Page, Slip

# "Chapter 3 of" and "chapters 3 and 4 of" are in some other book.
CHAPTER = re.compile(r"[Cc]hapters? (?:\0+ (?:to|and) )?(\d+)\b(?! of| and)")
MYST = re.compile(r"^```\{|^:::|\{\w+\}`|\\newcommand", re.M)


def quotas(page: Page, book: Book) -> Iterator[Slip]:
    if not any(re.search(r"^explore\(", code, re.M) for code in page.code.values()):
        remedy = "Add one, with `explore`."
        yield Slip(page.place(None), "quota", "The notebook has no slider.", remedy)
    found = markup.exercises(page.cells)
    coding = sum(bool(exercise.stubs) for exercise in found)
    if page.chapter and (coding < 3 or len(found) - coding < 2):
        fault = f"It has {coding} coding and {len(found) - coding} paper exercises."
        yield Slip(page.place(None), "quota", fault, "Give it at least 3 and 2.")
    file = notebooks.ROOT / "tests" / "wrong_answers" / f"{page.path.stem}.py"
    wrong = file.read_text("utf-8") if file.exists() else ""
    for i in (i for exercise in found for i in exercise.checks):
        name = markup.checked_function(page.cells[i].source)
        if name and f'"{name}":' not in wrong:
            fault = f"No wrong answer is tried against the check of `{name}`."
            remedy = f"Add a plausible one to `WRONG` in {notebooks.name(file)}."
            yield Slip(page.place(i), "quota", fault, remedy)


def results(page: Page, book: Book) -> Iterator[Slip]:
    """Each result is proved and run, and each theorem is broken."""
    runs, breaks = (markup.marked(page.cells, mark) for mark in markup.MARKS)
    for box in (box for box in page.boxes if box.label.kind in markup.CLAIMS):
        place, number = page.place(box.cell, box.start), box.label.number
        text = "\n\n".join(cell.source for cell in page.cells[box.cell :])
        after = text[box.start :].partition("\n\n> **")[0]
        proved = "**Proof.**" in after and "∎" in after
        if proved != (box.status == "proved"):
            has = "a proof" if proved else "none"
            fault = f"{box.label} counts as {box.status}, but has {has}."
            remedy = (
                "A proof runs from `**Proof.**` to `∎`. Without one, end the name "
                "in `; stated without proof` or `; proof sketched`."
            )
            yield Slip(place, "proof", fault, remedy)
        if proved and number not in runs:
            remedy = f'Give an experiment the metadata `"runs": ["{number}"]`.'
            yield Slip(place, "run", f"No cell runs {box.label}.", remedy)
        if proved and box.label.kind == "Theorem" and number not in breaks:
            remedy = (
                f'Give one the metadata `"breaks": {{"{number}": "What is dropped"}}`.'
            )
            yield Slip(place, "run", f"No cell breaks {box.label}.", remedy)
    for i, code in page.code.items():
        marked = set(markup.MARKS) & page.cells[i].metadata.keys()
        if marked and not re.search(r"\bassert", code):
            fault = "This experiment asserts nothing, so it cannot fail."
            yield Slip(page.place(i), "run", fault, "Assert what the text claims.")


def cells(page: Page, book: Book) -> Iterator[Slip]:
    places = list(page.code)
    for i in places[:1]:
        if "SEED = 0" not in page.code[i].splitlines():
            remedy = "Put `SEED = 0` on a line of its own."
            yield Slip(page.place(i), "seed", "The first cell sets no seed.", remedy)
    for i in places[1:]:
        if late := re.search(r"^(import|from) ", page.code[i], re.M):
            fault, remedy = "This import comes late.", "Move it to the first code cell."
            yield Slip(page.place(i, late.start()), "import", fault, remedy)
    for i in places:
        words = len(markup.description(page.cells[i]).split())
        if 0 < words < 8:
            fault = "The figure's description has fewer than 8 words."
            yield Slip(page.place(i), "figure", fault, "Say what the figure shows.")
        for draw in re.findall(r"^explore\(\s*(\w+)", page.code[i], re.M):
            docstring = re.search(
                rf'def {draw}\(.*?\):\s+("""[^"]*)?', page.code[i], re.S
            )
            if docstring and len((docstring[1] or "").split()) < 8:
                fault = "The slider's figure has no description of 8 words or more."
                yield Slip(
                    page.place(i), "figure", fault, f"Give `{draw}` a docstring."
                )
    try:
        python = map(TransformerManager().transform_cell, page.code.values())
        clashes = list(scopes.clashes(list(python)))
    except SyntaxError:  # which ruff reports
        return
    for k, names in clashes:
        fault = (
            f"The cell reads {', '.join(names)}, which it or a later cell reassigns. "
            "Running it again, or moving a slider, would give another result."
        )
        yield Slip(page.place(places[k]), "rerun", fault, "Use a new name there.")


def plain_markdown(page: Page, book: Book) -> Iterator[Slip]:
    for i, _ in markup.prose(page.cells):
        if found := MYST.search(page.cells[i].source):
            fault = (
                "JupyterLab does not know MyST's directives and roles, or TeX macros."
            )
            yield Slip(
                page.place(i, found.start()), "plain", fault, "Use plain Markdown."
            )


def linked(page: Page, book: Book) -> Iterator[Slip]:
    """Every mention of a box, or of another chapter, is a link."""
    paths = {box.label: path for path in book for box in book[path].boxes}
    chapters = {other.chapter: path for path, other in book.items()}
    for i, text in markup.prose(page.cells):
        text = markup.blank(markup.TITLE, text)
        text = markup.blank(re.compile(r"\[[^\]]*\]\([^)]*\)"), text)
        found = [
            (at, str(label), paths[label], f"#{label.anchor}")
            for label, (at, _) in markup.mentions(text)
            if label in paths
        ]
        for mention in CHAPTER.finditer(text):
            if (number := int(mention[1])) != page.chapter and number in chapters:
                found.append((mention.end(), f"chapter {number}", chapters[number], ""))
        for at, words, path, anchor in found:
            file = os.path.relpath(path, page.path.parent).replace(os.sep, "/")
            remedy = f"Write `[{words}]({file * (path != page.path)}{anchor})`."
            fault = f"This mention of {words} is not a link."
            yield Slip(page.place(i, at), "unlinked", fault, remedy)


TEXT_RULES = [linked]
NOTEBOOK_RULES = [quotas, results, cells, plain_markdown]
