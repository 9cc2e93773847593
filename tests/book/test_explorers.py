"""A live explorer draws when its control moves, which may be after every later cell has run."""

import ast
from symtable import symtable

import nbformat
import pytest
from sources import CHAPTERS


def globals_read(scope):
    own = {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return own.union(*map(globals_read, scope.get_children()))


def drawers(code):
    calls = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    return [ast.unparse(call.args[0]) for call in calls if ast.unparse(call.func) == "explore"]


def rebound(cells):
    """The names that an explorer reads, perhaps through functions, and a later cell assigns."""
    scopes = [symtable(code, "cell", "exec") for code in cells]
    functions, found = {}, set()
    for i, code in enumerate(cells):
        functions |= {each.get_name(): globals_read(each) for each in scopes[i].get_children()}
        for draw in drawers(code):
            read = globals_read(symtable(draw, "draw", "eval"))
            while more := {name for f in read for name in functions.get(f, ())} - read:
                read |= more
            later = (symbol for scope in scopes[i + 1 :] for symbol in scope.get_symbols())
            found |= read & {symbol.get_name() for symbol in later if symbol.is_assigned()}
    return found


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_no_later_cell_assigns_a_name_that_an_explorer_reads(chapter):
    cells = nbformat.read(chapter, as_version=4).cells
    assert rebound([cell.source for cell in cells if cell.cell_type == "code"]) == set()


def test_a_name_is_followed_through_a_function_and_an_argument_is_not():
    cells = ["def f(x): return x * n", "explore(lambda x: f(x), x=s)", "n = x = s = 2"]
    assert rebound(cells) == {"n"}
