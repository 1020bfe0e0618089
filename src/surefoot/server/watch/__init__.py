"""The live view. `hub` serves `page/`, and relays between it and the `feed` in each running server."""
