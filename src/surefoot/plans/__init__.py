"""Jobs that can be left alone: a dry run makes a plan, a real run keeps to it, and a log says what was changed.

outcome = await run_program(tab, code, dry_run=True, plan="close.plan.json")
"""

from surefoot.plans.format import Plan
from surefoot.plans.reports import Report

__all__ = ["Plan", "Report"]
