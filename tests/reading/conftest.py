import pytest


@pytest.fixture
def show(browser, site, caller):
    """Open a page of this HTML. `caller` is here for its clean-up of the sessions."""
    return lambda html: browser.open(site.page(html))
