import base64
import html
import json
from urllib.parse import quote, quote_plus

import pyotp
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.errors import InputError, PolicyError
from surefoot.policy.redaction import Redactor
from surefoot.policy.secrets import Secrets

SHOP = "https://shop.example"
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
values = st.text("kqzKQZ79 \\\"'&<>%+/=*éßΣ密😀\n", min_size=2, max_size=16).map("k{}7".format)
ENCODERS = [
    str,
    str.upper,
    str.lower,
    quote,
    quote_plus,
    html.escape,
    lambda text: " ".join(text.split()),
    lambda text: quote(quote(text, safe="")),
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(json.dumps(text, ensure_ascii=False)[1:-1])[1:-1],
    lambda text: base64.b64encode(text.encode()).decode(),
]


def redactor(**aliases):
    made = Redactor()
    for alias, value in aliases.items():
        made.add(alias, value)
    return made


def load(tmp_path, text):
    path = tmp_path / "secrets.toml"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return Secrets.load(path)


@seeded
@given(values)
def test_every_usual_encoding_is_replaced_whole(value):
    redact = redactor(pw=value).redact
    for encode in ENCODERS:
        assert redact(f"({encode(value)})") == "([secret:pw])"


@seeded
@given(values, st.text("ab", max_size=4))
def test_a_value_cannot_be_decoded_from_basic_auth(value, user):
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        shown = redactor(pw=value).redact(encode(f"{user}:{value}".encode()).decode())
        assert shown.endswith("[secret:pw]")
        assert len(shown.removesuffix("[secret:pw]")) <= (len(user) + 1) * 4 / 3 + 1


@seeded
@given(values, st.integers(4, 18))
def test_a_value_that_was_cut_off_is_still_replaced(value, kept):
    redact = redactor(pw=value).redact
    assert redact(f"({value[:kept]}…)") == "([secret:pw]…)"
    assert redact(f"(…{value[-kept:]})") == "(…[secret:pw])"


def test_only_fragments_of_four_beside_a_cut_are_replaced():
    text = "cor… correct …rect-ho… …rse"
    assert redactor(pw="correct-horse").redact(text) == "cor… correct …[secret:pw]… …rse"


def test_a_short_value_spares_words_and_refs():
    assert redactor(pin="12").redact('e12 textbox "PIN" = "12" 3120') == 'e12 textbox "PIN" = "[secret:pin]" 3120'
    assert redactor(pin="e1").redact('e1 textbox = "e1"\nSee e1 link "x"') == (
        'e1 textbox = "[secret:pin]"\nSee e1 link "x"'
    )


def test_overlapping_values_and_second_passes():
    redact = redactor(a="abcdef", b="defghi", c="secret").redact
    assert redact("abcdefghi secret") == redact(redact("abcdefghi secret")) == "[secret:a][secret:b] [secret:c]"


def test_a_secret_needs_both_origins(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "hunter2!")
    secrets = load(tmp_path, 'version = 1\n[pw]\nenv = "SHOP_PASSWORD"\norigins = ["HTTPS://Shop.Example/"]')
    assert secrets.reveal("pw", f"{SHOP}/frame", SHOP) == "hunter2!"
    for frame, top in [(SHOP, "https://other.example"), ("http://shop.example", SHOP), ("about:srcdoc", SHOP)]:
        with pytest.raises(PolicyError, match="only for"):
            secrets.reveal("pw", frame, top)
    with pytest.raises(InputError, match="Use one of: pw"):
        secrets.reveal("password", SHOP, SHOP)
    assert secrets
    assert not Secrets.load(None)


def test_a_one_time_code_and_its_seed_are_redacted(tmp_path):
    seed = "jbsw y3dp " * 4
    secrets = load(tmp_path, f'[otp]\nvalue = "{seed}"\ntotp = true\norigins = "{SHOP}"')
    code = secrets.reveal("otp", SHOP, SHOP)
    assert pyotp.TOTP("JBSWY3DP" * 4).verify(code, valid_window=2)
    assert secrets.redact(f"{code} " + "JBSWY3DP" * 4) == "[secret:otp] [secret:otp]"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('pw = "hunter1"', "write it as a table"),
        ('[pw]\nvalue = "hunter1"', "needs the sites"),
        (f'[pw]\nvalue = "hunter1"\norigin = "{SHOP}"', "Did you mean origins"),
        ('[pw]\nvalue = "hunter1"\norigins = ["*.shop.example"]', "not an exact origin"),
        (f'[pw]\nenv = "hunter1"\norigins = "{SHOP}"', "is not set"),
        (f'[pw]\nvalue = 1234\norigins = "{SHOP}"', "put quotes"),
        (f'[pw]\nvalue = "hunter1"\ntotp = true\norigins = "{SHOP}"', "base32"),
    ],
)
def test_a_mistake_gets_its_file_key_and_cause_but_not_the_value(tmp_path, entry, cause):
    with pytest.raises(InputError, match=rf"entry pw .*secrets\.toml.*{cause}") as caught:
        load(tmp_path, entry)
    assert "hunter1" not in str(caught.value).replace(str(tmp_path), "")


@pytest.mark.parametrize(
    "spelt",
    ["gr%FC%DFe%80", "gr%25FC%25DFe%u20AC", r"gr\xfc\xdfe\u20ac", "gr%FC%DFe%26%238364%3B", "grÃ¼ÃŸeâ‚¬"],
)
def test_a_value_is_found_as_an_old_page_spells_it(spelt):
    assert redactor(pw="grüße€").redact(f"({spelt})") == "([secret:pw])"


def test_a_value_is_found_as_btoa_writes_it():
    assert redactor(pw="grüße").redact(base64.b64encode("grüße".encode("latin-1")).decode()) == "[secret:pw]"
