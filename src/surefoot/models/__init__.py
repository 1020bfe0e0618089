"""Text and decision models behind two small protocols."""
