"""Which cells above it a cell needs, so that it runs the same whatever the reader ran before."""

import ast
import symtable
from collections.abc import Iterator, Sequence


def needed(code: str, above: Sequence[str]) -> list[int]:
    """List the cells that define the names which `code` uses, and those that they need in turn.

    >>> needed("print(b)", ["a = 1", "c = 2", "b = a + 1", "def f(b): return b"])
    [0, 2]
    """
    names = [_names(each) for each in above]
    wanted, found = _names(code)[0], set[int]()
    # A function reads its globals only when it is called, so they may come from a cell below its own.
    while more := {number for number, (_, defined) in enumerate(names) if defined & wanted} - found:
        found |= more
        wanted = wanted.union(*(names[number][0] for number in more))
    return sorted(found)


def needs_numpy(code: str, above: Sequence[str]) -> bool:
    return any("numpy" in _imports(each) for each in (code, *(above[number] for number in needed(code, above))))


def _imports(code: str) -> set[str]:
    """Name the top-level packages that the code imports."""
    nodes = list(ast.walk(ast.parse(code)))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    partial = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in (*plain, *partial)}


def _names(code: str) -> tuple[set[str], set[str]]:
    """Return the global names that the code takes from outside, and those that it defines."""
    used: set[str] = set()
    defined: set[str] = set()
    try:
        statements = [symtable.symtable(ast.unparse(node), "", "exec") for node in ast.parse(code).body]
    except (SyntaxError, ValueError):
        return used, defined
    for statement in statements:
        used |= set(_globals_read(statement)) - defined
        defined |= {symbol.get_name() for symbol in statement.get_symbols() if symbol.is_local()}
    return used | _updated(code), defined


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced() and symbol.is_global())
    for inner in scope.get_children():
        yield from _globals_read(inner)


def _updated(code: str) -> set[str]:
    """A symbol table does not count `total += 1` as reading `total`."""
    targets = [node.target for node in ast.parse(code).body if isinstance(node, ast.AugAssign)]
    return {target.id for target in targets if isinstance(target, ast.Name)}
