"""From the faults that a page reports to findings with refs."""

from collections.abc import Iterable
from dataclasses import replace

from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.page_facts import ElementInfo, Fault
from surefoot.engine.values.findings import Finding


def findings_from(driver: Driver, document: Document, faults: Iterable[Fault]) -> tuple[Finding, ...]:
    return tuple(
        blaming(
            driver, document, Finding(each["rule"], each["severity"], each["problem"], each["detail"]), each["element"]
        )
        for each in faults
    )


def blaming(driver: Driver, document: Document, finding: Finding, element: ElementInfo | None) -> Finding:
    if element is None:
        return finding
    control = driver.refs.control(document, element["control"])
    return replace(finding, control=control, selector=element["selector"], place=element["place"])
