"""Audits and comparisons as text: worst first, and short."""

from collections import Counter
from collections.abc import Iterator, Sequence

from surefoot.engine.features.develop.comparing import Comparison
from surefoot.engine.features.develop.speed import was_measured
from surefoot.engine.values.findings import SEVERITIES, Audit, Finding
from surefoot.engine.values.quoting import clip, quote
from surefoot.render.lines import inert, size

_ROOM = 1500
"""In bytes, which comes to under 600 tokens even where selectors and colours fill it."""
_MOST_OF_A_RULE = 5


def render_audit(kind: str, audit: Audit, budget: int) -> str:
    findings, count = audit.findings, len(audit.findings)
    head = [f"{kind.capitalize()}: {count or 'no'} finding{'s' * (count != 1)}{' so far' * bool(audit.pending)}."]
    if audit.mended is not None:
        mended = ", ".join(
            f"{rule} ×{n}" if n > 1 else rule for rule, n in Counter(each.rule for each in audit.mended).most_common(6)
        )
        new = sum(each.new for each in findings)
        head.append(f"Since the last run: {len(audit.mended)} mended{f' ({mended})' * bool(mended)}, {new} new.")
    if kind == "speed":
        return "\n".join([" ".join(head), *_figure_lines(audit)])
    return _within([" ".join(head)], findings, min(budget, _ROOM), "Mend these, or give a target.")


def render_comparison(comparison: Comparison, budget: int) -> str:
    path, (width, height) = inert(str(comparison.path)), comparison.size
    if comparison.stored:
        return f"Stored {path}, {width} × {height} px. Compare with the same path after a change."
    if not comparison.share:
        return f"No difference from {comparison.path.name}."
    head = [f"{max(comparison.share, 0.0001):.2%} of the pixels differ. To accept that, pass value update."]
    if comparison.size != comparison.earlier_size:
        head.append("Its size was {} × {} px, and is {} × {}.".format(*comparison.earlier_size, width, height))
    return _within(head, comparison.findings, min(budget, _ROOM), "Give a target to see them.")


def _within(head: list[str], findings: Sequence[Finding], room: int, advice: str) -> str:
    """Every rule gets its first finding before any gets a second."""
    rules: dict[str, list[Finding]] = {}
    for each in findings:
        rules.setdefault(each.rule, []).append(each)
    groups = [sorted(group, key=lambda each: not each.new) for group in rules.values()]
    shown = [0] * len(groups)

    def text() -> str:
        lines = [line for group, count in zip(groups, shown, strict=True) for line in _group_lines(group, count)]
        left = len(findings) - sum(shown)
        return "\n".join([*head, *lines, *[f"More: {left} not shown. {advice}"] * bool(left)])

    for depth in range(_MOST_OF_A_RULE):
        for index, group in enumerate(groups):
            if shown[index] == depth < len(group):
                shown[index] += 1
                shown[index] -= size(text()) > room
    return text()


def _group_lines(group: list[Finding], count: int) -> Iterator[str]:
    first = group[0]
    if count and first.problem:
        yield f"{first.severity} {first.rule}{f' ×{len(group)}' * (len(group) > 1)}: {inert(first.problem)}"
    for each in group[:count]:
        yield f"{'  ' if each.problem else f'{each.rule} '}{'new: ' * each.new}{_subject(each)}"


def _subject(finding: Finding) -> str:
    control, selector = finding.control, inert("".join(finding.selector.split()))
    name = f"{control.ref} {control.role} {quote(control.name, 30)}".lstrip() if control else ""
    subject = " ".join(filter(None, (name, selector)))
    return ": ".join(filter(None, (subject, inert(clip(finding.detail, 220)))))


def _figure_lines(audit: Audit) -> Iterator[str]:
    def figure(name: str, value: float) -> str:
        return f"{value:.3f}" if name == "CLS" else f"{value:.0f} ms" + " blocking" * (name == "Long tasks")

    for cause in sorted(audit.causes, key=lambda each: SEVERITIES.index(each.severity)):
        name, subject = cause.rule, _subject(cause)
        was = f" (was {figure(name, audit.earlier_figures[name])})" if name in audit.earlier_figures else ""
        verdict = cause.problem + " so far" * (not was_measured(audit, name))
        yield f"{name} {figure(name, audit.figures[name])}{was}, {verdict}{f': {subject}' * bool(subject)}"
    if "LCP" not in audit.figures:
        yield "LCP: no text or picture was painted."
    if "Long tasks" not in audit.figures:
        yield "Long tasks: none."
    if "INP" not in audit.figures:
        yield "INP: under 104 ms in the latest step, if it had any input."
    if audit.pending:
        more = f" and {len(audit.pending) - 1} more" * (len(audit.pending) > 1)
        yield f"Pending: {quote(audit.pending[0], 120)}{more}. The figures lack whatever that brings."
