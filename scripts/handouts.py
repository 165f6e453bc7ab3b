"""Write the notebooks, without their solutions, into a folder to give to students.

A file that is there already is replaced only if it is just as this command left it.
"""

import argparse
import hashlib
import sys
from pathlib import Path

from scripts import markup, notebooks

PAGES = ["start.md", "notation.md", "references.md", "project.md", "papers.md"]
RECORD = ".written.sha256"  # what was last written, in the format of sha256sum


def relinked(text: str) -> str:
    """Point links at the files beside this one. Those to other pages become text."""
    names = {*PAGES, *(path.name for path in notebooks.CHAPTERS)}
    for link in reversed(markup.links(text)):
        name, (start, end) = Path(link.file).name, link.span
        if name.endswith((".md", ".ipynb")):
            address = f"{name}#{link.anchor}".rstrip("#")
            new = f"[{link.words}]({address})" if name in names else link.words
            text = text[:start] + new + text[end:]
    return text


def handout(path: Path) -> str:
    """Return the notebook with its hints and checks, but no solutions or outputs."""
    notebook = notebooks.read(path)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            continue
        cell.source, folds = markup.SOLUTION.subn("", relinked(cell.source))
        if "solution" in notebooks.tags(cell) and not folds:
            sys.exit(
                f"In {path.name}, a cell tagged `solution` has no <details> with the "
                "summary Solution, so it is not clear what to take out of it."
            )
    return notebooks.encode(notebook).decode()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write(folder: Path) -> None:
    files = {path.name: handout(path) for path in notebooks.CHAPTERS}
    for name in PAGES:
        files[name] = relinked((notebooks.ROOT / "book" / name).read_text("utf-8"))

    folder.mkdir(parents=True, exist_ok=True)
    (folder / RECORD).touch()
    lines = (folder / RECORD).read_text("utf-8").splitlines()
    written = {line[66:]: line[:64] for line in lines}
    for name, text in files.items():
        path, content = folder / name, text.encode()
        ours = written.get(name), digest(content)
        if path.exists() and digest(path.read_bytes()) not in ours:
            print(f"Kept the edited {name}. For a fresh copy, rename it first.")
        else:
            notebooks.replace(path, content)
            written[name] = digest(content)
    record = "".join(f"{value}  {name}\n" for name, value in written.items())
    notebooks.replace(folder / RECORD, record.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=notebooks.ROOT / "handouts",
        help="where to write them (default: handouts)",
    )
    folder = parser.parse_args().folder
    write(folder)
    print(f"The handouts are in {folder}.")


if __name__ == "__main__":
    main()
