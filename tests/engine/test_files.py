"""Uploads, downloads, PDFs and screenshots."""

import base64
import hashlib
import io
import os
import random

import pytest
from aiohttp import web
from PIL import Image

from surefoot import click, upload
from surefoot.engine.act import sent_files
from tests.support.caller import own_caller
from tests.support.far_browser import far_browser

SEND = "<script>const send = async ([file]) => hit(file.name + ':' + await file.text())</script>"
UPLOADS = {
    "input": "<label>Attach <input type=file onchange=send(files)></label>",
    "label": "<label for=f>Attach</label><input id=f type=file hidden onchange=send(files)>",
    "button": "<button onclick=f.click()>Attach</button><input id=f type=file hidden onchange=send(files)>",
    "detached": """<button onclick="const f = document.createElement('input'); f.type = 'file';
      f.onchange = () => send(f.files); f.click()">Attach</button>""",
    "zone": '<p ondragover="return false" ondrop="send(event.dataTransfer.files); return false">Attach</p>',
}


@pytest.fixture
def note(granted):
    (granted / "note.txt").write_text("hello")
    return granted / "note.txt"


def files_of(reply):
    return [event.file for event in reply.value.events if event.file]


@pytest.mark.parametrize("how", UPLOADS)
async def test_a_file_reaches_the_server(caller, site, note, how):
    await caller.open(site.page(SEND + UPLOADS[how]))
    await caller.do(upload("Attach", note))
    assert site.hits == ["note.txt:hello"]


@pytest.mark.over("cdp")
async def test_a_browser_that_reads_our_files_gets_them_by_trusted_input(caller, site, note):
    await caller.open(site.page("<label>Attach <input type=file onchange=hit(event.isTrusted)></label>"))
    await caller.do(upload("Attach", note))
    assert site.hits == ["true"]


async def test_a_browser_that_cannot_see_our_files_is_sent_their_bytes(browsers, site, tmp_path, monkeypatch):
    ours, theirs = tmp_path.resolve() / "ours", tmp_path.resolve() / "theirs"
    scan = random.Random(1).randbytes(2_500_000)
    for folder, files in {
        ours: {"note.txt": b"hello", "scan.png": scan, "nil.csv": b""},
        theirs: {"note.txt": b"other"},
    }.items():
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
            os.utime(folder / name, (1e9, 1e9))
    framed = site.page(SEND + UPLOADS["button"], host="localhost")
    form = "<form method=post enctype=multipart/form-data action=/sent><input type=file name=f multiple aria-label=Attach><button>Send"
    async with (
        far_browser(await browsers.chrome(), ours, theirs) as address,
        own_caller(cdp=address, allow_file=[ours], browser_arg=[]) as caller,
    ):
        for html in (*UPLOADS.values(), f"<iframe src={framed}></iframe>"):
            await caller.open(site.page(SEND + html))
            await caller.do(upload("Attach", ours / "note.txt"))
        assert site.hits == ["note.txt:hello"] * (len(UPLOADS) + 1)

        await caller.open(site.page(f"{form}</button></form><p>Plain text</p>"))
        assert (await caller.act(upload("Plain text", ours / "note.txt"))).states == ["failed"]
        with monkeypatch.context() as patch:
            patch.setattr(sent_files, "MOST_SENT_MB", 1)
            reply = await caller.act(upload("Attach", ours / "scan.png"))
        assert reply.states == ["refused"] and 'cannot read "scan.png"' in reply
        await caller.do(upload("Attach", ours / "scan.png", ours / "nil.csv"), click("Send"))
    body = site.writes[-1].body
    assert b'"scan.png"\r\nContent-Type: image/png\r\n\r\n' + scan + b"\r\n--" in body
    assert b'"nil.csv"\r\nContent-Type: text/csv\r\n\r\n\r\n--' in body and b"note.txt" not in body


