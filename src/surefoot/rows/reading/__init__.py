"""The kinds of rows file. Each gives records to `rows/table.py`, which picks the columns."""
