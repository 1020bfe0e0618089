"""A garage's records in Flask-Admin. Each release has its own default theme, and there is no login."""
