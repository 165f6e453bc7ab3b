"""Rules for Markdown: boxes, links and formulas."""

import difflib
import re
from collections.abc import Iterator

from pygments.lexers import get_all_lexers

from scripts import markup, notebooks
from scripts.check.slips import Book, Page, Slip

# A line that seems to be meant as a box's title.
NEAR_TITLE = re.compile(
    rf"^(?:> *[*_]*|[*_]{{2}})(?i:{markup.KIND})(?:\s+\d| *[(.:*]).*", re.M
)
LANGUAGES = {"ipython3", "none"}.union(*(lexer[1] for lexer in get_all_lexers()))
LOOKALIKES = [
    (
        r"\\begin\{|\\\(|^\\\[(?!\w+\\\])",
        "This TeX is not between dollar signs.",
        "Put it between `$` or `$$`, with `aligned` in place of `align`.",
    ),
    (
        r"\] \((?:#[\w-]+\)|\S+\.(?:md|ipynb))|\]\([^)\"<\n]* [^)\"\n]*\.[a-z]+[#)]",
        "A space breaks this link.",
        "Remove it, or in a file's name write `%20`.",
    ),
    (
        r"!\[\s*(?:[^]\s]*\.(?:png|jpe?g|gif|svg))?\]\(",
        "This picture has no description.",
        "Say what it shows, between the square brackets.",
    ),
    (
        r"<img\b",
        "A picture in HTML reaches neither the site nor the PDF.",
        "Write `![What it shows](file.png)`.",
    ),
]


def titles(page: Page, book: Book) -> Iterator[Slip]:
    if page.chapter and not page.cells[0].source.startswith(f"# {page.chapter}. "):
        fault = "The chapter does not open with its number and title."
        remedy = (
            f"Begin the first cell with `# {page.chapter}. `, as in the file's name."
        )
        yield Slip(page.place(0), "title", fault, remedy)
    for i, text in markup.prose(page.cells):
        for line in NEAR_TITLE.finditer(text):
            place = page.place(i, line.start())
            if not markup.TITLE.match(line[0]):
                remedy = "Open it as in `> **Lemma 3.99 (Its name).** The statement`."
                yield Slip(place, "box", "This is not quite a box's title.", remedy)
            elif text[: line.start()].removesuffix("\n").rpartition("\n")[2][:1] == ">":
                fault = "This box runs on from the block quote above it."
                yield Slip(place, "box", fault, "Put an empty line between them.")


def numbers(page: Page, book: Book) -> Iterator[Slip]:
    if page.chapter is None:
        return
    if clash := markup.clash(page.boxes):
        box, fault, remedy = clash
        yield Slip(page.place(box.cell, box.start), "number", fault, remedy)
        return
    due = markup.in_order(page.boxes, page.chapter)
    wrong = [
        (b, label) for b, label in zip(page.boxes, due, strict=True) if b.label != label
    ]
    for box, label in wrong[:1]:  # the rest follow from it
        fault = f"{box.label} stands where {label} should."
        remedy = "Run `make renumber`, which also mends the links, mentions and tags."
        yield Slip(page.place(box.cell, box.start), "number", fault, remedy)


def formulas(page: Page, book: Book) -> Iterator[Slip]:
    """Each paragraph closes its formulas, and each display stands by itself."""
    for i, text in markup.prose(page.cells):
        for paragraph in re.finditer(r"(?:.*[^>\s].*\n?)+", text):
            rest = markup.blank(markup.FORMULA, paragraph[0])
            words = re.sub(r"(?m)^[>\s]+", "", paragraph[0]).strip()
            if stray := re.search(r"(?<!\\)\$", rest):
                fault = (
                    "A dollar sign opens a formula that its paragraph does not close."
                )
                remedy = "Close it, with no blank line inside. For money, write `\\$`."
                at = paragraph.start() + stray.start()
            elif "$$" in words and not re.fullmatch(r"(?s)\$\$((?!\$\$).)+\$\$", words):
                fault = "A displayed formula shares its paragraph with other text."
                remedy = "Put blank lines around it, and its punctuation inside it."
                at = text.index("$$", paragraph.start())
            elif words.startswith("$$") and re.search(r"\n\s*>", paragraph[0]):
                fault = "JupyterLab would typeset the `>` of this formula's lines."
                remedy = "In a box, put the signs and the formula on one line."
                at = paragraph.start()
            else:
                continue
            yield Slip(page.place(i, at), "formula", fault, remedy)


