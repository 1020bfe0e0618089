from tests.support.tools_page import PAGE, tools_page


def test_the_tools_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == tools_page(), "Run: python -m tests.support.tools_page"
