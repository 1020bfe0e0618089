"""A recipe comes back from its file unchanged, and a damaged file gives a recipe or a clear InputError."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.errors import InputError
from surefoot.recipes import Recipe
from surefoot.recipes.variables import literal, render
from tests.properties.seeded import EXTREMES, is_short, json_values, seeded

words = st.text(st.characters(codec="utf-8") | st.sampled_from('{}"\\\r\n'), min_size=1, max_size=8).filter(str.strip)
templates = words.map(literal) | st.just("{{who}}")
targets = st.fixed_dictionaries(
    {"name": templates},
    optional={
        "role": st.just("button"),
        "row": st.lists(templates, max_size=2),
        "frame": st.just([{"name": "card"}]),
        "twins": st.integers(0, 3),
    },
)


def step(op, **keys):
    return st.fixed_dictionaries({"op": st.just(op), **keys}, optional={"tab": st.integers(1, 3)})


steps = st.one_of(
    step("navigate", go=st.just("back")),
    step("click", target=targets | st.just("css=a")),
    step("fill", target=targets, text=templates),
    step("select", target=targets, options=st.lists(templates, min_size=1, max_size=2)),
    step("drag", target=targets, to=targets),
    step("press", text=st.just("Enter")),
    step("dialog", accept=st.booleans()),
    step("expect", kind=st.just("text"), value=templates),
)
last = step("read", output=st.just("total"), recorded=st.none() | words | st.lists(st.integers(), max_size=2))
recipes = st.builds(
    lambda middle, end, default: {
        "version": 1,
        "variables": {"who": default},
        "steps": [{"op": "navigate", "url": "https://shop.example/?q={{who}}"}, *middle, end],
    },
    st.lists(steps, max_size=3),
    last,
    st.none() | words,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("recipes") / "recipe.json"


def places(value):
    """Every container in a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def load_or_refuse(path):
    try:
        recipe = Recipe.load(path)
    except InputError as error:
        assert str(path) in error.message and is_short(error.message.replace(str(path), ""))
    else:
        assert len(Recipe.parse(json.loads(recipe.to_json())).steps) == len(recipe.steps)


@seeded(50)
@given(recipes)
def test_a_recipe_comes_back_from_its_file(path, data):
    recipe = Recipe.parse(data)
    recipe.save(path)
    assert Recipe.load(path) == recipe


@seeded(50)
@given(words)
def test_any_text_can_be_written_as_a_template(text):
    assert render(literal(text), {}) == text


@seeded(150)
@given(recipes, st.integers(0, 999), st.sampled_from(["set", "set", "remove", "rename"]), json_values())
def test_a_changed_value_gives_a_recipe_or_a_clear_error(path, data, where, how, value):
    data = json.loads(json.dumps(data))
    spots = list(places(data))
    holder, key = spots[where % len(spots)]
    if how == "set":
        holder[key] = value
    elif how == "rename" and isinstance(holder, dict):
        holder[str(value)] = holder.pop(key)
    else:
        del holder[key]
    path.write_text(json.dumps(data))
    load_or_refuse(path)


@pytest.mark.parametrize("extreme", EXTREMES, ids=lambda extreme: str(extreme)[:8])
def test_an_extreme_value_gives_a_recipe_or_a_clear_error_wherever_it_stands(path, extreme):
    steps = [{"op": "navigate", "url": "https://shop.example"}, {"op": "click", "target": {"name": "Go"}, "count": 2}]
    data = {"version": 1, "variables": {"who": None}, "steps": steps}
    for holder, key in list(places(data)):
        usual, holder[key] = holder[key], extreme
        path.write_text(json.dumps(data))
        load_or_refuse(path)
        holder[key] = usual


@seeded(80)
@given(recipes, st.integers(0, 999), st.integers(0, 20), st.binary(max_size=4))
def test_changed_bytes_give_a_recipe_or_a_clear_error(path, data, where, length, inserted):
    content = Recipe.parse(data).to_json().encode()
    start = where % len(content)
    path.write_bytes(content[:start] + inserted + content[start + length :])
    load_or_refuse(path)


@pytest.mark.parametrize(
    "value",
    ["[" * 5000, "[" * 300 + "]" * 300, "[" * 97 + "]" * 97, "9" * 5000, "NaN", '"\\ud800"'],
    ids=lambda v: v[:4],
)
def test_json_at_the_parsers_limits_gives_a_recipe_or_a_clear_error(path, value):
    steps = (
        f'[{{"op": "navigate", "url": "https://shop.example"}}, {{"op": "read", "output": "a", "recorded": {value}}}]'
    )
    path.write_text(f'{{"version": 1, "steps": {steps}}}')
    load_or_refuse(path)
