"""The live view. `web_server` serves `page/`, and joins it to the `feed` of each `desk`, with its `history`."""
