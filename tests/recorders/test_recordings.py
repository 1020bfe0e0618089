"""Video, HAR and trace, judged by other programs: a decoder, the HAR schema and a browser."""

import asyncio
import base64
import io
import json
import os
from pathlib import Path
from urllib.parse import quote

import av
import jsonschema
import pytest
from aiohttp import web
from PIL import Image
from referencing import Registry, Resource

import surefoot
from surefoot import click, fill, text
from surefoot.engine.driver import screencast
from surefoot.engine.features.recorders import Recorders
from surefoot.policy.files import REPLACING
from tests.support import npm
from tests.support.caller import OFFLINE, own_caller
from tests.support.waiting import until

RED, BLUE = (1, 0, 0), (0, 0, 1)
MARKER = "Zq9-m4rker/p@ss"
COOKIE = "c00kie-value"
TOKEN = "t0ken-value"
FORM = f"""<label>Name <input id=who></label><label>Password <input id=word type=password></label>
<button onclick="console.log(word.value); fetch('/blob'); fetch('/login?q=' + encodeURIComponent(word.value), {{
  method: 'POST', headers: {{Authorization: 'Bearer ' + atob('{base64.b64encode(TOKEN.encode()).decode()}')}},
  body: new URLSearchParams({{user: who.value, password: word.value, again: word.value}})
}}).then((r) => r.json()).then((r) => document.body.append('Welcome ' + r.echo))">Sign in</button>"""


@pytest.fixture(scope="module")
def read_har():
    folder = Path(__file__).parent
    npm.install(folder)
    schemas = {path.name: json.loads(path.read_text()) for path in folder.glob("node_modules/har-schema/lib/*.json")}
    registry = Registry().with_resources((name, Resource.from_contents(each)) for name, each in schemas.items())
    formats = jsonschema.FormatChecker()
    validator = jsonschema.Draft6Validator(schemas["har.json"], registry=registry, format_checker=formats)

    def read(path):
        har = json.loads(path.read_text(encoding="utf-8"))
        validator.validate(har)
        assert not validator.is_valid({"log": har["log"] | {"entries": [{"time": 1}]}})
        return har["log"]

    return read


def sign_in_page(site):
    def login(request):
        response = web.json_response({"echo": request.query["q"], "access_token": TOKEN})
        response.set_cookie("sid", COOKIE)
        return response

    site.route("/login", login)
    site.route("/blob", lambda _: web.Response(body=b"\0\xff" + MARKER.encode()))
    return site.page(FORM)


def entry(log, path):
    return next(each for each in log["entries"] if path in each["request"]["url"])


