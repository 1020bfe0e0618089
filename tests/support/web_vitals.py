"""Google's web-vitals library, against which the speed audit is held."""

from tests.support.exported import MODULES

LIBRARY = (MODULES / "web-vitals" / "dist" / "web-vitals.iife.js").read_text(encoding="utf-8")
WATCH = f"""{LIBRARY}
;self.vitals = {{}};
for (const on of [webVitals.onLCP, webVitals.onCLS, webVitals.onTTFB])
  on((metric) => (vitals[metric.name] = metric.value), {{reportAllChanges: true}});"""
"""A script that keeps the library's figures in the page's `vitals`."""
