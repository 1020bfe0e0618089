"""Run a recipe over rows: the rows file, the workers, the ledger that keeps a row from running twice, and results."""

from surefoot.recipes.rows.ledger import Ledger, Outcome
from surefoot.recipes.rows.results import write_results
from surefoot.recipes.rows.running import run_pending
from surefoot.recipes.rows.table import Row, read_rows
from surefoot.recipes.rows.worker import BrowserWorker, Job, Worker

__all__ = ["BrowserWorker", "Job", "Ledger", "Outcome", "Row", "Worker", "read_rows", "run_pending", "write_results"]
