"""What the body of an answer, and an address, say of a write."""

import json

import pytest

from surefoot.engine.driver.ledger.ledger import Ledger
from surefoot.engine.values import addresses
from surefoot.engine.values.answers import answer_in
from surefoot.settings import Settings


@pytest.mark.parametrize(
    ("body", "reason", "partial"),
    [
        ({"data": {"close": None}, "errors": [{"message": "Locked"}]}, "Locked", False),
        ({"data": {"one": {"id": 1}, "two": None}, "errors": [{"message": "Locked"}]}, "Locked", True),
        ({"data": {"create": {"item": None, "userErrors": [{"field": ["sku"], "message": "Taken"}]}}}, "Taken", False),
        ({"jsonrpc": "2.0", "id": 4, "error": {"code": -1, "message": "No access"}}, "No access", False),
        ({"ok": False, "error": "not_in_channel"}, "not_in_channel", False),
        ({"success": False, "errors": {"email": ["is taken"]}}, "email: is taken", False),
        ({"status": "error", "message": "Over the limit"}, "Over the limit", False),
        ([{"data": {"a": 1}}, {"errors": [{"message": "Locked"}]}], "Locked", True),
    ],
)
def test_a_no_inside_a_good_status(body, reason, partial):
    answer = answer_in(json.dumps(body))
    assert (answer.refuses, answer.reason, answer.partial) == (True, reason, partial)


@pytest.mark.parametrize(
    "body",
    [
        {"data": {"close": {"id": 1, "errors": []}}},
        {"errors": [], "error": None, "ok": True},
        {"jsonrpc": "2.0", "id": 4, "result": False},
        {"id": 7, "name": "Nightly", "error": "The last run timed out"},
        {"id": 7, "status": "error"},
        {"success": True, "errors": ["One line was skipped"]},
        [{"name": "Build", "ok": False}],
        "error",
        None,
    ],
)
def test_a_record_that_only_mentions_an_error_is_none(body):
    assert not answer_in(json.dumps(body)).refuses


@pytest.mark.parametrize(
    ("query", "reads"),
    [
        ("query Rows { rows }", True),
        ("{ mutations { id } }", True),
        ("fragment F on T { a }\nquery Q { ...F }", True),
        ("mutation { pay }", False),
        ("fragment F on T { a }\nmutation Pay($x: ID) { ...F }", False),
        ("tea", False),
    ],
)
def test_a_graphql_query_declares_that_it_reads(query, reads):
    assert addresses.is_graphql_query(json.dumps({"query": query})) == reads


@pytest.mark.parametrize(
    ("body", "headers", "method"),
    [
        ("a=1&_method=delete", {}, "DELETE"),
        ('{"_method": "PUT"}', {}, "PUT"),
        ('Content-Disposition: form-data; name="_method"\r\n\r\npatch\r\n', {}, "PATCH"),
        ("", {"X-HTTP-Method-Override": "DELETE"}, "DELETE"),
        ("payment_method=post", {}, None),
    ],
)
def test_a_method_that_overrides(body, headers, method):
    assert addresses.overriding_method("http://site/items/7", body, headers) == method


@pytest.mark.parametrize(
    ("path", "sends"),
    [("/send?to=Ada", True), ("/send?text=Ada", True), ("/invite/Ada", True), ("/people?q=Ada", False), ("/x", False)],
)
def test_a_get_sends_what_it_does_not_search_for(path, sends):
    assert addresses.get_sends(f"http://site{path}", ["Ada"]) == sends


def test_a_reason_in_markup_is_quoted_as_text():
    assert answer_in('{"success": false, "error": "<div><b>Taken</b> &amp; gone</div>"}').reason == "Taken & gone"
    assert answer_in('{"success": false, "error": "Must be <5 and >1"}').reason == "Must be <5 and >1"


@pytest.mark.parametrize(
    ("link", "end", "acts"),
    [
        ("/tickets/4/?take", "/tickets/4/", True),
        ("/tickets/4/hold/", "/tickets/4/", True),
        ("/tickets/4/view", "/tickets/4", False),
        ("/tickets/4", "/tickets/4/", False),
        ("/tickets/4/printer-jam-2", "/tickets/4", False),
        ("/docs/latest", "/docs", False),
    ],
)
def test_a_link_that_ends_at_its_record_has_acted_on_it(link, end, acts):
    assert addresses.redirects_back(f"http://a.test{link}", f"http://a.test{end}", "http://a.test/home") == acts


@pytest.mark.parametrize(
    ("link", "name", "deed"),
    [("/t/4/?grab", "Grab", True), ("/t/4/?edit", "Edit", False), ("/t/4/?tab=files", "Files", False)],
)
def test_a_link_whose_whole_query_is_its_name_may_act(link, name, deed):
    assert addresses.looks_like_a_deed(f"http://a.test{link}", (), name) == deed


@pytest.mark.parametrize(
    ("pattern", "address", "body", "reads"),
    [
        ("POST /index.php", "/index.php?page=2", "", True),
        ("POST /index.php", "/index.php?route=/drop", "", False),
        ("POST /index.php", "/index.php", "id=4&action=delete", False),
        ("POST /index.php?route=/list", "/index.php?db=shop&route=/list", "", True),
        ("POST /index.php?route=/list", "/index.php?route=/drop", "", False),
        ("POST /index.php*", "/index.php", "action=list", True),
        ("POST /orders/find", "/orders/find?action=list", "", True),
    ],
)
def test_one_script_for_many_purposes_is_excused_only_for_the_one_that_is_named(pattern, address, body, reads):
    assert bool(Ledger(Settings(reads=[pattern])).ruling("POST", f"http://a.test{address}", body)) == reads
