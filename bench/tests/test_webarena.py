"""WebArena-Infinity's sets and copies, on a made-up checkout of the same shape."""

import json
import os
from pathlib import Path

import httpx2
import pytest

from bench.apps.relay.grounds import WebArena
from bench.apps.webarena.tasks import APPLICATIONS, SETS, numbered_set

SERVER = """
from http.server import SimpleHTTPRequestHandler
state = b"{}"
class AppHandler(SimpleHTTPRequestHandler):
    def do_PUT(self):
        global state
        state = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
    def do_GET(self):
        if self.path != "/api/state":
            return super().do_GET()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(state)
"""
VERIFIER = """
import json, urllib.request
def verify(url):
    return json.load(urllib.request.urlopen(url + "/api/state"))["lamp"] == "on", "The lamp is off."
"""


@pytest.fixture
def checkout(tmp_path: Path) -> Path:
    for index, name in enumerate(APPLICATIONS):
        grades = ["easy"] * 3 + ["hard"] * (20 + 15 * index)
        tasks = [
            {"id": f"task_{n}", "difficulty": grade, "instruction": grade, "verify": "lamp.py"}
            for n, grade in enumerate(grades)
        ]
        folder = tmp_path / "apps" / name
        folder.mkdir(parents=True)
        content = {"real-tasks.json": json.dumps(tasks), "server.py": SERVER, "lamp.py": VERIFIER, "index.html": name}
        for file, text in content.items():
            (folder / file).write_text(text, encoding="utf-8")
    return tmp_path


def test_sets_have_two_hard_tasks_of_each_application_and_share_none(checkout: Path) -> None:
    sets = [numbered_set(checkout, number) for number in range(1, SETS + 1)]
    for tasks in sets:
        assert sorted(task.application.name for task in tasks) == sorted(APPLICATIONS * 2)
        assert {task.words for task in tasks} == {"hard"}
    assert len({task.name for tasks in sets for task in tasks}) == 14 * SETS


def test_each_task_is_judged_on_its_own_copy_and_its_verifier_is_not_served(checkout: Path) -> None:
    tasks = numbered_set(checkout, 1)
    done, undone, unopened = (task.name for task in tasks[:3])
    ground = WebArena(f"test-{os.getpid()}", tasks)
    ground.start()
    try:
        with httpx2.Client(trust_env=False) as http:
            http.put(f"{ground.url(done)}/api/state", json={"lamp": "on"})
            http.put(f"{ground.url(undone)}/api/state", json={"lamp": "off"})
            assert http.get(ground.url(unopened)).text == APPLICATIONS[1]
            for secret in ("lamp.py", "real-tasks.json"):
                assert http.get(f"{ground.url(done)}/{secret}").status_code == 404
        assert ground.hand_in(done, None).passed
        assert ground.hand_in(undone, None).missing == ["The lamp is off."]
        assert ground.hand_in(unopened, None).missing == ["the verifier raised KeyError('lamp')"]
    finally:
        ground.stop()
