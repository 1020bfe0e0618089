"""What a person can do or see, we can."""

import pytest
from aiohttp import web

from surefoot import check, click, fill, select, wait
from tests.support.site import ref

PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"
LANDS = {
    "pinned column": (
        """<div id=d style="width:500px;overflow:auto"><table style="width:2000px;table-layout:fixed"><tr>
        <td style="position:sticky;left:0;width:340px;background:#eee;z-index:1">Pinned<td style="width:300px">a
        <td><button onclick=hit(1)>Go</button><td>b<td>c</table></div><script>d.scrollLeft = 1400</script>""", click("Go")),
    "area": (
        f"""<img usemap=#m width=200 height=200 src="{PICTURE}"><map name=m><area shape=circle coords=100,100,60 alt=Lake href=# onclick=hit(0)>
        <area shape=poly coords=0,0,200,0,200,200,180,200,180,20,0,20 alt=Shore href=# onclick=hit(1)></map>""", click("Shore")),
    "ring": (
        """<svg width=300 height=300><circle cx=150 cy=150 r=140 fill=none stroke=red stroke-width=3 role=button aria-label=Ring onclick=hit(1) />
        <circle cx=150 cy=150 r=130 role=button aria-label=Disc onclick=hit(0) /></svg>""", click("Ring")),
    "clipped": ("""<button onclick=hit(1) style="width:200px;height:200px;clip-path:polygon(70% 0,100% 0,100% 30%)">Go</button>""", click("Go")),
    "internals": (
        """<label>Wrap <x-tick tabindex=0 style="display:inline-block;width:20px;height:20px"></x-tick></label><script>
        customElements.define('x-tick', class extends HTMLElement { static formAssociated = true; i = this.attachInternals();
        connectedCallback() { this.i.role = 'checkbox'; this.i.ariaChecked = 'false'; this.onclick = () => { this.i.ariaChecked = 'true'; hit(1) } } })</script>""", check("Wrap")),
    "tooltip": ("""<button title=Archive onmouseenter="removeAttribute('title')" onclick=hit(1) style="padding:9px"></button>""", click("Archive")),
    "class": ("""<button class="btn ripple-disabled" onclick=hit(1)>Go</button>""", click("Go")),
    "radio group": ("""<fieldset><legend>Crust</legend><label><input type=radio name=c checked>Deep</label><label><input type=radio name=c onchange=hit(1)>Thin</label></fieldset>""", select("Crust", "Thin")),
    "styled select": (
        """<select aria-label=Pet onchange=hit(value) style="appearance:base-select"><button><selectedcontent></selectedcontent></button>
        <option value=0><b>Cat</b></option><option value=1><b>Dog</b></option></select>""", select("Pet", "Dog")),
    "plain-text editor": ("""<div contenteditable=plaintext-only aria-label=Note oninput=hit(textContent)>0</div>""", fill("Note", "1")),
    "edit context": (
        """<div id=e aria-label=Note style="height:30px"></div><script>e.editContext = new EditContext;
        e.editContext.ontextupdate = () => hit(e.textContent = e.editContext.text)</script>""", fill("Note", "1")),
    "datalist": ("""<input list=l aria-label=Size onchange=hit(value)><datalist id=l><option value=1><option value=2></datalist>""", select("Size", "1")),
    "command": ("""<button commandfor=d command=show-modal>Open</button><dialog id=d closedby=any><button onclick=hit(1)>Go</button></dialog>""", click("Open"), click("Go")),
    "field named as a method": ("""<form><input name=getAttribute><input name=matches><button type=button onclick=hit(1)>Go</button></form>""", click("Go")),
}  # fmt: skip


@pytest.mark.parametrize("kind", LANDS)
@pytest.mark.same_tab
async def test_it_lands(caller, site, kind):
    html, *steps = LANDS[kind]
    await caller.open(site.page(html))
    await caller.do(*steps)
    assert site.hits == ["1"]


async def test_a_class_and_the_look_together_disable(caller, site):
    await caller.open(site.page("<button class=pager-disabled style=opacity:.5 onclick=hit(1)>Next</button>"))
    assert (await caller.act(click("Next"))).states == ["refused"] and site.hits == []


PROMPTS = {
    "link": "location = 'zoommtg://join'",
    "redirect": "location = '/app'",
    "frame": "document.body.append(Object.assign(document.createElement('iframe'), {src: 'slack://open'}))",
    "passkey": "navigator.credentials.get({publicKey: {challenge: new Uint8Array(9)}})",
    "screen": "navigator.mediaDevices.getDisplayMedia()",
    "pointer lock": "document.body.requestPointerLock()",
}


