"""Jev's API, and text models standing in for it."""

import json

import pytest

from surefoot.errors import InputError, ModelError
from surefoot.models import Choice, YesNo
from tests.support.model_server import MODELS, decide, empty, hang, http_error, pass_trial, raw, refusal, say

STATE = {"goal": "Buy tea", "page": 'e1 button "Köp"'}
QUESTIONS = {
    "target": Choice("Which control comes next?", {"e1": "Köp", "e2": None, "none": "Nothing fits"}),
    "done": YesNo("Is the goal reached?"),
}


async def failure(models):
    with pytest.raises(ModelError) as caught:
        await models.decider.decide(STATE, QUESTIONS)
    return caught.value.code


@pytest.mark.parametrize("provider", MODELS)
async def test_every_model_can_decide(server, connect, provider):
    server.play([decide(target=("e1", 0.8), done=0.25)])
    decision = await connect(provider).decider.decide(STATE, QUESTIONS)
    target = decision.choices["target"]
    assert (target.choice, target.confidence) == ("e1", 0.8)
    assert target.probabilities == pytest.approx({"e1": 0.8, "e2": 0.1, "none": 0.1})
    assert decision.yes == {"done": 0.25}
    assert decision.usage.tokens == 110
    [request] = server.requests
    assert (request.state, request.questions) == (STATE, {"target": ["e1", "e2", "none"], "done": None})


@pytest.mark.parametrize(
    "change",
    [
        {"choice": "e9"},
        {"confidence": 1.5},
        {"probabilities": {"e1": 1.0}},
        {"probabilities": {"e1": 0.9, "e2": 0.9, "none": 0.9}},
    ],
)
async def test_an_answer_from_jev_must_fit_its_question(server, connect, change):
    target = {"type": "choice", "choice": "e1", "confidence": 1, "probabilities": {"e1": 1, "e2": 0, "none": 0}}
    done = {"type": "noul", "noul": 0}
    server.play([raw(json.dumps({"answers": {"target": each, "done": done}})) for each in (target, target | change)])
    models = connect("typesafe")
    assert (await models.decider.decide(STATE, QUESTIONS)).usage.tokens is None
    assert await failure(models) == "model_bad_output"


@pytest.mark.parametrize("rest", [0, 0.01])
async def test_jevs_rounding_adds_up_over_many_options(server, connect, rest):
    probabilities = {f"e{number}": rest for number in range(40)} | {"e1": 0.81}
    target = {"type": "choice", "choice": "e1", "confidence": 0.8, "probabilities": probabilities}
    server.play([raw(json.dumps({"answers": {"target": target}}))])
    question = Choice("Which?", dict.fromkeys(probabilities))
    decision = await connect("typesafe").decider.decide(STATE, {"target": question})
    assert decision.choices["target"].probabilities["e1"] == 0.81


async def test_jev_faults_are_named(server, connect):
    for steps, code in [
        ([refusal()], "model_refused"),
        ([empty()], "model_bad_output"),
        ([raw("<html>")], "model_bad_output"),
        ([http_error(422)], "model_rejected"),
        ([http_error(529)] * 3, "model_unavailable"),
    ]:
        server.play(steps)
        assert (await failure(connect("typesafe")), len(server.requests)) == (code, len(steps))
    server.play(lambda request: hang())
    assert await failure(connect("typesafe", timeout=0.05)) == "model_timeout"


async def test_a_text_model_takes_over_from_jev(server, connect):
    server.play([*[http_error(529)] * 3, decide(target="e2")])
    decision = await connect(decider_model="typesafe", fallback_model="compatible").decider.decide(STATE, QUESTIONS)
    assert (decision.model, decision.choices["target"].choice) == (MODELS["compatible"], "e2")


@pytest.mark.parametrize("step", [decide(target="e9"), decide(target=("e1", float("nan"))), say("Click e1")])
async def test_a_text_model_cannot_answer_outside_the_question(server, connect, step):
    server.play([step, step])
    assert await failure(connect("compatible")) == "model_bad_output"


async def test_an_unsure_no_is_not_a_yes(server, connect):
    server.play(['```json\n{"done": {"choice": "no", "confidence": 0}}\n```'])
    decision = await connect("compatible").decider.decide(STATE, {"done": QUESTIONS["done"]})
    assert decision.yes == {"done": 0.5}


async def test_a_text_models_first_yes_costs_one_trial(server, connect):
    server.play([decide(done=0.2), decide(done=0.9), pass_trial(), decide(done=0.8)])
    decider = connect("compatible").decider
    decisions = [await decider.decide(STATE, QUESTIONS) for _ in range(3)]
    assert [(each.yes["done"], each.usage.calls) for each in decisions] == [(pytest.approx(0.2), 1), (0.9, 2), (0.8, 1)]


@pytest.mark.parametrize("trial", [decide(lamp=0.9, price=0.9, paid=0.9), decide()])
async def test_no_yes_is_believed_from_a_text_model_that_fails_the_trial(server, connect, trial):
    server.play([decide(done=0.95), trial, decide(done=0.95)])
    models = connect("compatible")
    assert [await failure(models), await failure(models)] == ["model_bad_output"] * 2
    assert models.meter.total.calls == len(server.requests) == 3


async def test_a_trial_that_could_not_be_held_is_held_again(server, connect):
    server.play([decide(done=0.9), http_error(503), decide(done=0.9), pass_trial()])
    models = connect("compatible")
    assert (await models.decider.decide(STATE, QUESTIONS)).yes == {"done": 0.9}
    assert models.meter.total.calls == 3


def test_too_many_options_are_refused_before_any_request():
    with pytest.raises(InputError, match="255"):
        Choice("Which?", dict.fromkeys(map(str, range(256))))
