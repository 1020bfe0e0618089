"""A whole errand in one call: a short Python program, in a sandbox that has the browser's functions and nothing else.

outcome = await run_program(tab, 'for row in rows():\\n    print(row["Name"])')
"""

from surefoot.programs.results import Outcome, Problem
from surefoot.programs.running import run_program

__all__ = ["Outcome", "Problem", "run_program"]
