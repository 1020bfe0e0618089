"""`python -m bench.apps.webarena.verify VERIFIER URL` prints, as a JSON list, what a task's verifier finds missing."""

import json
import runpy
import sys
from contextlib import redirect_stdout


def _missing(verifier: str, url: str) -> list[str]:
    verify = runpy.run_path(verifier)["verify"]
    try:
        with redirect_stdout(sys.stderr):
            passed, message = verify(url)
    except (LookupError, TypeError, AttributeError, ValueError) as error:  # The state is not as the verifier assumes.
        return [f"the verifier raised {error!r}"]
    return [] if passed else [message]


if __name__ == "__main__":
    print(json.dumps(_missing(*sys.argv[1:])))
