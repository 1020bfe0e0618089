import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.engine.observe.reading import Reading
from surefoot.engine.observe.reading.blocks import TERM, Block, blocks_of
from surefoot.engine.observe.reading.passages import narrow, rank, split
from surefoot.engine.observe.reading.query import answer

FILLER = "".join(f"## Note {n}\n\nThe shop opens on day {n} and the staff join a path of work.\n\n" for n in range(60))


def best(text, query, language=""):
    return rank(split(blocks_of(FILLER + text)), query, language)[0].passage


@pytest.mark.parametrize(
    ("sentence", "query", "language"),
    [
        ("Parcels are refunded in most cities.", "which city refunds a parcel?", "en"),
        ("The Māori name is Aotearoa.", "maori", "en"),
        ("Die Häuser stehen am Fluss.", "Haus", "de-AT"),
        ("新西兰的首都是惠灵顿，最大的城市是奥克兰。", "首都在哪里", "zh"),
        ("返品は商品到着後７日以内にご連絡ください。", "返品の期限はいつですか", "ja"),
        ("我们使用Python编写。", "python", "zh"),
    ],
)
def test_a_query_finds_other_forms_of_its_words(sentence, query, language):
    assert best(f"## Other\n\n这是别的内容。これはですか。\n\n## Here\n\n{sentence}", query, language).text == sentence


def test_a_section_is_found_by_its_heading():
    found = best("# Help\n\n## Returns\n\nWithin thirty days.\n\n## Menu\n\nSee returns, and much else.", "returns")
    assert (found.headings, found.text) == (("Help", "Returns"), "Within thirty days.")


def test_a_definition_beats_mentions_of_its_term_and_ends_with_its_list():
    blocks = [
        Block("Use os.path.join to join a path, as os.path.join is portable.", ""),
        Block("os.path.join(path, *paths)", "", level=TERM),
        Block("Put segments together.", "", depth=1),
        Block("After the list.", ""),
    ]
    passages = split(blocks_of(FILLER) + blocks)
    assert rank(passages, "os.path.join")[0].passage.text == "Put segments together."
    assert passages[-1].headings == ("Note 59",)


def test_a_row_deep_in_a_table_keeps_its_header():
    rows = [Block(f"| item{n} | {n} |", "", header="| Name | Price |") for n in range(500)]
    text = rank(split(rows), "item400")[0].passage.text
    assert text.startswith("| Name | Price |\n")
    assert "| item400 | 400 |" in text


def test_nothing_matches_a_query_of_absent_words():
    assert rank(split(blocks_of(FILLER)), "what is the zebra?") == []


def ask(text, query, cursor=None):
    return answer(
        Reading("Help | Acme", "", ""), split(blocks_of(f"# Help\n\n{FILLER}{text}")), query, "en", cursor, 6000
    )


def test_the_pages_own_words_are_answered_alone_and_the_cursor_leads_to_the_rest():
    text = "## Cards\n\nThe daily limit is 900 euros.\n\n## Cash\n\nA daily limit applies. The limit is set daily."
    first = ask(text, "the daily limit is")
    assert first.text == "## Cards\nThe daily limit is 900 euros."
    assert ask(text, "the daily limit is", first.cursor).text.startswith("## Cash")
    assert all(heading in ask(text, "daily limit").text for heading in ("## Cards", "## Cash"))


def test_a_query_for_two_things_gets_both_though_one_scores_far_less():
    text = "## Refund policy\n\nOur refund policy is 9 days.\n\n## Contact\n\nPhone, phone or phone 555 0100."
    assert all(fact in ask(text, "refund policy, phone").text for fact in ("9 days", "555 0100"))


def test_narrowing_keeps_the_answer_and_marks_the_gaps():
    narrowed = narrow(f"{FILLER}## Refunds\n\nThey take 9 days.\n\n{FILLER}", "refund", 400)
    assert "[…]\n# Refunds\nThey take 9 days.\n[…]" in narrowed
    assert narrow("short", "refund", 400) == "short"


@settings(max_examples=40, deadline=None)
@given(st.text("ab 。語\n😀.", min_size=1), st.integers(10, 3000))
def test_splitting_loses_no_text_and_narrowing_keeps_its_budget(seed, budget):
    text = seed * 300
    assert "".join("".join(each.text for each in split(blocks_of(text))).split()) == "".join(text.split())
    assert len(narrow(text, "ab", budget).encode()) <= budget
