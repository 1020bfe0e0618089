"""Run a recipe over rows: the rows file, the workers, the ledger that keeps a row from running twice, and results."""

from surefoot.row_files.table import Row, read_rows
from surefoot.rows.ledger import Ledger, Outcome
from surefoot.rows.results import write_results
from surefoot.rows.scheduler import run_pending
from surefoot.rows.worker import BrowserWorker, Job, Worker

__all__ = ["BrowserWorker", "Job", "Ledger", "Outcome", "Row", "Worker", "read_rows", "run_pending", "write_results"]
