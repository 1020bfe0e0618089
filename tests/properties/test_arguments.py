"""Any JSON given to any tool is taken, or refused with a short InputError."""

import json
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.engine.values.ops import Op
from surefoot.engine.values.steps import Check, Kind, Step
from surefoot.errors import InputError
from surefoot.tools.catalogue import TOOLS
from tests.properties.seeded import EXTREMES, any_text, is_short, json_values, scalars, seeded

WORDS = [*get_args(Op), *get_args(Kind), "dblclick", "accept", "e5", "css=a", "down 300", "Control+a", "+", "true", "3"]


def names(*models):
    return st.sampled_from([name for model in models for name in (*model.model_fields, *model.synonyms)])


loose = json_values(scalars | st.sampled_from(WORDS), names(Step, Check) | any_text)
values = st.sampled_from(WORDS) | scalars | loose | loose.map(json.dumps)


def objects(model, **fixed):
    """Mostly with the model's own keys, so that examples get past the first check."""
    return st.builds(dict.__or__, st.dictionaries(names(model), values, max_size=3), st.fixed_dictionaries(fixed))


checks = objects(Check, kind=st.sampled_from(get_args(Kind))) | objects(Check)
steps = objects(Step, op=st.sampled_from([*get_args(Op), "dblclick", "right_click"]))


def parsed(model, arguments):
    try:
        value = model.parse(arguments)
    except InputError as error:
        assert error.code == "bad_argument"
        assert is_short(error.message)
        return None
    assert isinstance(value, model)
    return value


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
@seeded(25)
@given(st.data())
def test_a_tool_takes_its_arguments_or_says_what_is_wrong(tool, data):
    parsed(tool.arguments, data.draw(objects(tool.arguments) | values))


@seeded(250)
@given(steps)
def test_a_step_that_is_taken_means_the_same_when_it_is_written_out(arguments):
    if step := parsed(Step, arguments):
        assert Step.parse(step.model_dump_json(exclude_defaults=True)) == step


@seeded(150)
@given(checks)
def test_so_does_a_check(arguments):
    if check := parsed(Check, arguments):
        assert Check.parse(check.model_dump_json(exclude_defaults=True)) == check


@pytest.mark.parametrize("extreme", EXTREMES, ids=lambda extreme: str(extreme)[:8])
def test_an_extreme_value_is_refused_or_usable_wherever_it_stands(extreme):
    for model in (Step, Check, *(tool.arguments for tool in TOOLS)):
        for value in (extreme, {str(extreme): 1}, [{str(extreme): 1}] * 20):
            for arguments in (value, *({name: value} for name in model.model_fields)):
                parsed(model, arguments)
    for op in get_args(Op):
        for name in ("text", "modifiers", "ms"):
            if step := parsed(Step, {"op": op, "target": "e1", "text": "down", name: extreme}):
                assert float(step.scrolling[1] or 0) + (step.ms or 0) / 1000 < 2**63
    if check := parsed(Check, {"kind": "count", "target": "e1", "value": extreme}):
        assert int(check.value) >= 0
