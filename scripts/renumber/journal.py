"""Rewrite many files so that, whenever it is stopped, a second run finishes the job.

The folder `.renumbering` holds the moves, and a slot for each file still to be done. A
file's new content is written into its slot, which is then renamed to the file. That
one step both changes the file and strikes it off, so no file is renumbered twice.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

from scripts import notebooks
from scripts.markup import Label
from scripts.renumber.moves import Move, Rewriter

FOLDER = notebooks.ROOT / ".renumbering"
FORMAT = 1


def begin(moves: list[Move], files: list[Path]) -> None:
    record = {
        "format": FORMAT,
        "moves": [(notebooks.name(m.page), m.old, m.new) for m in moves],
        "files": [notebooks.name(path) for path in files],
    }
    with tempfile.TemporaryDirectory(dir=notebooks.ROOT, prefix=FOLDER.name) as aside:
        folder = Path(aside, "journal")
        folder.mkdir()
        (folder / "moves.json").write_text(json.dumps(record))
        for slot in range(len(files)):
            (folder / str(slot)).touch()
        folder.rename(FOLDER)


def finish() -> tuple[list[Move], list[str]]:
    """Rewrite the files that are left. Return the moves, and all the files' names."""
    record = json.loads((FOLDER / "moves.json").read_text())
    moves = [
        Move(notebooks.ROOT / page, Label(*old), Label(*new))
        for page, old, new in record["moves"]
    ]
    for i, name in enumerate(record["files"]):
        slot, path = FOLDER / str(i), notebooks.ROOT / name
        while slot.exists() and path.exists():
            before = path.read_bytes()  # with any edit made since the interruption
            with slot.open("wb") as file:
                file.write(Rewriter(moves, path).content(before))
                file.flush()
                os.fsync(file.fileno())
            shutil.copymode(path, slot)
            if path.read_bytes() == before:
                slot.replace(path)
    with tempfile.TemporaryDirectory(dir=notebooks.ROOT, prefix=FOLDER.name) as aside:
        FOLDER.rename(Path(aside, "journal"))  # in one step, as it came
    return moves, record["files"]
