"""The way into the person's own browser: an extension, and the broker that agents share it through."""