def lookalikes(page: Page, book: Book) -> Iterator[Slip]:
    """What may look right in an editor, and would be wrong on the site."""
    if page.path.name == "README.md":  # which is not on it
        return
    for i, text in markup.prose(page.cells):
        outside = markup.blank(markup.FORMULA, text)
        for pattern, fault, remedy in LOOKALIKES:
            for found in re.finditer(pattern, outside, re.M):
                yield Slip(page.place(i, found.start()), "markup", fault, remedy)
        for formula in markup.FORMULA.finditer(text):
            place, tex = page.place(i, formula.start()), formula[0]
            bare = re.sub(r"\\.", "", tex)
            if bare.count("{") != bare.count("}"):
                yield Slip(
                    place, "formula", "Its braces do not match.", "Close each one."
                )
            if short := re.search(r"(?<!\\)\\([CENQRZ])(?![A-Za-z])", tex):
                remedy = f"Write `\\mathbb{{{short[1]}}}`."
                yield Slip(place, "formula", f"TeX has no `{short[0]}`.", remedy)
        if len(re.findall(r"<details\b", text)) != text.count("</details>"):
            fault = "A fold is not both opened and closed in this cell."
            yield Slip(
                page.place(i), "markup", fault, "Pair `<details>` with `</details>`."
            )
        for fence in re.finditer(r"^```(\w+)$", page.cells[i].source, re.M):
            if fence[1].lower() not in LANGUAGES:
                fault, remedy = (
                    f"There is no language `{fence[1]}`.",
                    "Correct it, or write `text`.",
                )
                yield Slip(page.place(i, fence.start()), "markup", fault, remedy)


def levels(page: Page, book: Book) -> Iterator[Slip]:
    last = 0
    for i, text in markup.prose(page.cells):
        for heading in re.finditer(r"^(#+) ", text, re.M):
            if len(heading[1]) > last + 1:
                fault, remedy = (
                    "This heading skips a level.",
                    f"Begin it with `{'#' * (last + 1)} `.",
                )
                yield Slip(page.place(i, heading.start()), "heading", fault, remedy)
            last = len(heading[1])


def links(page: Page, book: Book) -> Iterator[Slip]:
    for i, _ in markup.prose(page.cells):
        for link in markup.links(page.cells[i].source):
            if found := _link_fault(link, page, book):
                yield Slip(page.place(i, link.span[0]), "link", *found)


def _link_fault(link: markup.Link, page: Page, book: Book) -> tuple[str, str] | None:
    target, words = link.target(page.path), f"The link `{link.words}`"
    if target not in book and not target.exists():
        return (
            f"{words} leads to {link.file}, which does not exist.",
            "Correct the path.",
        )
    if target not in book:
        if target.suffix in (".md", ".ipynb") and page.path in notebooks.PAGES:
            fault = f"{words} leads to {link.file}, which is not in the book."
            return fault, "List that page in _toc.yml, or remove the link."
        return None
    label, there = markup.LABEL.fullmatch(link.words), book[target]
    if label and link.anchor != (due := markup.Label(*label.groups()).anchor):
        return f"{words} leads somewhere else.", f"End it in `#{due}`, or reword it."
    if link.anchor and link.anchor not in there.anchors:
        near = difflib.get_close_matches(link.anchor, sorted(there.anchors), 1)
        remedy = (
            f"The nearest is `#{near[0]}`." if near else "Add it, or drop the link."
        )
        return f"{words} leads to `#{link.anchor}`, which {target.name} lacks.", remedy
    chapter = re.fullmatch(r"[Cc]hapter (\d+)", link.words)
    if chapter and int(chapter[1]) != there.chapter:
        return f"{words} leads to {target.name}.", "Correct the number or the path."
    return None


def mentions(page: Page, book: Book) -> Iterator[Slip]:
    """A box that a hint, a comment or a sentence names must exist."""
    known = {box.label for other in book.values() for box in other.boxes}
    for i, cell in enumerate(page.cells):
        text = cell.source
        if cell.cell_type == "markdown":  # links have a rule of their own
            text = markup.blank(markup.LINK, markup.blank(markup.CODE, text))
        for label, (at, _) in markup.mentions(text):
            if label not in known:
                remedy = (
                    f"Correct it. If it is another book's, write `{label} of Author`."
                )
                yield Slip(
                    page.place(i, at), "mention", f"There is no {label}.", remedy
                )


RULES = [titles, numbers, formulas, lookalikes, levels, links, mentions]
