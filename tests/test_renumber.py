"""Renumbering mends every kind of reference, never guesses, and survives a kill."""

import itertools
import shutil

import pytest
from nbformat.v4 import new_output
from small_book import code

from scripts import markup, notebooks

ONE, TWO = "lectures/01_one.ipynb", "lectures/02_two.ipynb"


def write(book, new, a, b):
    """Write a book whose three results, in order, have these numbers."""
    A, B = a.replace(".", "-"), b.replace(".", "-")
    experiment = code(
        f'print("Theorem {b}")  # by lemma {a}; 1.1 and 1.2 are numbers\n'
        f'"""Theorems {b} and {b}, or Lemma\n    {a}."""',
        runs=[new, a],
        breaks={b: f"Without Lemma {a}"},
        mystnb={"image": {"alt": f"The bound of Theorem {b}."}},
    )
    experiment.outputs = [new_output("stream", text=f"Theorem {b}\n")]
    cells = [
        "# 1. One",
        f"> **Lemma {new} (New).** So.",
        f"> **Lemma {a} (Old).** By [Lemma {new}](#lemma-{new.replace('.', '-')}).",
        f"> **Theorem {b} (Main; proof sketched).** See [{a}](#lemma-{A}), $x = 1.2$.",
        "> **Exercise 1.1 (A).** Theorem 1.2 of [Rudin](#1-one), Lemma 1.1 of Tao.",
        experiment,
    ]
    book.write(ONE, *cells)
    book.write(
        TWO,
        "# 2. Two",
        f"[Theorem {b}](01_one.ipynb#theorem-{B}) of chapter 1, [its break]"
        f"(01_one.ipynb#breaks-{B}), [Exercise 1.1](01_one.ipynb#exercise-1-1), "
        "[elsewhere](https://example.org/book.html#lemma-1-1).",
    )
    book.write(
        "book/notes.md",
        f"# Notes\r\n\r\n[the lemma](../{ONE}#lemma-{A}), as in `Lemma 1.1`.",
    )
    for file in (book.root / "helpers").iterdir():
        file.unlink()
    (book.root / "helpers/bounds.py").write_text(f'"""Theorem {b} of chapter 1."""\n')


def content(book):
    def cells(path):
        return [{**cell, "id": 0} for cell in notebooks.read(path).cells]

    files = book.snapshot()
    return {p.name: cells(p) if p.suffix == ".ipynb" else files[p] for p in files}


@pytest.fixture
def right(book):
    """What the book should become. It is left with the new lemma just inserted."""
    write(book, "1.1", "1.2", "1.3")
    result = content(book)
    write(book, "1.99", "1.1", "1.2")
    return result


def test_an_insertion_is_followed_everywhere(book, right):
    result = book.run("renumber")
    assert result.ok and "Theorem 1.2 is now Theorem 1.3." in result.text
    assert content(book) == right
    after = book.snapshot()
    assert "in order" in book.run("renumber").text and book.snapshot() == after


WORDINGS = {
    "Lemmas 1.1–1.2, Lemma 1.1 and 1.2": "Lemmas 1.2–1.3, Lemma 1.2 and 1.3",
    "Lemmas 1.1 & 1.2, Lem. 1.1, Lemma~1.1": "Lemmas 1.2 & 1.3, Lem. 1.2, Lemma~1.2",
    "> Lemma\n> 1.1, Lemma&nbsp;1.1": "> Lemma\n> 1.2, Lemma&nbsp;1.2",
    "Lemmas 1.1 through 1.2": "Lemmas 1.2 through 1.3",
    "Lemmas 1.1 – 1.2, 0.5, Lemmas 1.1--1.2": "Lemmas 1.2 – 1.3, 0.5, Lemmas 1.2--1.3",
    "At n = 2000, Lemma 1.1 in Chapters 4": "At n = 2000, Lemma 1.2 in Chapters 4",
    "By Lemma 1.1, 1.2 is a bound": "By Lemma 1.2, 1.2 is a bound",
    "Lemma 1.1 of Section 2": "Lemma 1.2 of Section 2",
    "[Lemma 1.1 of Novikoff](#lemma-1-1)": "[Lemma 1.2 of Novikoff](#lemma-1-2)",
    "By Lemma 1.1, 0.5 will do": "By Lemma 1.2, 0.5 will do",
}
THEIRS = [
    "Rudin (1976, Lemma 1.1)",
    "[Rudin (1976)](#1-one), Lemma 1.1",
    "Lemma 1.1 in Rudin",
    "> Lemma 1.1 of\n> Rudin",
    "Lemma 1.1 of van der Vaart",
    "[Rudin, Lemma 1.1](https://example.org/r.pdf)",
]


