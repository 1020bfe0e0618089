"""What a scripted planner says to the shop."""

import re

from tests.support.model_server import call

FILL = {"op": "fill", "target": "Email", "text": "ada@example.com"}
CLICK = {"op": "click", "target": "Place order"}


def text(value):
    return {"kind": "text", "value": value}


def act(*steps, expect=()):
    return call("browser_act", steps=list(steps), expect=list(expect))


def verify(*checks):
    return call("browser_verify", checks=list(checks), timeout=0)


def succeed(**more):
    """Claims success, and cites the newest check that it was given an id for, whatever that is worth."""

    def step(request):
        cited = re.findall(r"^(?:Evidence )?(c\d+)\b", request.text, re.MULTILINE)[-1:]
        return call("finish", status="succeeded", message="Ordered.", evidence=cited, **more)

    return step


ORDER = act(FILL, CLICK, expect=[text("Thank you")])
GIVE_UP = call("finish", status="failed", message="I cannot.")
