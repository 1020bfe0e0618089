"""For a caller that is building the site: mocks, emulation, storage, audits, comparisons and locators.

report = await develop(tab, "audit", "layout")
"""

from surefoot.develop.actions import Report, develop
from surefoot.engine.values.findings import Finding

__all__ = ["Finding", "Report", "develop"]
