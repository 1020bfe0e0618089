"""A stock list behind a login that ends on cue. It is there as server-drawn pages, and as a single-page application."""

import secrets
from contextlib import asynccontextmanager

from aiohttp import web

from tests.support.loopback import serve_app

PASSWORD = "open-sesame"
LOGIN = """<title>Sign in</title><form method=post action=/login><input name=user aria-label=Name>
<input type=password name=password aria-label=Password><button>Sign in</button></form>"""
APP = """<h1>Stock</h1><input id=filter aria-label=Filter oninput=draw()><table id=list></table><div id=edit></div>
<script>
let items = [];
const api = async (path, body) => {
  const answer = await fetch("/api" + path, body && {method: "PUT", body: JSON.stringify(body)});
  if (answer.status === 401 && location.search !== "?silent") location = "/login";
  return answer.ok ? answer.json() : Promise.reject();
};
const draw = () => list.innerHTML = "<tr><th>Item<th>Count<th>" + items.filter(each => each[0].includes(filter.value))
  .map(([name, count]) => `<tr><td>${name}<td>${count}<td><button onclick="show('${name}')">Edit</button>`).join("");
const load = () => api("/items").then(all => { items = all; draw() }, () => {});
const show = name => api("/items/" + name).then(count => edit.innerHTML = `<h2>${name}</h2>
  <input id=count aria-label=Count value=${count}><input aria-label=Note id=note>
  <button onclick="api('/items/${name}/hold', {})">Hold</button><button onclick="save('${name}')">Save</button>`, () => {});
const save = name => api("/items/" + name, {count: count.value + note.value})
  .then(() => { edit.innerHTML = ""; load() }, () => {});
load();
</script>"""


class Stockroom:
    """An account has one login at a time."""

    def __init__(self, names):
        self.counts = dict.fromkeys(names, "0")
        self.written, self.tries, self.asked = [], [], []
        self.token = None
        self.password = PASSWORD
        self.ends_at = []
        """Each is a request, as "GET /items", at which the login ends. They come in turn.

        One that begins with "after" only has to have come.
        """
        self.rotates = False
        self.forgery = False
        """Whether a form with no login is refused as forged, and not sent to the sign-in page."""
        self.forbids = ""
        """If given, a page with no login is answered 403, with a link of this name."""
        self.never = None
        """A request that always wants a sign-in."""
        self.base = ""

    def sign_in_job(self, folder):
        code = f"open('{self.base}/login')\nfill('Name', 'ada')\nfill('Password', '{PASSWORD}')\nclick('Sign in')\n"
        (folder / "in.py").write_text(code)
        return folder / "in.py"

    async def handle(self, request):
        label = f"{request.method} {request.path}"
        if request.path == "/favicon.ico":
            return web.Response(status=204)
        self.asked.append(label)
        if request.path == "/login":
            return await self._login(request)
        if request.path == "/app":
            return _page(APP)
        if self.ends_at[:1] == [label]:
            self.token, self.ends_at = None, self.ends_at[1:]
        elif self.ends_at[:1] == [f"after {label}"]:
            self.ends_at.pop(0)
        if not self.token or request.cookies.get("token") != self.token or label == self.never:
            if request.path.startswith("/api"):
                return web.Response(status=401)
            if self.forbids:
                return _page(f"<a href=/login>{self.forbids}</a><h1>Forbidden</h1>", 403)
            return _page("<h1>Invalid token</h1>", 422) if self.forgery and request.method == "POST" else _to("/login")
        answer = await self._inside(request)
        return self._with_new_token(answer) if self.rotates else answer

    async def _login(self, request):
        if request.method == "GET":
            return _page(LOGIN)
        self.tries.append((await request.post())["password"])
        if self.tries[-1] != self.password:
            return _page(f"<p role=alert class=error>Wrong password</p>{LOGIN}")
        return self._with_new_token(_to("/home"))

    def _with_new_token(self, answer):
        self.token = secrets.token_hex(12)
        answer.set_cookie("token", self.token, httponly=True)
        return answer

    async def _inside(self, request):
        match request.method, request.path.split("/")[1:]:
            case "GET", ["items"]:
                rows = (
                    f"<tr><td>{name}<td>{count}<td><a href=/items/{name}>Edit</a>"
                    for name, count in self.counts.items()
                )
                return _page(f"<h1>Stock</h1><table><tr><th>Item<th>Count<th>{''.join(rows)}</table>")
            case "GET", ["items", name]:
                field = f"<input name=count aria-label=Count value={self.counts[name]}>"
                return _page(f"<h1>{name}</h1><form method=post>{field}<button>Save</button></form>")
            case "POST", ["items", name]:
                self._write(name, (await request.post())["count"])
                return _to("/items")
            case "GET", ["api", "items"]:
                return web.json_response(list(self.counts.items()))
            case "GET", ["api", "items", name]:
                return web.json_response(self.counts[name])
            case "PUT", ["api", "items", name]:
                self._write(name, (await request.json())["count"])
            case "PUT", ["api", "items", name, "hold"]:
                self.written.append(f"{name} held")
            case _:
                return _page("<h1>Home</h1>")
        return web.json_response({})

    def _write(self, name, count):
        self.counts[name] = count
        self.written.append(f"{name}={count}")


def _page(html, status=200):
    return web.Response(text=html, content_type="text/html", status=status)


def _to(path):
    return web.Response(status=302, headers={"Location": path})


@asynccontextmanager
async def stockroom(*names):
    room = Stockroom(names or ("bolts", "nuts", "pins"))
    async with serve_app(room.handle) as room.base:
        yield room
