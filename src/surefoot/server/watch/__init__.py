"""The live view. `web_server` serves `page/`, and relays between it and the `feed` in each running server."""
