"""What the book asks for: in its requirements, in pyproject.toml, and in the lock."""

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from scripts.installer import ROOT

BOOK = ROOT / "requirements.txt"
DEV = ROOT / "requirements-dev.txt"
LOCK = ROOT / "requirements-lock.txt"


class Wanted(NamedTuple):
    arguments: list[str]  # for `pip install`, run in the book's folder
    facts: set[str]  # all that they stand for: a new one calls for pip


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def name(requirement: str) -> str:
    return canonical(re.split(r"[^\w.-]", requirement)[0])


def lines(*files: Path) -> list[str]:
    """Return the lines of these files, without comments."""
    text = "\n".join(file.read_text("utf-8-sig") for file in files)
    stripped = (re.sub(r"(^|\s)#.*", "", line).strip() for line in text.splitlines())
    return [line for line in stripped if line]


def pins(*files: Path) -> dict[str, str]:
    found = (re.fullmatch(r"[^=;]+== *([\w.!]+)", line) for line in lines(*files))
    return {name(match[0]): match[1] for match in found if match}


def locked() -> dict[str, str]:
    return pins(LOCK) if LOCK.exists() else {}


def project() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def everything() -> list[str]:
    """Return every requirement of the book, of its tests and of helpers."""
    named = [line for line in lines(BOOK, DEV) if not line.startswith("-")]
    return named + project()["dependencies"]


def outdated() -> list[str]:
    """Return the packages that the requirements pin otherwise than the lock."""
    lock = locked()
    return [key for key, pin in pins(BOOK, DEV).items() if lock.get(key, pin) != pin]


def pinned(dev: bool, unlocked: bool) -> Wanted:
    """Ask for the requirements, held to the lock unless they contradict it."""
    files = [BOOK, DEV] if dev else [BOOK]
    ranges = project()["dependencies"]
    arguments = [f"--requirement={file.name}" for file in files] + ranges
    facts = {*lines(*files), *ranges}
    if locked() and not unlocked and not outdated():
        arguments.append(f"--constraint={LOCK.name}")
        facts |= {f"lock {line}" for line in lines(LOCK)}
    return Wanted(arguments, facts)
