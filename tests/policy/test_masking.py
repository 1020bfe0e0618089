"""The rule for names, how requests are masked, and how far a typed value is followed."""

import json

import pytest

from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.request_fields import fields_of
from surefoot.errors import InputError
from surefoot.policy.secrets import Secrets
from surefoot.policy.typed_secrets import TypedSecrets
from surefoot.programs.passwords import fit_to_save
from surefoot.settings import load_settings

SECRET_NAMES = [
    "password",
    "password_confirmation",
    "user[password]",
    "user[plainPassword][first]",
    "newpassword2",
    "pw",
    "Passwort",
    "user_pass",
    "cvv",
    "card[cvc]",
    "pin",
    "otp",
    "otp_attempt",
    "smsCode",
    "csrfmiddlewaretoken",
    "authenticity_token",
    "client_secret",
    "apiKey",
]
PLAIN_NAMES = [
    "token_amount",
    "secretary",
    "password_hint",
    "passenger",
    "boarding_pass",
    "shipping",
    "spin",
    "max_tokens",
    "postal_code",
    "code",
    "key",
    "signature",
    "card_number",
    "compass",
]


def mask(**options):
    return Mask(Secrets(), load_settings(allow_sensitive_artifacts=True), **options)


def bodies(name, value):
    part = f'--b\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n--b--\r\n'
    return {
        "application/x-www-form-urlencoded": f"a=1&{name}={value}",
        "application/json": json.dumps({"a": [1, {name: int(value)}], "b": "x"}),
        "multipart/form-data; boundary=b": part,
        "text/plain": "42" + json.dumps(["event", json.dumps({name: value})])[:-3],
    }


@pytest.mark.parametrize("name", SECRET_NAMES + PLAIN_NAMES)
def test_one_rule_judges_a_name_in_every_kind_of_body(name):
    for kind, body in bodies(name, "90210").items():
        fields = fields_of({"postData": body, "headers": {"Content-Type": kind}}, mask())
        assert ("90210" in str(fields)) == (name in PLAIN_NAMES), kind
        assert mask().body(body) == body if name in PLAIN_NAMES else "90210" not in mask().body(body), kind


def test_a_name_is_not_enough_where_the_value_is_no_secret():
    assert [mask().field(*each) for each in [("pin", "true"), ("password", ""), ("signature", "Yours, Ada")]] == [
        "true",
        "",
        "Yours, Ada",
    ]
    assert mask().field("card.number", "4012 8888 8888 1881") == mask().field("signature", "ab12" * 8) == "[masked]"


def test_only_a_har_keeps_tokens_for_the_operator_and_nothing_keeps_passwords():
    url = "https://a.example/?token=t1&password=p1&next=%2Fb%3Fpin%3D77"
    assert mask(har=True).url(url) == "https://a.example/?token=t1&password=[masked]&next=/b?pin=[masked]"
    assert "t1" not in mask().url(url) and mask().header("Cookie", "a=1") == "[masked]"


def test_a_stored_pin_is_not_found_in_a_longer_number():
    secrets = Secrets()
    secrets.hide("pin", "4821")
    assert secrets.redact("SO-48210 14821 a%204821 4821.") == "SO-48210 14821 a%20[secret:pin] [secret:pin]."


def test_a_beginning_is_forgotten_unless_it_was_sent():
    typed = TypedSecrets()
    for text in ("john.smith", "john.smith-2", "john.smith-2x"):
        typed.add(text, draft=1)
    assert typed.mask("john.smith john.smith-2x") == "john.smith [masked]"
    typed.note_request([("p", "john.smith-2x")])
    typed.add("", draft=1)
    assert typed.mask("john.smith-2x") == "[masked]"


def test_the_first_of_many_passwords_is_still_masked():
    typed = TypedSecrets()
    for number in range(500):
        typed.add(f"Start &{number:03}x")
    assert typed.mask("Start &000x, Start+%26001x, Start &499x, Start") == "[masked], [masked], [masked], Start"


def knowing(password):
    typed = TypedSecrets()
    typed.add(password, ["Word"])
    return typed


@pytest.mark.parametrize(
    ("password", "code", "saved"),
    [
        ("hunter2", "fill('Word', text='hunter2')  # hunter2", "fill('Word', secret=\"word\")  # [masked]"),
        ("4821", "pin = 4821\nfill('Word', pin); fill('Sum', 4821)", "pin = vars[\"word\"]\nfill('Word', pin); fill('Sum', 4821)"),
        ("ada", "u, p = 'ada', 'ada'\nfill('User', u); fill('Word', p)", "u, p = 'ada', vars[\"word\"]\nfill('User', u); fill('Word', p)"),
        ("hunter2", "open('/in?p=hunter2')", 'open(("/in?p=" + vars["word"]))'),
        ("other", "if exists('Password'): fill('Password', 'unused')", "if exists('Password'): fill('Password', secret=\"password\")"),
        ("482913", "fill('Word', re.search('code (.+)', read())[1])", None),
        ("hunter2", "fill('Password', vars.get('password'))", None),
    ],
)  # fmt: skip
def test_a_program_is_saved_without_its_password_and_with_all_else(password, code, saved):
    assert fit_to_save(code, knowing(password))[0] == (saved or code)


@pytest.mark.parametrize(
    "code", ["fill('Word', 'hunt' + 'er2')", "fill('Word', f'hunter{2}')", "print(f'{1} hunter2')"]
)
def test_a_password_that_cannot_be_taken_out_is_not_saved(code):
    with pytest.raises(InputError, match="line 1 holds a password"):
        fit_to_save(code, knowing("hunter2"))
