"""The live view. `hub` serves `page/` and relays between it and every running server, in each of which a `feed` runs."""
