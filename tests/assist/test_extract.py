import json

import pytest

from surefoot.assist.extract import Citation, extract
from surefoot.errors import InputError, ModelError
from surefoot.models import Models
from tests.support.model_server import ModelServer, answer, say

PAGE = """# Tea shop
| Sencha | $1,042.50 | in stock |
| Assam | 1.299,00\u00a0€ | sold out |
Balance: -$15. Orders ship in 2-4 days, from 3 March 2027. Ask for Ada O’Neil in Smithfield. 1.2k reviews.
送料は500円です。本社は東京都にあります。
"""
TEA = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "price": {"type": "number"}, "available": {"type": "boolean"}},
    "required": ["name", "price"],
}
TEAS = {"type": "array", "items": {"$ref": "#/definitions/tea"}, "definitions": {"tea": TEA}}
NOT_FOUND = answer({"found": False, "quotes": [], "answer": None})


def found(value, quotes):
    quotes = {"": quotes} if isinstance(quotes, str) else quotes
    return answer({"found": True, "answer": value, "quotes": [{"path": p, "quote": q} for p, q in quotes.items()]})


@pytest.fixture(scope="module")
async def server():
    async with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
async def reader(server):
    async with Models.from_settings(server.settings("compatible")) as models:
        yield models.reader


@pytest.mark.parametrize("provider", ["anthropic", "openai", "google", "ollama"])
async def test_every_value_of_a_schema_gets_its_quote(server, provider):
    teas = [{"name": "Sencha", "price": 1042.5, "available": True}, {"name": "Assam", "price": 1299}]
    server.play([found(teas, {"/0": "Sencha | $1,042.50", "/0/available": "in stock", "/1": "Assam | 1.299,00 €"})])
    async with Models.from_settings(server.settings(provider)) as models:
        result = await extract(models.reader, PAGE, "Which teas are there?", TEAS)
    assert (result.found, result.value, result.narrowed, result.usage.tokens) == (True, teas, False, 110)
    assert result.citations == (
        Citation("/0/name", "Sencha | $1,042.50"),
        Citation("/0/price", "Sencha | $1,042.50"),
        Citation("/0/available", "in stock", judged=True),
        Citation("/1/name", "Assam | 1.299,00 €"),
        Citation("/1/price", "Assam | 1.299,00 €"),
    )
    assert '"available"' in json.dumps(server.requests[0].body)


@pytest.mark.parametrize(
    ("value", "schema", "quote", "judged"),
    [
        ("ada o'neil", None, "Ask for Ada O'Neil", False),
        ("東京", None, "本社は東京都に", False),
        ("Yes, in 2-4 days", None, "Orders ship in 2-4 days", True),
        (500, {"type": "integer"}, "送料は500円", False),
        (-15, {"type": "number"}, "Balance: -$15.", False),
        (4, {"type": "integer"}, "4 days", False),
        (1200, {"type": "integer"}, "1.2k reviews", True),
        ("gone", {"enum": ["here", "gone"]}, "sold out", True),
        ("2027-03-03", {"type": "string", "format": "date"}, "from 3 March 2027", True),
    ],
)
async def test_an_honest_answer_is_accepted(server, reader, value, schema, quote, judged):
    server.play([found(value, quote)])
    result = await extract(reader, PAGE, "What does it say?", schema)
    assert (result.value, result.citations) == (value, (Citation("", quote, judged),))


@pytest.mark.parametrize(
    ("step", "schema", "cause"),
    [
        (say("It costs $9."), None, "not JSON"),
        (answer(["Sencha"]), None, "not of type 'object'"),
        (found("$9", "Sencha costs $9"), None, "does not hold the quote"),
        (found("Sencha", ""), None, "does not hold the quote"),
        (found("Smith", "in Smith"), None, "does not hold the quote"),
        (found(1042, "$1,042"), {"type": "number"}, "does not hold the quote"),
        (found(15, "$15"), {"type": "number"}, "does not hold the quote"),
        (found(15, "Balance: -$15"), {"type": "number"}, "holds its value"),
        (found(42.5, "$1,042.50"), {"type": "number"}, "holds its value"),
        (found("Ask for Bob", "Ask for Ada"), None, "holds its value"),
        (found("Orders ship in 9 days", "Orders ship in 2-4 days"), None, "holds its value"),
        (found("2027-04-03", "3 March 2027"), {"type": "string"}, "holds its value"),
        (found("yes", {}), None, "holds its value"),
        (found(True, {}), {"type": "boolean"}, "holds its value"),
        (found([{"name": "Sencha", "price": 1299}], {"/0": "Sencha", "/1": "1.299,00"}), TEAS, "'/0/price'"),
        (found([{"name": "Sencha", "price": "$1,042.50"}], "Sencha | $1,042.50"), TEAS, "not of type 'number'"),
        (found([], {}), TEAS, "holds no value"),
    ],
)
async def test_bad_output_is_caught(server, reader, step, schema, cause):
    server.play([step, step])
    with pytest.raises(ModelError, match=cause) as caught:
        await extract(reader, PAGE, "What does it say?", schema)
    assert caught.value.code == "model_bad_output"
    assert cause in server.requests[1].last


async def test_a_whole_page_is_no_quote_unless_it_is_the_value(server, reader):
    text = "Lorem ipsum. " * 60 + "It costs 9."
    server.play([found("9", text), found(text, text)])
    assert (await extract(reader, text, "What does it say?")).value == text
    assert "longer than 500" in server.requests[1].last


async def test_not_on_this_page_is_an_answer_also_after_a_rejection(server, reader):
    server.play([found("Oslo", "Based in Oslo"), NOT_FOUND])
    result = await extract(reader, PAGE, "Where is the warehouse?")
    assert (result.found, result.value, result.citations, result.usage.calls) == (False, None, (), 2)


async def test_an_empty_text_costs_no_call(server, reader):
    server.play([])
    assert not (await extract(reader, " \n", "Where?")).found


async def test_a_long_text_is_narrowed_by_the_question_and_the_schema(server, reader):
    filler = [f"## Section {n}\n\nOur growers tend their gardens with care, season {n}." for n in range(2000)]
    text = "\n\n".join([*filler[:1500], "## Small print\n\nThe warranty lasts 18 months.", *filler[1500:]])
    server.play([found({"warranty_months": 18}, "The warranty lasts 18 months.")])
    schema = {"type": "object", "properties": {"warranty_months": {"type": "integer"}}}
    result = await extract(reader, text, "Fill this in", schema)
    assert (result.value, result.narrowed) == ({"warranty_months": 18}, True)
    shown = json.loads(server.requests[0].last)["text"]
    assert "The warranty lasts 18 months." in shown and len(shown.encode()) <= 24_000


async def test_a_bad_schema_is_refused_and_nothing_is_fetched(server, reader):
    server.play([])
    remote = {"type": "object", "properties": {"tea": {"$ref": f"{server.url}/tea.json"}}}
    for schema, cause in [
        (remote, "not fetched"),
        ({"$ref": "#/$defs/missing"}, "broken"),
        ({"$ref": "#"}, "itself"),
        ({"type": "money"}, "invalid"),
        (["name"], "object"),
    ]:
        with pytest.raises(InputError, match=cause):
            await extract(reader, PAGE, "Which teas?", schema)
