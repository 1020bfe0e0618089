"""Sessions and tabs, the link that they outlive, and the calls on a tab."""
