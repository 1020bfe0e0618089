import pytest
from aiohttp import web

from tests.support.own_chrome import paired_chrome
from tests.support.relay import Agent
from tests.support.site import HIT


@pytest.fixture(scope="module")
async def chrome(tmp_path_factory):
    async with paired_chrome(tmp_path_factory.mktemp("home")) as chrome:
        yield chrome


@pytest.fixture
def site(site):
    """Serves `/KIND/ARGUMENT`. Each page has a button that reports its title."""

    def page(name, more="", **headers):
        button = '<button style="width: 200px; height: 100px" onclick="hit(document.title)">Go</button>'
        html = f"<title>{name}</title>{HIT}{button}<input type=file>{more}"
        return web.Response(text=html, content_type="text/html", headers=headers)

    kinds = {
        "page": page,
        "login": lambda user: page(user, **{"Set-Cookie": f"user={user}; Path=/"}),
        "framed": lambda host: page(host, f"<iframe src={site.url('/page/inner', host)}></iframe>"),
        "redirect": lambda host: web.Response(status=302, headers={"Location": site.url("/page/redirected", host)}),
        "file": lambda name: web.Response(text=f"text of {name}", headers={"Content-Disposition": "attachment"}),
    }
    for kind, answer in kinds.items():
        site.route(f"/{kind}/*", lambda request, answer=answer: answer(request.url.name))
    return site


@pytest.fixture
async def join():
    """Connects an agent with the given label. Each leaves when the test ends."""
    agents = []

    async def join(label):
        agent = await Agent(label).connect()
        agents.append(agent)
        return agent

    yield join
    for agent in agents:
        await agent.leave()


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
