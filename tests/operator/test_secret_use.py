"""Secrets from the file to the site, with the marker in no reply and no file."""

import asyncio
import base64
from urllib.parse import parse_qs, quote, quote_plus

import pyotp
import pytest

from surefoot import save_state
from surefoot.engine.values.builders import click, fill, text, type_text, value
from surefoot.errors import PolicyError
from tests.support.caller import Caller, own_caller
from tests.support.site import ref, serve_site

MARKER = "Zq7marker <&> ü/9"
SEED = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
SIGN_IN = "<form method=post action=/in><input type=password name=p aria-label=Password><button>Sign in</button></form>"


@pytest.fixture(scope="module")
async def shop():
    async with serve_site() as site:
        yield site


def secrets_file(folder, shop):
    path = folder / "secrets.toml"
    origins = f'origins = ["{shop.url("")}"]'
    entries = {"password": f'value = "{MARKER}"', "code": f'value = "{SEED}"\ntotp = true', "tiny": 'value = "e2"'}
    path.write_text("\n".join(f"[{alias}]\n{entry}\n{origins}" for alias, entry in entries.items()), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
async def keeper(shop, tmp_path_factory):
    offline = "--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    async with own_caller(secrets=secrets_file(tmp_path_factory.mktemp("s"), shop), browser_arg=[offline]) as caller:
        yield caller.browser


@pytest.fixture
async def caller(keeper, shop):
    shop.received.clear()
    yield Caller(keeper)
    for session in keeper.sessions:
        await session.close()


def leaks(written):
    forms = ("zq7", quote(MARKER), quote_plus(MARKER), base64.b64encode(MARKER.encode()).decode()[:12])
    return [form for form in forms if form.lower() in written.lower()]


ECHO = """<input aria-label=Key id=key><p id=out></p><a id=link href=/>Link</a><select id=list aria-label=List></select>
<button onclick="
  const said = key.value, coded = encodeURIComponent(said);
  document.title = out.textContent = link.textContent = said;
  out.append(' ', 'x'.repeat(50), btoa(unescape(coded)), JSON.stringify(said));
  list.append(new Option(said));
  link.href = '/next?' + coded;
  history.pushState(0, '', '?key=' + coded);
  console.error(said);
  fetch('/save?status=500&key=' + coded, {method: 'POST', body: said, headers: {'X-Key': coded}});
  Object.assign(document.createElement('a'), {href: 'data:,hello', download: said.slice(0, 20) + '.txt'}).click();
  window.open('/popup?' + coded);
  throw new Error(said)">Echo</button>
<button onclick="confirm(key.value)">Ask</button>
<button onclick="location = 'http://nowhere.test/?' + key.value">Leave</button>"""


async def test_a_site_that_echoes_a_secret_everywhere_gets_it_into_no_reply_and_no_file(shop, tmp_path):
    output = tmp_path / "output"
    recording = {"record_har": True, "har_bodies": "embed", "record_trace": True, "capture_network": True}
    settings = {"secrets": secrets_file(tmp_path, shop), "output_dir": output, "debug_log": output / "debug.log"}
    async with own_caller(**settings, **recording, check_timeout=0.1, target_timeout=0.1) as caller:
        view = await caller.open(shop.page(ECHO))
        assert ref(view, "Link") == "e2"  # Which is also the value of the secret "tiny".
        replies = [await caller.act(fill("Key", secret="password"), click("Echo"))]
        for tool, arguments in [
            ("observe", {}),
            ("observe", {"find": "marker"}),
            *(("read", {"format": kind}) for kind in ("markdown", "text", "links", "html")),
            ("read", {"query": "marker"}),
            ("read", {"fields": {"type": "object", "properties": {"key": {"type": "string", "target": "Key"}}}}),
            ("verify", {"checks": [value("Key", "other"), text("absent"), {"kind": "url", "value": "/other"}]}),
            ("tabs", {}),
            *(("inspect", {"what": what}) for what in ("status", "console", "network", "downloads")),
            ("act", {"steps": [{"op": "select", "target": "List", "text": "absent"}]}),
            ("act", {"steps": [click("Ask")]}),
            ("observe", {}),
            ("act", {"steps": [{"op": "dialog", "accept": False}, click("Leave")]}),
            ("navigate", {"go": "reload"}),
            ("recipe", {"action": "save", "path": "recipe.json"}),
        ]:
            replies.append(await caller.call(tool, **arguments))
    assert [each.body.decode() for each in shop.writes] == [MARKER]
    assert "[secret:password]" in replies[0]
    assert [reply for reply in replies if leaks(reply) or leaks(repr(reply.value))] == []
    files = [path for path in output.rglob("*") if path.is_file()]
    assert {".har", ".html", ".log", ".txt"} <= {path.suffix for path in files}
    assert [path for path in files if leaks(path.name + path.read_text(errors="replace"))] == []


async def test_a_password_that_was_there_already_shows_only_as_filled(caller, shop):
    view = await caller.open(shop.page("<input type=password aria-label=Password value=never-typed>"))
    replies = [view, await caller.call("read", format="html"), await caller.call("read", target="Password")]
    replies.append(await caller.call("verify", checks=[value("Password", "guess")]))
    assert "filled" in view
    assert "never-typed" not in "".join(replies)


async def test_a_one_time_code_is_current_and_never_shown(caller, shop):
    boxes = "<input maxlength=1 aria-label=Digit>" * 6
    send = (
        "<button onclick=\"hit([...document.querySelectorAll('input')].map((box) => box.value).join(''))\">Go</button>"
    )
    for html in ("<input aria-label=Digit>", f"<div>{boxes}</div>"):
        view = await caller.open(shop.page(html + send))
        receipt = await caller.do(fill(ref(view, "Digit"), secret="code"), click("Go"))
        assert pyotp.TOTP(SEED).verify(shop.hits[-1], valid_window=1)
        assert shop.hits[-1] not in "".join(control.value or "" for control in receipt.value.view.controls)


async def test_both_the_frame_and_the_page_must_be_the_secrets_own(caller, shop):
    own, foreign = shop.page(SIGN_IN), shop.page(SIGN_IN, host="localhost")
    for url in (foreign, shop.page(f"<iframe src={foreign}>"), shop.page(f"<iframe src={own}>", host="localhost")):
        await caller.open(url)
        receipt = await caller.act(fill("Password", secret="password"), click("Sign in"))
        assert (receipt.states, receipt.value.steps[0].code) == (["refused", "skipped"], "secret_origin")
    await caller.open(shop.page(f"<iframe src={own}></iframe>"))
    await caller.do(fill("Password", secret="password"), click("Sign in"))
    assert [parse_qs(each.body.decode()) for each in shop.writes] == [{"p": [MARKER]}]


async def test_plain_text_stays_out_of_a_password_field_away_from_loopback(caller, shop):
    await caller.open(shop.page(SIGN_IN, host="shop.test"))
    for step in (fill("Password", "plain"), type_text("plain", target="Password")):
        refusal = await caller.act(step)
        assert refusal.states == ["refused"]
        assert "secret: ALIAS" in refusal
        assert "--allow-password-text" in refusal
    await caller.open(shop.page(SIGN_IN))
    await caller.do(fill("Password", "plain"))


async def test_what_cannot_be_redacted_is_refused_in_the_session_that_used_a_secret(caller, shop):
    await caller.open(shop.page(SIGN_IN))
    assert (await caller.call("screenshot")).images
    await caller.do(fill("Password", secret="password"))
    await caller.open(shop.page("Another tab"), new="tab")
    assert (await caller.call("screenshot")).value.code == "sensitive_artifact"
    with pytest.raises(PolicyError, match="--allow-sensitive-artifacts"):
        await save_state(caller.tab.session, "state.json")
    await caller.open(shop.page("Another session"), new="session")
    assert (await caller.call("screenshot")).images


@pytest.mark.parametrize(
    "tool, arguments", [("screenshot", {}), ("page", {"action": "save_state", "path": "race.json"})]
)
async def test_what_races_with_a_secret_is_refused(caller, shop, tool, arguments):
    await caller.open(shop.page("<input aria-label=Key oninput='localStorage.key = value'>"))
    _, raced = await asyncio.gather(caller.do(fill("Key", secret="password")), caller.call(tool, **arguments))
    saved = caller.workspace.settings.output_dir / "race.json"
    if saved.exists():  # It takes no tab's turn, so it may be done before the secret is typed.
        assert not leaks(saved.read_text())
    else:
        assert raced.value.code == "sensitive_artifact" and not raced.images
