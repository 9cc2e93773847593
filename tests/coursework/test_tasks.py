"""Each task's tests tell right answers from wrong ones. These run without a kernel, for speed."""

import ast
import re
import runpy
import warnings
from contextlib import chdir
from functools import cache

import nbformat
import numpy as np
import pytest
from sources import ROOT

SOURCES = sorted(ROOT.glob("book/coursework/*.ipynb"))
NAMES = [path.stem for path in SOURCES]
HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS", re.DOTALL)


@cache
def cells_of(name):
    return nbformat.read(ROOT / f"book/coursework/{name}.ipynb", as_version=4).cells


@cache
def answers_to(name):
    return runpy.run_path(str(ROOT / f"tests/coursework/answers/{name}.py"))


def graded(name, cell_type):
    return [c for c in cells_of(name) if c.cell_type == cell_type and c.metadata.nbgrader.grade]


def answer_and_test(name, task):
    """The test cell with this name, and the last answer cell before it."""
    for cell in cells_of(name):
        if cell.cell_type == "code" and cell.metadata.nbgrader.solution:
            answer = cell
        if cell.id == task:
            return answer, cell
    raise KeyError(task)


@cache
def solved(name):
    """The definitions in the assignment, from its setup cell and its solutions."""
    code = [c for c in cells_of(name) if c.cell_type == "code"]
    kept = [c for c in code if c.id.startswith("setup") or c.metadata.nbgrader.solution]
    return compile("\n".join(cell.source for cell in kept), name, "exec")


def failure(name, answer, test):
    """What the test raises, if anything, when one answer replaces its solution."""
    namespace, files = {}, ROOT / f"book/coursework/{name}.files"
    with chdir(files if files.is_dir() else ROOT), warnings.catch_warnings(action="ignore"):
        exec(solved(name), namespace)
        exec(answer, namespace)
        try:
            exec(test, namespace)
        except NameError:
            raise  # a slip in the wrong answer, or a test that leans on an earlier one
        except Exception as error:
            return error
    return None


def listed(kind):
    return [(name, task) for name in NAMES for task in answers_to(name)[kind]]


@pytest.mark.parametrize("name", NAMES)
def test_every_task_has_visible_and_hidden_tests_and_wrong_answers(name):
    tests = graded(name, "code")
    assert len(tests) >= 4
    for cell in tests:
        assert HIDDEN.search(cell.source) and HIDDEN.sub("", cell.source).strip(), cell.id
        assert len(answers_to(name)["WRONG"][cell.id]) >= 2
        assert cell.id in answers_to(name)["HARD_CODED"]
    assert answers_to(name)["ALSO_RIGHT"]


@pytest.mark.parametrize("name", NAMES)
def test_hidden_tests_cannot_overwrite_a_students_helper(name):
    """A right answer would pass `course check`, and then fail when it is marked."""
    for cell in graded(name, "code"):
        for statement in ast.parse(HIDDEN.search(cell.source)[0]).body:
            wrapper = isinstance(statement, ast.FunctionDef) and statement.name == "hidden_tests"
            assert wrapper or isinstance(statement, ast.Expr | ast.Assert), (
                f"{cell.id}: put the hidden tests in `def hidden_tests():`, and then call it"
            )


@pytest.mark.parametrize("name", NAMES)
def test_rubrics_and_headings_add_up_to_the_points(name):
    written = graded(name, "markdown")
    assert written
    for cell in written:
        rubric = cell.source.split("**Rubric.**")[1]
        items = re.findall(r"^- (\d+) points?:", rubric, re.M)
        assert sum(map(int, items)) == cell.metadata.nbgrader.points
    text = "\n".join(cell.source for cell in cells_of(name))
    total = sum(cell.metadata.nbgrader.get("points", 0) for cell in cells_of(name))
    assert sum(map(int, re.findall(r"^## .*\((\d+) points?\)$", text, re.M))) == total
    assert f"There are {total} points" in text


@pytest.mark.parametrize(
    ("name", "task"), [(name, cell.id) for name in NAMES for cell in graded(name, "code")]
)
def test_solution_passes_without_the_earlier_tests(name, task):
    answer, test = answer_and_test(name, task)
    assert failure(name, answer.source, test.source) is None


@pytest.mark.parametrize(
    ("name", "task", "mistake"),
    [(n, task, mistake) for n, task in listed("WRONG") for mistake in answers_to(n)["WRONG"][task]],
)
def test_plausible_wrong_answer_fails(name, task, mistake):
    answer, test = answer_and_test(name, task)
    old, new = answers_to(name)["WRONG"][task][mistake]
    assert answer.source.count(old) == 1
    assert failure(name, answer.source.replace(old, new), test.source) is not None


@pytest.mark.parametrize(("name", "task"), listed("HARD_CODED"))
def test_hard_coded_answer_passes_only_the_visible_tests(name, task):
    _, test = answer_and_test(name, task)
    answer = answers_to(name)["HARD_CODED"][task]
    assert failure(name, answer, HIDDEN.sub("", test.source)) is None
    assert failure(name, answer, test.source) is not None


@pytest.mark.parametrize(("name", "task"), listed("ALSO_RIGHT"))
def test_another_right_method_passes(name, task):
    _, test = answer_and_test(name, task)
    assert failure(name, answers_to(name)["ALSO_RIGHT"][task], test.source) is None


def test_model_answer_never_draws_a_source_whose_prior_is_zero_however_well_it_fits():
    answer, _ = answer_and_test("hw4_pitfall_repair", "hidden-source")
    exec(answer.source, names := {"np": np})
    prior, laws = np.array([0.0, 1]), np.array([[0.9, 0.1], [0.1, 0.9]])
    future = names["sample_future"]([0] * 400, 3000, prior, laws, np.random.default_rng(0))
    assert np.mean(future) == pytest.approx(0.9, abs=0.03)
