"""`rows(all=True)` in real applications, judged by their databases."""
