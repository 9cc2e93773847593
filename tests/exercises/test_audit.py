"""Each checker passes right answers unlike the printed one, and fails subtly wrong ones.

`answers/<chapter>.py` lists them in `RIGHT` and `WRONG`, under each exercise's key.
"""

from functools import cache
from pathlib import Path
from runpy import run_path

import pytest

from course_code.exercises import _catalogue, check

pytestmark = pytest.mark.parametrize("name", sorted(_catalogue()))


@cache
def written_for(chapter):
    return run_path(str(Path(__file__).with_name("answers") / f"{chapter}.py"))


def answers(kind, name):
    chapter, key = name.split(".")
    return written_for(chapter)[kind][key]


def test_other_right_answers_pass(name):
    assert len(answers("RIGHT", name)) >= 2
    for i, answer in enumerate(answers("RIGHT", name)):
        feedback = check(name, answer)
        assert feedback.status == "passed", (i, feedback)


def test_subtly_wrong_answers_run_and_fail(name):
    assert len(answers("WRONG", name)) >= 3
    for i, answer in enumerate(answers("WRONG", name)):
        feedback = check(name, answer)
        assert feedback.status == "failed", i
        assert "your function stops" not in feedback.message, (i, feedback)
