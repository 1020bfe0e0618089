"""One tab over CDP: its frames, network, console, dialogs and downloads, and calls into its documents."""
