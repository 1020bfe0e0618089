"""The one reader of files of rows, for `--rows` and for a program. Each kind of file gives records to `table.py`."""
