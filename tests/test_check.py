"""Each slip is named with its cell, rule and remedy; what is mechanical is mended."""

import json
import re

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook, new_output
from small_book import code, exercise, solution

from scripts import notebooks
from scripts.check import code as code_rules
from scripts.check import exercises, house, mend, text
from scripts.check.slips import Page

ONE = "lectures/01_one.ipynb"
IMPORTS = code("from helpers import exercises\n\nSEED = 0")
LEMMA = "> **Lemma 1.1 (A; stated without proof).** So."
PROVED = "> **Theorem 1.1 (A).** So.\n\n**Proof.** So. ∎"


def drawing(count, source="draw()", *, alt=None):
    cell = code(source, **({"mystnb": {"image": {"alt": alt}}} if alt else {}))
    cell.outputs = [new_output("display_data", {"text/plain": "<Figure size>"})] * count
    return cell


def warning():
    cell = code("warn()")
    cell.outputs = [new_output("stream", name="stderr", text="Overflow")]
    return cell


def found(rule, *cells):
    cells = [new_markdown_cell(c) if isinstance(c, str) else c for c in cells]
    page = Page(notebooks.ROOT / ONE, [new_markdown_cell("# 1. One"), *cells])
    other = notebooks.find("2")
    book = {page.path: page, other: Page(other, [new_markdown_cell("# 2. Two")])}
    return [*map(str, rule(page, book))]


OTHER = notebooks.find("2").name
TWICE = exercise("1.1")

# The rule, the cells after the title, the cell to be named, and words of the message.
SLIPS = [
    (text.titles, ["> **Lemma 1.1 (A)** So."], 2, "[box]"),
    (text.titles, ["**Lemma 1.1 (A).** So."], 2, "[box]"),
    (text.titles, ["> **Lemma (A).** So."], 2, "[box]"),
    (text.titles, [f"> Before.\n>\n{LEMMA}"], 2, "empty line"),
    (text.numbers, [LEMMA, "> **Lemma 1.99 (B).** So."], 3, "make renumber"),
    (text.numbers, [LEMMA, "> **Theorem 1.1 (B).** So."], 3, "such as 1.99"),
    (text.formulas, ["Fine.", "It costs $5.\n\nSo $x$."], 3, "line 1"),
    (text.formulas, ["$$\nx\n\n$$"], 2, "does not close"),
    (text.formulas, ["- So $$x$$ holds"], 2, "shares its paragraph"),
    (text.formulas, ["> $$\n> x % why\n> $$"], 2, "one line"),
    (text.lookalikes, [r"\begin{align}a\end{align}"], 2, "`aligned`"),
    (text.lookalikes, [r"So \(x\)."], 2, "dollar signs"),
    (text.lookalikes, ["[it] (#1-one)"], 2, "A space"),
    (text.lookalikes, ["[it](my file.md)"], 2, "%20"),
    (text.lookalikes, ["![image.png](attachment:image.png)"], 2, "no description"),
    (text.lookalikes, ['<img src="a.png">'], 2, "in HTML"),
    (text.lookalikes, [r"$\frac{1}{$"], 2, "braces"),
    (text.lookalikes, [r"$\R^d$"], 2, r"\mathbb{R}"),
    (text.lookalikes, ["<details>\n\nSo."], 2, "fold"),
    (text.lookalikes, ["```pyton\n1\n```"], 2, "pyton"),
    (text.levels, ["### Deep"], 2, "`## `"),
    (text.links, ["[it](nowhere.ipynb)"], 2, "does not exist"),
    (text.links, [f"[it]({OTHER}#2-tow)"], 2, "nearest is `#2-two`"),
    (text.links, [f"[chapter 3]({OTHER})"], 2, "Correct the number"),
    (text.links, [LEMMA, "[Lemma 1.1](#1-one)"], 3, "End it in `#lemma-1-1`"),
    (text.mentions, [code("# By Lemma 1.7")], 2, "There is no Lemma 1.7"),
    (code_rules.lint, [code("x = 1\nprint(y)")], 2, "line 2\n    [ruff F821]"),
    (code_rules.lint, [code("def f(:")], 2, "syntax"),
    (code_rules.marks, [LEMMA, code("1", runs=["1.2"])], 3, "runs 1.2"),
    (code_rules.figures, [drawing(1)], 2, "no description"),
    (code_rules.figures, [drawing(2, alt="Two")], 2, "2 figures"),
    (code_rules.figures, [drawing(1, "draw();", alt="One")], 2, "plt.show()"),
    (code_rules.comparable, [code("1", "nbval-skip")], 2, "escape"),
    (code_rules.comparable, [code("1", "nbval-ignore-output")], 2, "asserts nothing"),
    (code_rules.comparable, [warning()], 2, "Overflow"),
    (exercises.shape, TWICE[1:2], 2, "no Exercise box"),
    (exercises.shape, [*TWICE[:2], TWICE[3]], 2, "0 `check`"),
    (exercises.shape, [*TWICE[:3], solution("In words.")], 5, "0 blocks"),
    (
        exercises.shape,
        [TWICE[0], code("def double(x):\n    return 2 * x", "exercise"), *TWICE[2:]],
        3,
        "holds an answer",
    ),
    (
        exercises.shape,
        [TWICE[0], new_markdown_cell("It is 6.", metadata={"tags": ["solution"]})],
        3,
        "not a Hint and then a Solution",
    ),
    (house.quotas, TWICE, 4, "No wrong answer"),
    (house.results, ["> **Lemma 1.1 (A).** So."], 2, "[proof]"),
    (house.results, [PROVED], 2, '"runs": ["1.1"]'),
    (house.results, [PROVED, code("assert 1", runs=["1.1"])], 2, "No cell breaks"),
    (house.results, [LEMMA, code("1", runs=["1.1"])], 3, "cannot fail"),
    (house.cells, [code("x = 1")], 2, "[seed]"),
    (house.cells, [IMPORTS, code("import os")], 3, "[import]"),
    (
        house.cells,
        [IMPORTS, code("%time x = 1\ny = SEED"), code("SEED = 1")],
        3,
        "SEED",
    ),
    (house.cells, [IMPORTS, drawing(1, alt="A plot")], 3, "fewer than 8"),
    (house.cells, [IMPORTS, code("def f(k):\n    pass\nexplore(f)")], 3, "docstring"),
    (house.plain_markdown, ["```{note}\nSo.\n```"], 2, "[plain]"),
    (house.linked, [LEMMA, "By Lemma 1.1."], 3, "`[Lemma 1.1](#lemma-1-1)`"),
    (house.linked, ["In chapter 2."], 2, f"`[chapter 2]({OTHER})`"),
]


