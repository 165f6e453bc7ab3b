"""Which global names the cells of a chapter read and assign."""

import ast
import symtable
from collections.abc import Iterable, Iterator


def read_inside(source: str) -> set[str]:
    """The globals read by the functions, classes and comprehensions of `source`."""

    def free(table: symtable.SymbolTable) -> set[str]:
        own = {s.get_name() for s in table.get_symbols() if s.is_global()}
        return own.union(*map(free, table.get_children()))

    return set().union(*map(free, symtable.symtable(source, "", "exec").get_children()))


class Cell(ast.NodeVisitor):
    """What a cell `assigns`, and what it `needs` from earlier cells.

    A function that outlives the cell counts as reading its globals at the cell's end.
    """

    def __init__(self, source: str) -> None:
        self.assigns: set[str] = set()
        self.needs: set[str] = set()
        self.functions: dict[str, set[str]] = {}
        self.visit(ast.parse(source))

    def read(self, names: Iterable[str]) -> None:
        self.needs |= set(names) - self.assigns

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self.read([node.id])
        else:
            self.assigns.add(node.id)

    def visit_Assign(self, node: ast.Assign) -> None:
        for part in (node.value, *node.targets):
            self.visit(part)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.read(n.id for n in ast.walk(node.target) if isinstance(n, ast.Name))
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        for part in (node.iter, node.target, *node.body, *node.orelse):
            self.visit(part)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        self.assigns.add(node.name)
        self.functions[node.name] = read_inside(ast.unparse(node))

    visit_ClassDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.expr) -> None:
        self.read(read_inside(f"lambda: ({ast.unparse(node)})"))

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_Lambda


def clashes(sources: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield (i, names) if cell i needs names that it, or a later one, reassigns."""
    cells = [Cell(source) for source in sources]
    functions: dict[str, set[str]] = {}
    for i, cell in enumerate(cells):
        functions |= cell.functions
        reached: set[str] = set()
        todo = cell.needs | set(cell.functions)
        while todo:  # follow calls to the globals that the functions read
            reached |= todo
            todo = set().union(*(functions.get(name, ()) for name in todo)) - reached
        later = set().union(*(other.assigns for other in cells[i + 1 :]))
        spoiled = (reached - cell.assigns) & later | cell.needs & cell.assigns
        if spoiled:
            yield i, sorted(spoiled)
