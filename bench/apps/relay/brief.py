"""The words that a model is given. Only the guide differs between products."""

import json
import shlex

from bench.apps.relay.round import Round

_BRIEF = """\
Finish the errands below rightly, in as few calls and tokens as you can, through the browser only. Change nothing that
an errand does not ask for. Nobody will answer questions. Run no command but these three, and open no file but the
pictures that they name.

  {relay} call TOOL 'JSON'
      Calls one of the browser's tools, and prints its reply. The browser stays open between calls. With - in place of
      the JSON, it is read from standard input.
  {relay} read PATH
      Prints a file that a reply points to.
  {relay} done ERRAND [--answer NUMBER]
      Hands in an errand, with the bare number if it asks a question. Hand in each errand, even one that you give up,
      before you start on the next. That is final, and may reset the application, so you may have to log in again.

{assignment}

# The browser's guide and tools

{guide}"""


def brief(round: Round) -> str:
    return _BRIEF.format(
        relay=shlex.quote(str(round.launcher)),
        assignment=round.ground.assignment(),
        guide=guide_of(round),
    )


def guide_of(round: Round) -> str:
    """Arguments that nearly all of a long list of tools have alike are given once."""
    guide = round.guide.read_text(encoding="utf-8")
    lines = guide.splitlines()
    tools = [json.loads(line) for line in lines if line.startswith('{"name"')]
    arguments = [tool["inputSchema"].setdefault("properties", {}) for tool in tools]
    last = arguments[-1] if len(tools) > 40 else {}
    shared = {
        name: each for name, each in last.items() if sum(own.get(name) == each for own in arguments) > 0.9 * len(tools)
    }
    if not shared:
        return guide
    for own in arguments:
        for name in [name for name in shared if own.get(name) == shared[name]]:
            del own[name]
    dumps = (json.dumps(each, separators=(",", ":")) for each in (shared, *tools))
    return "\n".join([*(line for line in lines if not line.startswith('{"name"')), "The tools also take:", *dumps])
