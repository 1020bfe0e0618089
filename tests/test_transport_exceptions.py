import subprocess
import sys

import pytest

from tests.support.transports import ENGINE, EXCEPTIONS


@pytest.mark.slow
def test_each_exception_names_one_test_over_an_attached_browser():
    """Collected apart, so that it holds whichever tests this run has selected."""
    command = [sys.executable, "-m", "pytest", "--collect-only", "--quiet", ENGINE]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    names = [line.partition("::")[2] for line in listed.splitlines()]
    assert [name for name in EXCEPTIONS if names.count(name) != 1] == []
    assert [name for name in EXCEPTIONS if not name.partition("[")[2].startswith(("cdp", "extension"))] == []
