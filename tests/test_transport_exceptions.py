import re
import subprocess
import sys
from collections import Counter

import pytest

from tests.support.transports import ENGINE, EXCEPTIONS, TRANSPORTS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def names():
    """The engine's tests, collected apart so that it does not matter which tests this run has selected."""
    command = [sys.executable, "-m", "pytest", "--collect-only", "--quiet", ENGINE]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [line.partition("::")[2] for line in listed.splitlines()]


def test_each_exception_names_one_test_over_an_attached_browser(names):
    assert [name for name in EXCEPTIONS if names.count(name) != 1] == []
    assert [name for name in EXCEPTIONS if not name.partition("[")[2].startswith(("cdp", "extension"))] == []


def test_each_transport_has_a_fair_share_of_the_engines_tests(names):
    counts = Counter(re.findall(rf"^\w+\[({'|'.join(TRANSPORTS)})\b", "\n".join(names), re.MULTILINE))
    assert min(counts[transport] for transport in TRANSPORTS) > counts.total() / 5, counts
