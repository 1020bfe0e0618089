"""The tasks of the whole-task benchmark, each written once for all products. One module for each site."""

from bench.suite import admin, checkout, docs, widgets

TASKS = {task.name: task for module in (admin, docs, widgets, checkout) for task in module.TASKS}