@pytest.mark.parametrize("rule, cells, cell, words", SLIPS)
def test_a_slip_is_named(rule, cells, cell, words):
    slips = found(rule, *cells)
    assert any(s.startswith(f"{ONE}, cell {cell} (") and words in s for s in slips), (
        slips
    )


@pytest.mark.parametrize("rule", [*text.RULES, house.linked])
def test_what_only_looks_like_a_slip_is_none(rule):
    fine = [
        "\\[1\\] A list [1, 2] (#3 in it).\n\n```Python\n1\n```",
        "$$\n1 \\text{ if $x > 0$}\n$$\n\n$\\{ \\Re z$ <!-- $ [a](b) Lemma 9.9 -->",
        "~~~sh\n# echo $A\n~~~\n\nRudin (1976, Theorem 7.32), or Lemma 9.9 in Tao.",
        "It costs \\$5, `$x`, `[a](b)`, $[0, 1](x)$, and Theorem 7.32 of Rudin.",
        "```\n$$ > **Lemma 9.9\n\n$\n```",
        "- A list\n\n  $$\n  x\n  $$\n\n> Theorems need proofs.",
    ]
    assert found(rule, *fine) == []


DISPLAYS = [
    ("So $$x$$ holds.", "So\n\n$$\nx\n$$\n\nholds."),
    ("So\n$$\nx\n$$\nholds.", "So\n\n$$\nx\n$$\n\nholds."),
    ("$$x$$\n$$y$$", "$$\nx\n$$\n\n$$\ny\n$$"),
    ("> So $$x$$ holds.", "> So\n>\n> $$ x $$\n>\n> holds."),
    ("> So\n> $$\n> x +\n> y\n> $$\n\nNext.", "> So\n>\n> $$ x + y $$\n\nNext."),
    ("Before.\n\n> $$x$$", "Before.\n\n> $$ x $$"),
    ("> $$x$$\n> $$y$$", "> $$ x $$\n>\n> $$ y $$"),
    (
        "<summary>Hint</summary>\nSo.\n</details>",
        "<summary>Hint</summary>\n\nSo.\n\n</details>",
    ),
]
LEFT_ALONE = [
    "**bold $$y$$ here**",
    "[the $$x$$ thing](#a)",
    "a | b\n--|--\n1 | $$x$$",
    "~~~sh\necho $$ a $$\n~~~",
    "> If\nlazy $$w$$ then",
    "`$$x$$` is code",
    "$$x$$ and $$y",
    "- So $$x$$",
    "| $$x$$ |",
    "So $$x$$.",
]


