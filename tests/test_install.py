"""Installed as a package, helpers runs a chapter far from the repository."""

import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell

from scripts import notebooks
from scripts.execute import kernel


def run(*command, folder):
    subprocess.run(command, cwd=folder, check=True)


def pip(verb, *arguments, folder):
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--quiet"]
    run(sys.executable, "-m", "pip", verb, *options, *arguments, folder=folder)


def wheel(source):
    pip("wheel", ".", folder=source)
    (file,) = source.glob("*.whl")
    return file


def git_address(source):
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "All"]):
        run("git", *step, folder=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package, chapter", [(wheel, "3"), (git_address, "8")])
def test_it_runs_a_chapter(tmp_path, monkeypatch, package, chapter):
    source, target = tmp_path / "book", tmp_path / "mes paquets é"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(notebooks.ROOT / "helpers", source / "helpers", ignore=ignore)
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(notebooks.ROOT / name, source)
    pip("install", "--target", target, package(source), folder=tmp_path)
    shutil.rmtree(source)

    monkeypatch.setenv("PYTHONPATH", str(target))
    notebook = notebooks.read(notebooks.find(chapter))
    monkeypatch.setattr(notebooks, "ROOT", tmp_path)  # which has no helpers
    notebook.cells.append(new_code_cell("import helpers\nprint(helpers.__file__)"))
    where = (
        kernel.executed(notebook, tmp_path / "chapter.ipynb").cells[-1].outputs[0].text
    )
    assert where == f"{target / 'helpers' / '__init__.py'}\n"
