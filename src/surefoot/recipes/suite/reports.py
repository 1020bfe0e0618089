"""A suite's outcome, as continuous integration expects it."""

import json
import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from surefoot.cdp.connection import Json
from surefoot.recipes.report import run_data
from surefoot.recipes.suite.runner import Case

REPORT_VERSION = 1
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def json_report(cases: Sequence[Case]) -> str:
    def data(case: Case) -> Json:
        error = case.error and {"code": case.error.code, "message": case.error.message}
        told = run_data(case.run) if case.run else {"ok": False, "error": error}
        return {"path": str(case.path), **told, "screenshot": case.screenshot and str(case.screenshot)}

    report = {"version": REPORT_VERSION, "ok": all(case.ok for case in cases), "recipes": list(map(data, cases))}
    return json.dumps(report, indent=2, ensure_ascii=False)


def junit_report(cases: Sequence[Case]) -> str:
    counts = {
        "tests": str(len(cases)),
        "failures": str(sum(case.run is not None and not case.ok for case in cases)),
        "errors": str(sum(case.run is None for case in cases)),
        "time": f"{sum(case.run.seconds for case in cases if case.run):.3f}",
    }
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name="surefoot")
    for case in cases:
        seconds = f"{case.run.seconds if case.run else 0:.3f}"
        test = SubElement(suite, "testcase", classname="recipes", name=case.path.as_posix(), time=seconds)
        if not case.ok:
            cause = case.run.failure if case.run else case.error
            code = cause.code if cause else "differs"
            SubElement(test, "failure" if case.run else "error", message=case.lines[0], type=code)
        attachment = [f"[[ATTACHMENT|{case.screenshot}]]"] if case.screenshot else []
        SubElement(test, "system-out").text = "\n".join([*case.lines, *attachment])
    indent(root)
    return _NOT_XML.sub("\ufffd", f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n')
