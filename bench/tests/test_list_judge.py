"""The judge of whole lists fails each way in which a list can be wrong."""

import pytest

from bench.lists.judge import Row, differences

RECORDS = [{"id": "#1", "label": "bug", "version": "v2"}, {"id": "#12", "label": "bug-report", "version": "v2.1"}]
FIRST, SECOND = RECORDS


@pytest.mark.parametrize("has_header", [True, False])
def test_order_and_further_columns_are_free(has_header: bool) -> None:
    assert not differences([row | {"more": "edit"} for row in (SECOND, FIRST)], RECORDS, has_header=has_header)


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize(
    "saved",
    [
        [],
        [FIRST],
        [FIRST, FIRST],
        [FIRST, SECOND, SECOND],
        [FIRST, SECOND | {"id": "#13"}],
        [FIRST | {"label": "bug-report"}, SECOND],
        [FIRST | {"version": "v2.1"}, SECOND],
        [FIRST | {"version": ""}, SECOND],
        [{"id": row["id"], "label": row["label"]} for row in RECORDS],
    ],
)
def test_a_wrong_list_differs(saved: list[Row], has_header: bool) -> None:
    assert differences(saved, RECORDS, has_header=has_header)
