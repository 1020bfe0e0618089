"""Finding a recorded target again, also after the site has changed."""
