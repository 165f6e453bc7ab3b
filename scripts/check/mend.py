"""Repairs that need no judgement. Each changes a notebook in place."""

import json
import re
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from scripts import markup, notebooks
from scripts.execute import stored

KERNEL = {
    "kernelspec": {
        "display_name": "Python 3 (ipykernel)",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
PROMPTS = {"code_prompt_hide": "Hide the check", "code_prompt_show": "Show the check"}


def metadata(notebook: NotebookNode) -> None:
    for key in ("widgets", "colab", "vscode"):
        notebook.metadata.pop(key, None)
    notebook.metadata.update(nbformat.from_dict(KERNEL))
    for cell in notebook.cells:
        for key in ("execution", "ExecuteTime", "executionInfo", "colab", "outputId"):
            cell.metadata.pop(key, None)


def identifiers(notebook: NotebookNode) -> None:
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    seen = set()
    for cell in notebook.cells:
        if "id" not in cell or cell.id in seen:
            cell.id = uuid.uuid4().hex[:8]
        seen.add(cell.id)


def empty_cells(notebook: NotebookNode) -> None:
    filled = [cell for cell in notebook.cells if cell.source.strip()]
    notebook.cells = filled or notebook.cells


def images(notebook: NotebookNode) -> None:
    for cell in notebooks.code_cells(notebook):
        cell.outputs = stored.text_only(cell.outputs)


def counts(notebook: NotebookNode) -> None:
    cells = notebooks.code_cells(notebook)
    offsets = {c.execution_count and c.execution_count - i for i, c in enumerate(cells)}
    if len(offsets) == 1 and None not in offsets:
        for count, cell in enumerate(cells, 1):
            for part in [cell, *(o for o in cell.outputs if "execution_count" in o)]:
                part.execution_count = count


def checks(notebook: NotebookNode) -> None:
    for cell in notebooks.code_cells(notebook):
        if "check" in notebooks.tags(cell):
            cell.metadata.tags += ["hide-cell"] * (
                "hide-cell" not in cell.metadata.tags
            )
            cell.metadata.setdefault("jupyter", {})["source_hidden"] = True
            cell.metadata["mystnb"] = PROMPTS | cell.metadata.get("mystnb", {})


def spacing(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            text = _spaced_displays(cell.source.replace("\r\n", "\n"))
            plain = markup.blank(markup.CODE, text)
            ends = [m.end() for m in re.finditer(r"</summary>\n(?!\n)", plain)]
            ends += [m.end() for m in re.finditer(r"(?<!\n)\n(?=</details>)", plain)]
            for end in sorted(ends, reverse=True):
                text = f"{text[:end]}\n{text[end:]}"
            cell.source = text


def _spaced_displays(text: str) -> str:
    plain = markup.blank(markup.CODE, text)
    formulas = [m for m in markup.FORMULA.finditer(plain) if m[1] == "$$"]
    if plain.count("$$") != 2 * len(formulas):
        return text  # there is no telling which signs belong together
    for formula in reversed(formulas):
        before, after = text[: formula.start()], text[formula.end() :]
        body = text[formula.start() + 2 : formula.end() - 2]
        line = before.rpartition("\n")[2]
        if re.match(r"\s+\S|\s+$|[-*+|#]+ |\d+\. |>\s+[-*+>\d]+\.? ", line):
            continue  # in a list, a table or a heading
        if re.search(r"\n>?\s*\n|(?<!\\)%", body) or re.match(r" *[(.,;:]", after):
            continue  # it may be unclosed, or hold a comment, or have a label
        paragraph = markup.blank(markup.FORMULA, plain[: formula.start()]).rpartition(
            "\n\n"
        )[2]
        if (
            len(re.findall(r"\*+|\b_+|_+\b", paragraph)) % 2
            or paragraph.count("[") > paragraph.count("]")
            or "|" in paragraph + markup.blank(markup.FORMULA, after).partition("\n")[0]
            or paragraph.startswith(">") != line.startswith(">")
        ):
            continue  # in bold type, a link, a table, or a loose line of a block quote
        if line.startswith(">"):  # JupyterLab would typeset the ">" of a second line
            body = re.sub(r"\s*\n>?\s*", " ", body).strip()
            head = re.sub(r"(?:(?:^|\n)> *)*\Z", "", before.rstrip(" "))
            tail = re.sub(r"\A *(?:\n> *)*", "", after)
            opening = f"{head}\n>\n" if head and head[-1] != "\n" else head
            closing = f"\n>\n> {tail}" if tail and tail[0] != "\n" else tail
            gap = "\n" * head.endswith("\n")  # the formula opens its block quote
            text = f"{opening}{gap}> $$ {body} $${closing}"
        else:
            parts = [before.rstrip(), f"$$\n{body.strip()}\n$$", after.lstrip(" ")]
            parts[2] = parts[2].lstrip("\n")
            text = "\n\n".join(filter(None, parts))
    return text


def ruff(path: Path, content: bytes, *arguments: str) -> bytes:
    """Return what ruff prints, given this content for the file at `path`."""
    command = [sys.executable, "-m", "ruff", *arguments, f"--stdin-filename={path}"]
    done = subprocess.run(command, input=content, capture_output=True, cwd=path.parent)
    if done.returncode and not done.stderr.startswith(b"error: Failed to parse"):
        sys.exit(f"ruff failed on {path.name}: {done.stderr.decode()}")
    return done.stdout


def formatted(path: Path, notebook: NotebookNode) -> None:
    content = json.dumps(notebook).encode()
    for command in (["check", "--select=I", "--fix-only", "--exit-zero"], ["format"]):
        content = ruff(path, content, *command) or content  # nothing, on bad syntax
    for cell, new in zip(notebook.cells, json.loads(content)["cells"], strict=True):
        cell.source = "".join(new["source"])


def mend(path: Path, notebook: NotebookNode) -> Iterator[str]:
    """Make each repair, and yield the words for those that changed something."""
    repairs: dict[str, Callable[[NotebookNode], None]] = {
        "blank lines around formulas and folds": spacing
    }
    if path.suffix == ".ipynb":
        repairs |= {
            "the editor's notes on its kernel and widgets": metadata,
            "missing or repeated ids of cells": identifiers,
            "empty cells": empty_cells,
            "images and widgets among the stored outputs": images,
            "execution counts that do not start at 1": counts,
            "checks that are not folded": checks,
            "the format of the code": partial(formatted, path),
        }
    for words, repair in repairs.items():
        before = json.dumps(notebook, sort_keys=True)
        repair(notebook)
        if json.dumps(notebook, sort_keys=True) != before:
            yield words