@pytest.mark.over("cdp")
async def test_a_file_that_is_not_granted_or_not_taken_goes_nowhere(caller, site, note, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    url = site.page(f"{SEND}{UPLOADS['input']}<p>Plain text</p>")
    await caller.open(url)
    assert "--allow-file" in await caller.act(upload("Attach", tmp_path / "private.txt"))
    assert (await caller.act(upload("Plain text", note))).states == ["failed"]
    assert (site.hits, caller.workspace.current.url) == ([], url)
    assert (await caller.call("navigate", url=(tmp_path / "private.txt").as_uri())).is_error
    assert "hello" in await caller.open(note.as_uri())


@pytest.mark.parametrize("attributes", ["", "target=_blank", "download"])
@pytest.mark.every_transport
async def test_downloads_keep_their_name_and_never_overwrite(caller, site, attributes):
    name = f"report{len(attributes)}"
    site.route(
        "/csv",
        lambda _: web.Response(text="a,b", headers={"Content-Disposition": f'attachment; filename="{name}.csv"'}),
    )
    await caller.open(site.page(f"<a href=/csv?delay=400 {attributes}>Export</a>{SEND}{UPLOADS['input']}"))
    (first,), (second,) = (files_of(await caller.do(click("Export"))), files_of(await caller.do(click("Export"))))
    assert (first.path.name, second.path.name) == (f"{name}.csv", f"{name}-2.csv")
    assert (second.path.read_bytes(), first.size, first.sha256) == (b"a,b", 3, hashlib.sha256(b"a,b").hexdigest())
    await caller.do(upload("Attach", first.path.name))
    assert site.hits == [f"{name}.csv:a,b"]


async def test_a_generated_file_and_an_address_that_is_a_file(caller, site):
    make = "Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made'])), download: '../.x.txt'}).click()"
    await caller.open(site.page(f'<button onclick="{make}">Make</button>'))
    (made,) = files_of(await caller.do(click("Make")))
    assert (made.path.read_text(), made.path.parent) == ("made", caller.workspace.browser.settings.output_dir)
    url = site.route("/data.zip", lambda _: web.Response(body=b"PK", content_type="application/zip"))
    assert [file.path.read_bytes() for file in files_of(await caller.open(url))] == [b"PK"]


@pytest.mark.every_transport
async def test_inline_and_blob_pdfs_are_saved_and_read(caller, site):
    await caller.open(site.page("<h1>Invoice total 42</h1>"))
    pdf = base64.b64decode((await caller.workspace.current.driver.channel.send("Page.printToPDF"))["data"])
    url = site.route("/invoice.pdf", lambda _: web.Response(body=pdf, content_type="application/pdf"))
    (inline,) = files_of(await caller.open(url))
    assert (inline.path.name, inline.path.read_bytes()) == ("invoice.pdf", pdf)
    assert "Invoice total 42" in await caller.call("read")
    show = "fetch('/invoice.pdf').then(r => r.blob()).then(b => window.open(window.URL.createObjectURL(b)))"
    await caller.open(site.page(f'<button onclick="{show}">Show</button>'))
    (blob,) = files_of(await caller.do(click("Show")))
    assert blob.path.read_bytes() == pdf
    assert "Invoice total 42" in await caller.call("read", target=str(blob.path))


def picture(reply):
    return Image.open(io.BytesIO(reply.images[0].data))


def is_red(pixel):
    return pixel[0] > 200 and max(pixel[1:]) < 80


@pytest.mark.parametrize("ratio", [1, 2])
async def test_pictures_stay_small_and_their_coordinates_can_be_clicked(site, ratio):
    canvas = """<body style=margin:0><canvas id=c width=1600 height=900 onclick="hit(event.x + ',' + event.y)"></canvas>
      <script>const x = c.getContext('2d'); x.fillStyle = 'red'; x.fillRect(980, 480, 40, 40)</script>
      <div style="height:19000px"></div><button style="background:red;border:0;width:90px;height:40px"> </button>"""
    async with own_caller(pixel_ratio=ratio) as caller:
        view = await caller.open(site.page(canvas))
        scale = view.images[0].scale
        assert f"scale {scale}" in view
        assert is_red(picture(view).getpixel((1000 * scale, 500 * scale)))
        await caller.do(click((1000, 500)))
        assert site.hits == ["1000,500"]
        assert not (await caller.call("observe")).images
        first = await caller.call("screenshot", full_page=True)
        last = await caller.call("screenshot", full_page=True, tile=first.images[0].tiles)
        assert all(max(picture(each).size) <= 1568 for each in (view, first, last))
        assert picture(first).width == picture(view).width
        assert is_red(picture(last).getpixel((20, picture(last).height - 15)))
        element = picture(await caller.call("screenshot", target="css=button"))
        assert element.size == (90, 40)
        assert is_red(element.getpixel((45, 20)))


async def test_labels_are_drawn_and_leave_no_trace(caller, site):
    await caller.open(site.page("<p><button>Go</button>"))
    before = await caller.run("document.documentElement.outerHTML")
    plain, labelled = await caller.call("screenshot"), await caller.call("screenshot", labels=True)
    assert plain.images[0].data != labelled.images[0].data
    assert await caller.run("document.documentElement.outerHTML") == before