def test_other_wordings_are_followed_and_shown_for_reading(book):
    boxes = [f"> **Lemma {number} (A).** So." for number in ("1.99", "1.1", "1.2")]
    book.write(ONE, "# 1. One", *boxes, *WORDINGS, *THEIRS)
    shutil.rmtree(book.root / "helpers")
    result = book.run("renumber")
    assert [cell.source for cell in book.cells(ONE)[4:]] == [
        *WORDINGS.values(),
        *THEIRS,
    ]
    assert result.text.count("another book's") == len(THEIRS)
    assert "0.5 will do...: now 1.2" in result.text and "(A)" not in result.text


# Dies, with no clearing up, just before the given one of its changes to the disk.
KILLED = """
import os, runpy, sys
left = int(sys.argv.pop())
def count(event, arguments):
    global left
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("os.rename", "os.chmod", "os.remove", "os.rmdir"):
        left -= 1
        if left < 0:
            os._exit(9)
import scripts.renumber.journal
sys.addaudithook(count)
runpy.run_module("scripts.renumber", run_name="__main__")
"""


def test_a_kill_at_any_step_loses_nothing(book, right):
    before, torn = book.snapshot(), 0
    for step in itertools.count():
        for path, was in before.items():
            path.write_bytes(was)
        if book.python("-c", KILLED, step).ok:
            break
        half = book.snapshot() != before and content(book) != right
        if half and not torn:
            assert "make renumber" in book.run("check").text
        torn += half
        assert book.run("renumber").ok and content(book) == right, step
    assert torn >= 3


def test_an_edit_made_after_an_interruption_is_kept(book, right):
    for step in itertools.count():
        shutil.rmtree(book.root / ".renumbering", ignore_errors=True)
        book.python("-c", KILLED, step)
        if "Lemma 1.99" not in book.text(ONE):
            break
    assert "theorem-1-2" in book.text(TWO)
    book.edit(ONE, "So.", "Edited.")
    book.edit(TWO, "# 2. Two", "# 2. Edited")
    assert book.run("renumber").ok
    book.edit(ONE, "Edited.", "So.")
    book.edit(TWO, "# 2. Edited", "# 2. Two")
    assert content(book) == right


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("**Lemma 1.99", "**Theorem 1.1", "such as 1.99"),  # which is meant?
        ("> **Lemma 1.1 (Old).**", "Deleted.", "no single Lemma 1.1"),
    ],
)
def test_a_doubt_changes_nothing(book, right, old, new, words):
    book.edit(ONE, old, new)
    before = book.snapshot()
    result = book.run("renumber")
    assert not result.ok and words in result.text and f"{ONE}, cell" in result.text
    assert book.snapshot() == before


def test_links_follow_a_box_to_another_chapter(book):
    book.write(ONE, "# 1. One", "> **Lemma 1.1 (A).** See [Lemma 1.2](#lemma-1-2).")
    book.write(TWO, "# 2. Two", "> **Lemma 1.2 (B).** Moved.", "> **Lemma 2.1 (C).**")
    shutil.rmtree(book.root / "helpers")
    assert book.run("renumber").ok
    assert "[Lemma 2.1](02_two.ipynb#lemma-2-1)" in book.text(ONE)
    assert "Lemma 2.1 (B)" in book.text(TWO) and "Lemma 2.2 (C)" in book.text(TWO)


def test_a_copied_chapter_takes_its_own_numbers(book):
    cells = [
        "> **Lemma 1.1 (A).** See [Lemma 1.1](#lemma-1-1).",
        code("1", runs=["1.1"]),
    ]
    book.write(ONE, "# 1. One", *cells)
    book.write(TWO, "# 2. Two", *cells, "[Lemma 1.1](01_one.ipynb#lemma-1-1)")
    before = book.text(ONE)
    assert book.run("renumber").ok and book.text(ONE) == before
    _, box, experiment, link = book.cells(TWO)
    assert box.source == "> **Lemma 2.1 (A).** See [Lemma 2.1](#lemma-2-1)."
    assert experiment.metadata.runs == ["2.1"] and "Lemma 1.1" in link.source


def test_in_the_real_book_an_insertion_and_its_removal_cancel(book):
    for path in [*notebooks.PAGES, notebooks.ROOT / "_toc.yml"]:
        shutil.copy(path, book.root / notebooks.name(path))
    book.pages = [notebooks.name(path) for path in notebooks.PAGES]
    name = notebooks.name(notebooks.find("3"))
    before, first = content(book), markup.boxes(book.cells(name))[0].label
    box = '"> **Lemma {} (New).** So.\\n",\n    "\\n",\n    '.format
    book.edit(name, f'"> **{first}', box("3.99") + f'"> **{first}')
    assert book.run("renumber").ok
    assert sum(before[key] != value for key, value in content(book).items()) > 5
    book.edit(name, box("3.1"), "")
    assert book.run("renumber").ok and content(book) == before
