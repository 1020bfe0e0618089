"""The operator's limits: origins, secrets and files."""