@pytest.mark.parametrize("before, after", DISPLAYS + [(t, t) for t in LEFT_ALONE])
def test_spacing(before, after):
    notebook = new_notebook(cells=[new_markdown_cell(before)])
    for _ in range(2):
        mend.spacing(notebook)
        assert notebook.cells[0].source == after


def test_a_new_exercise_takes_one_check_and_quotas_are_only_advice(book):
    book.write(
        ONE, "# 1. One", IMPORTS, "So $$x$$ holds.", *TWICE, code("print( 6*7 )")
    )
    before = book.snapshot()
    result = book.run("check", "--no-mend")
    assert not result.ok and "Run `make check`" in result.text
    assert book.snapshot() == before

    result = book.run("check")
    assert result.ok and "[quota] It has 1 coding and 0 paper" in result.text
    last = book.cells(ONE)[-1]
    assert (last.source, last.outputs[0].text) == ("print(6 * 7)", "42\n")
    assert book.run("check", "--no-mend").ok and not book.run("check", "--strict").ok

    book.edit(ONE, "return 2 * x", "return 2 + x")
    book.edit(ONE, '"42\\n"', '"41\\n"')
    result = book.run("check")
    assert not result.ok and re.search(r"cell 7 .*\n.*does not pass", result.text)
    assert re.search(r"cell 8 .*\n.*\n *- 41\n *\+ 42\n.*make refresh", result.text)


def test_run_all_and_save_is_undone_without_a_run(book):
    path = book.write(ONE, "# 1. One", code("SEED = 0"), code("print(SEED)"))
    assert book.run("check").ok
    clean, saved = path.read_bytes(), notebooks.read(path)
    saved.metadata.language_info.version = "3.11.7"
    saved.metadata.widgets = {"state": {}}
    saved.cells[1].execution_count, saved.cells[2].execution_count = 7, 8
    saved.cells[2].outputs = [new_output("stream", text=part) for part in "0\n"]
    saved.cells.append(code(""))
    windows = nbformat.writes(saved).replace("\n", "\r\n")
    path.write_bytes(windows.encode("utf-8-sig"))
    result = book.run("check")
    assert result.ok and "Ran " not in result.text and path.read_bytes() == clean


def test_images_are_removed_and_their_text_is_kept():
    data = {"image/png": "AAAA", "text/plain": "<Figure size>"}
    cell = code("draw()")
    cell.outputs = [new_output("display_data", data)]
    mend.images(new_notebook(cells=[cell]))
    assert cell.outputs == drawing(1).outputs


@pytest.mark.parametrize(
    "damage, words",
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: "<<<<<<< HEAD\n" + text, "line 1"),
        (lambda text: json.dumps([]), "cannot be read"),
        (
            lambda text: text.replace('"metadata": {}', '"metadata": {"tags": "a"}'),
            "cell 1",
        ),
        (lambda text: text.replace("{}", '{"runs": 1.99}'), '["3.5"]'),
        (lambda text: text.replace("{}", '{"runs": [1.1]}'), "quotation marks"),
        (lambda text: text.replace("{}", '{"breaks": ["1.1"]}'), "wrong form"),
        (lambda text: text.replace("{}", '{"mystnb": {"image": "A"}}'), "alt"),
        (lambda text: text.replace("SEED = 0", "1 / 0"), "ZeroDivisionError"),
    ],
)
def test_a_damaged_notebook_is_named_and_left_alone(book, damage, words):
    path = book.write(ONE, "# 1. One", code("SEED = 0"))
    path.write_text(damage(path.read_text()))
    before, result = path.read_bytes(), book.run("check")
    assert not result.ok and ONE in result.text and words in result.text, result.text
    assert "scripts/check" not in result.text and path.read_bytes() == before


def test_a_blank_notebook_is_asked_for_its_title(book):
    book.write(ONE, code(""))
    assert "[title]" in book.run("check").text
