"""What the three programs share: the choices of shell.js, and a way to hand their state to the tests' server."""

import json
import os
from urllib.request import ProxyHandler, Request, build_opener

COUNTRIES = [
    "Argentina", "Brazil", "Canada", "Denmark", "Egypt", "Finland", "Ghana", "Hungary", "India", "Japan", "Kenya",
    "Latvia", "Mexico", "New Zealand", "Nigeria", "Norway", "Oman", "Peru", "Spain", "Uruguay", "Vietnam", "Zambia",
]  # fmt: skip
SIZES = ["Small", "Medium", "Large"]
TOPPINGS = ["Basil", "Cheese", "Olives", "Onion", "Peppers"]


def save(**state):
    request = Request(os.environ["SAVE_URL"], json.dumps(state).encode(), {"content-type": "application/json"})
    build_opener(ProxyHandler({})).open(request, timeout=60).close()


def attachment(name, content):
    return {"name": name, "content": content.decode()}
