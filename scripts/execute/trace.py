"""Note each file that a run reads, with its digest at that moment.

The kernel loads this as an IPython extension. Installed packages are left out, since
their versions stand for them, and so is whatever the run has written itself.
"""

import hashlib
import json
import os
import site
import sys
import sysconfig
import threading
from typing import Any

LOG = "BOOK_TRACE"  # the variable that names the file to write to
EVENTS = {"open", "os.listdir", "os.scandir", "os.mkdir", "sqlite3.connect"}
SYSTEM = ["/proc", "/sys", sysconfig.get_path("stdlib"), *site.getsitepackages()]


def digest(path: str | os.PathLike[str]) -> str | None:
    """Return a digest of a file's content or a folder's names, or None for neither."""
    if os.path.isdir(path):
        names = sorted(set(os.listdir(path)) - {"__pycache__", ".ipynb_checkpoints"})
        return hashlib.sha256(ascii(names).encode()).hexdigest()
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def load_ipython_extension(shell: object) -> None:
    log = open(os.environ[LOG], "w", buffering=1)  # noqa: SIM115 (it stays open)
    profile = os.environ["IPYTHONDIR"]
    ignored = tuple(os.path.join(folder, "") for folder in [*SYSTEM, profile])
    seen: set[str] = set()
    busy = threading.local()  # taking a digest opens the file too

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        nonlocal ignored
        if event not in EVENTS or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))
        if path in seen or f"{path}{os.sep}".startswith(ignored) or vars(busy):
            return
        if "__pycache__" in path:
            if event == "open" and path.endswith(".pyc"):
                # Python trusts bytecode by its date, to the second. Make it read the
                # source, so that the digest is of the code that runs.
                raise FileNotFoundError(path)
            return
        if event == "os.listdir" and "importlib" in sys._getframe(1).f_code.co_filename:
            return  # only the search for a module
        flags = arguments[2] if event == "open" else 0
        creates = event == "os.mkdir" or flags & os.O_CREAT
        if flags & os.O_TRUNC or (creates and not os.path.exists(path)):
            ignored += (os.path.join(path, ""),)
        elif event != "os.mkdir":
            busy.now = True
            try:
                print(json.dumps([path, digest(path)]), file=log)
            finally:
                del busy.now
            seen.add(path)

    sys.addaudithook(note)
