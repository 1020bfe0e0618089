"""A page's main list as records: the part on one page, all of its pages, and finding a record on them again."""