@pytest.mark.parametrize("prompt", PROMPTS)
async def test_a_prompt_of_the_browsers_own_leaves_the_tab_working(caller, site, prompt):
    site.route("/app", lambda _: web.Response(status=302, headers={"Location": "tel:123"}))
    await caller.open(
        site.page(
            f'<button onclick="{PROMPTS[prompt]}">Go</button><button onclick=hit(1)>Stay</button>', host="localhost"
        )
    )
    reply = await caller.do(click("Go"), wait(ms=300), click("Stay"))
    assert site.hits == ["1"]
    assert ("asked to open an application" in reply) == (prompt in ("link", "redirect", "frame"))


@pytest.mark.every_transport
async def test_a_link_to_an_application_is_declined_in_any_browser(caller, site):
    await caller.open(site.page("<a href=zoommtg://join>Go</a> <button onclick=hit(1)>Stay</button>"))
    assert "declined" in await caller.do(click("Go"), wait(ms=300), click("Stay"))
    assert site.hits == ["1"]


LISTS = {
    "upward": """<div id=c style="height:300px;overflow:auto"></div><script>n = 150; older = () => { const h = c.scrollHeight;
        for (let i = 0; i < 25 && n; i++) c.insertAdjacentHTML('afterbegin', `<p>${--n == 30 ? 'Needle' : 'Message ' + n}`); c.scrollTop += c.scrollHeight - h };
        older(); c.onscroll = () => c.scrollTop < 40 && older()</script>""",
    "reversed": """<div id=c style="height:300px;overflow:auto;display:flex;flex-direction:column-reverse"></div><script>n = 150;
        older = () => { for (let i = 0; i < 25 && n; i++) c.insertAdjacentHTML('beforeend', `<p>${--n == 30 ? 'Needle' : 'Message ' + n}`) };
        older(); c.onscroll = () => c.scrollHeight + c.scrollTop < 340 && older()</script>""",
    "both ways": """<div id=c style="width:400px;height:200px;overflow:auto"><div id=g style="position:relative;overflow:hidden;width:2400px;height:1000px"></div></div><script>
        (c.onscroll = () => { g.innerHTML = ''; for (let x = c.scrollLeft / 100 | 0, i = 0; i < 5; i++) for (let y = c.scrollTop / 50 | 0, j = 0; j < 5; j++)
        g.innerHTML += `<b style="position:absolute;left:${(x + i) * 100}px;top:${(y + j) * 50}px">${x + i == 17 && y + j == 13 ? 'Needle' : 'Cell'}</b>` })()</script>""",
}


@pytest.mark.parametrize("growing", LISTS)
async def test_find_follows_a_list_in_any_direction(caller, site, growing):
    await caller.open(site.page(LISTS[growing]))
    assert (await caller.call("observe", find="Needle")).value.scrolled == "found"


async def test_a_listbox_that_scrolls_keeps_its_refs_and_answers_to_its_label(caller, site):
    options = "".join(f"<li role=option onclick=hit(textContent)>Item {n}" for n in range(40))
    view = await caller.open(
        site.page(f"<ul role=listbox aria-label=Items tabindex=0 style='height:90px;overflow:auto'>{options}</ul>")
    )
    await caller.do(select("Items", "Item 30"), select(ref(view, "Items"), "Item 2"))
    assert site.hits == ["Item 30", "Item 2"]


@pytest.mark.parametrize(("rows", "cut"), [(9, True), (4, False)])
async def test_a_narrowed_view_says_how_many_it_cut(caller, site, rows, cut):
    view = await caller.open(
        site.page("".join(f"<p>Invoice {n} <button>Pay</button>" for n in range(rows))), find="Pay"
    )
    assert ("More: 5 more" in view) == cut == ("More:" in view)


async def test_a_hundred_popups_cost_one_reply(caller, site):
    await caller.open(site.page("<button onclick=\"for (let i = 0; i < 100; i++) window.open('/p')\">Go</button>"))
    reply = await caller.do(click("Go"))
    assert "The rest were blocked" in reply and "7 more tabs" in reply
    assert (await caller.call("observe")).value.events == ()


async def test_a_name_is_found_in_a_long_table_of_fields(caller, site):
    rows = "".join(
        f"<tr><td><input type=checkbox onchange=hit({n})><td>Part {n}x<td><button>Edit</button>" for n in range(3000)
    )
    await caller.open(
        site.page(
            f"<table><tr><th><th>Name<th>{rows}</table><label for=f>Memo</label><div><input id=f onchange=hit(value)></div>"
        )
    )
    await caller.do(check("Part 2718x"), fill("Memo", "ok"))
    assert site.hits == ["2718", "ok"]
    assert "Over 300 elements match" in await caller.act(click("Edit"))