def middle_of(image):
    return tuple(round(part / 255) for part in image.getpixel((image.width // 2, image.height // 2)))


async def test_the_video_decodes_and_shows_each_page_in_turn(site, tmp_path):
    # The bar keeps frames coming, since the browser may drop any one of them.
    paint = """<body bgcolor=red><button onclick="document.body.bgColor = 'blue'">Paint</button><progress></progress>"""
    async with own_caller(record_video=True, output_dir=tmp_path, viewport="641x400") as caller:

        async def filmed(colour, upright):
            """Wait for such a frame, and for the encoder to take it: one that is behind skips frames."""
            driver, pictures = caller.workspace.current.driver, asyncio.Queue()
            unsubscribe = screencast.subscribe(driver, pictures.put_nowait)
            while True:
                image = Image.open(io.BytesIO((await pictures.get()).jpeg))
                if (middle_of(image), image.height > image.width) == (colour, upright):
                    break
            unsubscribe()
            await until(lambda: caller.workspace.browser.feature(Recorders)._videos[driver]._waiting is None)

        await caller.open(site.page(paint))
        await filmed(RED, upright=False)
        await caller.do(click("Paint"))
        await caller.call("page", action="resize", value="200x400")
        await filmed(BLUE, upright=True)
    (file,) = caller.browser.recordings
    assert list(tmp_path.iterdir()) == [file.path] and file.size == file.path.stat().st_size
    with av.open(file.path) as video:
        assert "webm" in video.format.name and video.duration > 500_000
        frames = [frame.to_image() for frame in video.decode(video=0)]
    assert RED in map(middle_of, frames) and middle_of(frames[-1]) == BLUE
    assert frames[-1].size == (640, 400) and frames[-1].getpixel((20, 200)) == pytest.approx((128,) * 3, abs=12)


async def test_a_full_har_has_every_hop_and_body_and_no_credentials(site, tmp_path, read_har):
    frame = site.page("<img src=/dot.png>", host="localhost")
    site.route("/dot.png", lambda _: web.Response(body=b"\x89PNG\0", content_type="image/png"))
    site.route("/old", lambda _: web.Response(status=302, headers={"Location": "/new?a=[1]|%"}))
    site.page(f"<iframe src={frame}></iframe><script>fetch('/hang'); fetch('http://nowhere.invalid')</script>", "/new")
    async with own_caller(record_har=True, har_bodies="embed", output_dir=tmp_path, settle_timeout=2) as caller:
        await caller.open(sign_in_page(site))
        await caller.do(fill("Name", "Ada"), fill("Password", "hunter2"), click("Sign in"), expect=[text("Welcome")])
        await caller.open(site.url("/old"))
    log = read_har(tmp_path / "network.har")
    login, old, new = (entry(log, path) for path in ("/login", "/old", "/new"))
    assert login["request"]["postData"]["text"].startswith("user=Ada&password=[masked]")
    assert login["response"]["cookies"] == new["request"]["cookies"] == [{"name": "sid", "value": "[masked]"}]
    assert (old["response"]["status"], new["response"]["status"]) == (302, 200)
    assert old["response"]["redirectURL"].startswith(site.url("/new")) and new["request"]["url"].endswith("%7C%25")
    assert (
        "<iframe" in new["response"]["content"]["text"] and "<img" in entry(log, frame)["response"]["content"]["text"]
    )
    assert base64.b64decode(entry(log, "/blob")["response"]["content"]["text"]).startswith(b"\0\xff")
    assert "ERR_NAME_NOT_RESOLVED" in entry(log, "nowhere")["response"]["_error"]
    assert entry(log, "/hang")["response"]["status"] == 0
    assert [page["id"] for page in log["pages"]] == [login["pageref"], new["pageref"]]
    assert COOKIE not in json.dumps(log) and TOKEN not in json.dumps(log)


async def test_a_minimal_har_with_credentials_for_an_operator_who_asks(site, tmp_path, read_har):
    settings = {"har_mode": "minimal", "allow_sensitive_artifacts": True}
    async with own_caller(record_har=True, output_dir=tmp_path, **settings) as caller:
        await caller.open(sign_in_page(site))
        await caller.do(click("Sign in"), expect=[text("Welcome")])
    log = read_har(tmp_path / "network.har")
    login = entry(log, "/login")
    assert "pages" not in log and "text" not in login["response"]["content"] | login["request"]["postData"]
    assert {"name": "Authorization", "value": f"Bearer {TOKEN}"} in login["request"]["headers"]


async def test_no_reply_or_recording_holds_a_secret(site, tmp_path, read_har):
    secrets, output = tmp_path / "secrets.toml", tmp_path / "output"
    secrets.write_text(f'[word]\nvalue = "{MARKER}"\norigins = ["{site.url("")}"]')
    recording = {"record_har": True, "har_bodies": "attach", "record_trace": True, "capture_network": True}
    async with own_caller(secrets=secrets, output_dir=output, **recording) as caller:
        await caller.open(sign_in_page(site))
        steps = {"op": "fill", "target": "Password", "secret": "word"}, click("Sign in")
        replies = [await caller.do(*steps, expect=[text("Welcome")])]
        replies += [await caller.call("inspect", what=what) for what in ("console", "network")]
        numbers = {line.split()[2].rpartition("/")[2][:4]: line.split()[0] for line in replies[-1].splitlines()}
        replies.append(await caller.call("inspect", request=numbers["logi"]))
        assert all("[secret:word]" in reply for reply in replies)
        assert (await caller.call("inspect", request=numbers["blob"])).value.code == "sensitive_artifact"
        assert (await caller.call("page", action="pdf")).value.code == "sensitive_artifact"
    assert quote(MARKER, safe="").encode() in site.writes[0].body
    files = [path for path in output.rglob("*") if path.is_file()]
    for content in [*replies, *(path.read_text(encoding="utf-8") for path in files)]:
        assert "m4rker" not in content
    assert os.name == "nt" or all(path.stat().st_mode & 0o077 == 0 for path in files)
    attached = entry(read_har(output / "network.har"), "/login")["response"]["content"]["_file"]
    assert json.loads((output / attached).read_text()) == {"echo": "[secret:word]", "access_token": "[masked]"}
    trace = (output / "trace.html").read_text(encoding="utf-8")
    assert trace.count("<img") == 1 and "A secret had been used" in trace


async def test_a_trace_of_the_sdk_opens_by_itself_and_keeps_page_text_inert(caller, site, tmp_path):
    hostile = f"</pre><img src={site.url('/leak')}><script>document.title = 'owned'</script>".replace("<", "&lt;")
    page = f"""<h1>{hostile}</h1><label>Name <input></label><label>Password <input type=password></label>
    <button onclick="console.error(document.body.innerText); fetch('/orders?status=500', {{method: 'POST'}})">Order"""
    async with surefoot.launch(record_trace=True, output_dir=tmp_path, browser_arg=[OFFLINE]) as browser:
        tab = await browser.open(site.page(page) + f"?access_token={TOKEN}")
        await tab.act(fill("Name", "Ada"), fill("Password", "hunter2"), click("Order"))
        await tab.verify(text("Thanks"), timeout=0)
        with pytest.raises(surefoot.SurefootError):
            await tab.navigate(go="forward")
    trace = (tmp_path / "trace.html").read_text(encoding="utf-8")
    assert "hunter2" not in trace and TOKEN not in trace
    await caller.open(site.route("/trace", lambda _: web.Response(text=trace, content_type="text/html")))
    cards = await caller.run("[...document.querySelectorAll('section')].map((each) => each.innerText)")
    assert (
        len(cards) == 4
        and "no page to go forward to" in cards[3]
        and "<script>" in cards[0]
        and "check failed" in cards[2]
    )
    assert all(words in cards[1] for words in ('with "Ada"', "The site refused", "/orders?status=500", "Took "))
    assert await caller.run("document.images[0].decode().then(() => document.images[0].naturalWidth)") == 1600
    assert await caller.run("document.scripts.length") == 0 and "/leak" not in [each.path for each in site.received]


async def test_the_tool_starts_a_trace_and_then_saves_it(site, tmp_path):
    async with own_caller(output_dir=tmp_path) as caller:
        await caller.open(site.page("<button onclick=\"alert('Hello')\">Greet</button>"))
        assert "Tracing" in await caller.call("page", action="trace")
        await caller.do(click("Greet"))
        trace = (await caller.call("page", action="trace", path="run.html")).value.path.read_text(encoding="utf-8")
    assert trace.count("<section") == 1 and "Greet" in trace and "A dialog held the page" in trace


async def test_a_trace_replaces_only_a_trace(site, tmp_path):
    (tmp_path / "page.html").write_text("<title>Mine</title>")
    async with own_caller(output_dir=tmp_path, record_trace=True) as caller:
        await caller.open(site.page(f"<title>{'&quot;' * 300}</title>"))  # It comes before the mark of a trace.
        assert REPLACING not in await caller.call("page", action="trace", path="run.html")
        assert (await caller.call("page", action="trace", path="run.html")).endswith(REPLACING)
        assert "is not a trace" in await caller.call("page", action="trace", path="page.html")
    assert (tmp_path / "page.html").read_text() == "<title>Mine</title>"
