"""One tab over CDP: frames, network, console, dialogs and downloads."""
