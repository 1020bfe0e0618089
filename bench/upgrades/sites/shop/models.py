"""Oscar has all the models that the shop needs."""
