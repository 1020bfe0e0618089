import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.errors import InputError, PolicyError
from surefoot.policy.origins import OriginPolicy, is_loopback, origin_of

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
labels = st.text("abcxyz", min_size=1, max_size=6)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://Shop.Example:443/a?b#c", "https://shop.example"),
        ("http://shop.example:443", "http://shop.example:443"),
        ("https://shop.example./", "https://shop.example"),
        ("https://shop.example@other.example/", "https://other.example"),
        ("https://other.example\\@shop.example/", "https://other.example"),
        (" ht\ttps:/\\shop.example", "https://shop.example"),
        ("https://sh%6Fp.example", "https://shop.example"),
        ("https://Faß.example", "https://xn--fa-hia.example"),
        ("https://ｓｈｏｐ。example", "https://shop.example"),
        ("http://0x7f.1:81", "http://127.0.0.1:81"),
        ("http://2130706433", "http://127.0.0.1"),
        ("http://[0:0::1]:81/", "http://[::1]:81"),
        ("http://[::ffff:7f00:1]/", "http://127.0.0.1"),
        ("blob:https://shop.example/1-2", "https://shop.example"),
        ("wss://shop.example/live", "https://shop.example"),
        *((url, None) for url in ("blob:null/1", "data:,x", "file:///a", "http://", "http://a:99999", "shop.example")),
    ],
)
def test_an_origin_has_one_spelling(url, origin):
    assert origin_of(url) == origin


def test_loopback_is_judged_by_the_host_alone():
    assert all(map(is_loopback, ["http://localhost:1", "http://a.localhost", "http://127.9.0.1", "http://[::1]"]))
    assert not any(map(is_loopback, ["http://localhost.example", "http://127.0.0.1.example", "http://localhost@a.b"]))


def test_allow_is_exact_and_deny_wins():
    policy = OriginPolicy(["HTTPS://Shop.Example/", "*.docs.example"], ["private.docs.example"])
    permitted = ["https://shop.example/a", "http://a.b.docs.example:81", "about:blank", "blob:https://shop.example/1"]
    refused = ["http://shop.example", "https://shop.example:8443", "https://docs.example", "data:,x", "about:version"]
    assert [url for url in permitted + refused if policy.permits(url)] == permitted
    with pytest.raises(PolicyError, match="blocked by --deny-origin") as caught:
        policy.check("https://private.docs.example:8443/?token=abc")
    assert "token" not in str(caught.value)


def test_no_lists_means_no_policy():
    assert not OriginPolicy().active
    assert OriginPolicy().permits("data:,x")


@pytest.mark.parametrize("pattern", ["*", "https://a.example/path", "a*.example", "ftp://a.example", ""])
def test_a_pattern_that_would_mislead_is_refused(pattern):
    with pytest.raises(InputError, match="is not an origin"):
        OriginPolicy(deny=[pattern])


@seeded
@given(labels, labels, st.sampled_from(["{a}.{b}.test", "{b}{a}", "{a}@{b}.test", "{b}.test/{a}", "{b}.test\\@{a}"]))
def test_a_lookalike_is_never_allowed(name, other, disguise):
    host = f"{name}.example"
    policy = OriginPolicy([f"https://{host}", f"*.{host}"])
    assert policy.permits(f"https://{other}.{host.upper()}")
    assert not policy.permits("https://" + disguise.format(a=host, b=other))


@seeded
@given(st.text() | st.text("ab.:@[]%/\\01xß").map("http://".__add__))
def test_any_text_is_placed_or_refused(url):
    origin = origin_of(url)
    assert OriginPolicy(deny=["denied.example"]).permits(url) == (origin is not None)
    assert origin is None or origin_of(origin) == origin
