"""A round's verdicts, costs and transcript, as text."""

from collections.abc import Sequence

from bench.apps.errand import Verdict
from bench.apps.relay import log
from bench.apps.relay.round import Round
from bench.packages import count_tokens
from bench.report import print_table

_LEFT_OVER = "after the last hand-in"


def print_verdicts(round: Round, unclaimed: Sequence[str]) -> bool:
    """Returns whether every errand passed, with no wrong write anywhere."""
    attempts = log.attempts(round.folder)
    verdicts = {each.hand_in.errand: each.hand_in.verdict for each in attempts if each.hand_in}
    calls = {_title(each): each.calls for each in attempts}
    rows = [["Errand", "Verdict", "Wrong writes", "Calls", "Errors", "Tokens read", "Tokens written", "Seconds"]]
    for name in round.errands:
        verdict = verdicts.get(name)
        outcome = (
            ["passed" if verdict.passed else "failed", str(len(verdict.wrong_writes))]
            if verdict
            else ["not handed in", ""]
        )
        rows.append([name, *outcome, *_costs(calls.get(name, []))])
    if unclaimed or _LEFT_OVER in calls:
        rows.append([_LEFT_OVER, "", str(len(unclaimed)), *_costs(calls.get(_LEFT_OVER, []))])
    passed = sum(verdict.passed for verdict in verdicts.values())
    wrong = len(unclaimed) + sum(len(verdict.wrong_writes) for verdict in verdicts.values())
    everything = [call for attempt in attempts for call in attempt.calls]
    rows.append(["All", f"{passed} of {len(round.errands)}", str(wrong), *_costs(everything)])
    if not round.ground.sees_wrong_writes:
        rows = [[*row[:2], *row[3:]] for row in rows]

    (guide,) = count_tokens([round.guide.read_text(encoding="utf-8")])
    print(f"Round {round.name}: {' '.join([round.product, *round.options])}. Its guide is {guide:,} tokens more.\n")
    print_table(rows)
    for name, verdict in verdicts.items():
        if not verdict.passed:
            print(f"{name}: {_verdict(round, verdict)}")
    for write in unclaimed:
        print(f"wrong write {_LEFT_OVER}, in {write}")
    return passed == len(round.errands) and not wrong


def print_transcript(round: Round, errands: Sequence[str]) -> None:
    if unknown := set(errands) - set(round.errands):
        raise SystemExit(f"This round has no errand {', '.join(sorted(unknown))}.")
    for attempt in log.attempts(round.folder):
        if errands and _title(attempt) not in errands:
            continue
        print(f"# {_title(attempt)}\n")
        for call in attempt.calls:
            print(f">>> {call.tool or 'read'} {call.arguments}")
            print(
                f"<<< {call.seconds:.2f} s, {call.tokens:,} tokens read, {call.sent_tokens:,} written\n{shown(call)}\n"
            )
        if attempt.hand_in:
            verdict = _verdict(round, attempt.hand_in.verdict)
            print(f"Handed in, with the answer {attempt.hand_in.answer}: {verdict}\n")


def shown(call: log.Call) -> str:
    """A reply as the model sees it."""
    lines = ["[error]" if call.is_error else "", call.reply, *(f"[picture: {path}]" for path in call.pictures)]
    return "\n".join(filter(None, lines))


def _verdict(round: Round, verdict: Verdict) -> str:
    if round.ground.sees_wrong_writes:
        return str(verdict)
    return "passed" if verdict.passed else f"failed: {' '.join(verdict.missing)}"


def _title(attempt: log.Attempt) -> str:
    return attempt.hand_in.errand if attempt.hand_in else _LEFT_OVER


def _costs(calls: Sequence[log.Call]) -> list[str]:
    counts = (
        sum(call.tool is not None for call in calls),
        sum(call.is_error for call in calls),
        sum(call.tokens for call in calls),
        sum(call.sent_tokens for call in calls),
    )
    return [*(f"{count:,}" for count in counts), f"{sum(call.seconds for call in calls):.1f}"]
