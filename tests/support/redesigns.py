"""Seven kinds of screen, each as it was recorded and after a redesign in which none of its locators match."""

from collections.abc import Callable
from dataclasses import dataclass

from aiohttp import web

from surefoot import check, click, fill, select, text, type_text

DONE = "<script>const done = (what) => hit(what).then(() => document.body.append('All set'));</script>"


@dataclass(frozen=True)
class Case:
    serve: Callable
    """Puts the page on a site, redesigned or not, and gives its address."""
    steps: tuple
    variables: dict
    others: dict
    recorded: str
    replayed: str
    """What the server hears, with `variables` and with `others`."""

    async def record(self, tab, site):
        await tab.navigate(self.serve(site, False))
        receipt = await tab.act(*self.steps, expect=[text("All set")])
        assert receipt.ok, receipt.steps


def _field(new, label, name, extra=""):
    if new:
        return f"<div class=x1><label for=f-{name}>{label[1]}</label><span><input id=f-{name} {extra}></span></div>"
    return f"<p><label>{label[0]} <input id={name} name={name} {extra}></label></p>"


def _button(new, label, action):
    if new:
        return f'<div class=bar><a role=button tabindex=0 class=x2 onclick="{action}">{label[1]}</a></div>'
    return f'<button id=b-{label[0]} type=button onclick="{action}">{label[0]}</button>'


def calendar(site, new):
    day = "<a href=# onclick='pick({0})'>{0}</a>" if new else "<button onclick='pick({0})'>{0}</button>"
    weeks = "".join("<tr>" + "".join(f"<td>{day.format(w * 7 + d)}" for d in range(1, 8)) for w in range(4))
    return site.page(
        f"""{DONE}<h1>Book a room</h1>
        {_field(new, ("Arrival date", "Date of arrival"), "arrival", "readonly onclick='days.hidden = false'")}
        <table id=days hidden><caption>March 2030</caption>{weeks}</table>
        {_button(new, ("Book", "Reserve now"), "done(arrives())")}
        <script>const input = document.querySelector('input'), arrives = () => input.value;
        const pick = (day) => {{ input.value = '2030-03-' + day; days.hidden = true }}</script>""",
        "/calendar",
    )


def autocomplete(site, new):
    item = "div role=menuitem" if new else "li role=option"
    return site.page(
        f"""{DONE}<h1>Flights</h1>{_field(new, ("City", "Your town"), "city", "oninput=suggest()")}<ul id=list></ul>
        {_button(new, ("Search", "Find"), "done(chosen)")}
        <script>let chosen = '', timer; const input = document.querySelector('input');
        const suggest = () => {{ clearTimeout(timer); timer = setTimeout(async () => {{
          await fetch('/suggest?delay=30');
          list.innerHTML = ['Oslo', 'Oslo West', 'Paris West', 'Paris'].filter((each) => each.startsWith(input.value))
            .map((each) => `<{item} onclick="chosen = this.textContent; list.innerHTML = ''">${{each}}</{item[:3]}>`)
            .join('') }}, 50) }}</script>""",
        "/autocomplete",
    )


def dependent(site, new):
    country, region = ("Choose a country", "Your region") if new else ("Country", "Region")
    one, two = ("s1", "s2") if new else ("country", "region")
    return site.page(
        f"""{DONE}<h1>Delivery</h1>
        <p><label for={one}>{country}</label>
        <select id={one} onchange=load()><option><option>Norway<option>France</select>
        <p><label for={two}>{region}</label> <select id={two} disabled></select></p>
        {_button(new, ("Continue", "Next"), f"done({one}.value + '/' + {two}.value)")}
        <script>const load = async () => {{ await fetch('/regions?delay=50'); {two}.disabled = false;
        {two}.innerHTML = '<option>' + ({one}.value == 'Norway' ? '<option>Troms' : '<option>Alsace') }}</script>""",
        "/dependent",
    )


def ordered(site, new):
    return site.page(
        f"""{DONE}<h1>Apply</h1>
        {_field(new, ("Last name", "Surname"), "last", "oninput='parts[1].disabled = false; parts[1].value = ``'")}
        {_field(new, ("Phone", "Telephone number"), "phone", "disabled oninput='parts[2].disabled = false'")}
        {_field(new, ("Accept terms", "Accept the terms"), "terms", "type=checkbox disabled")}
        {_button(new, ("Submit", "Send"), "done([parts[0].value, parts[1].value, parts[2].checked].join())")}
        <script>const parts = document.querySelectorAll('input')</script>""",
        "/ordered",
    )


