"""What is built on a browser or a tab, and is unknown to both."""
