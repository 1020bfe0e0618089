"""Commands that drive a browser from the shell. The browser lives in a background process, one for each session.

A command sends its arguments to that process unparsed (`client`), and prints what comes back. The process parses them
(`commands`), makes the call (`background`) and words the result (`output`). Only when there is no such process, or it
cannot parse them, does the command parse them itself: to explain the mistake, or to start the process (`cold_start`).
"""

from surefoot.engine.values.ops import OPS

COMMANDS = {
    "Browse from the shell": {
        "open": ("commands:open_", "Open a URL, and print the view. Starts the session."),
        "go": ("commands:go", "Go back or forward, or reload."),
        "observe": ("commands:observe", "Print the view of the page."),
        "find": ("commands:find", "Search the whole page for controls and text."),
        "read": ("commands:read", "Read the content, or the passages that answer a query."),
        "verify": ("commands:verify", "Wait for a check to hold."),
        "screenshot": ("commands:screenshot", "Save a picture."),
        "tabs": ("commands:tabs", "List, switch or close tabs."),
        "save": ("commands:save", "Save what the session did as a recipe."),
        "develop": ("developing:develop", "Mock, emulate, audit or compare a site that you are building."),
        "call": ("commands:call", "Call any tool with JSON arguments."),
        "close": ("commands:close", "End the session and its browser."),
    },
    "Act from the shell": {
        **{name: (f"ops:{name}", op.summary) for name, op in OPS.items()},
        "act": ("batch:act", "Do several of these in one call."),
        "program": ("commands:program", "Run a short Python program that loops, branches and filters."),
    },
}
"""Under each heading of the help: a command's name, where in this package it lives, and its summary."""