def late_dialog(site, new):
    return site.page(
        f"""{DONE}<h1>Report</h1>{_field(new, ("Title", "Enter a title"), "subject")}
        {_button(new, ("Save", "Save changes"), "fetch('/slow?delay=300').then(() => box.showModal())")}
        <dialog id=box><p>Ready to go?</p>{_button(new, ("Cancel", "Cancel"), "hit('cancelled')")}
        {_button(new, ("Continue", "Proceed"), "box.close(); done(document.querySelector('input').value)")}</dialog>""",
        "/late",
    )


def framed(site, new):
    inner = site.page(
        f"""{DONE}{_field(new, ("Email", "E-mail address"), "email")}
        {_button(new, ("Register", "Sign up"), "done(document.querySelector('input').value)")}""",
        "/v2/form" if new else "/form",
        host="localhost",
    )
    return site.page(f"<h1>Newsletter</h1><iframe width=600 height=300 src={inner}></iframe>", "/framed")


def postback(site, new):
    """A WebForms screen: generated ids, labels in table cells, and a list that posts the whole page back."""
    prefix, names = ("ctl07", ("cboUnit", "tbAmount", "cmdOk")) if new else ("ctl00", ("ddlDept", "txtQty", "btnSave"))
    labels = ("Choose department", "Quantity", "Save changes") if new else ("Department", "Qty", "Save")
    ids = [f"id={prefix}_Main_{name} name={prefix}$Main${name}" for name in names]

    async def screen(request):
        form = await request.post()
        unit, quantity, saved = (form.get(f"{prefix}$Main${name}", "") for name in names)
        options = "".join(f"<option {'selected' * (each == unit)}>{each}" for each in ("", "Sales", "Legal"))
        html = f"""<form method=post><input type=hidden name=__VIEWSTATE value="{unit}"><table>
        <tr><td>{labels[0]}:<td><select {ids[0]} onchange="setTimeout(() => form.submit())">{options}</select>
        <tr {"hidden" * (not unit)}><td>{labels[1]}:<td><input {ids[1]} value=1>
        <tr><td><td><input type=submit {ids[2]} value="{labels[2]}"></table></form>"""
        if saved:
            html = f"<body>{DONE}<script>const hit = (body) => fetch('/hit', {{method: 'POST', body}});"
            html += f"done('{form['__VIEWSTATE']}/{quantity}')</script>"
        return web.Response(text=html, content_type="text/html")

    return site.route("/Order.aspx", screen)


CASES = {
    "calendar": Case(
        calendar,
        (click("Arrival date"), click("17"), click("Book")),
        {"day": "17"}, {"day": "24"}, "2030-03-17", "2030-03-24",
    ),
    "autocomplete": Case(
        autocomplete,
        (type_text("Oslo", target="City"), click("Oslo", role="option"), click("Search")),
        {"city": "Oslo"}, {"city": "Paris"}, "Oslo", "Paris",
    ),
    "dependent": Case(
        dependent,
        (select("Country", "Norway"), select("Region", "Troms"), click("Continue")),
        {"country": "Norway", "region": "Troms"}, {"country": "France", "region": "Alsace"},
        "Norway/Troms", "France/Alsace",
    ),
    "ordered": Case(
        ordered,
        (fill("Last name", "Lovelace"), fill("Phone", "555"), check("Accept terms"), click("Submit")),
        {"surname": "Lovelace"}, {"surname": "Hopper"}, "Lovelace,555,true", "Hopper,555,true",
    ),
    "late_dialog": Case(
        late_dialog,
        (fill("Title", "Spring"), click("Save"), click("Continue")),
        {"title": "Spring"}, {"title": "Autumn"}, "Spring", "Autumn",
    ),
    "framed": Case(
        framed,
        (fill("Email", "ada@example.com"), click("Register")),
        {"email": "ada@example.com"}, {"email": "bo@example.com"}, "ada@example.com", "bo@example.com",
    ),
    "postback": Case(
        postback,
        (select("Department", "Sales"), fill("Qty", "12"), click("Save")),
        {"unit": "Sales", "quantity": "12"}, {"unit": "Legal", "quantity": "7"}, "Sales/12", "Legal/7",
    ),
}  # fmt: skip
