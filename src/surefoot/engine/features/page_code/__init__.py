"""Running code in a page for the caller: a script of its own, or a tool that the page offers."""
