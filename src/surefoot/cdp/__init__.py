"""The Chrome DevTools Protocol: the connection, its transports, and the browser process."""
