"""One experiment with 140 runs. store.py stores them."""

import random
from typing import Any

METRICS = ("accuracy", "f1", "loss", "recall")
PARAMETERS = {
    "batch": ("16", "32", "64"),
    "depth": ("2", "4", "12"),
    "optimiser": ("adam", "adamw", "sgd"),
    "rate": ("0.1", "0.01", "0.001"),
}
_FIRST_START = 1_736_150_400_000
_dice = random.Random(9)

RUNS: list[dict[str, Any]] = [
    {
        "name": f"tide-{number}",
        "start": (start := _FIRST_START + number * 3_600_000),
        "end": start + _dice.randint(11, 590) * 100,
        "source": _dice.choice(("train.py", "retrain.py")),
        "metrics": {name: _dice.randint(1, 999) / 1000 for name in METRICS},
        "parameters": {name: _dice.choice(values) for name, values in PARAMETERS.items()},
    }
    for number in range(1, 141)
]
