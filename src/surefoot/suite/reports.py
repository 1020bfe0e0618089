"""A suite's outcome, as continuous integration expects it."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from surefoot.cdp.connection import Json
from surefoot.programs.unattended import ProgramRun
from surefoot.recipes.report import run_data
from surefoot.suite.runner import Case

REPORT_VERSION = 1
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def json_report(cases: Sequence[Case]) -> str:
    def data(case: Case) -> Json:
        error = case.error and {"code": case.error.code, "message": case.error.message}
        if isinstance(case.run, ProgramRun):
            told = _program_data(case.run)
        else:
            told = run_data(case.run) if case.run else {"ok": False, "error": error}
        return {
            "path": str(case.path),
            **told,
            **_report_data(case),
            "screenshot": case.screenshot and str(case.screenshot),
        }

    report = {"version": REPORT_VERSION, "ok": all(case.ok for case in cases), "recipes": list(map(data, cases))}
    return json.dumps(report, indent=2, ensure_ascii=False)


def _report_data(case: Case) -> Json:
    if case.report is None or not case.report.lines:
        return {}
    return {"ok": case.ok, "report": {"lines": case.report.lines, "files": list(map(str, case.report.files))}}


def _program_data(run: ProgramRun) -> Json:
    problem = run.failure
    return {
        "ok": run.ok,
        "done": run.outcome.done,
        "seconds": round(run.seconds, 3),
        "outputs": run.outputs,
        "printed": run.outcome.printed,
        "failure": problem and {key: getattr(problem, key) for key in ("line", "state", "code", "message")},
        "requests": [asdict(each) for each in run.outcome.requests],
    }


class Test(NamedTuple):
    name: str
    trouble: Literal["failure", "error"] | None
    code: str
    lines: Sequence[str]
    seconds: float = 0


def junit_report(cases: Sequence[Case]) -> str:
    def test(case: Case) -> Test:
        cause = case.run.failure if case.run else case.error
        lines = [*case.lines, *([f"[[ATTACHMENT|{case.screenshot}]]"] if case.screenshot else [])]
        trouble: Literal["failure", "error"] | None = None if case.ok else "failure" if case.run else "error"
        return Test(
            case.path.as_posix(),
            trouble,
            cause.code if cause else "differs",
            lines,
            case.run.seconds if case.run else 0,
        )

    return junit_xml(list(map(test, cases)))


def junit_xml(tests: Sequence[Test]) -> str:
    counts = {
        "tests": str(len(tests)),
        "failures": str(sum(test.trouble == "failure" for test in tests)),
        "errors": str(sum(test.trouble == "error" for test in tests)),
        "time": f"{sum(test.seconds for test in tests):.3f}",
    }
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name="surefoot")
    for test in tests:
        element = SubElement(suite, "testcase", classname="recipes", name=test.name, time=f"{test.seconds:.3f}")
        if test.trouble:
            SubElement(element, test.trouble, message=test.lines[0], type=test.code)
        SubElement(element, "system-out").text = "\n".join(test.lines)
    indent(root)
    return _NOT_XML.sub("\ufffd", f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n')
