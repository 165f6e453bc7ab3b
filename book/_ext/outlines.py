"""In a preview, reduce every page that was not asked for to an outline.

An outline keeps the page's title and its anchors, so that the menu is the real one,
and links are still checked.
"""

from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from scripts import markup, notebooks

NOTE = "This page is not in the preview. To build the whole site, run `make`."


def cells(app: Sphinx, page: str) -> markup.Cells:
    return notebooks.read(Path(app.env.doc2path(page))).cells


def keep_title(app: Sphinx, page: str, source: list[str]) -> None:
    if page in app.config.outlined_pages:
        titles = [words for _, words in markup.headings(cells(app, page))]
        source[0] = f"# {[*titles, page][0]}\n\n{NOTE}"
        if str(app.env.doc2path(page)).endswith(".ipynb"):
            outline = nbformat.v4.new_notebook(
                cells=[nbformat.v4.new_markdown_cell(source[0])],
                metadata={"mystnb": {"execution_mode": "off"}},
            )
            source[0] = nbformat.writes(outline)


def keep_anchors(app: Sphinx, doctree: nodes.document) -> None:
    if (page := app.env.docname) in app.config.outlined_pages:
        slugs = {name: (1, name, name) for name in markup.anchors(cells(app, page))}
        app.env.metadata[page]["myst_slugs"] = slugs


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("outlined_pages", [], "env")
    app.connect("source-read", keep_title, priority=100)
    app.connect("doctree-read", keep_anchors)
    return {"parallel_read_safe": True}
