"""Replay recipe files one after another, and report on them."""

from surefoot.suite.reports import json_report, junit_report
from surefoot.suite.runner import Case, check_variables, recipe_files, run_file

__all__ = ["Case", "check_variables", "json_report", "junit_report", "recipe_files", "run_file"]
