"""Run a recipe over rows: the rows file, the ledger that keeps a row from running twice, and the results file."""

from surefoot.recipes.rows.ledger import Ledger, Outcome
from surefoot.recipes.rows.results import write_results
from surefoot.recipes.rows.table import Row, read_rows

__all__ = ["Ledger", "Outcome", "Row", "read_rows", "write_results"]
