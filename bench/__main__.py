"""Each benchmark is one module with a `main`, listed here and imported only when it is run."""

import sys

from cyclopts import App

app = App(name="python -m bench", help="Benchmarks. Times drift between machines: compare ratios from one run.")
app.command("bench.baseline:main", name="baseline", help="Single calls and start-up, beside three peers.")
app.command("bench.tasks:main", name="tasks", help="Whole tasks on real software, beside three peers.")
app.command("bench.oracle:main", name="oracle", help="The view against the accessibility tree.")
app.command("bench.miniwob:main", name="miniwob", help="Tool coverage: scripted solutions to MiniWoB++ tasks.")
app.command("bench.shell:main", name="shell", help="Warm shell commands, as whole processes.")
app.command("bench.healing:main", name="healing", help="Healing recipes after seeded redesigns of real pages.")
app.command("bench.upgrades.command:main", name="upgrades", help="Recipes from old releases, replayed on the newest.")
app.command("bench.replay:main", name="replay", help="A replay beside its exported Playwright test.")
app.command("bench.exports.command:main", name="exports", help="Recipes of real errands as Playwright tests.")
app.command("bench.rows:main", name="rows", help="500 rows on 4 workers, killed and resumed.")
app.command("bench.lists.command:main", name="lists", help="Whole lists of real applications, against their databases.")
app.command("bench.plans.command:main", name="plans", help="Dry runs and plans of the errands that write.")
app.command("bench.workbook:main", name="workbook", help="One recording in Redmine, run over a workbook and killed.")
app.command("bench.bughunt:main", name="bughunt", help="A relay round in which a model looks for a shop's ten bugs.")
app.command("bench.load:main", name="load", help="Many actions, many sessions and random kills.")
app.command("bench.scale:main", name="scale", help="Very large pages, each beside a tenth of itself.")
app.command("bench.small_model:main", name="small-model", help="Ask, goal and the agent with a small real model.")
app.command("bench.wheels:main", name="wheels", help="Whether each claimed system installs from wheels alone.")
app.command("bench.windows:main", name="windows", help="The wheel on a Windows Python, under Wine.")
app.command("bench.installed:main", name="installed", help="The demo and a program, from a wheel and from a git URL.")
app.command("bench.apps.commands:app", name="apps", help="Real applications on loopback, with errands and judges.")
app.command(
    "bench.apps.relay.commands:app", name="relay", help="Drive Surefoot or a peer from a shell, counting the cost."
)

sys.exit(app())
