"""A ticket desk on which each of a recipe's optional keys makes a difference to what the server receives."""

from aiohttp import web

from tests.support.site import HIT

SIGN_IN = """<form method=post action=/desk/in><label>Password <input type=password name=password></label>
<button>Sign in</button></form>"""
NEW = """<h1>New ticket</h1><p><a href=/desk>Home</a> <button aria-haspopup=menu onclick="people.hidden = false; fetch('/desk/log', {{method: 'POST'}})" hidden>{more}</button>
<table id=people hidden><tr><th>Owner<th>Deputy<th>Action</tr>{people}</table>
<form method=post action=/desk/tickets>{complaint}<label>Note <input name=note value=None></label>
<input type=hidden name=owner id=owner><input type=hidden name=seen id=seen><button>{save}</button></form>
<script>(async () => {{
  const ask = (path) => fetch(path).then(async (got) => `${{got.status}} ${{await got.text()}}`, () => 'failed');
  const look = [innerWidth, matchMedia('(prefers-color-scheme: dark)').matches, Intl.DateTimeFormat().resolvedOptions().timeZone];
  seen.value = [...look, await ask('/rate'), await ask('/rate'), await ask('/stock')].join();
  document.querySelector('[aria-haspopup]').hidden = false;
}})()</script>"""
PERSON = """<tr><td>{0}<td>{1}<td><button onclick="owner.value = '{0}'">Choose</button>"""
PEOPLE = [("Ada", "Cy"), ("Bo", "Di"), ("Di", "Eve"), ("Eve", "Bo")]
"""Only its column tells the row of Bo, Di or Eve from the one in which they are the deputy."""
TEAM = """<tr><td>{team}<td><a href=/desk>Watch</a> <button onclick="hit('{number} {place} {team}')">Watch</button>"""


class Desk:
    def __init__(self, site, next_number):
        self.sign_ins = []
        self.tickets = []
        self.labels = {"more": "More", "save": "Save"}
        self.refuses = False
        """Whether the form comes back with a complaint, and a status of 200."""
        self._next = next_number
        site.route("/desk", lambda request: _page("<h1>Desk</h1>" if "user" in request.cookies else SIGN_IN))
        site.route("/desk/in", self._sign_in)
        site.route("/desk/new", lambda _: self._form())
        site.route("/desk/tickets", self._create)
        site.route("/desk/done", lambda _: _page(f"<p role=status>Ticket #{self._next - 1} created</p>"))
        site.route("/desk/tickets/*", lambda request: _ticket(request.path.rpartition("/")[2]))
        for path in ("/rate", "/stock"):
            site.route(path, lambda _: web.Response(text="real"))

    async def _sign_in(self, request):
        self.sign_ins.append((await request.post())["password"])
        response = _redirect("/desk")
        response.set_cookie("user", "ada")
        return response

    def _form(self, complaint=""):
        people = "".join(PERSON.format(*each) for each in PEOPLE)
        return _page(NEW.format(people=people, complaint=complaint, **self.labels))

    async def _create(self, request):
        if self.refuses:
            return self._form("<p class=error role=alert>The note is not valid.</p>")
        self.tickets.append({**await request.post(), "user": request.cookies.get("user")})
        self._next += 1
        return _redirect("/desk/done")


def _ticket(number):
    def section(place):
        teams = "".join(TEAM.format(number=number, place=place, team=team) for team in ("Support", "Sales"))
        return f"<section><h2>{place}</h2><table><tr><th>Team<th>Action</tr>{teams}</table></section>"

    return _page(HIT + section("At home") + section("Abroad"))


def _redirect(path):
    return web.Response(status=303, headers={"Location": path})


def _page(html):
    return web.Response(text=f"<!doctype html><title>Desk</title>{html}", content_type="text/html")
