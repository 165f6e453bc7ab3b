"""Turn a block quote that opens with a bold label into a box with an anchor."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

from scripts import markup


class Boxes(SphinxTransform):
    default_priority = 400  # before MyST resolves the links within a page

    def apply(self, **kwargs: Any) -> None:
        slugs = self.env.metadata[self.env.docname].setdefault("myst_slugs", {})
        for quote in list(self.document.findall(nodes.block_quote)):
            heading = quote.next_node(nodes.strong)
            found = markup.LABEL.match(quote.astext())
            if heading is None or found is None:
                continue
            heading.parent.remove(heading)
            label = markup.Label(*found.groups())
            title = nodes.title("", "", *heading.children)
            box = nodes.admonition(
                "",
                title,
                *quote.children,
                ids=[label.anchor],
                classes=["box", label.kind.lower()],
            )
            quote.replace_self(box)
            slugs[label.anchor] = (quote.line, label.anchor, str(label))
        self.document.myst_slugs = slugs


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_transform(Boxes)
    return {"parallel_read_safe": True}
