"""Copy the chapters into work/, overwriting nothing, and open JupyterLab there.

Any arguments are passed on to JupyterLab.
"""

import itertools
import json
import os
import pkgutil
import sys
from importlib import metadata
from pathlib import Path

from scripts import notebooks, threads


def cut_off(content: bytes) -> bool:
    """Is this the start of a notebook, without its end?"""
    try:
        json.loads(content)
    except ValueError:
        return content.startswith(b"{") and not content.rstrip().endswith(b"\n}")
    return False


def copy_chapter(chapter: Path, copy: Path) -> None:
    content = chapter.read_bytes()
    old = copy.read_bytes() if copy.is_file() and not copy.is_symlink() else None
    if not os.path.lexists(copy):
        notebooks.replace(copy, content)
    elif old is not None and old != content and content.startswith(old):
        notebooks.replace(copy, content)
        print(f"Completed {copy.name}, which was cut off.")
    elif old is not None and cut_off(old):  # it may hold some answers
        names = (copy.with_suffix(f".cut-off-{i}.txt") for i in itertools.count(1))
        aside = copy.rename(next(name for name in names if not os.path.lexists(name)))
        print(f"{copy.name} was cut off. What was left of it is now {aside.name}.")
        notebooks.replace(copy, content)
    else:
        print(f"Kept your {copy.name}. For a fresh copy, rename it first.")


def copy_chapters(folder: Path) -> None:
    rest = "No notebook is half written, and `make lab` will copy the rest."
    try:
        folder.mkdir(exist_ok=True)
        for chapter in notebooks.CHAPTERS:
            copy_chapter(chapter, folder / chapter.name)
    except OSError as error:
        sys.exit(f"Could not copy the chapters to {folder}: {error.strerror}. {rest}")
    except KeyboardInterrupt:
        sys.exit(f"Interrupted. {rest}")


def name_clashes(folder: Path) -> None:
    """Name the student's modules that share a name with one of Python's or ours."""
    own = list(pkgutil.iter_modules([str(folder)]))
    if not own:
        return
    taken = {"helpers", *sys.stdlib_module_names, *metadata.packages_distributions()}
    for module in own:
        if module.name in taken:
            name = module.name + ("/" if module.ispkg else ".py")
            print(
                f"Your {folder.name}/{name} has the name of an installed module, so "
                f"one can hide the other. Rename it to my_{name}, import it by that "
                "name, and restart the kernel."
            )


def main() -> None:
    from jupyterlab.labapp import LabApp

    copy_chapters(notebooks.ROOT / "work")
    name_clashes(notebooks.ROOT / "work")
    sys.stdout.flush()  # before JupyterLab's log
    # The kernels import this folder's helpers, whichever the environment would give.
    paths = [str(notebooks.ROOT), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    threads.limit()
    # JupyterLab finds labconfig/ there, and so opens Markdown pages typeset.
    os.environ.setdefault("JUPYTER_CONFIG_PATH", str(notebooks.ROOT / "binder"))
    # Serve the whole book, so that links to the references and to helpers/ open.
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={notebooks.ROOT}",
            "--LabApp.default_url=/lab/tree/work",
            "--LabApp.news_url=None",
            *sys.argv[1:],
        ]
    )


if __name__ == "__main__":
    main()
