"""The source of some methods and of all that they call, for a notebook to carry."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

PACKAGE = "hushtable_methods"


def source_of(methods: Iterable[str]) -> str:
    """The Python source that some methods need to run without the app.

    Each definition comes after those that it names. Declarations and types are left out.
    """
    known, wanted, seen = _definitions(), dict[str, ast.stmt](), set[str]()

    def take(name: str) -> None:
        if name in known and name not in seen:
            seen.add(name)
            for node in ast.walk(known[name]):
                if isinstance(node, ast.Name):
                    take(node.id)
            wanted[name] = known[name]

    for name in methods:
        take(name)
    imports = [each for each in wanted.values() if isinstance(each, ast.Import | ast.ImportFrom)]
    rest = (each for each in dict.fromkeys(wanted.values()) if each not in imports)
    return "\n\n\n".join(["\n".join(sorted(map(ast.unparse, imports))), *map(ast.unparse, rest)])


@cache
def _definitions() -> dict[str, ast.stmt]:
    found: dict[str, ast.stmt] = {}
    for file in _modules(files(PACKAGE)):
        for statement in _Bare().visit(ast.parse(file.read_text("utf-8"))).body:
            match statement:
                case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                    found[name] = statement
                case ast.Assign([ast.Tuple(targets)]):
                    found |= dict.fromkeys(map(ast.unparse, targets), statement)
                case ast.Import([alias]):
                    found[alias.asname or alias.name] = statement
                case ast.ImportFrom(str(module), names) if not module.startswith(PACKAGE):
                    found |= {each.name: ast.ImportFrom(module, [each], 0) for each in names}
    return found


def _modules(folder: Traversable) -> Iterator[Traversable]:
    for each in folder.iterdir():
        if each.is_dir():
            yield from _modules(each)
        elif each.name.endswith(".py"):
            yield each


class _Bare(ast.NodeTransformer):
    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        """A dataclass needs its fields to have some type, and its properties to stay such."""
        for part in node.body:
            if isinstance(part, ast.AnnAssign):
                part.annotation = ast.Name("object")
            elif isinstance(part, ast.FunctionDef):
                decorators = part.decorator_list
                self.visit(part).decorator_list = decorators
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.decorator_list, node.returns = [], None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        value = node.value or ast.Constant(None)
        return ast.copy_location(ast.Assign([node.target], value), node)
