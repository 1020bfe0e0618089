"""Features that use a model."""
